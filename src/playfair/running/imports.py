"""Source code, read without running it: what it imports, and its compiled form."""

import ast
import importlib.util
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType

import playfair
from playfair.freshness.libraries import PYTHON_VERSION, distributions


def names_used(source: bytes, package: str = "") -> Iterator[str]:
    """Each module imported, then each dotted name reached through one: "scipy.stats.norm"."""
    for name in _names_as_written(source):
        with suppress(ImportError):  # A relative import may lead out of its package.
            yield importlib.util.resolve_name(name, package)


@lru_cache(maxsize=256)
def _names_as_written(source: bytes) -> tuple[str, ...]:
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError):
        return ()
    meanings = meanings_in(nodes)
    names = [module for node in nodes for _, _, module in _imports(node)]
    for node in nodes:
        if isinstance(node, ast.Attribute) and (name := _dotted(node, meanings)):
            names.append(name)
    return tuple(dict.fromkeys(names))


def meanings_in(nodes: list[ast.AST]) -> dict[str, str]:
    """What each imported name stands for, as "pd" does for "pandas"."""
    return {alias: meaning for node in nodes for alias, meaning, _ in _imports(node) if alias}


@lru_cache(maxsize=256)
def compiled(source: bytes, path: str) -> CodeType:
    """The server calls this first, so that the runs of a post's settings share the work."""
    code: CodeType = compile(source, path, "exec", dont_inherit=True)
    return code


def _imports(node: ast.AST) -> Iterator[tuple[str, str, str]]:
    """The name bound, what it stands for, and the module loaded."""
    if isinstance(node, ast.Import):
        for alias in node.names:
            top = alias.name.partition(".")[0]
            yield alias.asname or top, alias.name if alias.asname else top, alias.name
    elif isinstance(node, ast.ImportFrom):
        module = "." * node.level + (node.module or "")
        yield "", module, module
        for alias in node.names:
            name = f"{module}.{alias.name}" if node.module else module + alias.name
            yield alias.asname or alias.name, name, name


def _dotted(node: ast.expr, meanings: dict[str, str]) -> str | None:
    if isinstance(node, ast.Attribute):
        base = _dotted(node.value, meanings)
        return base and f"{base}.{node.attr}"
    return meanings.get(node.id) if isinstance(node, ast.Name) else None


def library_versions(sources: Iterable[bytes]) -> dict[str, str]:
    """The versions of Python, Playfair and the installed libraries that this code imports."""
    tops = {name.partition(".")[0] for source in sources for name in names_used(source)}
    found = map(distribution_of, tops - sys.stdlib_module_names - {"playfair", "analyses"})
    versions = dict(sorted(filter(None, found)))
    return {"Python": PYTHON_VERSION, "Playfair": playfair.__version__, **versions}


@cache
def distribution_of(package: str) -> tuple[str, str] | None:
    """The name and version under which a top-level module was installed."""
    name = package.lower().replace("_", "-")
    if name in _installed():
        return name, _installed()[name][0]
    starts = (f"\n{package}/".encode(), f"\n{package}.".encode())
    for name, (version, folder) in _installed().items():
        with suppress(OSError):
            files = b"\n" + Path(folder, "RECORD").read_bytes()
            if any(start in files for start in starts):
                return name, version
    return None


@cache
def _installed() -> dict[str, tuple[str, str]]:
    return {name: (version, folder) for name, version, folder in reversed(list(distributions()))}

"""A module's top-level statements, and which of them may change a library."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from playfair.running.imports import names_used

# These change no result, or only what tracking/library_settings.py reads.
HARMLESS = re.compile(
    r"""(\w+\.)*(
        step|dataclass|cache|lru_cache|wraps|contextmanager|total_ordering|unique|n?jit|vectorize
        |(filterwarnings|simplefilter)\((action=)?'ignore|random\.seed|load_dotenv|environ
        |set_option|set_printoptions|rcParams|style\.use|theme\.enable
    )\b|(logging|sys\.path|pd\.options|sns\.set\w*)\b""",
    re.VERBOSE,
)
LITERALS = (ast.Dict, ast.List, ast.Set, ast.DictComp, ast.ListComp, ast.SetComp)
Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef


class Doing(NamedTuple):
    changes_a_library: bool
    calls: frozenset[str]  # by the last part of each name


class Statement(NamedTuple):
    code: str
    binds: frozenset[str]
    uses: frozenset[str]  # names, and attributes
    imports: tuple[str, ...]
    on_import: Doing
    when_called: Doing  # with the bodies of its functions


@lru_cache(maxsize=256)
def statements_of(source: bytes, package: str) -> list[Statement]:
    body: list[ast.stmt] = []
    with suppress(SyntaxError, ValueError):
        body = [node for node in ast.parse(source).body if not _is_for_scripts(node)]
    libraries = {"setattr", "exec", *_libraries_in(body)}
    # A variable may hold a part of a library, unless it was written out as a literal.
    held = {name for node in body if not _is_literal(node) for name in _variables(_at_once(node))}
    return [_summary(node, package, libraries, held) for node in body]


def _summary(node: ast.stmt, package: str, libraries: set[str], held: set[str]) -> Statement:
    code, now, ever = ast.unparse(node), list(_at_once(node)), list(ast.walk(node))
    aliases = [each for each in now if isinstance(each, ast.alias)]
    defined = [each.name for each in now if isinstance(each, Definition)]
    renamed = [alias.asname for alias in aliases if alias.asname]
    return Statement(
        code,
        binds=frozenset((*_variables(now), *defined, *renamed)),
        uses=frozenset(filter(None, map(_last_name, ever))),
        imports=tuple(names_used(code.encode(), package)) if aliases else (),
        on_import=_doing(now, libraries | held),
        when_called=_doing(ever, libraries),
    )


def _doing(nodes: list[ast.AST], libraries: set[str]) -> Doing:
    changed: list[ast.expr] = []  # what is used for its effect, and not for its value
    called: list[ast.AST] = []
    for node in nodes:
        if isinstance(node, Definition):
            changed += node.decorator_list
            called += node.decorator_list
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            changed.append(node.value)
        elif isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            changed.append(node)
        elif isinstance(node, ast.Call):
            called.append(node.func)
        elif isinstance(node, ast.alias) and node.asname:  # Calling the new name calls the old.
            called.append(node)
    texts = (text for text in map(ast.unparse, changed) if not HARMLESS.match(text))
    changes = any(re.split(r"\W", text, maxsplit=1)[0] in libraries for text in texts)
    return Doing(changes, frozenset(map(_last_name, called)))


def _at_once(node: ast.AST) -> Iterator[ast.AST]:
    """All of a statement but the bodies of its functions."""
    yield node
    for child in node.decorator_list if isinstance(node, Function) else ast.iter_child_nodes(node):
        yield from _at_once(child)


def _libraries_in(body: list[ast.stmt]) -> Iterator[str]:
    for node in (node for statement in body for node in ast.walk(statement)):
        if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
            for alias in node.names:
                if getattr(node, "module", alias.name).partition(".")[0] != "analyses":
                    yield alias.asname or alias.name.partition(".")[0]


def _variables(nodes: Iterable[ast.AST]) -> list[str]:
    return [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]


def _last_name(node: ast.AST) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(attr=name) | ast.alias(name):
            return name
    return ""


def _is_literal(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(node.value, LITERALS)


def _is_for_scripts(node: ast.stmt) -> bool:
    if not isinstance(node, ast.If) or node.orelse:
        return False
    return ast.unparse(node.test) == "__name__ == '__main__'"

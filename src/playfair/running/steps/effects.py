"""What importing the project's modules does besides defining names, such as patching a library.

A step can feel such a statement without naming anything in it, so it depends on them all.
"""

import ast
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache

from playfair.base.cache import digest
from playfair.running.imports import names_used
from playfair.running.tracking.tracker import ModuleSource

# These only wrap what they decorate. Any other decorator may register it somewhere.
WRAPPERS = {
    *("step", "dataclass", "cache", "lru_cache", "contextmanager", "total_ordering", "unique"),
    *("jit", "njit", "vectorize"),
}
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def effects_of(modules: Mapping[str, ModuleSource]) -> list[str]:
    """Digests of those statements, and of each of these modules that they import."""
    digests, waiting, seen = set[str](), list[str](), set[str]()
    for source, package in modules.values():
        if code := statements_with_effects(source):
            digests.add(digest(code))
            waiting += names_used(code, package)
    while waiting:
        if (name := waiting.pop()) in modules and name not in seen:
            seen.add(name)
            digests.add(digest(modules[name].source))
            waiting += names_used(*modules[name])
    return sorted(digests)


@lru_cache(maxsize=256)
def statements_with_effects(source: bytes) -> bytes:
    """As code, with the definitions and imports that they use."""
    statements: list[ast.stmt] = []
    with suppress(SyntaxError, ValueError):
        statements = ast.parse(source).body
    chosen = {statement for statement in statements if not _only_defines(statement)}
    latest = chosen
    while latest:
        used = {"*", *(name for statement in latest for name in _names_in(statement))}
        latest = {each for each in statements if each not in chosen and used & _bound_by(each)}
        chosen = chosen | latest
    return "\n".join(ast.unparse(each) for each in statements if each in chosen).encode()


def _only_defines(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(targets=targets):
            return all(map(_is_names, targets))
        case ast.AnnAssign(target=ast.Name()) | ast.Import() | ast.ImportFrom():
            return True
        case ast.Expr(value=ast.Constant()) | ast.FunctionDef(name="analyze"):
            return True
        case ast.If(test=ast.Compare(left=ast.Name("__name__")) | ast.Name("TYPE_CHECKING")):
            return not statement.orelse
    return isinstance(statement, Definition) and all(map(_only_wraps, statement.decorator_list))


def _is_names(target: ast.expr) -> bool:
    if isinstance(target, ast.Tuple):
        return all(map(_is_names, target.elts))
    return isinstance(target, ast.Name)


def _only_wraps(decorator: ast.expr) -> bool:
    function = decorator.func if isinstance(decorator, ast.Call) else decorator
    return ast.unparse(function).rpartition(".")[2] in WRAPPERS


def _bound_by(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return {alias.asname or alias.name.partition(".")[0] for alias in aliases}
        case ast.Assign(targets=targets):
            return {name for target in targets for name in _names_in(target)}
        case ast.AnnAssign(target=ast.Name(name)):
            return {name}
    return {statement.name} if isinstance(statement, Definition) else set()


def _names_in(node: ast.AST) -> Iterator[str]:
    return (each.id for each in ast.walk(node) if isinstance(each, ast.Name))

"""A module's top-level statements and its functions, and which of them may change a library."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from playfair.running.imports import names_used
from playfair.running.steps.changes import (
    WELL_KNOWN,
    Borrowed,
    Change,
    Definition,
    changes_in,
    library_names,
)

LITERALS = (ast.Dict, ast.List, ast.Set, ast.DictComp, ast.ListComp, ast.SetComp)
Function = ast.FunctionDef | ast.AsyncFunctionDef


class Doing(NamedTuple):
    changes: tuple[Change, ...]
    calls: frozenset[str]  # by the last part of each name


class Body(NamedTuple):
    """Of a function or a class, without the functions in it."""

    name: str
    is_step: bool
    uses: frozenset[str]
    changes: tuple[Change, ...]


class Statement(NamedTuple):
    code: str
    line: int
    binds: frozenset[str]
    uses: frozenset[str]  # names, and attributes
    imports: tuple[str, ...]
    on_import: Doing
    when_called: Doing  # with the bodies of its functions
    bodies: tuple[Body, ...]


@lru_cache(maxsize=256)
def _body_of(source: bytes) -> list[ast.stmt]:
    with suppress(SyntaxError, ValueError):
        return [node for node in ast.parse(source).body if not _is_for_scripts(node)]
    return []


@lru_cache(maxsize=256)
def library_names_of(source: bytes, borrowed: Borrowed) -> dict[str, str]:
    return library_names(_body_of(source), borrowed)


@lru_cache(maxsize=256)
def statements_of(source: bytes, package: str, borrowed: Borrowed) -> list[Statement]:
    body, names = _body_of(source), library_names_of(source, borrowed)
    # A variable may hold a part of a library, unless it was written out as a literal.
    held = {n: n for node in body if not _is_literal(node) for n in _variables(_at_once(node))}
    return [_summary(node, package, names, {"exec": "exec"} | held, frozenset()) for node in body]


@lru_cache(maxsize=1)
def statements_of_cells(body: tuple[ast.stmt, ...], borrowed: Borrowed) -> list[Statement]:
    """A notebook does its work at the top level, which is therefore judged like a function."""
    names = library_names(body, borrowed)
    return [_summary(node, "", names, {}, WELL_KNOWN) for node in body]


def _summary(
    node: ast.stmt,
    package: str,
    names: dict[str, str],
    held: dict[str, str],
    trusted: frozenset[str],
) -> Statement:
    code, now, ever = ast.unparse(node), list(_at_once(node)), list(ast.walk(node))
    aliases = [each for each in now if isinstance(each, ast.alias)]
    defined = [each.name for each in now if isinstance(each, Definition)]
    renamed = [alias.asname for alias in aliases if alias.asname]
    return Statement(
        code,
        getattr(node, "lineno", 0),
        binds=frozenset((*_variables(now), *defined, *renamed)),
        uses=_names(ever),
        imports=tuple(names_used(code.encode(), package)) if aliases else (),
        on_import=Doing(tuple(changes_in(now, held | names, trusted)), _calls(now)),
        when_called=Doing(tuple(changes_in(ever, names, trusted)), _calls(ever)),
        bodies=tuple(_bodies(ever, names)),
    )


def _calls(nodes: list[ast.AST]) -> frozenset[str]:
    called: list[ast.AST] = []
    for node in nodes:
        if isinstance(node, Definition):
            called += node.decorator_list
        elif isinstance(node, ast.Call):
            called.append(node.func)
        elif isinstance(node, ast.alias) and node.asname:  # Calling the new name calls the old.
            called.append(node)
    return _names(called)


def _bodies(nodes: list[ast.AST], names: dict[str, str]) -> Iterator[Body]:
    for node in nodes:
        if isinstance(node, ast.alias) and node.asname:
            yield Body(node.asname, False, frozenset([node.name]), ())
        elif isinstance(node, Definition):
            own = [each for statement in node.body for each in _at_once(statement)]
            uses = _names([*own, *node.decorator_list])
            # Python calls special methods without naming them.
            uses |= {n.name for n in own if isinstance(n, Function) and n.name.startswith("__")}
            is_step = "step" in _names(node.decorator_list)
            yield Body(node.name, is_step, uses, tuple(changes_in(own, names, WELL_KNOWN)))


def _at_once(node: ast.AST) -> Iterator[ast.AST]:
    """All of a statement but the bodies of its functions."""
    yield node
    for child in node.decorator_list if isinstance(node, Function) else ast.iter_child_nodes(node):
        yield from _at_once(child)


def _variables(nodes: Iterable[ast.AST]) -> list[str]:
    return [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]


def _names(nodes: Iterable[ast.AST]) -> frozenset[str]:
    return frozenset(filter(None, map(_last_name, nodes)))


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

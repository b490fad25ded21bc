"""Which pieces of the project's code may patch or configure a library."""

import ast
import builtins
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from playfair.running.imports import meanings_in
from playfair.running.tracking.callers import FAMILIAR

# These change no result, or only what tracking/library_settings.py reads.
HARMLESS = re.compile(
    r"""(
        playfair|dataclasses|functools|contextlib|enum|logging|dotenv|numba\.(n?jit|vectorize)
        |warnings\.(filterwarnings|simplefilter)\((action=)?'ignore|(numpy\.)?random\.seed
        |sys\.path|os\.environ|locale\.setlocale|decimal\.getcontext\(\)\.(prec|rounding)
        |pandas\.(options|\w+_option|option_context)|numpy\.(\w*printoptions|seterr)
        |matplotlib[\w.]*\.(rc\w*|style|use|setp|set_cmap)|seaborn\.set\w*
        |altair\.(themes?|data_transformers|renderers)|plotly\.(io\.\w+s|express\.defaults)
        |sklearn\.\w*config\w*|polars\.Config|joblib\.parallel_config
    )\b""",
    re.VERBOSE,
)
SETTER = re.compile(
    r"(?<!get)[._](set(?!diff|xor)|seed|register|enable|disable|config|options?\b|patch(?!es)"
    r"|use\b|limit|simplefilter|filterwarnings)"
)
# Code that names a part of a library, and does not make a new value with it.
PART = r"((get|current|instance)\w*\(\)|\w+)"
REFERENCE = re.compile(rf"{PART}(\.{PART})*")
# In these, every function that changes a setting is named like a SETTER.
WELL_KNOWN = (FAMILIAR | sys.stdlib_module_names) - {"duckdb", "_duckdb"}
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Borrowed = tuple[tuple[str, str], ...]  # names from the project's other modules, with meanings


class Change(NamedTuple):
    library: str
    code: str
    is_meant_to_last: bool  # an assignment or a plain call of a setter, other than to seed


def library_names(body: Iterable[ast.stmt], borrowed: Borrowed) -> dict[str, str]:
    """What each name that comes from a library stands for."""
    nodes = [node for statement in body for node in ast.walk(statement)]
    imported, lent = meanings_in(nodes), dict(borrowed)
    names = {n: full for n, full in imported.items() if full.split(".")[0] not in ("", "analyses")}
    names = lent | names
    if starred := names.pop("*", None):
        names = {name: starred.replace("*", name) for name in _undefined(nodes)} | names
    names |= {n: lent[last] for n, full in imported.items() if (last := _last(full)) in lent}
    # As in `common.torch`.
    dotted = [ast.unparse(n) for n in nodes if isinstance(n, ast.Attribute) and n.attr in lent]
    names |= {name: lent[_last(name)] for name in dotted if name.partition(".")[0] in imported}
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], value):
                if (meaning := _spelled_out(value, names)) and REFERENCE.fullmatch(meaning):
                    names.setdefault(name, meaning)
    return names


def _last(dotted: str) -> str:
    return dotted.rpartition(".")[2]


def _undefined(nodes: list[ast.AST]) -> set[str]:
    names = [node for node in nodes if isinstance(node, ast.Name)]
    defined = {node.id for node in names if not isinstance(node.ctx, ast.Load)}
    defined |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    defined |= {node.name for node in nodes if isinstance(node, Definition)}
    return {node.id for node in names} - defined - meanings_in(nodes).keys() - vars(builtins).keys()


def changes_in(
    nodes: Iterable[ast.AST], names: dict[str, str], trusted: frozenset[str]
) -> Iterator[Change]:
    """Any call that is made for its effect counts, unless its library is `trusted`."""
    for node, how in chain.from_iterable(map(_uses, nodes)):
        text = _spelled_out(node, names)
        if text and not HARMLESS.match(text):
            library, function = re.split(r"\W", text)[0], text.partition("(")[0]
            is_setter = bool(SETTER.search(function))
            if how == "set" or is_setter or (how != "get" and library not in trusted):
                lasts = how == "set" or (how == "do" and is_setter and "seed" not in function)
                yield Change(library, ast.unparse(node).partition("(")[0], lasts)


def _uses(node: ast.AST) -> Iterator[tuple[ast.expr, str]]:
    """What a node assigns to ("set"), calls for its effect ("do"), enters, or calls for a value."""
    match node:
        case ast.Attribute() | ast.Subscript() if not isinstance(node.ctx, ast.Load):
            yield node, "set"
        case ast.Call(ast.Name("setattr" | "delattr"), [target, *_]):
            yield target, "set"
        case ast.Expr(ast.Call() as call):
            yield call, "do"
        case ast.withitem(ast.Call() as call):
            yield call, "enter"
        case ast.Call():
            yield node, "get"
        case _ if isinstance(node, Definition):
            yield from ((decorator, "do") for decorator in node.decorator_list)


def _spelled_out(node: ast.expr, names: dict[str, str]) -> str | None:
    """The code with its first name in full, if that is a library's."""
    first = node
    while not (start := _entry_in(names, first)):
        if not isinstance(first, ast.Attribute | ast.Subscript | ast.Call):
            return None
        first = first.func if isinstance(first, ast.Call) else first.value
    return names[start] + ast.unparse(node).removeprefix(start)


def _entry_in(names: dict[str, str], node: ast.expr) -> str | None:
    match node:
        case ast.Name(name) if name in names:
            return name
        case ast.Attribute(attr=last) if last in names and (dotted := ast.unparse(node)) in names:
            return dotted
    return None

"""What a function's code consists of and refers to, whatever line it stands on."""

import dis
import re
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType
from typing import NamedTuple


class Import(NamedTuple):
    module: str
    names: tuple[str, ...] | None
    level: int


class References(NamedTuple):
    variables: frozenset[str]  # the global ones
    names: frozenset[str]  # those too, and attributes
    texts: frozenset[str]
    imports: tuple[Import, ...]


def contents_of(code: CodeType) -> list[object]:
    return [
        (code.co_code, code.co_exceptiontable, code.co_consts, code.co_flags),
        (code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars),
        (code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount),
    ]


@lru_cache(maxsize=4096)
def references_in(code: CodeType) -> References:
    variables, names, texts, imports = set[str](), set[str](), set[str](), []
    for each in _with_inner(code):
        names.update(each.co_names)
        texts.update(_texts_in(each.co_consts))
        steps = [step for step in dis.get_instructions(each) if step.opname != "EXTENDED_ARG"]
        for at, step in enumerate(steps):
            if step.opname.endswith(("_GLOBAL", "_GLOBALS", "LOAD_NAME")):
                variables.add(step.argval)
            elif step.opname == "IMPORT_NAME":
                imports.append(Import(step.argval, steps[at - 1].argval, steps[at - 2].argval))
    return References(frozenset(variables), frozenset(names), frozenset(texts), tuple(imports))


def words_in(text: str) -> list[str]:
    """A query or a formula can name a variable: `frame.query("n > @LIMIT")`."""
    return re.findall(r"[^\W\d]\w*", text)


@lru_cache(maxsize=256)
def study(module: CodeType) -> None:
    """The server calls this, so that its workers find each function's references in the cache."""
    for code in module.co_consts:
        if isinstance(code, CodeType):
            references_in(code)


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner(constant)


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple | frozenset):
        for item in value:
            yield from _texts_in(item)

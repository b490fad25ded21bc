"""Libraries that one of the project's modules takes from another: `from .common import *`."""

import ast
from collections.abc import Iterator
from functools import lru_cache

from playfair.running.imports import names_used
from playfair.running.steps.changes import Borrowed
from playfair.running.steps.statements import library_names_of
from playfair.running.tracking.tracker import ModuleSource


@lru_cache(maxsize=1)
def borrowings(
    sources: tuple[tuple[str, ModuleSource], ...], cells: tuple[ast.stmt, ...]
) -> dict[str, Borrowed]:
    """By module, where a notebook is "__main__"."""
    modules = dict(sources)
    notebook = "\n".join(map(ast.unparse, cells if modules else ())).encode()
    modules.setdefault("__main__", ModuleSource(notebook, ""))
    loans = dict.fromkeys(_loans(modules))
    found: dict[str, dict[str, str]] = {module: {} for module in modules}
    is_growing = True
    while is_growing:  # A lender may have borrowed the name too.
        is_growing = False
        for borrower, lender, wanted in loans:
            offered = library_names_of(modules[lender].source, tuple(found[lender].items()))
            for name, meaning in offered.items():
                is_library = meaning.partition(".")[0] not in modules
                if wanted in (name, "*") and is_library and name not in found[borrower]:
                    found[borrower][name], is_growing = meaning, True
    return {module: tuple(names.items()) for module, names in found.items()}


def _loans(modules: dict[str, ModuleSource]) -> Iterator[tuple[str, str, str]]:
    """A module, another of the project's, and a name that the first takes from the second."""
    for borrower, source in modules.items():
        for used in names_used(*source):
            lender, _, wanted = used.rpartition(".")
            if lender in modules:
                yield borrower, lender, wanted

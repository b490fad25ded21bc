"""What importing the project's modules does to libraries, such as patching or configuring one.

A step can feel such a statement without naming anything in it, so it depends on them all. Names are
matched across modules by their last part, which can only add statements.
"""

import sys
from collections.abc import Iterator, Mapping
from types import FunctionType

from playfair.running.steps.statements import Doing, Statement, statements_of
from playfair.running.tracking.tracker import ModuleSource

# Other values, such as tables and open files, stand for their code and for what it read.
FOLLOWED = (FunctionType, type, dict, list, set, tuple, str, int, float)
Placed = tuple[str, Statement]  # with the name of its module


def effects_of(modules: Mapping[str, ModuleSource]) -> list[object]:
    """Their code in the order that it ran, with the definitions that it uses. The values of those
    are given too, since a library may call the code later."""
    waiting = dict(modules)
    placed = [each for name in modules for each in _in_order(name, waiting)]
    effects: list[object] = []
    for module, statement in _with_definitions(placed):
        scope = getattr(sys.modules.get(module), "__dict__", {})
        values = (scope.get(name) for name in sorted(statement.binds))
        effects += [statement.code, [value for value in values if isinstance(value, FOLLOWED)]]
    return effects


def _in_order(name: str, waiting: dict[str, ModuleSource]) -> Iterator[Placed]:
    for statement in statements_of(*waiting.pop(name)) if name in waiting else ():
        for imported in statement.imports:
            yield from _in_order(imported, waiting)
        yield name, statement


def _with_definitions(placed: list[Placed]) -> list[Placed]:
    statements = [statement for _, statement in placed]
    changers: set[str] = set()  # what changes a library if it is called

    def changes(doing: Doing) -> bool:
        return doing.changes_a_library or not changers.isdisjoint(doing.calls)

    while new := {n for s in statements if changes(s.when_called) for n in s.binds} - changers:
        changers |= new
    chosen = {statement for statement in statements if changes(statement.on_import)}
    used: set[str] = set()
    while new := {name for statement in chosen for name in statement.uses} - used:
        used |= new
        chosen |= {statement for statement in statements if statement.binds & used}
    return [(module, statement) for module, statement in placed if statement in chosen]

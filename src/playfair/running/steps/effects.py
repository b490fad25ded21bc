"""What the project's code does to libraries before it calls a step, such as patching one.

A step can feel such code without naming anything in it. Names are matched across modules by their
last part, which can only add code.
"""

import datetime as dt
import sys
import traceback
from collections.abc import Iterator
from types import FrameType, FunctionType

from playfair.running.steps.borrowing import borrowings
from playfair.running.steps.changes import Change
from playfair.running.steps.statements import (
    Body,
    Doing,
    Statement,
    statements_of,
    statements_of_cells,
)
from playfair.running.tracking.callers import is_project_file
from playfair.running.tracking.tracker import Tracker

# Other values, such as tables and open files, stand for their code and for what it read.
FOLLOWED = (FunctionType, type, dict, list, set, tuple, str, int, float, dt.date)
Placed = tuple[str, Statement]  # with the name of its module


class Effects:
    def __init__(self, tracker: Tracker) -> None:
        frames = [f for f, _ in traceback.walk_stack(None) if is_project_file(f.f_code.co_filename)]
        lines = {_module_of(f): f.f_lineno for f in frames if f.f_code.co_name == "<module>"}
        cells = tuple(tracker.cells)
        borrowed = borrowings(tuple(tracker.modules.items()), cells)
        waiting = {"__main__": statements_of_cells(cells, borrowed["__main__"])} if cells else {}
        for name, source in tracker.modules.items():
            statements = statements_of(*source, borrowed[name])
            waiting[name] = [s for s in statements if s.line <= lines.get(name, s.line)]
        self.modules, self._frames, self._under_way = list(waiting), frames, list(lines)
        self._placed = [each for name in self.modules for each in _in_order(name, waiting)]

    def of_top_level(self) -> list[object]:
        """The statements in the order that they ran, with the definitions that they use. The
        values of those are given too, since a library may call the code later."""
        effects: list[object] = []
        for module, statement in _with_definitions(self._placed):
            scope = getattr(sys.modules.get(module), "__dict__", {})
            values = (scope.get(name) for name in sorted(statement.binds))
            effects += [statement.code, [value for value in values if isinstance(value, FOLLOWED)]]
        return effects

    def of_functions(self, step: str) -> Iterator[Change]:
        """Those that may or may not have been made by now, and with any values: in functions that
        the step's callers can reach, and in a top-level statement that is under way. Inside steps,
        this one too, only those count that are meant to last, as a stored value would skip them."""
        latest = dict(self._placed)
        unfinished = [latest[name] for name in self._under_way if name in latest]
        calling = {"analyze", *(frame.f_code.co_name for frame in self._frames)}
        bodies = [body for _, statement in self._placed for body in statement.bodies]
        outside = [b for b in bodies if b.name in calling or not (b.is_step or b.name == step)]
        names = calling.union(*(statement.uses for statement in unfinished))
        changes = _reached(names, outside)
        changes += [each for each in _reached(names | {step}, bodies) if each.is_meant_to_last]
        changes += [change for statement in unfinished for change in statement.on_import.changes]
        return (change for change in changes if change.library not in self.modules)


def _reached(names: set[str], bodies: list[Body]) -> list[Change]:
    """The changes in the functions with these names, and in all that they use."""
    while new := {n for body in bodies if body.name in names for n in body.uses} - names:
        names = names | new
    return [change for body in bodies if body.name in names for change in body.changes]


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _in_order(name: str, waiting: dict[str, list[Statement]]) -> Iterator[Placed]:
    for statement in waiting.pop(name, ()):
        for imported in statement.imports:
            yield from _in_order(imported, waiting)
        yield name, statement


def _with_definitions(placed: list[Placed]) -> list[Placed]:
    statements = [statement for _, statement in placed]
    changers: set[str] = set()  # what changes a library if it is called

    def changes(doing: Doing) -> bool:
        return bool(doing.changes) or not changers.isdisjoint(doing.calls)

    while new := {n for s in statements if changes(s.when_called) for n in s.binds} - changers:
        changers |= new
    chosen = {statement for statement in statements if changes(statement.on_import)}
    used: set[str] = set()
    while new := {name for statement in chosen for name in statement.uses} - used:
        used |= new
        chosen |= {statement for statement in statements if statement.binds & used}
    return [(module, statement) for module, statement in placed if statement in chosen]

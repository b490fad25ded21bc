"""Keeping out of a revision the values that a post only tests or adds up.

A condition, a sum or a `set` in a loop reads row after row, and one anywhere may read a private
default. Its outcome is logged in their place, under its own expression: see spelling.py. A frozen
post spells the same expression, and so finds the outcome. One that was edited finds nothing, and is
worked out from what the revision holds, or fails.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from jinja2 import Undefined
from markupsafe import Markup

from playfair.errors import PlayfairError
from playfair.rendering.templating.chosen import has_only_variables
from playfair.rendering.templating.collecting import Collections, Owner, has_markup
from playfair.rendering.templating.handles import (
    REACHED,
    SCALARS,
    Handle,
    OutputReader,
    Unread,
    is_simple,
    not_recorded,
    unwrap,
)
from playfair.rendering.templating.members import member
from playfair.rendering.templating.parameters import Parameters, is_set, path_of, published
from playfair.rendering.templating.reads import Reads, private_reads, privately
from playfair.rendering.templating.spelling import (
    Expression,
    Operand,
    digested,
    resolve_attribute,
    spelled,
)

Shape = tuple[Any, ...] | None  # of a loop's names: None for one, and a tuple for each bracket
Evaluate = Callable[[], Any]


class Withheld(Unread, frozen=True):
    """A variable that was set from a private default, and so is private outside loops too."""


class Collected(Unread, frozen=True):
    """An operand that is a `Collection`. Reading it gives the collection's `holder`."""


class PrivateValues:
    """Rewritten templates call its methods by name: see privacy_rewriting.py."""

    def __init__(self, reader: OutputReader, parameters: Parameters) -> None:
        self._reader, self._parameters = reader, parameters
        # By path: the outcome, what was read for it, and whether it is in a loop.
        self._outcomes: dict[str, tuple[object, Reads, bool]] = {}
        self.collections = Collections(reader, self._publish)

    def turns(self, items: Any, shape: Shape, are_keys_shown: bool) -> Any:
        """What a loop goes over, with nothing read yet."""
        if not isinstance(items, Handle):
            return items
        return [_unpacked(item, shape) for item in items._items(are_keys_shown)]

    def pairs(self, owner: Any, shape: Shape) -> Any:
        """For a loop over `owner.items()` that prints every key."""
        if isinstance(owner, Handle) and (pairs := owner._pairs()) is not None:
            return [(key, _unpacked(value, shape and shape[1])) for key, value in pairs]
        items = (
            owner["items"] if isinstance(owner, Handle) else member(owner, "items", "this value")
        )
        return self.turns(items(), shape, True)

    def verdict(self, expression: Expression, are_reads_safe: bool, judge: Evaluate) -> bool:
        """Judge a condition in private. `are_reads_safe` if no path read holds a parameter."""
        if (path := self._path(expression)) is None:
            return bool(judge())
        for key in filter(self._reader.has, (f"{path} | bool", path)):
            return bool(self._reader.keep(key, self._reader.recorded(key)))
        with privately() as reads:
            outcome = judge()
        # With `if row.pay`, the path already names the value itself.
        if not isinstance(reads.get(path, True), bool):
            path += " | bool"
        if are_reads_safe and not expression.is_repeated:
            self._publish({p: v for p, v in reads.items() if not isinstance(v, Parameters)})
        return bool(self._use_outcome(path, outcome, reads, expression.is_repeated))

    def worked_out(self, expression: Expression, evaluate: Evaluate) -> object:
        """Evaluate in private `person.pay / total` in a loop, or `params.database.host`."""
        if (path := self._path(expression)) is None:
            return evaluate()
        if self._reader.is_frozen:
            return self._reader.derive(path, evaluate)
        with privately() as reads:
            value = evaluate()
            value = unwrap(list(value) if isinstance(value, Iterator) else value)
        if isinstance(value, Markup):
            return self._publish(reads, value)
        return self._use_outcome(path, value, reads, expression.is_repeated)

    def excerpt(self, expression: Expression, evaluate: Evaluate) -> object:
        """Evaluate `card[-4:]` or `name | first`, without logging the rest of the text."""
        if (path := self._path(expression)) is None:
            return evaluate()
        if self._reader.is_frozen:
            return self._reader.replay(path) if self._reader.has(path) else evaluate()
        with privately() as reads:
            value = evaluate()
        texts = (read for read in reads.values() if isinstance(read, str | list))
        is_plain = isinstance(value, SCALARS) and not isinstance(value, Markup)
        if is_plain and any(text != value for text in texts):
            return self._use_outcome(path, value, reads, is_repeated=True)
        return self._publish(reads, value)

    def assigned(self, expression: Expression, total: str | None, evaluate: Evaluate) -> object:
        """Evaluate the value of a `set`. `total` names a running total, such as "ns.total"."""
        operands = self._operands(expression)
        first, attribute = operands[0] if expression.is_alias() else (None, None)
        if isinstance(first, Collected) and not attribute:
            return first.read()
        if (path := self._path(expression)) is None:
            return self._with_path(expression, evaluate())
        path = digested(total, path) if total else path
        is_withheld = any(map(self._is_from_default, operands))
        unread = partial(Withheld if is_withheld else Unread, f"({path})")
        reader = self._reader
        if reader.has_derived(path):
            return unread(partial(reader.replay_derived, path))
        try:
            with privately() as reads:
                value = evaluate()
                value = unwrap(value) if total and not reader.is_frozen else value
        except PlayfairError:
            if not reader.is_frozen:
                raise
            return unread(partial(_refuse, path))
        if isinstance(value, Markup):
            return self._publish(reads, value)
        if not (total or is_withheld or is_simple(value) or isinstance(value, Undefined)):
            if not self._can_log_whole(value, reads):
                return self._publish(reads, value)
            if not reader.is_frozen:
                with privately():
                    value = unwrap(list(value) if isinstance(value, Iterator) else value)
        if reader.is_frozen:
            return unread(partial(self._publish, reads, value))
        if isinstance(value, Undefined):
            return unread(lambda: value)
        if total or not is_withheld:
            return unread(partial(reader.wrap_derived, path, value))
        if expression.is_alias() or isinstance(value, Parameters):
            return unread(partial(self._publish, reads, value))
        with privately():
            whole = unwrap(list(value) if isinstance(value, Iterator) else value)
        return unread(partial(self._use_outcome, path, whole, reads, expression.is_repeated))

    def gathered(self, expression: Expression, is_tuple: bool, evaluate: Evaluate) -> object:
        """Evaluate a list, dict or tuple literal that is assigned in a loop."""
        path = self._path(expression)
        return evaluate() if path is None else self.collections.gather(path, is_tuple, evaluate)

    def unpacked(self, held: object, shape: Shape) -> object:
        """The parts for `set a, b = …`, with nothing read yet."""
        return _unpacked(Unread("", partial(self.collections.for_template, held)), shape)

    def argument(self, expression: Expression, callee: object, evaluate: Evaluate) -> object:
        """A macro reads its arguments only as it uses them, as a loop does its items."""
        is_macro = has_only_variables(callee)
        return self.assigned(expression, None, evaluate) if is_macro else evaluate()

    def gathered_argument(self, callee: object, held: object) -> object:
        """A macro takes a gathered literal as it is. Any other callee gets a handle on it."""
        return held if has_only_variables(callee) else self.collections.for_template(held)

    def changed(
        self, names: Sequence[tuple[str, Any]], expression: Expression | None, make: Evaluate
    ) -> object:
        """An expression that changes lists or dicts, as `append` and `pop` do."""

        def holder(operand: Operand) -> object:
            return (
                operand.value
                if self.collections.find(operand.value)
                else resolve_attribute(operand).value
            )

        owners = [Owner(name, holder(Operand(*operand))) for name, operand in names]
        return self.collections.change(owners, expression and self._path(expression), make)

    def without_result(self, outcome: object) -> object:
        """A call such as `append` returns None, which need not be logged."""
        return None if isinstance(outcome, Unread) else outcome

    def log_outcomes(self) -> None:
        """Log the outcomes that a frozen post could not work out from the rest of the log."""
        shown = set(map(path_of, published(self._parameters)))
        for _, reads, is_repeated in self._outcomes.values():
            parameters = {path for path, read in reads.items() if isinstance(read, Parameters)}
            if parameters and parameters <= shown and not is_repeated:
                self._publish(reads)
        for path, (outcome, reads, _) in self._outcomes.items():
            if not all(
                key in shown or self._reader.is_logged(key, read) for key, read in reads.items()
            ):
                self._reader.keep(path, outcome)

    def _use_outcome(self, path: str, value: object, reads: Reads, is_repeated: bool) -> object:
        """Give a private outcome to the template. `log_outcomes` decides on a simple one."""
        if isinstance(value, Undefined):
            self._reader.keep(path, REACHED)
            return value
        if private_reads.get() is not None:  # The enclosing expression is logged instead.
            self._publish(reads)
            return value
        if not is_simple(value):
            return self._reader.wrap_derived(path, value)
        self._outcomes[path] = value, reads, is_repeated
        return value

    def _can_log_whole(self, value: object, reads: Reads) -> bool:
        """Whether to log a container under its own expression, in place of what was read for it."""
        if all(read is REACHED for read in reads.values()) or self.collections.shares(value):
            return False
        return not (has_markup(value) or isinstance(value, tuple))  # JSON holds neither.

    def _with_path(self, expression: Expression, value: object) -> object:
        """Name a scalar by its expression, so paths that use it do not depend on its value."""
        operands = self._operands(expression)
        is_from_outputs = any(isinstance(each.value, Handle | Unread) for each in operands)
        if not is_from_outputs or not isinstance(value, SCALARS) or isinstance(value, Markup):
            return value
        path = spelled(expression, operands)
        return value if path is None else Unread(f"({path})", lambda: value)

    def _publish(self, reads: Reads, value: object = None) -> object:
        """Put private reads in the log after all, and give `value` back."""
        for path, read in reads.items():
            if not isinstance(read, Parameters):
                self._reader.keep(path, read)
        for name in self._parameters:
            if path_of(name) in reads:
                self._parameters.get(name)
        return value

    def _path(self, expression: Expression) -> str | None:
        """None if the expression reads nothing to keep private, or cannot be spelled out."""
        operands = self._operands(expression)
        if not any(self._is_private(operand, expression.is_repeated) for operand in operands):
            return None
        return spelled(expression, operands)

    def _operands(self, expression: Expression) -> list[Operand]:
        def collected(operand: Operand) -> Operand:
            if not (found := self.collections.find(operand.value)):
                return operand
            return operand._replace(value=Collected(f"({found.path})", lambda: found.holder))

        return [
            collected(resolve_attribute(collected(Operand(*each)))) for each in expression.operands
        ]

    def _is_private(self, operand: Operand, is_repeated: bool) -> bool:
        kinds = (Handle, Unread, Undefined) if is_repeated else Collected
        return isinstance(operand.value, kinds) or self._is_from_default(operand)

    def _is_from_default(self, operand: Operand) -> bool:
        if isinstance(operand.value, Parameters):
            return not is_set(self._parameters, operand.attribute or "")
        return isinstance(operand.value, Withheld)


def _unpacked(item: Unread, shape: Shape) -> object:
    if shape is None:
        return item
    if not isinstance(row := item.read(), Handle):
        return row
    parts = list(row._items())
    return [*map(_unpacked, parts, shape)] if len(parts) == len(shape) else parts


def _refuse(path: str) -> None:
    raise not_recorded(path)

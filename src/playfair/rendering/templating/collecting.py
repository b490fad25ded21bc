"""Lists, dicts and tuples that a template makes from rows, or changes, as with `append` or `pop`.

That is done in private. From then on the template gets a handle on the container, logged under a
digest of the changes, so a revision stores only what is taken out of it again.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from jinja2 import Undefined
from markupsafe import Markup
from msgspec import Struct

from playfair.errors import PlayfairError
from playfair.rendering.templating.handles import (
    REACHED,
    UNKNOWN,
    Handle,
    OutputReader,
    Unread,
    not_recorded,
    spell_value,
    unwrap,
)
from playfair.rendering.templating.reads import Reads, privately, reading_into
from playfair.rendering.templating.spelling import digested


class Collection(Struct, eq=False):
    """A list, dict or tuple whose contents are kept out of the log."""

    name: str
    holder: object  # what the template's variable holds: the items, or a handle on an output
    items: object
    path: str = ""
    reads: Reads = {}  # every value that was read to fill it
    is_whole: bool = True  # false if a frozen post lacks some of the values that went into it
    is_tuple: bool = False


class Owner(NamedTuple):
    """A variable whose value an expression changes."""

    name: str
    holder: object


class Collections:
    def __init__(self, reader: OutputReader, publish: Callable[[Reads], object]) -> None:
        self._reader, self._publish = reader, publish
        self._by_id: dict[int, Collection] = {}
        self._by_path: dict[str, Collection] = {}
        self._changing: list[Collection] = []

    def find(self, value: object) -> Collection | None:
        """The collection that a value is, or is a handle on."""
        origin = value._origin if isinstance(value, Handle) else None
        return self._by_id.get(id(value if origin is None else origin))

    def shares(self, value: object) -> bool:
        """Whether a change to the value could be one to a collection, or the other way round."""
        return any(self.find(part) or self._containing(part) for part in (value, *_parts(value)))

    def for_template(self, value: Any) -> Any:
        """A variable's value as the template gets it: a handle, if it is a collection."""
        if isinstance(value, Unread) and not self.find(value):
            value = value.read()
        if not self._by_id:
            return value
        if (found := self.find(value)) is None:
            # The template can now reach these without a handle, so their reads must be logged.
            for part in _parts(value):
                self._make_public(self._by_id.get(id(part)))
            return value
        if found in self._changing:
            return found.items
        if isinstance(seen := self._handle_on(found), Handle):
            seen._origin, seen._is_tuple = found.holder, found.is_tuple
        return seen

    def gather(self, path: str, is_tuple: bool, make: Callable[[], Any]) -> Any:
        """Evaluate a literal such as `(row.name, row.pay)` in private, as a new collection."""
        with privately() as reads:
            is_whole, items = self._attempt(make)
            can_be_private = not any(map(self._must_stay_public, _parts(items)))
            if can_be_private and not self._reader.is_frozen:
                items = unwrap(items)
        if not can_be_private:
            self._publish(reads)
            return items
        if not is_whole or (self._reader.is_frozen and _has_undefined(items)):
            is_whole, items = False, []
        self._by_id[id(items)] = Collection(path, items, items, "", reads, is_whole, is_tuple)
        self._set_path(self._by_id[id(items)], path)
        return items

    def change(self, owners: Sequence[Owner], path: str | None, make: Callable[[], Any]) -> Any:
        """Call `make`, which changes the owners. It is private if `path` can spell it out.

        What `make` gives is logged only once the template uses it.
        """
        found = [
            self.find(each.holder) or (self._start_tracking(each) if path else None)
            for each in owners
        ]
        changed = [
            *dict.fromkeys(filter(None, (*found, *(self._containing(o.holder) for o in owners))))
        ]
        if path is None or None in found:
            for collection in changed:
                self._make_public(collection)
            return make()
        reads: Reads = {}
        self._changing, is_whole, outcome = changed, all(c.is_whole for c in changed), None
        try:
            with reading_into(reads):
                if is_whole:
                    is_whole, outcome = self._attempt(lambda: self._finished(make()))
        finally:
            self._changing = []
        for collection in changed:
            collection.reads.update(reads)
            collection.is_whole = is_whole
            self._set_path(collection, digested(collection.name, collection.path + path))
        key = f"({changed[0].path}) | result"
        return Unread(key, partial(self._outcome, key, outcome, is_whole))

    def as_argument(self, value: Any) -> Any:
        """Unwrap the handles in an argument of `append` or the like, so none is stored."""
        if not self._changing:
            return value
        if self._reader.is_frozen:
            if _has_undefined(value):
                raise not_recorded(self._changing[0].name)
            return value
        keys = value if type(value) is dict else ()
        has_handles = any(isinstance(part, Handle) for part in (value, *keys, *_parts(value)))
        return unwrap(value) if has_handles else value

    def _handle_on(self, found: Collection) -> object:
        reader = self._reader
        if not reader.is_frozen:
            return reader.wrap_derived(found.path, found.items)
        if reader.has_derived(found.path):
            return reader.replay_derived(found.path)
        if not found.is_whole:
            return Handle(reader, f"({found.path})", UNKNOWN)
        self._publish(found.reads)
        return found.items

    def _attempt(self, make: Callable[[], Any]) -> tuple[bool, Any]:
        """Whether `make` succeeded, and its value. It fails if a frozen post lacks an input."""
        try:
            return True, make()
        except PlayfairError:
            if not self._reader.is_frozen:
                raise
            return False, None

    def _finished(self, value: object) -> object:
        value = list(value) if isinstance(value, Iterator) else value
        return value if self._reader.is_frozen else self.as_argument(value)

    def _outcome(self, key: str, outcome: object, is_known: bool) -> object:
        if self._reader.knows(key) or not is_known:
            return self._reader.replay(key)
        if self._reader.is_frozen or isinstance(outcome, Undefined):
            return outcome
        return self._reader.wrap(key, outcome)

    def _set_path(self, collection: Collection, path: str) -> None:
        collection.path = path
        self._by_path[f"({path})"] = collection

    def _must_stay_public(self, part: object) -> bool:
        """Markup cannot be logged, and a list may still be changed through its own name."""
        found = self.find(part)
        return isinstance(part, Markup) or bool(found and not found.is_tuple)

    def _start_tracking(self, owner: Owner) -> Collection | None:
        name, holder = owner
        if _holds_only_values(holder):
            return self._by_id.setdefault(id(holder), Collection(name, holder, holder))
        handle = holder.read() if isinstance(holder, Unread) else holder
        if not isinstance(handle, Handle) or handle._reader is not self._reader:
            return None
        # Without this mark a revision holds each call, which a frozen post replays instead.
        mark, is_frozen = f"{handle._path} | changed", self._reader.is_frozen
        if is_frozen and not self._reader.knows(mark):
            return None
        self._reader.keep(mark, REACHED)
        begun = Collection(name, holder, handle._value, handle._path, is_whole=not is_frozen)
        return self._by_id.setdefault(id(holder), begun)

    def _containing(self, part: object) -> Collection | None:
        """The collection that `part` was taken from, found by the start of its path."""
        is_part = isinstance(part, Unread) or (isinstance(part, Handle) and part._origin is None)
        path = spell_value(part) if is_part else ""
        starts = (path[: at + 1] for at, letter in enumerate(path[:-1]) if letter == ")")
        found = next(filter(None, map(self._by_path.get, starts)), None)
        return found and self.find(found.holder)

    def _make_public(self, collection: Collection | None) -> None:
        """Stop tracking it, and log its reads, from which a frozen post will fill it again."""
        is_own = collection and collection.holder is collection.items
        if collection and is_own and self._by_id.pop(id(collection.holder), None):
            if not collection.is_whole:
                raise not_recorded(collection.name)
            with reading_into(None):
                self._publish(collection.reads)


def _parts(value: object) -> Iterator[object]:
    if type(value) in (list, tuple, dict):
        for part in value.values() if isinstance(value, dict) else value:  # type: ignore[attr-defined]
            yield part
            yield from _parts(part)


def _has_undefined(value: object) -> bool:
    keys = value if isinstance(value, dict) else ()
    return any(isinstance(part, Undefined) for part in (value, *keys, *_parts(value)))


def has_markup(value: object) -> bool:
    return any(isinstance(part, Markup) for part in (value, *_parts(value)))


def _holds_only_values(owner: object) -> bool:
    is_own = type(owner) in (list, dict)
    return is_own and not any(isinstance(part, Handle | Markup) for part in _parts(owner))

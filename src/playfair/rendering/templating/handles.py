"""Noting each value that a template reads, and replaying those notes for a frozen post.

A template holds a `Handle` in place of any list, dict or table. What it takes out is logged under
the expression that reached it, so a revision stores `orders | length` and not the orders. What a
filter works out is logged in place of what it read: `salaries | sum`, or `(staff | sort)[0].name`.
"""

import datetime as dt
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from functools import partial
from typing import Any, cast

from jinja2 import Undefined
from msgspec import Struct

from playfair.errors import PlayfairError
from playfair.model.plain import Plain
from playfair.rendering.templating.frames import Frame, Series
from playfair.rendering.templating.members import member, undefined
from playfair.rendering.templating.reads import private_reads, privately
from playfair.rendering.templating.values import Fields, decode, encode

SCALARS = (type(None), bool, int, float, str, Decimal, dt.date, dt.time, dt.timedelta)
REACHED = {"$": "reached"}  # logged for a container of which nothing was read
UNKNOWN = object()  # the contents of a frozen post's container
ONE_VALUE = 'Pick one value, as with ["name"] or .iloc[0], or work it out in the analysis.'
UNFREEZE = "Use only values that the revision holds, or remove `frozen: true`."


class Unread(Struct, frozen=True):
    """A loop's item or a running total, which is logged only once the template uses it."""

    path: str
    read: Callable[[], Any]
    is_chosen: bool = False  # see chosen.py


def not_recorded(path: str) -> PlayfairError:
    return PlayfairError(f"{path} was not recorded in the last revision", hint=UNFREEZE)


class OutputReader:
    """Reads and logs an analysis's outputs or, if `is_frozen`, a revision's stored log."""

    def __init__(self, values: dict[str, Plain], is_frozen: bool = False) -> None:
        self.is_frozen = is_frozen
        self._values = values
        self._paths = sorted(values)
        self._log: dict[str, Plain] = {}
        self._decoded: dict[str, object] = {}

    def names(self) -> set[str]:
        if not self.is_frozen:
            return set(self._values)
        return {path.translate(dict.fromkeys(b".[(", " ")).split(" ")[0] for path in self._values}

    def log(self) -> dict[str, Plain]:
        paths = sorted(self._log)
        return {
            path: value
            for path, value in self._log.items()
            if value is not REACHED or not _has_parts(path, paths)
        }

    def output(self, name: str) -> object:
        if self.is_frozen:
            return self.replay(name)
        return self.wrap(name, self._decode(name))

    def wrap(self, path: str, value: object) -> object:
        """Log a simple value and give it as it is; give a handle on any other."""
        if is_simple(value):
            return self.keep(path, value)
        self.keep(path, REACHED)
        return Handle(self, path, value)

    def keep(self, path: str, value: object) -> object:
        """Log a value, or add it to the private reads if those are being collected."""
        reads = private_reads.get()
        log: dict[str, Any] = self._log if reads is None else reads
        if value is REACHED:
            log.setdefault(path, REACHED)
        else:
            log[path] = encode(value) if reads is None else value
        return value

    def is_logged(self, path: str, read: object) -> bool:
        """Whether the log has this read. REACHED does not count for a whole container."""
        return path in self._log and (read is REACHED or self._log[path] is not REACHED)

    def derive(self, path: str, work_out: Callable[[], object]) -> Any:
        """Compute a value in private, and log it in place of the values that it came from."""
        if self.has_derived(path):
            return self.replay_derived(path)
        if self.is_frozen and self._values.get(path) == REACHED:
            return undefined(f"{path} has no value", lambda: None)
        if self.is_frozen:  # The revision may hold all that it was worked out from.
            return work_out()
        with privately():
            value = unwrap(work_out())
        if isinstance(value, Undefined):  # such as the largest of nothing
            self.keep(path, REACHED)
            return value
        return self.wrap_derived(path, value)

    def wrap_derived(self, path: str, value: object) -> object:
        return self.wrap(path if is_simple(value) else f"({path})", value)

    def has_derived(self, path: str) -> bool:
        return self.has(path) or self.knows(f"({path})")

    def replay_derived(self, path: str) -> object:
        return self.replay(path if self.has(path) else f"({path})")

    def knows(self, path: str) -> bool:
        """Whether a frozen post's log has this path, or any part of it."""
        return self.is_frozen and (path in self._values or _has_parts(path, self._paths))

    def has(self, path: str) -> bool:
        """Whether a frozen post's log has the whole value at this path."""
        return self.is_frozen and self._values.get(path, REACHED) != REACHED

    def recorded(self, path: str) -> object:
        if not self.has(path):
            raise not_recorded(path)
        return self._decode(path)

    def replay(self, path: str) -> object:
        if self.has(path):
            return self.wrap(path, self.recorded(path))
        if self.knows(path):
            return self.wrap(path, UNKNOWN)
        return undefined(f"{path} was not recorded in the last revision", lambda: UNFREEZE)

    def _decode(self, path: str) -> object:
        if path not in self._decoded:
            self._decoded[path] = decode(self._values[path])
        return self._decoded[path]


def is_simple(value: object) -> bool:
    return isinstance(value, SCALARS) or (isinstance(value, Fields) and value.is_test)


def _has_parts(path: str, sorted_paths: list[str]) -> bool:
    def is_prefix(prefix: str) -> bool:
        at = bisect_left(sorted_paths, prefix)
        return at < len(sorted_paths) and sorted_paths[at].startswith(prefix)

    return any(is_prefix(path + joint) for joint in (".", "[", "(", " | "))


class Handle:
    """Stands for a list, dict or table in a template, and logs what is taken from it.

    Its own attributes start with an underscore, to leave every other name to the data.
    """

    _origin: object = None  # for a handle on a Collection, that collection's `holder`
    _is_tuple = False  # noted here, since the log stores a tuple as a list

    def __init__(self, reader: OutputReader, path: str, value: Any) -> None:
        self._reader, self._path, self._value = reader, path, value

    def _read_whole(self, suffix: str, compute: Callable[[Any], object]) -> Any:
        """Something made from the value, logged whole."""
        path = self._path + suffix
        made = self._reader.recorded(path) if self._value is UNKNOWN else compute(self._value)
        return self._reader.keep(path, made)

    def _read_part(self, suffix: str, compute: Callable[[Any], object]) -> Any:
        """A part of the value, logged only as far as it is read."""
        if self._value is UNKNOWN:
            return self._reader.replay(self._path + suffix)
        part = compute(self._value)
        return part if isinstance(part, Undefined) else self._reader.wrap(self._path + suffix, part)

    def __getitem__(self, key: Any) -> Any:
        key = unwrap(key)
        if key == "items" and self._has_only_keys():
            return lambda: [(name, self[name]) for name in self._keys()]
        return self._read_part(step_to(key), lambda value: member(value, key, self._path))

    def __getattr__(self, name: str) -> Any:
        found = Undefined() if name.startswith(("_", "jinja_")) else self[name]
        if isinstance(found, Undefined):
            raise AttributeError(name)
        return found

    def __call__(self, *args: Any, **named: Any) -> Any:
        args, named = unwrap(args), unwrap(named)
        spelled = [*map(_spell, args), *(f"{name}={_spell(arg)}" for name, arg in named.items())]
        return self._read_part(
            f"({', '.join(spelled)})", lambda method: _listed(method(*args, **named))
        )

    def __bool__(self) -> bool:
        return bool(self._read_whole(" | bool", self._truth))

    def __len__(self) -> int:
        return int(self._read_whole(" | length", len))

    def __iter__(self) -> Iterator[Any]:
        return (item.read() for item in self._items())

    def __reversed__(self) -> Iterator[Any]:
        return (item.read() for item in reversed(list(self._items())))

    def __contains__(self, item: object) -> bool:
        item = unwrap(item)
        return bool(self._read_whole(f" | has({_spell(item)})", lambda value: item in value))

    def __eq__(self, other: object) -> bool:
        if other is not None:
            self._refuse_if_rows("compare")
        return not isinstance(other, SCALARS) and bool(unwrap(self) == unwrap(other))

    def __hash__(self) -> int:
        if not self._is_tuple:
            raise TypeError(f"{self._path} cannot be a key")
        return hash(unwrap(self))

    def __lt__(self, other: Any) -> bool:
        return bool(unwrap(self) < unwrap(other))

    def __add__(self, other: Iterable[Any]) -> Any:
        return self._joined(self, other)

    def __radd__(self, other: Iterable[Any]) -> Any:
        return self._joined(other, self)

    def __mul__(self, times: int) -> Any:
        self._refuse_if_rows("multiply")
        return self._derive_sequence(f"{self._path} * {times}", lambda: [*contents(self)] * times)

    __rmul__ = __mul__

    def __format__(self, spec: str) -> str:
        return format(unwrap(self), spec)

    def _joined(self, first: Iterable[Any], second: Iterable[Any]) -> Any:
        self._refuse_if_rows("add")
        path = f"{spell_value(first)} + {spell_value(second)}"
        return self._derive_sequence(path, lambda: [*contents(first), *contents(second)])

    def _derive_sequence(self, path: str, work_out: Callable[[], list[Any]]) -> Any:
        """A list made from this one, or a tuple from a tuple."""
        made = self._reader.derive(path, work_out)
        if isinstance(made, Handle):
            made._is_tuple = self._is_tuple
        return tuple(made) if self._is_tuple and isinstance(made, list) else made

    def _items(self, are_keys_shown: bool = True) -> Iterator[Unread]:
        """What a loop goes over. Keys that the loop may not print are read one at a time."""
        path = f"({self._path} | keys)"
        is_one_by_one = self._reader.knows(path) if self._value is UNKNOWN else self._is_keyed()
        if self._is_keyed() and (are_keys_shown or not is_one_by_one):
            labels = _labels(self._read_whole(" | list", list))
            return (Unread(spell_value(key), partial(_as_is, key)) for key in labels)
        if is_one_by_one:
            keys = UNKNOWN if self._value is UNKNOWN else list(self._value)
            return cast(Handle, self._reader.wrap(path, keys))._items()
        rows = self._rows()
        return (rows._unread(position) for position in range(len(self)))

    def _pairs(self) -> list[tuple[Any, Unread]] | None:
        """The same as `items()`, with each value logged under its key. None if it cannot be."""
        if not self._has_unique_keys():
            return None
        return [(key, self._unread(key)) for key in self._keys()]

    def _unread(self, key: Any) -> Unread:
        return Unread(self._path + step_to(key), partial(self.__getitem__, key))

    def __str__(self) -> str:
        return str(unwrap(self))

    def _refuse_if_rows(self, verb: str) -> None:
        """Refuse an operator on a series or frame, where pandas and Python would disagree."""
        if isinstance(self._value, Series | Frame):
            message = f"a post cannot {verb} the whole of {self._path}"
            raise PlayfairError(message, hint=ONE_VALUE)

    def _truth(self, value: Any) -> bool:
        is_column = isinstance(value, Series | list)
        if is_column and value and all(isinstance(item, bool | None) for item in value):
            message = f"{self._path} is a column of true and false, not one of them"
            raise PlayfairError(message, hint=ONE_VALUE)
        return bool(value)

    def _keys(self) -> list[Any]:
        return _labels(self._read_whole(" | keys", lambda value: list(value.keys())))

    def _is_keyed(self) -> bool:
        return isinstance(self._value, Mapping) or self._reader.has(f"{self._path} | list")

    def _rows(self) -> Any:
        is_positional = isinstance(self._value, Series | Frame) or (
            self._value is UNKNOWN and self._reader.knows(f"{self._path}.iloc")
        )
        return self["iloc"] if is_positional else self

    def _has_only_keys(self) -> bool:
        """Whether a revision logged this by key, and never its `items()`."""
        is_logged = self._reader.knows(f"{self._path}.items")
        return self._value is UNKNOWN and self._has_unique_keys() and not is_logged

    def _has_unique_keys(self) -> bool:
        if not isinstance(self._value, Mapping | Series):
            return self._reader.has(f"{self._path} | keys")
        keys = list(self._value.keys())
        return "items" not in keys and len(set(keys)) == len(keys)


def _as_is(value: object) -> object:
    return value


def step_to(key: object) -> str:
    return f".{key}" if isinstance(key, str) and key.isidentifier() else f"[{_spell(key)}]"


def contents(value: Any) -> Any:
    """What a handle stands for, without logging it. A frozen post's may have to stay a handle."""
    return value._value if isinstance(value, Handle) and value._value is not UNKNOWN else value


def spell_value(value: object) -> str:
    """A value as part of an expression in the log, which is the same for a frozen post."""
    if isinstance(value, Handle | Unread):
        return value._path if isinstance(value, Handle) else value.path
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(spell_value, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{spell_value(k)}: {spell_value(v)}' for k, v in value.items())}}}"
    return repr(float(f"{value:.12g}")) if isinstance(value, float) else _spell(value)


def _labels(keys: list[Any]) -> list[Any]:
    return [tuple(key) if isinstance(key, list) else key for key in keys]


def unwrap(value: Any) -> Any:
    """The whole of a value, which is then logged whole."""
    if isinstance(value, Handle):
        whole = value._read_whole("", _as_is)
        return tuple(whole) if value._is_tuple else whole
    if type(value) in (list, tuple):
        return type(value)(map(unwrap, value))
    return dict(map(unwrap, value.items())) if type(value) is dict else value


def _listed(value: object) -> object:
    return list(value) if type(value).__name__.startswith("dict_") else value  # type: ignore[call-overload]


def _spell(key: object) -> str:
    if isinstance(key, tuple) and any(isinstance(part, slice) for part in key):
        return ", ".join(map(_spell, key))
    if isinstance(key, slice):
        parts = (key.start, key.stop) if key.step is None else (key.start, key.stop, key.step)
        return ":".join("" if part is None else str(part) for part in parts)
    return key.isoformat() if isinstance(key, dt.date) else repr(key)

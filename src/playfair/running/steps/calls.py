"""One call of a step: its stored value if that still holds, or else a new one."""

import inspect
import io
import os
import sys
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from functools import cache
from pathlib import Path
from typing import Any, TextIO

from playfair.base.cache import Cache, key_of
from playfair.errors import PlayfairError, unwritable_cache
from playfair.freshness import Probe
from playfair.freshness.probe import DATA
from playfair.running.seeding import global_generators, seeded_apart
from playfair.running.steps.arguments import briefly, copied, set_state, simple_parts, state_of
from playfair.running.steps.changes import WELL_KNOWN
from playfair.running.steps.earlier_reads import earlier_reads
from playfair.running.steps.effects import Effects
from playfair.running.steps.fingerprint import Fingerprint, Incomparable
from playfair.running.steps.store import StepRecord, StepStore, StoredStep, pickled
from playfair.running.tracking import Tracker
from playfair.running.tracking.journal import Event, Mark
from playfair.running.tracking.library_settings import changed_settings
from playfair.running.tracking.observations import observe

BASIS = ("environment:", "code:", "env:PYTHONPATH", "env:TZ")
# A run takes the states of these from its parent process.
NOT_PATHS = ("environment", "code", "env", "root")
MOST_ARGUMENTS_SHOWN = 3
_held = threading.local()  # `keys`: the locks of the steps that this thread is inside


class StepCall:
    def __init__(
        self,
        tracker: Tracker,
        function: Callable[..., Any],
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
    ) -> None:
        self._tracker, self._journal = tracker, tracker.journal
        self._function, self._args, self._kwargs = function, args, kwargs
        self._cache = Cache(Path(tracker.root))
        self._store = StepStore(self._cache.folder)
        self._name = getattr(function, "__qualname__", type(function).__name__)
        self._reason = ""
        try:
            bound = inspect.signature(function).bind(*args, **kwargs)
        except TypeError as error:
            raise TypeError(f"{self._name}() {error}") from None
        bound.apply_defaults()
        self._arguments = dict(bound.arguments)

    def value(self) -> Any:
        try:
            self._identify()
        except Incomparable as error:
            with self._logged(), seeded_apart(self._seed()):
                self._reason = f"it uses a {error}, so it is not kept"
                return self._function(*self._args, **self._kwargs)
        if found := self._stored():
            return found[0]
        with self._lock():
            if found := self._stored():  # Another worker has computed it meanwhile.
                return found[0]
            with self._logged():
                return self._compute()

    def _identify(self) -> None:
        self._given, self._code = Fingerprint(self._arguments), self._fingerprint_code()
        self._refuse_unseen_changes()
        self._generators = self._given.generators + self._code.generators
        states = Fingerprint([state_of(generator) for generator in self._generators])
        folder = key_of(getattr(self._function, "__module__", ""), self._name)
        self._call = f"{folder}/{key_of(self._given.digest, states.digest)}"
        with self._tracker.paused():
            self._key = (
                f"{self._call}-{key_of(self._code.digest, self._tracker.variables.changed())}"
            )
            # A notebook runs in its own folder, where a relative path means another file.
            self._key_here = f"{self._key}-{key_of(self._tracker.name_of(os.getcwd()))}"

    def _fingerprint_code(self) -> Fingerprint:
        texts = [value for value in self._arguments.values() if isinstance(value, str)]
        code = Fingerprint([self._function, self._surroundings()], texts)
        if len(self._tracker.modules) > self._module_count:  # It has imported more of them.
            return self._fingerprint_code()
        if not code.libraries.isdisjoint(("duckdb", "_duckdb")):
            with self._tracker.paused():
                if sys.modules["duckdb"].sql("show tables").fetchall():
                    raise Incomparable("table in DuckDB's default connection")
        return code

    def _surroundings(self) -> object:
        """What a step can feel without naming it."""
        tracker = self._tracker
        try:
            self._effects, self._module_count = Effects(tracker), len(tracker.modules)
        except RecursionError:
            raise Incomparable("module that is too deeply nested to study") from None
        self._top_level = self._effects.of_top_level()
        try:
            with tracker.paused():
                variables = tracker.variables.changed(by_the_author=True)
                return self._top_level, changed_settings(), variables
        except (AttributeError, KeyError):
            raise Incomparable("library whose settings cannot be read") from None

    def _refuse_unseen_changes(self) -> None:
        """A library that is not well known is felt only through others of that kind."""
        uses_others = bool((self._given.libraries | self._code.libraries) - WELL_KNOWN)
        for change in self._effects.of_functions(self._name.rpartition(".")[2]):
            if uses_others or change.library in WELL_KNOWN:
                raise Incomparable(f"library that the analysis may change with `{change.code}`")

    def _stored(self) -> tuple[Any] | None:
        """The value, in a tuple, if one is stored and still holds."""
        for key in (self._key_here, self._key):
            with self._tracker.paused():
                stored = self._store.get(key)
                change = stored and self._change_since(stored.record)
            self._reason = change or self._reason
            if stored and not change:
                with suppress(Exception):  # Whatever is wrong with it, computing it again mends.
                    value = self._load(stored)
                    with self._tracker.paused():
                        self._inherit(key, stored.record)
                    return (value,)
        return None

    def _change_since(self, record: StepRecord) -> str | None:
        conditions, probe = self._journal.conditions, self._probe()
        dependencies = record.dependencies | {f"file:{p}": d for p, d in record.written.items()}
        if record.build == conditions.build:
            dependencies = {n: s for n, s in dependencies.items() if not n.startswith("always:")}
        elif conditions.redo_steps:
            return "forced"
        for name in sorted(dependencies):  # A listing of all variables comes first.
            self._tracker.prepare_to_read(name)
        change = probe.changed(dependencies, record.written)
        probe.save()
        return change

    def _load(self, stored: StoredStep) -> Any:
        # Unpickling may import the project's modules, or draw random numbers.
        with seeded_apart(0):
            value, states = stored.load()
        for generator, state in zip(self._generators, states, strict=True):
            set_state(generator, state)
        return value

    def _inherit(self, key: str, record: StepRecord) -> None:
        """Record for the caller all that the step would have, had it run now."""
        tracker, journal = self._tracker, self._journal
        for name, state in record.dependencies.items():
            kind, _, subject = name.partition(":")
            if kind in NOT_PATHS:
                journal.add("saw", name)
            elif kind == "always":
                tracker.always(subject)
            elif name == DATA:
                tracker.expect_unseen_reads()
            else:
                real = os.path.realpath(os.path.join(tracker.root, subject))
                is_data = kind == "file" and subject in record.data
                journal.add("read" if is_data else "saw", name, state, real)
        for path in record.written:
            tracker.make(os.path.join(tracker.root, path))
        if key == self._key_here:
            journal.add("relative", "")
        for used in (key, *record.inner_steps):
            journal.add("used step", used)
        if journal.conditions.shows_printing:
            sys.stdout.write(record.printed)

    def _compute(self) -> Any:
        tracker = self._tracker
        with tracker.paused():
            self._reason = self._reason or self._why_new()
            tracker.collect()
            mark = self._journal.mark()
            tracker.record_again()
            if tracker.has_unseen_reads:
                self._journal.add("saw", DATA, self._probe().state(DATA))
            for name in BASIS:
                tracker.depend(name)
        shown = tracker.shown()
        with seeded_apart(self._seed()), redirect_stdout(printed := _Tee(sys.stdout)):
            # Without copies, a change to an argument would reach only the caller that computes.
            shared = self._generators + global_generators()
            args, kwargs = copied((self._args, self._kwargs), shared)
            value = self._function(*args, **kwargs)
        if tracker.shown() != shown:
            self._reason = "it shows an output in a notebook, so it is not kept"
            return value
        if self._has_changed_its_surroundings():
            self._reason = "it changes a variable, setting or table, so it is not kept"
            return value
        with tracker.paused():
            key = self._keep(value, mark, printed.text.getvalue())
            stored = self._store.get(key)
        # The first caller too gets what was stored, so that every caller gets the same.
        with self._pickling("read back from its pickle"):
            return self._load(stored) if stored else value

    def _has_changed_its_surroundings(self) -> bool:
        try:
            return self._fingerprint_code().digest != self._code.digest
        except Incomparable:
            return True

    def _keep(self, value: object, mark: Mark, printed: str) -> str:
        tracker, journal = self._tracker, self._journal
        with self._pickling("pickled"):
            parts = pickled((value, [state_of(generator) for generator in self._generators]))
        tracker.collect()
        events = self._earlier_reads() + journal.events(since=mark)
        seen, probe = observe(events, tracker.root, journal, self._cache), self._probe()
        dependencies = seen.resolve(probe)
        probe.save()
        written = {p: file.digest for p, file in seen.written.items() if file.how == "whole"}
        record = StepRecord(
            journal.conditions.build, dependencies, seen.data, written, seen.used_steps, printed
        )
        is_relative = DATA in dependencies or any(event.action == "relative" for event in events)
        key = self._key_here if is_relative else self._key
        self._store.put(key, record, parts)
        journal.add("used step", key)
        return key

    def _earlier_reads(self) -> list[Event]:
        """Those that may have reached the step by way of an object, or of a module's effects."""
        reads = earlier_reads(self._journal)
        if self._given.holds_earlier_reads or self._code.holds_earlier_reads:
            return reads.all()
        return reads.until_imported(self._effects.modules) if self._top_level else []

    def _why_new(self) -> str:
        known = _keys_by_call(self._tracker, self._call.partition("/")[0])
        is_first, others = not known, known.get(self._call, [])
        known[self._call] = [*others, self._key]
        if any(key.startswith(self._key) for key in others):
            return "first run in this folder"
        if others:
            return "its code, or a value that it uses, changed"
        return "first run" if is_first else "new arguments"

    def _seed(self) -> int:
        """From what is the same on every machine, which a table's pickle is not."""
        return zlib.crc32(ascii([self._name, simple_parts(self._arguments)]).encode())

    def _probe(self) -> Probe:
        return _first_probe(self._tracker).look_again()

    @contextmanager
    def _lock(self) -> Iterator[None]:
        """The system releases it if this process is killed."""
        held = vars(_held).setdefault("keys", set())
        if self._key in held:
            raise RecursionError(f"{self._name}() calls itself with the same arguments")
        with self._tracker.paused():
            from filelock import FileLock

            lock = FileLock(self._store.folder / f"{self._key}.lock")
            try:
                lock.acquire(poll_interval=0.01)
            except OSError as error:
                raise unwritable_cache(error) from None
        held.add(self._key)
        try:
            yield
        finally:
            held.remove(self._key)
            with self._tracker.paused():
                lock.release()

    @contextmanager
    def _logged(self) -> Iterator[None]:
        started = time.perf_counter()
        yield
        shown = ", ".join(map(briefly, list(self._arguments.values())[:MOST_ARGUMENTS_SHOWN]))
        seconds = time.perf_counter() - started
        with self._tracker.paused():
            self._journal.add("ran step", f"step {self._name}({shown})", [self._reason, seconds])

    @contextmanager
    def _pickling(self, what: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise PlayfairError(
                f"the step {self._name}() returned something that cannot be {what}",
                details=[f"{type(error).__name__}: {error}"],
                hint="Return data or a model, and not a connection, a generator or a lambda.",
            ) from None


class _Tee:
    def __init__(self, stream: TextIO) -> None:
        self._stream, self.text = stream, io.StringIO()

    def write(self, text: str) -> int:
        self.text.write(text)
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@cache
def _keys_by_call(tracker: Tracker, step: str) -> dict[str, list[str]]:
    """Listed once in a run, which may call a step thousands of times."""
    known: dict[str, list[str]] = {}
    for key in StepStore(Cache(Path(tracker.root)).folder).keys_in(step):
        known.setdefault(key.partition("-")[0], []).append(key)
    return known


@cache
def _first_probe(tracker: Tracker) -> Probe:
    root = Path(tracker.root)
    probe = Probe(root, Cache(root), known=tracker.journal.conditions.installed)
    for name in BASIS:
        probe.state(name)
    return probe

"""Turning "this path is about to be read" into a line of the journal."""

import ast
import glob
import os
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, NamedTuple

from playfair.base.files import PREVIOUS
from playfair.errors import PlayfairError
from playfair.freshness.probe import UNSTEADY
from playfair.freshness.states import (
    MISSING,
    PATH_STATES,
    Stamp,
    content_state,
    name_of,
    seconds_to_settle,
    stamp_of,
)
from playfair.running.tracking.callers import find_caller, is_library, may_have_parameters
from playfair.running.tracking.journal import Action, Journal
from playfair.running.tracking.library_settings import SetVariables
from playfair.running.tracking.patching import when_imported
from playfair.running.tracking.remote_variables import fetch_variable
from playfair.running.tracking.words import CodeWords

URL = re.compile(r"[a-z][a-z0-9+]+://")
NETWORK = "uses the network"
PROGRAM = "runs another program"


class ModuleSource(NamedTuple):
    source: bytes
    package: str  # which its relative imports start from


class Tracker:
    def __init__(self, root: str, journal: str, is_first: bool = True) -> None:
        """`is_first` is false in the processes that a run starts."""
        self.root = root
        self.journal = Journal(journal)
        self.words = CodeWords()
        self.modules: dict[str, ModuleSource] = {}  # the project's, by name
        self.cells: list[ast.stmt] = []  # a notebook's statements, up to the one under way
        self.variables = SetVariables()
        self.is_active = False
        self.has_unseen_reads = False  # compiled code is loaded that could open any file
        self.on_unseen_reads: Callable[[], None] = lambda: None
        # Each records what a library has done since it was last called.
        self.collectors: list[Callable[[], None]] = []
        self.has_outside_paths = False
        # Changes when a notebook shows something, which a stored step could not do again.
        self.shown: Callable[[], object] = lambda: None
        self._ignored = (os.path.join(root, ".playfair", ""), os.path.join(journal, ""))
        self._recorded: set[tuple[str, str]] = set()
        self._fetched: set[str] = set()  # variables that are ready to be read
        self._stamps: dict[str, dict[str, Stamp]] = {}  # by real path, then by name
        self.made: set[str] = set()  # real paths
        self._generation = 0
        self._pid = os.getpid() if is_first else 0
        self._thread = threading.local()

    def invitation(self) -> tuple[str, str, list[str], list[str]]:
        """The arguments of `join`, for another process."""
        words = self.words
        return self.root, self.journal.folder, list(words.names), list(words.texts)

    def hook(self, observe: Callable[..., None]) -> Callable[..., None]:
        """Wrap an observer so that it skips the tracker's own calls, and raises no OS error."""

        def guarded(*args: Any, **kwargs: Any) -> None:
            if self.is_active and not getattr(self._thread, "is_paused", False):
                with self.paused():
                    try:
                        observe(*args, **kwargs)
                    except (TypeError, ValueError):
                        pass  # Not a usable path, as the real call is about to say.
                    except OSError as error:
                        self.always(f"reads something that cannot be followed ({error.strerror})")

        return guarded

    def when_imported(self, library: str, patch: Callable[[ModuleType], None]) -> None:
        """Patch a library. If this version lacks what is patched, its reads count as unseen."""

        def patch_or_fall_back(module: ModuleType) -> None:
            try:
                patch(module)
            except AttributeError:
                self.expect_unseen_reads()

        when_imported(library, patch_or_fall_back)

    def expect_unseen_reads(self) -> None:
        """From now on the run depends on every file that could be data."""
        if not self.has_unseen_reads:
            self.has_unseen_reads = True
            with self.paused():
                self.on_unseen_reads()

    def collect(self) -> None:
        """Bring the journal up to date with what is recorded only after the fact."""
        with self.paused():
            for collector in self.collectors:
                collector()

    def record_again(self) -> None:
        """Have every process of the run record even what it has recorded before."""
        self._recorded.clear()
        self.journal.next_generation()

    @contextmanager
    def paused(self) -> Iterator[None]:
        was_paused = getattr(self._thread, "is_paused", False)
        self._thread.is_paused = True
        try:
            yield
        finally:
            self._thread.is_paused = was_paused

    def depend(self, name: str) -> None:
        """Depend on something that is not a path, in the state in which the parent sees it."""
        if self.is_news("saw", name):
            self.journal.add("saw", name)
        self.prepare_to_read(name)

    def prepare_to_read(self, dependency: str) -> None:
        """On a cluster, a variable that is read by name must be fetched first."""
        kind, _, name = dependency.partition(":")
        if kind != "env" or name in self._fetched or name in self.variables:
            return
        # A listing ("env:") goes on to read each variable, which must not fetch them all.
        if name and ("" not in self._fetched or name in self.words.texts):
            with self.paused():
                fetch_variable(self.journal, name)
        self._fetched.add(name)

    def always(self, why: str) -> None:
        if self.is_news("saw", f"always:{why}"):
            self.journal.add("saw", f"always:{why}", UNSTEADY)

    def note_current_folder(self) -> None:
        if self.is_news("relative", ""):
            with self.paused():
                self.journal.add("relative", "")

    def name_of(self, path: Any) -> str:
        text = os.fsdecode(path)
        full = absolute(text)
        name = name_of(full, self.root)
        if not os.path.isabs(text):
            self.note_current_folder()
        if os.path.isabs(name) and not os.path.isabs(text) and not os.path.splitdrive(full)[0]:
            return os.path.relpath(full, self.root)
        return name

    def look(self, kind: str, path: Any, action: Action = "saw", state: str | None = None) -> None:
        """Depend on a state of a path that is cheap to take now."""
        full, name = absolute(path), f"{kind}:{self.name_of(path)}"
        if not self.is_ignored(full) and self.is_news(action, name):
            state = state or PATH_STATES[kind](full)
            self.journal.add(action, name, state, os.path.realpath(full))

    def read(self, path: Any, is_data: bool = True, is_guess: bool = False) -> None:
        """Depend on a file's contents. A guess is void if the run goes on to replace the file."""
        full, name = absolute(path), f"file:{self.name_of(path)}"
        action: Action = "glanced" if is_guess else "read" if is_data else "saw"
        if self.is_ignored(full) or not self.is_news(action, name):
            return
        real = os.path.realpath(full)
        is_own = real in self.made
        is_outside = os.path.isabs(name.removeprefix("file:"))
        self.has_outside_paths |= is_data and is_outside and not is_own
        if stamp := stamp_of(full) if is_own else _settled_stamp(full):
            self._stamps.setdefault(real, {}).setdefault(name, stamp)
        self.journal.add(action, name, stamp or MISSING, real)

    def refuse_replaced(self, path: Any) -> None:
        """Refuse the old copies that `playfair refresh` keeps, which `rglob` and `os.walk` find."""
        name = self.name_of(path)
        if name.startswith(f"{PREVIOUS}/") and not any(".previous" in t for t in self.words.texts):
            raise PlayfairError(
                f"this reads {name}, an old copy that `playfair refresh` kept",
                hint='Search with glob.glob(), which skips it, or leave ".previous" out by name.',
            )

    def read_all(self, source: Any, is_data: bool = True) -> None:
        """Depend on all that a reader may take from a file, a folder, a pattern or an address."""
        text = os.path.expanduser(os.fsdecode(source).removeprefix("file://"))
        if URL.match(text):
            self.always(NETWORK)
        elif os.path.isdir(text):
            for folder, names in self._walk(text):
                for name in names:
                    self.read(os.path.join(folder, name), is_data)
        elif glob.has_magic(text) and not os.path.exists(text):
            self._read_matches(text, is_data)
        else:
            self.read(text, is_data)

    def _read_matches(self, pattern: str, is_data: bool) -> None:
        parent = os.path.dirname(pattern)
        while True:
            for folder in glob.glob(parent, recursive=True, include_hidden=True) or [parent]:
                if not glob.has_magic(folder) or os.path.isdir(folder):
                    self.look("folder", folder or ".")
            if not glob.has_magic(parent):
                break
            parent = os.path.dirname(parent)
        if "**" in os.path.basename(pattern):
            self.read_all(os.path.dirname(pattern) or ".", is_data)
        for match in glob.glob(pattern, recursive=True, include_hidden=True):
            self.read_all(match, is_data)

    def _walk(self, top: str) -> Iterator[tuple[str, list[str]]]:
        visited = set()
        for folder, folders, names in os.walk(top, followlinks=True):
            real = os.path.realpath(folder)
            self.look("folder", folder)
            if real in visited or self.is_ignored(absolute(folder)):
                folders.clear()
            else:
                visited.add(real)
                yield folder, names

    def keep_state(self, path: Any) -> None:
        """A file is about to change. If the run has read it, hash it while that is possible."""
        real = os.path.realpath(absolute(path))
        for name, stamp in self._stamps.pop(real, {}).items():
            state = content_state(real)
            if stamp_of(real) == stamp:
                self.journal.add("kept", name, [stamp, state])

    def alter(self, path: Any) -> None:
        """The run is about to change a file in place."""
        self._write("altered", path)

    def make(self, path: Any) -> None:
        """The run is about to replace a file whole, so reading it back is no dependency."""
        caller = find_caller()
        is_outside = os.path.isabs(self.name_of(path))
        is_librarys = is_outside and (caller.is_housekeeping or caller.is_importing)
        is_marker = os.path.basename(os.fsdecode(path)) == ".gitignore"  # as joblib leaves
        self._write("own use" if is_librarys or is_marker else "made", path)
        self.made.add(os.path.realpath(absolute(path)))

    def _write(self, action: Action, path: Any) -> None:
        real, name = os.path.realpath(absolute(path)), self.name_of(path)
        if self.is_ignored(real) or (os.path.exists(real) and not os.path.isfile(real)):
            return
        self.keep_state(real)
        if self.is_news(action, name):
            if self.journal.conditions.is_private:
                self.journal.keep_original(name, real)
            self.journal.add(action, name, "parameters" if may_have_parameters() else "", real)

    def is_ignored(self, path: str) -> bool:
        return is_library(path) or (path + os.sep).startswith(self._ignored)

    def is_news(self, action: str, name: str) -> bool:
        if self._pid != os.getpid() and self._generation != (now := self.journal.generation()):
            self._generation = now
            self._recorded.clear()
        is_news = (action, name) not in self._recorded
        self._recorded.add((action, name))
        return is_news


def absolute(path: Any) -> str:
    """An absolute path that keeps its symlinks, so that pointing one elsewhere counts as a change.

    Those before a ".." are resolved, since the system resolves them too.
    """
    text = os.fsdecode(path)
    head, dots, tail = text.rpartition(".." + os.sep)
    return os.path.abspath(os.path.join(os.path.realpath(head + dots), tail) if dots else text)


def _settled_stamp(path: str) -> Stamp | None:
    """A stamp that any later write will change, which may take a moment if the file is new."""
    stamp = stamp_of(path)
    if stamp and (seconds := seconds_to_settle(stamp)):
        time.sleep(min(seconds, 2))
    return stamp

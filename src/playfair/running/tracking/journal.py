"""What the processes of a run saw and wrote, in order."""

import json
import os
import shutil
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from playfair.base.cache import key_of
from playfair.base.typed_json import from_json, to_json
from playfair.freshness.probe import DATA
from playfair.freshness.states import Stamp
from playfair.running.job import Conditions

Action: TypeAlias = Literal[
    "saw",  # a dependency, with its state
    "read",  # the same, for a file of data
    "glanced",  # the same, but void if the run goes on to write there
    "kept",  # the state of a file that was read, taken just before the run altered it
    "made",  # a path whose contents are the run's own from now on
    "altered",  # a file that the run may change in place
    "made folder",
    "own use",  # a file that a library makes for itself, such as a list of fonts
    "folder written",  # a folder in which compiled code makes files
    "refilled",  # a database in which the run emptied or replaced a table
    "reused",  # a database from which it read a table that it had not emptied
    "relative",  # a path was taken from the current folder
    "stamps",  # those of the project's files, just before the run started another program
    "scratch",  # a temporary folder, in which nothing counts
    "source",  # the text of one of the project's modules
    "imported",  # one of them has run to its end
    "used step",  # the key of a step's value
    "ran step",  # a step that had to be computed, with why and for how long
]
# A state; or a file's stamp, as the parent hashes each file once for all runs; or None, for a
# state that the parent reads for itself.
Seen: TypeAlias = str | Stamp | None
Mark: TypeAlias = dict[str, int]  # the length of each process's file at some moment


class Event(NamedTuple):
    action: Action
    name: str
    seen: Any
    real: str  # the path concerned, with its symlinks followed


class Journal:
    """Each process appends to a file of its own, at once, as it may be killed at any time."""

    def __init__(self, folder: str) -> None:
        self.folder = folder

    def begin(self, conditions: Conditions) -> None:
        os.makedirs(self.folder, exist_ok=True)
        Path(self.folder, "generation").touch()
        Path(self.folder, "conditions").write_bytes(to_json(conditions))

    @cached_property
    def conditions(self) -> Conditions:
        return from_json(Path(self.folder, "conditions").read_bytes(), Conditions)

    def is_since_start(self, stamp: Stamp) -> bool:
        """Whether a file was changed after the run began, by the file system's coarse clock."""
        return stamp[1 if os.name == "nt" else 2] > self._started

    @cached_property
    def _started(self) -> int:
        return os.stat(os.path.join(self.folder, "conditions")).st_mtime_ns

    def add(self, action: Action, name: str, seen: Any = None, real: str = "") -> None:
        line = json.dumps([time.perf_counter_ns(), action, name, seen, real]) + "\n"
        self._append(str(os.getpid()), line)
        if name == DATA:
            self._append("data", f"{seen}\n")

    def data_state(self) -> str | None:
        """The state of the data files when the run first came to depend on them all."""
        with suppress(FileNotFoundError):
            return Path(self.folder, "data").read_text().partition("\n")[0]
        return None

    def next_generation(self) -> None:
        self._append("generation", "+")

    def generation(self) -> int:
        return os.path.getsize(os.path.join(self.folder, "generation"))

    def keep_original(self, name: str, path: str) -> None:
        """Copy a file that a private run is about to change, so that it can be put back."""
        if os.path.isfile(path) and not os.path.exists(self.original(name)):
            shutil.copyfile(path, self.original(name))

    def original(self, name: str) -> str:
        return os.path.join(self.folder, f"original-{key_of(name)}")

    def mark(self) -> Mark:
        return {e.name: e.stat().st_size for e in os.scandir(self.folder) if e.name.isdigit()}

    def events(self, since: Mark | None = None) -> list[Event]:
        lines = []
        for name in self.mark():
            with open(os.path.join(self.folder, name), "rb") as file:
                file.seek((since or {}).get(name, 0))
                lines += file.read().split(b"\n")[:-1]
        rows = sorted(map(json.loads, lines), key=lambda row: row[0])
        return [Event(*row[1:]) for row in rows]

    def _append(self, name: str, text: str) -> None:
        try:
            with open(os.path.join(self.folder, name), "ab") as file:
                file.write(text.encode())
        except OSError as error:
            # Raising would let the analysis catch it, and go on unseen.
            os.write(2, f"cannot record what the analysis reads: {error.strerror}\n".encode())
            os._exit(1)

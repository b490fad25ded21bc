"""From a journal's events to what a run, or a step within it, depended on and wrote."""

import os
from collections import defaultdict
from contextlib import suppress

from msgspec import Struct

from playfair.base.cache import Cache, CacheDamaged
from playfair.errors import PlayfairError
from playfair.freshness import Dependencies, Probe
from playfair.freshness.data_files import database_of, scan_project
from playfair.freshness.probe import DATA, UNSTEADY
from playfair.freshness.states import MISSING, Stamp, content_state, name_of, stamp_of
from playfair.running.job import StepRun, WrittenFile
from playfair.running.tracking.journal import Event, Journal, Seen
from playfair.running.tracking.tracker import PROGRAM

# A copy of a written file is kept up to this size, which is also the most that hosts will serve.
LARGEST_TO_KEEP = 100_000_000


class Observations(Struct):
    dependencies: dict[str, Seen] = {}
    data: list[str] = []
    written: dict[str, WrittenFile] = {}  # even if it was then deleted
    used_steps: list[str] = []
    ran_steps: list[StepRun] = []

    def resolve(self, probe: Probe) -> Dependencies:
        """The state in which each dependency was seen. A file replaced since is unsteady."""
        return {
            name: probe.state_at(name.removeprefix("file:"), seen) or UNSTEADY
            if isinstance(seen, list)
            else seen or probe.state(name)
            for name, seen in self.dependencies.items()
        }


def observe(events: list[Event], root: str, journal: Journal, cache: Cache) -> Observations:
    """Call this as soon as the run or step is over, since it reads the files that were written."""
    scratch = tuple(os.path.join(event.real, "") for event in events if event.action == "scratch")
    events = [event for event in events if not (event.real + os.sep).startswith(scratch)]
    dependencies, data = _reads(events)
    written = _writes(events, root, journal)
    if DATA in dependencies or f"always:{PROGRAM}" in dependencies:
        written = _unseen_writes(events, root, journal) | written
    for name, file in written.items():
        _take_contents(os.path.join(root, name), file, cache)
        if os.path.exists(journal.original(name)):
            with open(journal.original(name), "rb") as original:
                file.original = cache.add(original.read())
    return Observations(
        dependencies,
        data=sorted(data - {event.name for event in events if event.action == "source"}),
        written=written,
        used_steps=sorted({event.name for event in events if event.action == "used step"}),
        ran_steps=[StepRun(e.name, *e.seen) for e in events if e.action == "ran step"],
    )


def sources_in(events: list[Event]) -> dict[str, bytes]:
    return {e.name: e.seen.encode("latin-1") for e in events if e.action == "source"}


def _reads(events: list[Event]) -> tuple[dict[str, Seen], set[str]]:
    dependencies: dict[str, Seen] = {}
    data: set[str] = set()
    void_if_made: dict[str, set[str]] = defaultdict(set)  # by real path
    made: set[str] = set()
    for action, name, seen, real in events:
        if action in ("made", "own use", "made folder"):
            made |= set() if action == "made folder" else {real}
            for each in void_if_made.pop(real, ()):
                del dependencies[each]
        elif action == "kept":
            if dependencies.get(name) == seen[0]:
                dependencies[name] = seen[1]
        elif action in ("saw", "read", "glanced") and real not in made:
            is_weak = action == "glanced" or (seen == MISSING and not name.startswith("folder:"))
            if not is_weak:
                void_if_made[real].discard(name)
            elif name not in dependencies:
                void_if_made[real].add(name)
            dependencies.setdefault(name, seen)
            if action == "read":
                data.add(name.removeprefix("file:"))
    return dependencies, {path for path in data if f"file:{path}" in dependencies}


def _writes(events: list[Event], root: str, journal: Journal) -> dict[str, WrittenFile]:
    written: dict[str, WrittenFile] = {}
    sought: set[str] = set()
    for action, name, has_parameters, real in events:
        if action in ("saw", "read"):
            sought.add(real)
        elif action in ("made", "altered"):
            file = written.setdefault(name, WrittenFile("in place", may_cache_parameters=False))
            file.how = "whole" if action == "made" else file.how
            was_sought = real in sought or os.path.dirname(real) in sought
            file.may_cache_parameters |= bool(has_parameters) and was_sought
        elif action == "folder written":
            written |= {name_of(path, root): WrittenFile("whole") for path in _new(real, journal)}
    refilled = {event.name for event in events if event.action == "refilled"}
    for name in refilled - {event.name for event in events if event.action == "reused"}:
        with suppress(KeyError):
            written[name].is_refilled = True
    return written


def _new(top: str, journal: Journal) -> list[str]:
    paths = [os.path.join(folder, name) for folder, _, names in os.walk(top) for name in names]
    return [p for p in [top, *paths] if (s := stamp_of(p)) and journal.is_since_start(s)]


def _unseen_writes(events: list[Event], root: str, journal: Journal) -> dict[str, WrittenFile]:
    if stamps := [event.seen for event in events if event.action == "stamps"]:
        _date_copies(root, stamps[0], journal)
    return {
        name: WrittenFile("unseen")
        for name, stamp in scan_project(root, with_pictures=True).items()
        if journal.is_since_start(stamp) and database_of(name) == name
    }


def _date_copies(root: str, before: dict[str, Stamp], journal: Journal) -> None:
    """Give files that were copied in the time of copying, so that a repeat can be seen too."""
    for name, stamp in scan_project(root, with_pictures=True).items():
        if before.get(name) != stamp and not journal.is_since_start(stamp):
            with suppress(OSError):
                os.utime(os.path.join(root, name))


def _take_contents(path: str, file: WrittenFile, cache: Cache) -> None:
    stamp = stamp_of(path)
    if stamp and file.how != "in place" and stamp[0] <= LARGEST_TO_KEEP:
        with suppress(OSError, PlayfairError, CacheDamaged), open(path, "rb") as opened:
            file.digest, file.is_kept = cache.add(opened.read()), True
    file.digest = file.digest or content_state(path)

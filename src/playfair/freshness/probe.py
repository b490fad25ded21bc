"""The present state of dependencies, and what has changed since an earlier one."""

import os
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

import playfair
from playfair.base.cache import Cache, key_of
from playfair.base.files import is_litter
from playfair.freshness.data_files import DataFiles, database_of, outside_state, scan_outside
from playfair.freshness.digests import Digests
from playfair.freshness.libraries import describe_change, installed_versions
from playfair.freshness.own_code import code_states
from playfair.freshness.states import (
    MISSING,
    PATH_STATES,
    Stamp,
    name_of,
    text_state,
    variable_state,
)

Dependencies: TypeAlias = dict[str, str]

# Recorded for what was seen in two states, so that it matches neither.
UNSTEADY = "unsteady"
DATA = "data:"
INSTALLED = ("code:", "environment:")  # Playfair and the libraries


class Probe:
    """One build's view of the world. Each state is read once, and kept in `seen`."""

    def __init__(
        self,
        root: Path,
        cache: Cache,
        digests: Digests | None = None,
        known: Dependencies | None = None,
    ) -> None:
        """`known` has states that need not be read."""
        self.seen: Dependencies = {}
        self._root = os.path.realpath(root)
        self._cache = cache
        self._digests = digests or Digests(self._root, cache)
        self._data = DataFiles(self._root, cache)
        self._states = dict(known or {})

    def look_again(self) -> "Probe":
        """A probe that reads the project's files afresh, as analyses may have written to them."""
        return Probe(Path(self._root), self._cache, self._digests, self.installed())

    def installed(self) -> Dependencies:
        """The states read so far of Playfair and the libraries, which hold for a whole build."""
        return {n: s for n, s in self._states.items() if n.startswith(INSTALLED)}

    def state(self, name: str) -> str:
        if name not in self._states:
            self._states[name] = self._read_state(name)
            self.note(name, self._states[name])
        return self._states[name]

    def note(self, name: str, state: str) -> None:
        """Record the state in which someone else, such as a worker, saw a dependency."""
        if self.seen.setdefault(name, state) != state:
            self.seen[name] = UNSTEADY

    def changed(self, dependencies: Dependencies, not_data: Collection[str] = ()) -> str | None:
        """Why these dependencies are out of date, or None when they are not.

        `not_data` has files to leave out of "data:", such as those that the run wrote itself.
        """
        for name, before in dependencies.items():
            if name.startswith("always:"):
                return f"{name.partition(':')[2]}, so it runs on every build"
            if self.state(name) == before:
                continue
            if name != DATA:
                return self._describe(name, before)
            if (paths := self.data_changes(before)) is None:
                return "a data file changed"
            for path in paths:
                if database_of(path) not in not_data:
                    return self._data.describe(path, before)
        return None

    def data_changes(self, before: str) -> list[str] | None:
        """The files that differ from an earlier state of "data:", or None if that is forgotten."""
        return self._data.changes_since(before)

    def state_at(self, path: str, stamp: Stamp) -> str | None:
        """The state of a file that was read when it had this stamp; None if it has changed."""
        present, state = self._digests.stamped(path)
        return state if present == stamp else None

    def save(self) -> None:
        self._digests.save()
        if (key := self.seen.get("environment:")) and not self._cache.get_unchecked(key):
            self._cache.put(key, self._versions)

    @cached_property
    def _versions(self) -> dict[str, str]:
        return installed_versions()

    @cached_property
    def _code(self) -> dict[str, str]:
        return code_states(self._cache)

    def _read_state(self, name: str) -> str:
        kind, _, subject = name.partition(":")
        match kind:
            case "file":
                return self._digests.state(subject)
            case "tree":
                return self._tree_state(os.path.join(self._root, subject))
            case "data":
                return self._data.state
            case "outside":
                return outside_state(scan_outside(os.path.join(self._root, subject), self._root))
            case "code":
                return f"{playfair.__version__} {self._code.get(subject, MISSING)}"
            case "env":
                return variable_state(subject)
            case "environment":
                return key_of(self._versions)
            case "root":
                return text_state(self._root)
            case "always":
                return UNSTEADY
        return PATH_STATES[kind](os.path.join(self._root, subject))

    def _tree_state(self, top: str) -> str:
        name = name_of(top, self._root)
        below = (path[len(top) :] for path in _walk(top, ()))
        states = [f"{end}\0{self._digests.state(name + end.replace(os.sep, '/'))}" for end in below]
        return text_state("\0".join(states)) if os.path.exists(top) else MISSING

    def _describe(self, name: str, before: str) -> str:
        kind, _, subject = name.partition(":")
        after = self.state(name)
        if kind == "environment":
            versions = self._cache.get(before, dict[str, str])
            return describe_change(versions, self._versions) if versions else "a library changed"
        if kind == "code":
            old, new = before.split()[0], playfair.__version__
            return "Playfair changed" + (
                f" from {old} to {new}" if old not in (new, UNSTEADY) else ""
            )
        if kind == "env":
            return (
                f"environment variable {subject} changed" if subject else "the environment changed"
            )
        if kind == "root":
            return "the project moved"
        if kind == "journal":
            return f"{database_of(subject)} changed"
        if MISSING in (before, after):
            return f"{subject} {'appeared' if before == MISSING else 'was removed'}"
        is_folder = kind in ("folder", "outside")
        return f"the files in {subject}/ changed" if is_folder else f"{subject} changed"


def _walk(path: str, above: tuple[str, ...]) -> Iterator[str]:
    """A path and all below it, in order, through symlinks but not round their loops."""
    yield path
    if not os.path.isdir(path) or (real := os.path.realpath(path)) in above:
        return
    try:
        entries = sorted(os.scandir(path), key=lambda entry: entry.name)
    except OSError:
        return
    for entry in entries:
        if is_litter(entry.name):
            continue
        if entry.is_file(follow_symlinks=False):
            yield entry.path
        else:
            yield from _walk(entry.path, (*above, real))

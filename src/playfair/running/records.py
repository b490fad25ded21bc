"""What the cache remembers of runs."""

import os
from typing import TYPE_CHECKING, Self

from msgspec import Struct

from playfair.base.cache import Cache, key_of
from playfair.freshness import Dependencies, Probe
from playfair.freshness.data_files import database_of
from playfair.freshness.probe import UNSTEADY
from playfair.freshness.states import MISSING, UNREADABLE
from playfair.model.plain import Plain
from playfair.running.job import Job, Reason, WrittenFile

if TYPE_CHECKING:
    from playfair.running.exchange import RunReport

PARAMETER_SETS_TO_KEEP = 20
# Whatever an analysis does, these decide how it is done.
BASIS = ("environment:", "code:running", "env:PYTHONPATH", "env:TZ")


class Run(Struct):
    result: str | None  # None if it failed, and then it is not stored
    dependencies: Dependencies
    data_files: dict[str, str]
    written: dict[str, WrittenFile]
    steps: list[str]  # the keys of the values that it used
    timezone: str | None = None

    @classmethod
    def reported(cls, job: Job, report: "RunReport", probe: Probe) -> Self:
        observed = report["observations"]
        seen = observed.resolve(probe)
        if not job.cache:
            seen = {"always:has `cache: false`": UNSTEADY} | seen
        always = {name: state for name, state in seen.items() if name.startswith("always:")}
        dependencies = always | {name: probe.state(name) for name in BASIS} | seen
        written = {
            path: file
            for path, file in observed.written.items()
            if file.digest != MISSING
            and (
                file.how != "in place"
                or file.is_refilled
                or file.digest != seen.get(f"file:{path}")
            )
        }
        data_files = public_files(observed.data, dependencies)
        return cls(report["result"], dependencies, data_files, written, observed.used_steps)

    def has_read(self, path: str) -> bool:
        """Whether it read what the file held before the run."""
        return self.dependencies.get(f"file:{path}", MISSING) != MISSING

    def uses(self, path: str) -> bool:
        return f"file:{path}" in self.dependencies or f"exists:{path}" in self.dependencies

    def paths_used(self, *kinds: str) -> set[str]:
        names = (name.partition(":") for name in self.dependencies)
        return {path for kind, _, path in names if kind in (kinds or ("file", "exists"))}

    def changed_by_itself(self) -> set[str]:
        """The dependencies that its own writes may have changed."""
        if not self.written:
            return set()
        paths = {".", *self.written}
        for path in self.written:
            while (path := path.rpartition("/")[0]) and path not in paths:
                paths.add(path)
        return {name for name in self.dependencies if _path_in(name) in paths}

    def accept_own_writes(self, probe: Probe) -> None:
        """That the run created a file, or refilled a database, is no reason to repeat it."""
        created = {path for path in self.written if not self.has_read(path)}
        for name in self.changed_by_itself():
            file = self.written.get(path := _path_in(name))
            if file and file.how == "in place" and (file.is_refilled or path in created):
                self.dependencies[name] = probe.state(name)
            elif file and self.dependencies[name] == MISSING:
                del self.dependencies[name]


class CachedRuns:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    def get(self, job: Job) -> Run | None:
        return self._cache.get(job.key, Run)

    def store(self, job: Job, run: Run) -> None:
        self._cache.put(job.key, run)
        others = [params for params in self._recent_params(job) if params != job.params]
        self._cache.put(_params_key(job), [job.params, *others][:PARAMETER_SETS_TO_KEEP])

    def why_new(self, job: Job) -> Reason:
        differences = [differing_names(job.params, params) for params in self._recent_params(job)]
        names = min(differences, key=len, default=[])
        if names:
            noun = "parameters" if len(names) > 1 else "parameter"
            return Reason("parameters", f"{noun} {', '.join(names)} changed")
        if differences and job.program:
            return Reason("changed", "its code changed")
        return Reason("new", "first run")

    def _recent_params(self, job: Job) -> list[dict[str, Plain]]:
        return self._cache.get(_params_key(job), list[dict[str, Plain]]) or []


def _path_in(dependency: str) -> str:
    return database_of(dependency.partition(":")[2])


def _params_key(job: Job) -> str:
    return key_of("recent parameters", job.analysis, job.function)


def differing_names(one: dict[str, Plain], other: dict[str, Plain]) -> list[str]:
    return sorted(name for name in one | other if repr(one.get(name)) != repr(other.get(name)))


def public_files(paths: list[str], dependencies: Dependencies) -> dict[str, str]:
    """Data files as a page may name them: one outside the project does not show its folder."""
    files: dict[str, str] = {}
    for path in sorted(paths):
        state = dependencies[f"file:{path}"]
        if state in (MISSING, UNREADABLE):
            continue
        is_outside = os.path.isabs(path) or path.startswith("../")
        name = os.path.basename(path) if is_outside else path
        files[name if files.get(name, state) == state else f"{name} ({state[:6]})"] = state
    return dict(sorted(files.items()))

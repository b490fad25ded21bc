"""What each file that an analysis wrote was made from, so that an outdated one is never used.

Losing the list would hide a stale file, so it is kept beside the cache and not in it, with a spare
copy in the user's own folder for when .playfair/ is deleted.
"""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from playfair.base.cache import Cache, key_of
from playfair.base.files import write_whole
from playfair.base.typed_json import from_json, to_json
from playfair.errors import PlayfairError, unwritable_cache
from playfair.freshness import Dependencies, Probe
from playfair.freshness.states import variable_state
from playfair.running.job import Job
from playfair.running.records import Run, differing_names

# An upgrade, or a new day, does not outdate a file such as a download that was made once.
NOT_INGREDIENTS = ("always:", "environment:", "code:", "root:", "named:", "env:PYTHONPATH")
HINT = (
    "Delete it, and put the slow work in a function marked @playfair.step, which is kept until"
    " what it read changes. If the file is data that you mean to keep, give it a new name."
)


class Origin(Struct):
    """One run, and the files that still hold what it put in them."""

    job: Job
    made_from: Dependencies
    files: dict[str, str]  # path: digest
    for_any_parameters: list[str]  # the files that are no cache of what its parameters shaped
    by_compiled_code: list[str]


class Origins:
    def __init__(self, cache: Cache, probe: Probe) -> None:
        self._path = cache.folder / "origins.json"
        self._spare = _spare_path(cache)
        self._saved = b"[]"
        self.by_path: dict[str, Origin] = {}
        with suppress(OSError, ValueError):
            self._saved = (self._path if self._path.exists() else self._spare).read_bytes()
            for origin in from_json(self._saved, list[Origin]):
                if not _still_exists(origin.job, cache.folder.parent):
                    continue
                # A file that someone else has changed since is theirs.
                ours = [p for p, d in origin.files.items() if probe.state(f"file:{p}") == d]
                self.by_path |= dict.fromkeys(ours, origin)

    def add(self, job: Job, run: Run, paths: list[str], probe: Probe) -> None:
        """Record that a run wrote these files. `probe` shows them as it left them."""
        made_from = {
            name: state
            for name, state in run.dependencies.items()
            if not name.startswith(NOT_INGREDIENTS)
        }
        for name in run.changed_by_itself():
            made_from.pop(name, None)
            if name.startswith("folder:"):
                made_from[name] = probe.state(name)
        for_any = [path for path in paths if not run.written[path].may_cache_parameters]
        unseen = [path for path in paths if run.written[path].how == "unseen"]
        new = Origin(job, made_from, {}, for_any, unseen)
        for path in paths:
            file, old = run.written[path], self.by_path.get(path)
            if file.how == "in place" and not run.uses(path) and not old:
                continue  # a log
            if not run.has_read(path) or (old and file.is_refilled):
                self.by_path[path] = new
            elif old:  # Some of the old contents may still be in it.
                old.made_from = made_from | old.made_from

    def forget_abandoned(self, runs: dict[Job, Run]) -> None:
        """Files that their analysis no longer writes or looks for are ordinary data."""
        latest = {_call(job): run for job, run in runs.items()}
        used = {id(o) for job, run in runs.items() for o in self.used_by(job, run).values()}
        for path, origin in list(self.by_path.items()):
            run = latest.get(_call(origin.job))
            if run and path not in run.written and id(origin) not in used:
                del self.by_path[path]

    def save(self, probe: Probe) -> None:
        origins = {id(origin): origin for origin in self.by_path.values()}
        for origin in origins.values():
            origin.files = {}
        for path, origin in self.by_path.items():
            origin.files[path] = probe.state(f"file:{path}")
        if (data := to_json(list(origins.values()))) != self._saved:
            try:
                write_whole(self._path, data)
            except OSError as error:
                raise unwritable_cache(error) from None
            with suppress(OSError):  # Some build machines have no home folder to write to.
                write_whole(self._spare, data)
            self._saved = data

    def generated(self) -> set[str]:
        """The files that published runs have written."""
        return {path for path, origin in self.by_path.items() if not origin.job.is_private}

    def used_by(self, job: Job, run: Run) -> dict[str, Origin]:
        """The files from earlier runs whose contents, or mere presence, a run relied on."""
        if not self.by_path:
            return {}
        paths = run.paths_used() & self.by_path.keys()
        # Its compiled code once wrote these, and it still names them, so it may be reading them.
        for path in run.paths_used("named") & self.by_path.keys():
            origin = self.by_path[path]
            if path in origin.by_compiled_code and _call(origin.job) == _call(job):
                paths.add(path)
        return {
            path: self.by_path[path]
            for path in sorted(paths)
            if path not in run.written or (run.has_read(path) and not run.written[path].is_refilled)
        }

    def behind(self, job: Job, run: Run) -> list[Origin]:
        """The origins of the files that a run used, of those they were made from, and so on."""
        found = self.used_by(job, run)
        waiting = list(found.values())
        while waiting:
            for name in waiting.pop().made_from:
                path = name.removeprefix("file:")
                if path in self.by_path and path not in found:
                    found[path] = self.by_path[path]
                    waiting.append(found[path])
        return list(found.values())

    def change_since(self, origin: Origin, probe: Probe) -> str | None:
        return probe.changed(origin.made_from, not_data=self.by_path)

    def outdated(self, job: Job, run: Run, probe: Probe) -> PlayfairError | None:
        for path, origin in self.used_by(job, run).items():
            if why := self.change_since(origin, probe) or _other_call(job, path, origin):
                return PlayfairError(
                    f"{path} is out of date",
                    file=job.file,
                    details=[f"{origin.job.file} wrote it, and since then {why}"],
                    hint=HINT,
                )
        return None


def _spare_path(cache: Cache) -> Path:
    def find() -> str:
        from click import get_app_dir

        return get_app_dir("playfair", roaming=False)

    # Cached for these environment variables, since a plain build does not load Click.
    folder = cache.remember(key_of("app folder", variable_state("")), str, find)
    return Path(folder, "origins", f"{key_of(str(cache.folder.parent))}.json")


def _still_exists(job: Job, root: Path) -> bool:
    return (root / job.file).exists() or (root / job.file.removesuffix(".py")).is_dir()


def _call(job: Job) -> tuple[str, str, str]:
    """The same for a notebook whatever its code, unlike the job's key."""
    return job.analysis, job.function, repr(sorted(job.params.items()))


def _same_function(one: Job, other: Job) -> bool:
    return (one.analysis, one.function) == (other.analysis, other.function)


def _other_call(job: Job, path: str, origin: Origin) -> str | None:
    """How the same analysis was run differently when it wrote the file, if it was."""
    if not _same_function(job, origin.job):
        return None
    if job.program and origin.job.program and job.program.key != origin.job.program.key:
        return "its code changed"
    names = differing_names(job.params, origin.job.params)
    if names and path not in origin.for_any_parameters:
        return f"the parameter {names[0]} changed"
    return None

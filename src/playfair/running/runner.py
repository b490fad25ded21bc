"""Deciding which jobs must run, and caching each result under what its run really saw."""

import itertools
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Self

from playfair.base.cache import Cache
from playfair.freshness import Probe
from playfair.freshness.probe import UNSTEADY
from playfair.running.job import Conditions, FilesRewritten, Job, Outcome, Reason
from playfair.running.records import CachedRuns
from playfair.running.schedule import Schedule

if TYPE_CHECKING:
    from playfair.running.launchers import Launcher
    from playfair.running.pool import Batch, WorkerPool

# A server that has imported the libraries under other states of these is out of date.
SERVER_BASIS = ("environment:", "code:", "file:matplotlibrc", "env:")


class Runner:
    """Starts no process until one is needed, and may serve many builds."""

    def __init__(self, root: Path, cache: Cache, jobs: int, time_limit: float) -> None:
        self.time_limit = time_limit
        self.timezone: str | None = None  # for runs, in place of the machine's
        self._root = Path(os.path.realpath(root))
        self._cache = cache
        self._size = jobs
        self._launcher: Launcher | None = None
        self._pool: WorkerPool | None = None
        self._pool_basis: list[str] = []
        self._ending: threading.Thread | None = None
        self._is_warm = False
        self._schedule: Schedule | None = None
        self._probe: Probe | None = None  # that of the schedule's build; None while it starts over

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._schedule = None
        self._close_pool()

    def rest(self) -> None:
        """End its processes in the background, as that takes a while. A run starts them again."""
        if self._pool:
            self._ending = threading.Thread(target=self._pool.close)
            self._ending.start()
            self._pool = None

    def _close_pool(self) -> None:
        if self._ending:
            self._ending.join()
        if self._pool:
            self._pool.close()
            self._pool = None

    def use(self, launcher: "Launcher", jobs: int) -> None:
        """From now on, start workers with this, and not on this machine."""
        self._close_pool()
        self._launcher, self._size = launcher, jobs

    def start(self) -> None:
        """Get ready, in the background, to run something."""
        self._current_pool().launcher.expect()

    def warm(self) -> None:
        """Import, in the background, what the project's analyses will need."""
        self._is_warm = True
        self._current_pool().warm()

    def run(
        self,
        jobs: Iterable[Job],
        probe: Probe,
        force: bool = False,
        on_start: Callable[[dict[Job, Reason]], None] | None = None,
        remember: bool = True,
        redo_steps: bool = False,
    ) -> Iterator[Outcome]:
        """One outcome for each distinct job, as they finish. Closing this cancels the rest.

        Calls with the same probe are one build, in which a job runs again only if a file that it
        read is rewritten. `on_start` is told which jobs must run and why, once they are under way.
        `force` makes steps run too, unless `remember` is false, when that takes `redo_steps`.
        """
        schedule, waiting = self._schedule_for(probe), dict.fromkeys(jobs)
        schedule.expect(waiting)
        conditions = Conditions(
            schedule.name,
            redo_steps or (force and remember),
            self.timezone,
            schedule.view.installed(),
        )
        has_written = False
        while due := schedule.due(waiting, force):
            wave, alone = schedule.next_wave(due)
            requests = {job: conditions.of(job) for job in wave}
            batch = self._current_pool().batch(requests, self.time_limit, alone)
            # While files are being written, what a page reads or links to may yet change.
            is_quiet = not has_written and not any(map(schedule.writes, due))
            try:
                with batch:
                    if on_start:
                        on_start(due)
                        on_start = None
                    fresh = [job for job in waiting if job not in due]
                    for job in itertools.chain(fresh, _ended(batch, due, schedule, alone)):
                        is_quiet &= job not in due or not schedule.writes(job)
                        if is_quiet and job in waiting and schedule.is_independent(job):
                            del waiting[job]
                            yield schedule.deliver(job, probe, remember)
            finally:
                has_written |= schedule.end_wave(batch.interrupted, remember)
            schedule.find_cycles(among=())
        schedule.find_cycles(among=waiting)
        if has_written and remember and _is_outdated(probe, schedule.view):
            self._probe = None
            raise FilesRewritten
        for job in waiting:
            yield schedule.deliver(job, probe, remember)
        if self._is_warm and self._pool and schedule.has_run:
            self._pool.warm()

    def written_only_by(self, jobs: Iterable[Job], probe: Probe) -> set[str]:
        """The files that these jobs' analyses wrote, at any parameters, and this build did not."""
        return self._schedule_for(probe).left_by({job.analysis for job in jobs})

    def may_have_changed(self, dependency: str) -> bool:
        """Whether the latest build's own runs could account for a change in it."""
        return self._schedule is not None and self._schedule.may_have_changed(dependency)

    def prune(self, spared: Iterable[Job] = ()) -> None:
        """After a whole build, drop the values of steps that neither it nor `spared` used."""
        from playfair.running.steps.store import StepStore

        used = self._schedule.steps_used() if self._schedule else set()
        for run in filter(None, map(CachedRuns(self._cache).get, spared)):
            used.update(run.steps)
        StepStore(self._cache.folder).prune(used)

    def _schedule_for(self, probe: Probe) -> Schedule:
        if self._schedule is None or self._probe not in (probe, None):
            self._schedule = Schedule(self._root, self._cache, probe, self.timezone)
        elif self._probe is None:
            self._schedule.view = probe.look_again()
        self._probe = probe
        return self._schedule

    def _current_pool(self) -> "WorkerPool":
        from playfair.running.pool import WorkerPool

        # Its own probe, as the whole environment is no dependency of the build.
        probe = Probe(self._root, self._cache)
        basis = [probe.state(name) for name in SERVER_BASIS]
        if self._pool is None or basis != self._pool_basis:
            self._close_pool()
            self._pool, self._pool_basis = WorkerPool(self._root, self._size, self._launcher), basis
        return self._pool


def _ended(
    batch: "Batch", due: dict[Job, Reason], schedule: Schedule, alone: bool
) -> Iterator[Job]:
    for finished in batch:
        schedule.add(finished, due[finished.job])
        if not alone and schedule.writers.alone:
            batch.withdraw(lambda job: job.analysis in schedule.writers.alone)
        yield finished.job


def _is_outdated(probe: Probe, view: Probe) -> bool:
    """Whether anything that the build has looked at so far is no longer as it was."""
    return bool(view.changed({n: state for n, state in probe.seen.items() if state != UNSTEADY}))

"""One build's runs: which must run next, and what holds once they have.

Nothing declares which analysis reads what another writes. So jobs run in waves: each wave holds
back the readers that earlier runs revealed, and the next repeats whatever a write has outdated.
"""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from playfair.base.cache import Cache, CacheDamaged
from playfair.errors import PlayfairError
from playfair.freshness import Dependencies, Probe
from playfair.freshness.probe import DATA, UNSTEADY
from playfair.running.job import Job, Outcome, Reason, StepRun, error_from_json
from playfair.running.origins import Origins
from playfair.running.records import BASIS, CachedRuns, Run
from playfair.running.writers import Writers, cycle_errors
from playfair.running.written import restore, take_back

if TYPE_CHECKING:
    from playfair.running.pool import Finished

ATTEMPTS = 3


class Schedule:
    def __init__(self, root: Path, cache: Cache, probe: Probe, timezone: str | None) -> None:
        self._timezone = timezone
        self.name = os.urandom(8).hex()
        self.writers = Writers()
        self.view = probe.look_again()  # the files as the last wave left them
        for name in BASIS:  # before any run, so that a change meanwhile shows next time
            self.view.state(name)
        self._root, self._cache, self._records = root, cache, CachedRuns(cache)
        self._origins = Origins(cache, self.view)
        self._order: dict[Job, None] = {}
        self._runs: dict[Job, Run] = {}  # each job's latest, from this build or an earlier one
        self._outcomes: dict[Job, Outcome] = {}  # of the jobs that ran in this build
        self._times_run = Counter[Job]()
        self._wave: list[tuple[Finished, Run]] = []
        self._to_repeat_alone: set[Job] = set()
        self._delivered: set[Job] = set()
        self._wrote_anything: set[Job] = set()  # if only a file that it then deleted
        self._given_up: set[Job] = set()
        self._cycle_errors: dict[Job, PlayfairError] = {}
        self._unasked: dict[Job, None] = {}  # writers that must run for the sake of their files
        self._brought_in: set[Job] = set()  # those of them that no post has asked for

    def expect(self, jobs: Iterable[Job]) -> None:
        """A file that several jobs write belongs, on disk, to the one that is expected first."""
        for job in jobs:
            if job in self._brought_in:
                self._brought_in.remove(job)
                del self._order[job]
            self._order[job] = None
            if job not in self._runs and (run := self._records.get(job)):
                self._runs[job] = run
        self.writers.learn(self._runs)

    @property
    def has_run(self) -> bool:
        return bool(self._outcomes)

    def steps_used(self) -> set[str]:
        return {key for run in self._runs.values() for key in run.steps}

    def left_by(self, analyses: set[str]) -> set[str]:
        origins = self._origins.by_path.items()
        paths = {path for path, origin in origins if origin.job.analysis in analyses}
        return paths - {path for run in self._runs.values() for path in run.written}

    def may_have_changed(self, dependency: str) -> bool:
        kind, _, path = dependency.partition(":")

        def may_have(run: Run) -> bool:
            # A run that cannot be cached may append to what it reads, or have a program write it.
            if dependency in run.dependencies and UNSTEADY in run.dependencies.values():
                return True
            return path in run.written if kind == "file" else bool(run.written)

        return any(map(may_have, self._runs.values()))

    # Before a wave

    def due(self, jobs: Iterable[Job], force: bool) -> dict[Job, Reason]:
        owners = self._owners()
        due = {job: why for job in jobs if (why := self._why_run(job, force, owners))}
        if not due:
            self._add_writers_of(jobs)
        return due | {j: why for j in self._unasked if (why := self._why_run(j, False, owners))}

    def next_wave(self, due: dict[Job, Reason]) -> tuple[list[Job], bool]:
        """The jobs to start now, and whether one at a time."""
        writers = {path: job for job in due for path in self._written(job)}
        ready = [job for job in due if not self._must_wait(job, writers)] or list(due)
        alone = [j for j in ready if j in self._to_repeat_alone or j.analysis in self.writers.alone]
        alone = alone or self._entangled(ready)
        return alone or ready, bool(alone)

    def _entangled(self, jobs: list[Job]) -> list[Job]:
        """The writers, if one of them could be reading, unseen, what another has half written."""
        writers = [job for job in jobs if self._written(job)]
        reads_unseen = any(DATA in self._runs[job].dependencies for job in writers)
        return writers if reads_unseen and len({job.analysis for job in writers}) > 1 else []

    def is_independent(self, job: Job) -> bool:
        """Whether its outcome can be handed over at once, as no other run is known to affect it."""
        run = self._runs.get(job)
        if (
            self._unasked
            or not run
            or not run.result
            or run.written
            or self._origins.used_by(job, run)
        ):
            return False
        is_steady = UNSTEADY not in _without_always(run.dependencies).values()
        return is_steady and not (DATA in run.dependencies and self._origins.by_path)

    def writes(self, job: Job) -> bool:
        return bool(self._written(job)) or job in self._wrote_anything

    def _written(self, job: Job) -> list[str]:
        return list(run.written) if (run := self._runs.get(job)) else []

    def _must_wait(self, job: Job, writers: dict[str, Job]) -> bool:
        if not (writers and (run := self._runs.get(job))):
            return False
        if DATA in run.dependencies and not run.written:
            return True
        return any(path not in run.written for path in run.paths_used() & writers.keys())

    def _why_run(self, job: Job, force: bool, owners: dict[str, Job]) -> Reason | None:
        run, has_run = self._runs.get(job), job in self._outcomes
        if job in self._given_up or job in self._cycle_errors:
            return None
        if force and not has_run:
            return Reason("forced", "forced")
        if run is None:
            return self._records.why_new(job)
        if run.timezone != self._timezone:
            return Reason("changed", "the time zone changed")
        if job in self._to_repeat_alone or (_is_uncertain(run) and not has_run):
            return Reason("changed", "a file changed while it ran")
        dependencies = self._not_its_own_doing(run) if has_run else run.dependencies
        change = self.view.changed(dependencies, self._not_data(job, run))
        change = change or self._change_in_outputs(job, run, owners)
        if change and has_run and self._gives_up(job, run):
            return None
        return Reason("changed", change) if change else None

    def _not_its_own_doing(self, run: Run) -> Dependencies:
        own = run.changed_by_itself()
        return {n: state for n, state in _without_always(run.dependencies).items() if n not in own}

    def _not_data(self, job: Job, run: Run) -> set[str]:
        """What a run with unseen reads writes, at any parameters, is taken not to be its input."""
        if DATA not in run.dependencies or not run.written:
            return set()
        origins = self._origins.by_path.items()
        return {*run.written, *(path for path, o in origins if o.job.analysis == job.analysis)}

    def _change_in_outputs(self, job: Job, run: Run, owners: dict[str, Job]) -> str | None:
        outputs = {f"file:{p}": f.digest for p, f in run.written.items() if owners.get(p) == job}
        return self.view.changed(outputs)

    def _gives_up(self, job: Job, run: Run) -> bool:
        """A change takes one wave to pass each writer. More waves than that would not settle it."""
        writers = {j.analysis for j, each in self._runs.items() if each.written}
        changed = [n for n, s in self._not_its_own_doing(run).items() if self.view.state(n) != s]
        paths = self.view.data_changes(run.dependencies[DATA]) if changed == [DATA] else None
        written = {path for each in self._runs.values() for path in each.written}
        if paths and run.written and written.issuperset(paths):
            # Runs that may each read the other's outputs, which differ in a timestamp, say.
            if self._times_run[job] < len(writers):
                return False
            run.dependencies[DATA] = self.view.state(DATA)
            return True
        if self._times_run[job] < ATTEMPTS + len(writers):
            return False
        subject = changed[0].partition(":")[2] if changed else ""
        always = f"always:{subject or 'a file'} changes during the run"
        run.dependencies = {always: UNSTEADY} | run.dependencies
        self._given_up.add(job)
        return True

    def _add_writers_of(self, jobs: Iterable[Job]) -> None:
        """Bring in the analyses that wrote an outdated file, if nobody has asked for them yet."""
        for job in jobs:
            for origin in self._origins.behind(job, self._runs[job]):
                writer = origin.job
                is_old_code = writer.program and writer.analysis == job.analysis
                if writer in self._order or writer.is_private or is_old_code:
                    continue
                has_source = not writer.program or self._cache.get_unchecked(writer.program.source)
                if has_source and self._origins.change_since(origin, self.view):
                    self.expect([writer])
                    self._unasked[writer] = None
                    self._brought_in.add(writer)

    def _owners(self) -> dict[str, Job]:
        owners: dict[str, Job] = {}
        for job in sorted(self._order, key=self._brought_in.__contains__):
            if not job.is_private and (run := self._runs.get(job)):
                for path, file in run.written.items():
                    if file.how != "in place":
                        owners.setdefault(path, job)
        return owners

    # During and after a wave

    def add(self, finished: "Finished", reason: Reason) -> None:
        job, report = finished.job, finished.report
        if report["damaged"]:
            raise CacheDamaged(report["damaged"])
        run = self._runs[job] = self._as_run(finished)
        self._wave.append((finished, run))
        self._times_run[job] += 1
        if report["observations"].written:
            self._wrote_anything.add(job)
        self._to_repeat_alone.discard(job)
        self._to_repeat_alone |= self.writers.clashes(finished)
        earlier = self._outcomes.get(job)
        if not (earlier and earlier.reason):
            earlier = Outcome(job, reason=reason.text, cause=reason.cause)
        self._outcomes[job] = replace(
            earlier,
            error=error_from_json(report["error"]) if report["error"] else None,
            seconds=earlier.seconds + finished.seconds,
            printed=finished.printed,
            steps=(*earlier.steps, *report["observations"].ran_steps),
        )

    def _as_run(self, finished: "Finished") -> Run:
        run = Run.reported(finished.job, finished.report, self.view)
        return replace(run, timezone=self._timezone)

    def end_wave(self, interrupted: list["Finished"], remember: bool) -> bool:
        """Leave each written file as its owner made it. True if any was written."""
        stopped = [(each, self._as_run(each)) for each in interrupted]
        wave, self._wave = self._wave + stopped, []
        self._to_repeat_alone.update(*map(self.writers.clashes, interrupted))
        self._to_repeat_alone |= self.writers.attribute(wave)
        self.view = self.view.look_again()
        runs, origins = {finished.job: run for finished, run in wave}, self._origins
        left_on_disk = self._put_back(runs)
        self.view = self.view.look_again()
        origins.forget_abandoned({job: run for job, run in runs.items() if run.result})
        for job, run in runs.items():
            origins.add(job, run, left_on_disk[job], self.view)
            run.accept_own_writes(self.view)
            # Stored now, since the build may be cancelled before it is delivered.
            is_sound = job not in self._to_repeat_alone and job not in self._delivered
            if remember and is_sound and run.result:
                self._records.store(job, run)
        origins.save(self.view)
        self.writers.learn(self._runs)
        return any(run.written for run in runs.values())

    def _put_back(self, runs: dict[Job, Run]) -> dict[Job, list[str]]:
        """Undo writes over other runs' files, and give the files of each run that stay."""
        owners, generated, staying = self._owners(), self._origins.generated(), {}
        for job, run in runs.items():
            private = run.written if job.is_private else {}
            undone = take_back(private, self._root, self._cache, generated)
            staying[job] = [p for p in run.written if p not in undone and owners.get(p, job) == job]
        for path in {path for run in runs.values() for path in run.written} & owners.keys():
            file = self._runs[owners[path]].written[path]
            if self.view.state(f"file:{path}") == file.digest:
                continue
            # An unseen write is never undone, as it might be the author's.
            if file.is_kept and file.how == "whole":
                restore(self._root, path, file.digest, self._cache)
            else:
                self._unasked[owners[path]] = None
        return staying

    def find_cycles(self, among: Iterable[Job]) -> None:
        """`among` has the jobs whose cached runs still hold."""
        runs = {job: self._runs[job] for job in (*among, *self._outcomes)}
        self._cycle_errors |= cycle_errors(runs, self._owners())

    # Handing over

    def deliver(self, job: Job, probe: Probe, remember: bool) -> Outcome:
        """The job's outcome, with all that it rests on noted in the build's probe."""
        run = self._runs[job]
        outcome = self._outcomes.get(job, Outcome(job))
        self._note(job, run, probe)
        if remember:
            self._store(job)
        error = self._cycle_errors.get(job) or self._origins.outdated(job, run, self.view)
        error = error or outcome.error
        always = {name: s for name, s in run.dependencies.items() if name.startswith("always:")}
        if outcome.reason and (why := self.view.changed(always)):
            outcome = replace(outcome, reason=why, cause="always")
        self._delivered.add(job)
        steps = (*self._unasked_runs(job, probe), *outcome.steps)
        if job in self._outcomes:  # Should it be asked for again, it has been reported.
            self._outcomes[job] = Outcome(job, error=outcome.error)
        result = None if error else run.result
        return replace(outcome, result=result, error=error, data_files=run.data_files, steps=steps)

    def _store(self, job: Job) -> None:
        if job in self._outcomes and self._runs[job].result:
            self._records.store(job, self._runs[job])

    def _note(self, job: Job, run: Run, probe: Probe) -> None:
        own = run.changed_by_itself()
        for name, state in run.dependencies.items():
            if name == DATA and not self.view.changed({DATA: state}, self._not_data(job, run)):
                state = self.view.state(DATA)
            elif name in own and self.view.state(name) != state:
                state = UNSTEADY
            probe.note(name, state)
        watched = [f"file:{path}" for path, file in run.written.items() if file.how != "in place"]
        for origin in self._origins.behind(job, run):
            watched += origin.made_from
        if _is_uncertain(run):
            probe.note(DATA, UNSTEADY)
        for name in watched:
            probe.note(name, self.view.state(name))

    def _unasked_runs(self, asked: Job, probe: Probe) -> list[StepRun]:
        """Store and report the runs for which no outcome is still to be delivered."""
        runs = []
        for job in self._unasked:
            if job == asked or not (job in self._brought_in or job in self._delivered):
                continue
            self._note(job, self._runs[job], probe)
            if (outcome := self._outcomes.get(job)) and outcome.reason:
                self._store(job)
                self._outcomes[job] = Outcome(job, error=outcome.error)
                runs += [StepRun(job.file, outcome.reason, outcome.seconds), *outcome.steps]
        self._unasked.clear()
        return runs


def _is_uncertain(run: Run) -> bool:
    return not all(file.is_certain for file in run.written.values())


def _without_always(dependencies: Dependencies) -> Dependencies:
    return {name: state for name, state in dependencies.items() if not name.startswith("always:")}

"""Keeping several workers busy, whatever the caller is doing meanwhile."""

import itertools
import os
import queue
import shutil
import signal
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Self

from msgspec import Struct

from playfair.errors import PlayfairError
from playfair.running.exchange import Exchange, RunReport
from playfair.running.job import Conditions, Job
from playfair.running.launchers import Launcher, Worker, new_launcher


class Finished(Struct, frozen=True):
    job: Job
    period: tuple[float, float]  # within which it ran
    seconds: float
    report: RunReport
    printed: str

    def overlaps(self, other: "Finished") -> bool:
        return self.period[0] < other.period[1] and other.period[0] < self.period[1]


class WorkerPool:
    def __init__(self, root: Path, size: int, launcher: Launcher | None = None) -> None:
        self.root = root
        self.size = size
        try:
            self._scratch = Path(tempfile.mkdtemp(prefix="playfair-")).resolve()
        except OSError as error:
            raise _cannot_start(error) from None
        self.launcher = launcher or new_launcher(root, self._scratch, size)
        self._numbers = itertools.count()
        self._batches: set[Batch] = set()

    def batch(self, jobs: Mapping[Job, Conditions], time_limit: float, alone: bool) -> "Batch":
        """With `alone`, the jobs run one at a time."""
        return Batch(self, jobs, time_limit, 1 if alone else self.size, self._batches)

    def new_exchange(self) -> Exchange:
        return Exchange(self._scratch / str(next(self._numbers)))

    def warm(self) -> None:
        self.launcher.warm()

    def close(self) -> None:
        self.launcher.close()
        for batch in list(self._batches):
            batch.cancel()
        shutil.rmtree(self._scratch, ignore_errors=True)


class _Ended(Struct, frozen=True):
    """A run whose report waits on disk, so that a slow consumer costs no memory."""

    job: Job
    exchange: Exchange
    period: tuple[float, float]
    seconds: float
    status: int | None  # None if it ran out of time


class Batch:
    """Jobs that run from the moment it is entered, and stop when it is left."""

    def __init__(
        self,
        pool: WorkerPool,
        jobs: Mapping[Job, Conditions],
        time_limit: float,
        width: int,
        active: set["Batch"],
    ) -> None:
        self._pool = pool
        self._time_limit = time_limit
        self._active = active
        self._waiting = deque(jobs.items())
        self._width = width
        self._posts: dict[int, str] = {}  # the latest of each thread
        self._uncollected: dict[Exchange, tuple[Job, float]] = {}
        self.interrupted: list[Finished] = []  # what had started when the batch was cancelled
        self._unfinished = len(self._waiting)
        self._ended: queue.SimpleQueue[_Ended | Exception] = queue.SimpleQueue()
        self._workers: set[Worker] = set()
        self._lock = threading.RLock()
        self._is_cancelled = False

    def __enter__(self) -> Self:
        self._active.add(self)
        self._pool.launcher.start()
        for _ in range(min(self._width, self._unfinished)):
            threading.Thread(target=self._work, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.cancel()

    def __iter__(self) -> Iterator[Finished]:
        while self._unfinished:
            try:
                # Windows delivers Ctrl-C only between waits.
                ended = self._ended.get(timeout=0.25)
            except queue.Empty:
                continue
            if isinstance(ended, Exception):
                raise _cannot_start(ended) if isinstance(ended, OSError) else ended
            self._unfinished -= 1
            yield self._collect(ended)

    def withdraw(self, is_unwanted: Callable[[Job], bool]) -> None:
        """Drop some of the jobs that have not started."""
        with self._lock:
            kept = deque(item for item in self._waiting if not is_unwanted(item[0]))
            self._unfinished -= len(self._waiting) - len(kept)
            self._waiting = kept

    def cancel(self) -> None:
        stopped = PlayfairError("the analyses were stopped")
        with self._lock:
            self._is_cancelled = True
            for worker in self._workers:
                worker.kill()
            for exchange, (job, started) in self._uncollected.items():
                with suppress(OSError, PlayfairError):
                    report = exchange.report() or exchange.new_report(self._pool.root, stopped)
                    period = started, time.perf_counter()
                    self.interrupted.append(Finished(job, period, 0, report, ""))
                shutil.rmtree(exchange.folder, ignore_errors=True)
            self._uncollected.clear()
        self._ended.put(stopped)
        self._active.discard(self)

    def _work(self) -> None:
        while True:
            with self._lock:
                if self._is_cancelled or not self._waiting:
                    return
                job, conditions = self._take_next()
                has_more = any(other.post == job.post for other, _ in self._waiting)
            try:
                self._ended.put(self._run(job, conditions, has_more))
            except Exception as error:
                self._ended.put(error)

    def _take_next(self) -> tuple[Job, Conditions]:
        """Where a process is dear, a thread keeps to its post, then takes one that no other has."""
        thread, at = threading.get_ident(), 0
        if self._pool.launcher.keeps_posts_together and self._width > 1:
            post, taken = self._posts.get(thread), set(self._posts.values())
            own = (at for at, (job, _) in enumerate(self._waiting) if job.post == post)
            free = (at for at, (job, _) in enumerate(self._waiting) if job.post not in taken)
            at = next(itertools.chain(own, free), 0)
        job, conditions = self._waiting[at]
        del self._waiting[at]
        self._posts[thread] = job.post
        return job, conditions

    def _run(self, job: Job, conditions: Conditions, has_more: bool) -> _Ended:
        exchange, sent = self._pool.new_exchange(), time.perf_counter()
        exchange.send(job, conditions)
        worker = self._pool.launcher.launch(exchange.folder, job.post, has_more)
        started = time.perf_counter()
        try:
            with self._lock:
                self._workers.add(worker)
                self._uncollected[exchange] = job, sent
            status = None if self._is_cancelled else worker.wait(self._time_limit)
        finally:
            with self._lock:
                self._workers.discard(worker)
            worker.close()
        now = time.perf_counter()
        if self._is_cancelled:
            shutil.rmtree(exchange.folder, ignore_errors=True)
        elif report := exchange.report():
            self._pool.launcher.learn(report["imported"], job.post)
        return _Ended(job, exchange, (sent, now), now - started, status)

    def _collect(self, ended: _Ended) -> Finished:
        exchange, root = ended.exchange, self._pool.root
        report = exchange.report() or exchange.new_report(root, self._why_silent(ended))
        printed = exchange.read_printed().replace(os.path.join(root, ""), "")
        with self._lock:
            self._uncollected.pop(exchange, None)
        shutil.rmtree(exchange.folder, ignore_errors=True)
        return Finished(ended.job, ended.period, ended.seconds, report, printed)

    def _why_silent(self, ended: _Ended) -> PlayfairError:
        if ended.status is None:
            message = f"the analysis passed the time limit of {self._time_limit:g} s"
            hint = "Make it quicker, or raise `time_limit` under [tool.playfair]."
            return PlayfairError(message, file=ended.job.file, hint=hint)
        signals = {-number: number.name for number in signal.Signals if number}  # Windows has a 0
        how = signals.get(ended.status, f"exit status {ended.status}")
        hint = "It may have run out of memory, or crashed inside a library."
        return PlayfairError(f"the analysis's process died ({how})", file=ended.job.file, hint=hint)


def _cannot_start(error: OSError) -> PlayfairError:
    return PlayfairError(
        f"cannot start an analysis: {error.strerror or error}", file=error.filename
    )

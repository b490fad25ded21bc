"""What a Dask worker does for a build. It runs none of the project's code in its own process."""

import os
import shutil
import threading
import time
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TypedDict

from msgspec import Struct
from msgspec.structs import replace

from playfair.base.cache import Cache
from playfair.base.files import write_whole
from playfair.base.replies import reply_from
from playfair.drawing.drawer import MOST_WORKERS
from playfair.drawing.processes import DrawingProcesses
from playfair.errors import PlayfairError
from playfair.freshness import Probe
from playfair.freshness.libraries import installed_versions
from playfair.freshness.probe import UNSTEADY
from playfair.freshness.states import Stamp, stamp_of
from playfair.running.exchange import Exchange
from playfair.running.launchers import WORKER_VARIABLES, Worker
from playfair.running.pool import WorkerPool
from playfair.running.tracking.remote_variables import Values, answer_questions

INSTALLERS = {"pip", "setuptools", "wheel", "uv"}
SECONDS_BETWEEN_LOOKS = 0.025
SECONDS_BEFORE_ASKING_AGAIN = 2


class Session(Struct, frozen=True):
    """One build, and what a worker must have in common with the machine that began it."""

    name: str
    root: str
    time_limit: float
    marker: str  # a new file in the project's folder
    stamp: Stamp | None
    versions: str  # key of their names and numbers, which are too many to send with each task
    has_timezone: bool
    zone: str | None  # the variable TZ, on which every run depends


class Ended(TypedDict):
    status: int | None
    files: dict[str, bytes]


def new_session(root: Path, time_limit: float, has_timezone: bool) -> Session:
    root, name = root.resolve(), os.urandom(8).hex()
    cache = Cache(root)
    marker = cache.folder / "cluster"
    write_whole(marker, name.encode())
    versions = cache.add_json(_versions(root, has_timezone))
    stamp, zone = stamp_of(str(marker)), os.environ.get("TZ")
    return Session(name, str(root), time_limit, str(marker), stamp, versions, has_timezone, zone)


def _versions(root: Path, has_timezone: bool) -> dict[str, str]:
    versions = {name: v for name, v in installed_versions().items() if name not in INSTALLERS}
    versions["Playfair's source"] = Probe(root, Cache(root)).state("code:")[:14]
    if folders := os.environ.get("PYTHONPATH"):  # It decides which modules an analysis finds.
        versions["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, folders.split(os.pathsep)))
    if not has_timezone:
        versions["the time zone"] = "/".join(time.tzname)
    return versions


def objection(session: Session) -> str | None:
    """Why this machine's results might differ from the builder's, if they might."""
    if (stamp := stamp_of(session.marker)) is None:
        return f"it does not see the project's folder at {session.root}"
    if stamp != session.stamp:
        return f"its {session.root} is a copy, or has other times and inode numbers"
    root = Path(session.root)
    wanted = Cache(root).read_json(session.versions, dict[str, str])
    found = _versions(root, session.has_timezone)
    differences = [
        f"{name} is {found.get(name, 'missing')} there and {wanted.get(name, 'missing')} here"
        for name in sorted(wanted | found)
        if found.get(name) != wanted.get(name)
    ]
    return "; ".join(differences[:8]) or None


def refusal(worker: str, why: str) -> PlayfairError:
    hint = "Give it the same libraries and the project's folder, or stop it."
    return PlayfairError(f"the worker {worker} is refused: {why}", hint=hint)


class _Machine:
    """The processes that serve one build here."""

    def __init__(self, session: Session) -> None:
        from distributed import get_worker

        worker, root = get_worker(), Path(session.root)
        if why := objection(session):
            raise refusal(worker.address, why)
        threads = worker.state.nthreads
        self.session = session
        self.pool = WorkerPool(root, threads)
        # Each thread waits for its own chart, so no long queue can form.
        engines = min(threads, MOST_WORKERS)
        self.drawing = DrawingProcesses(root, engines, session.time_limit, backlog=4)
        self.runs: set[Worker] = set()
        self.variables = {**WORKER_VARIABLES, "TZ": session.zone}  # the builder's, as far as known
        self._next_asking: dict[str, float] = {}
        self._dask = worker

    def wait_for(self, run: Worker, exchange: Exchange) -> int | None:
        """Its exit status; or None, past the time limit or once the build has gone."""
        task = self._dask.state.tasks[self._dask.get_current_task()]
        deadline = time.monotonic() + self.session.time_limit
        while (status := run.wait(SECONDS_BETWEEN_LOOKS)) is None:
            # Dask cannot stop a task. Left to go on, this one would hold its steps' locks, and
            # write files during a later build.
            if task.state == "cancelled" or time.monotonic() > deadline:
                break
            answer_questions(exchange.journal, self._values_of)
        return status

    def _values_of(self, name: str) -> Values | None:
        """None until the builder has answered, by calling `learn`."""
        if name in self.variables:
            return os.environ.get(name), self.variables[name]
        if time.monotonic() >= self._next_asking.get(name, 0):
            self._next_asking[name] = time.monotonic() + SECONDS_BEFORE_ASKING_AGAIN
            self._dask.log_event(self.session.name, {"variable": name, "asker": self._dask.address})
        return None

    def close(self) -> None:
        for each in list(self.runs):
            each.kill()
        self.pool.close()
        self.drawing.close()


_machines: dict[str, _Machine] = {}  # by root, so that a killed build's is replaced by the next
_lock = threading.Lock()


def _task(work: Callable[..., object]) -> Callable[..., dict[str, Any]]:
    @wraps(work)
    def task(session: Session, *args: object) -> dict[str, Any]:
        return reply_from(lambda: work(_machine_for(session), *args))

    return task


def _machine_for(session: Session) -> _Machine:
    with _lock:
        old = _machines.get(session.root)
        if old is None or old.session != session:
            _machines[session.root] = _Machine(session)
            if old:
                old.close()
        return _machines[session.root]


def _serving(session: Session) -> _Machine | None:
    """The machine of this build, if it has begun here and no later one has replaced it."""
    machine = _machines.get(session.root)
    return machine if machine and machine.session == session else None


@_task
def run(machine: _Machine, files: dict[str, bytes], has_more: bool) -> Ended:
    exchange, launcher = machine.pool.new_exchange(), machine.pool.launcher
    try:
        exchange.unpack(files)
        post, known = exchange.job().post, machine.variables.copy()
        exchange.journal.begin(
            replace(exchange.journal.conditions, is_remote=True, variables=known)
        )
        machine.runs.add(worker := launcher.launch(exchange.folder, post, has_more))
        try:
            status = machine.wait_for(worker, exchange)
        finally:
            machine.runs.discard(worker)
            worker.close()
        if report := exchange.report():
            launcher.learn(report["imported"], post)
            dependencies = report["observations"].dependencies
            if "env:" in dependencies:  # They are never all the same on two machines.
                dependencies["always:reads every variable of a worker"] = UNSTEADY
                exchange.answer(report)
        return Ended(status=status, files=exchange.pack_outcome())
    finally:
        shutil.rmtree(exchange.folder, ignore_errors=True)


@_task
def draw(machine: _Machine, job: dict[str, Any]) -> object:
    return machine.drawing.submit(job).result()


def learn(session: Session, variable: str, value: str | None) -> None:
    if machine := _serving(session):
        machine.variables[variable] = value


def stop_runs(session: Session) -> None:
    if machine := _serving(session):
        for each in list(machine.runs):
            each.kill()


def end(session: Session) -> None:
    with _lock:
        if _serving(session):
            _machines.pop(session.root).close()

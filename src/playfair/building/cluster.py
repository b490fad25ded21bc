"""`build --cluster`: handing runs and drawings to a Dask cluster that sees the project's folder.

Dask only chooses a machine. There `cluster_tasks` starts the same processes as a local build does,
and they store what they make in the project's own cache.
"""

import itertools
import logging
import os
import threading
import time
from collections.abc import Callable
from concurrent import futures
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from playfair.base.cache import CacheDamaged
from playfair.base.replies import result_of
from playfair.base.report import counted
from playfair.building import cluster_tasks as tasks
from playfair.building.cluster_tasks import Session
from playfair.errors import PlayfairError
from playfair.running.exchange import Exchange
from playfair.running.launchers import Launcher

SECONDS_TO_CONNECT = 10
SECONDS_WITHOUT_WORKERS = 60


class Cluster:
    """A connection, for one build."""

    def __init__(self, address: str, root: Path, time_limit: float, timezone: str | None) -> None:
        self._address, self._client = address, _connect(address)
        self._numbers = itertools.count()
        self._outstanding: set[futures.Future[Any]] = set()
        self._closed = threading.Event()
        self._session = tasks.new_session(root, time_limit, has_timezone=bool(timezone))
        try:
            self.threads = self._admit_workers()
        except BaseException:
            self.close()
            raise
        self._client.subscribe_topic(self._session.name, self._on_question)
        threading.Thread(target=self._watch_for_workers, daemon=True).start()

    def submit(
        self, task: Callable[..., Any], *args: object, priority: int = 0
    ) -> futures.Future[Any]:
        """Should a worker be lost, Dask gives its tasks to another."""
        answer: futures.Future[Any] = futures.Future()
        self._outstanding.add(answer)
        key = f"playfair_{task.__name__}-{self._session.name}-{next(self._numbers)}"
        call = partial(task, self._session, *args)  # which spares Dask searching the arguments
        future = self._client.submit(call, key=key, priority=priority)
        future.add_done_callback(lambda done: self._settle(done, answer))
        answer.add_done_callback(self._outstanding.discard)
        answer.add_done_callback(lambda _: answer.cancelled() and future.release())
        return answer

    def stop_runs(self) -> None:
        self._on_every_worker(tasks.stop_runs)

    def close(self) -> None:
        self._closed.set()
        self._fail_all("the build was stopped")
        self._on_every_worker(tasks.end)
        self._client.close()
        Path(self._session.marker).unlink(missing_ok=True)

    def _admit_workers(self) -> int:
        """Each task checks its worker too, since one may join later."""
        try:
            self._client.wait_for_workers(1, timeout=SECONDS_TO_CONNECT)
        except TimeoutError:
            hint = f"Start some with `dask worker {self._address}`."
            raise PlayfairError("the cluster has no workers", hint=hint) from None
        objections = self._client.run(tasks.objection, self._session, on_error="return")
        for worker, objection in objections.items():
            if isinstance(objection, Exception):
                objection = f"it cannot run Playfair ({type(objection).__name__}: {objection})"
            if objection:
                raise tasks.refusal(worker, objection)
        return sum(self._client.nthreads().values())

    def _on_question(self, event: tuple[float, dict[str, str]]) -> None:
        """Called in Dask's event loop, which must not wait."""
        threading.Thread(target=self._send_variable, args=[event[1]], daemon=True).start()

    def _send_variable(self, question: dict[str, str]) -> None:
        """Only the variables that a run is about to read leave this machine."""
        name, asker = question["variable"], question["asker"]
        with suppress(Exception):  # A worker that is still there will ask again.
            self._client.run(
                tasks.learn, self._session, name, os.environ.get(name), workers=[asker]
            )

    def _settle(self, done: Any, answer: futures.Future[Any]) -> None:
        with suppress(futures.InvalidStateError):  # It was cancelled meanwhile.
            try:
                answer.set_result(result_of(done.result()))
            except (PlayfairError, CacheDamaged, futures.InvalidStateError) as error:
                answer.set_exception(error)
            except (Exception, futures.CancelledError) as error:
                answer.set_exception(self._loss(error))

    def _loss(self, error: BaseException) -> PlayfairError:
        if self._client.status != "running":
            hint = "Start it again, and build again. The finished results are kept."
            return PlayfairError(f"the scheduler at {self._address} was lost", hint=hint)
        return PlayfairError("the cluster lost a job", details=[f"{type(error).__name__}: {error}"])

    def _watch_for_workers(self) -> None:
        """With none left, Dask would wait for ever."""
        last_seen = time.monotonic()
        while not self._closed.wait(2):
            with suppress(Exception):
                last_seen = time.monotonic() if self._client.nthreads() else last_seen
            if time.monotonic() - last_seen > SECONDS_WITHOUT_WORKERS:
                silence = counted(SECONDS_WITHOUT_WORKERS, "second")
                self._fail_all(f"the cluster has had no workers for {silence}")

    def _fail_all(self, message: str) -> None:
        for answer in list(self._outstanding):
            with suppress(futures.InvalidStateError):
                answer.set_exception(PlayfairError(message))

    def _on_every_worker(self, task: Callable[[Session], None]) -> None:
        with suppress(Exception):  # The scheduler may be what has gone.
            self._client.run(
                task, self._session, on_error="ignore", callback_timeout=SECONDS_TO_CONNECT
            )


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        hint = "Install Playfair's extra `cluster`, or run `pip install distributed`."
        raise PlayfairError("--cluster needs Dask", hint=hint) from None
    for name in ("distributed", "distributed.client"):  # Our own errors say it.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    if not address.strip():
        raise PlayfairError("--cluster needs an address, such as tcp://scheduler:8786")
    try:
        connect: Callable[..., Any] = Client
        return connect(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        message = f"no Dask scheduler answers at {address}"
        hint = "Start one with `dask scheduler`, which prints its address."
        raise PlayfairError(message, details=[str(error)], hint=hint) from None


class ClusterDrawing:
    """In place of `DrawingProcesses`."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster

    def submit(self, job: dict[str, Any]) -> futures.Future[Any]:
        return self._cluster.submit(tasks.draw, job, priority=1)  # A page is waiting for it.

    def warm(self, charts: int) -> None:
        pass

    def close(self) -> None:
        pass


class ClusterLauncher(Launcher):
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self._may_have_runs = False

    def launch(self, folder: Path, post: str, has_more: bool) -> "_RemoteRun":
        self._may_have_runs = True
        return _RemoteRun(self, Exchange(folder), has_more)

    def stop_runs(self) -> None:
        """Runs are only ever stopped all together."""
        if self._may_have_runs:
            self._may_have_runs = False
            self.cluster.stop_runs()


class _RemoteRun:
    def __init__(self, launcher: ClusterLauncher, exchange: Exchange, has_more: bool) -> None:
        self._launcher, self._exchange = launcher, exchange
        self._answer = launcher.cluster.submit(tasks.run, exchange.pack_job(), has_more)

    def wait(self, seconds: float) -> int | None:
        """The worker keeps the time limit, as waiting for one does not count."""
        with suppress(futures.CancelledError):
            ended: tasks.Ended = self._answer.result()
            self._exchange.unpack(ended["files"])
            return ended["status"]
        return None

    def kill(self) -> None:
        self._answer.cancel()
        self._launcher.stop_runs()

    def close(self) -> None:
        self._answer.cancel()

"""Worker processes that are replaced when the chart engine aborts or hangs."""

import contextlib
import json
import os
import sys
import threading
import time
from collections import deque
from concurrent.futures import Future
from io import FileIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from playfair.base.replies import result_of
from playfair.errors import PlayfairError

if TYPE_CHECKING:
    from subprocess import Popen

# An engine is slow until it has drawn dozens of charts, so another pays only for a long queue.
CHARTS_FOR_ANOTHER_ENGINE = 16
SECONDS_FOR_ANOTHER_ENGINE = 0.5  # or after a chart as slow as this
PNGS_FOR_ANOTHER_PROCESS = 2
REHEARSALS = [("line", 50), ("circle", 600), ("bar", 20), ("point", 600), ("line", 100)]

Queue = deque[tuple[dict[str, Any], Future[Any]]]


class DrawingProcesses:
    """Up to `size` processes with an engine, which draw charts first and then make PNGs.

    While there are fewer, processes without an engine help with the PNGs.
    """

    def __init__(
        self, root: Path, size: int, time_limit: float, backlog: int = CHARTS_FOR_ANOTHER_ENGINE
    ) -> None:
        """Another engine starts for each `backlog` charts that wait."""
        self._backlog = backlog
        self._root, self._size, self._time_limit = root.absolute(), size, time_limit
        self._charts, self._pngs = Queue(), Queue()
        self._workers: dict[_Worker, threading.Thread] = {}
        self._engines = 0
        self._changed = threading.Condition()
        self._closed = False

    def warm(self, charts: int) -> None:
        """Start engines for this many charts, leaving half of the cores to the analyses."""
        with self._changed:
            if not self._closed:
                self._start_engines(min(self._engines_for(charts), max(1, self._size // 2)))

    def submit(self, job: dict[str, Any]) -> Future[Any]:
        future: Future[Any] = Future()
        with self._changed:
            if self._closed:
                future.set_exception(_stopped())
            elif job["task"] != "png":
                self._start_engines(self._engines_for(len(self._charts)))
                self._charts.append((job, future))
            else:
                wanted = 1 + len(self._pngs) // PNGS_FOR_ANOTHER_PROCESS
                if len(self._workers) < min(wanted, self._size):
                    self._add_worker(self._pngs)
                self._pngs.append((job, future))
            self._changed.notify_all()
        return future

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for worker in self._workers:
            worker.kill()
        for thread in self._workers.values():
            thread.join()
        for queue in (self._charts, self._pngs):
            while queue:
                queue.popleft()[1].set_exception(_stopped())

    def _engines_for(self, charts: int) -> int:
        return 1 + charts // self._backlog

    def _start_engines(self, wanted: int) -> None:
        while self._engines < min(wanted, self._size):
            self._engines += 1
            self._add_worker(self._charts, self._pngs)

    def _add_worker(self, *queues: Queue) -> None:
        worker = _Worker(self._root, self._time_limit)
        thread = threading.Thread(target=self._serve, args=(worker, queues), daemon=True)
        self._workers[worker] = thread
        thread.start()

    def _serve(self, worker: "_Worker", queues: tuple[Queue, ...]) -> None:
        with contextlib.suppress(PlayfairError, OSError):  # the first job reports the failure
            for mark, rows in REHEARSALS if queues[0] is self._charts else ():
                # QuickJS is too slow to start before it is needed.
                if worker.has_v8() and not any(queues):
                    worker.do({"task": "rehearse", "arguments": {"mark": mark, "rows": rows}})
        while self._do_next(worker, queues):
            pass
        worker.stop()

    def _do_next(self, worker: "_Worker", queues: tuple[Queue, ...]) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: any(queues) or self._closed)
            if self._closed:
                return False
            job, future = next(filter(None, queues)).popleft()
        started = time.monotonic()
        try:
            future.set_result(worker.do(job))
        except Exception as error:
            future.set_exception(error)
        with self._changed:
            was_slow = time.monotonic() - started > SECONDS_FOR_ANOTHER_ENGINE
            if was_slow and len(self._charts) > 1 and not self._closed:
                self._start_engines(self._engines + 1)
        return True


class _Worker:
    """One process at a time, which takes and gives lines of JSON."""

    def __init__(self, root: Path, time_limit: float) -> None:
        self._root, self._time_limit = root, time_limit
        self._process: Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._is_killed = self._is_ready = False
        self._runtime = "v8"

    def start(self) -> "Popen[bytes]":
        import subprocess

        if self._process and self._process.poll() is None:
            return self._process
        self.stop()
        module = ["-P", "-m", "playfair.drawing.worker"]
        with self._lock:
            if self._is_killed:
                raise _stopped()
            self._is_ready = False
            lifeline, held_end = os.pipe()
            self._held_end = FileIO(held_end, "w")
            arguments = map(str, (self._root, self._time_limit, self._runtime, lifeline))
            with FileIO(lifeline):
                self._process = subprocess.Popen(
                    [sys.executable, *module, *arguments],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    pass_fds=[lifeline] if sys.platform == "linux" else [],
                )
            return self._process

    def has_v8(self) -> bool:
        """Waits for V8 to start. If it could not, QuickJS takes its place from now on."""
        if self._runtime == "v8":
            self._ready()
            if not self._is_ready:
                self.stop()
                self._runtime = "quickjs"
        return self._runtime == "v8"

    def _ready(self) -> "Popen[bytes]":
        """The process, once its engine has started or failed to."""
        process = self.start()
        self._is_ready = self._is_ready or bool(_ask(process, {"task": "start"}))
        return process

    def do(self, job: dict[str, Any]) -> Any:
        if job["task"] == "png":
            process = self.start()
        else:
            self.has_v8()
            process = self._ready()
        started = time.monotonic()
        line = _ask(process, job)
        if not line.endswith(b"\n"):
            self.stop()
            raise self._why_it_ended(time.monotonic() - started)
        reply = json.loads(line)
        if reply["worn"]:
            self.stop()
        return result_of(reply)

    def kill(self) -> None:
        """End the process from another thread, for good."""
        with self._lock:
            self._is_killed = True
            if self._process:
                self._process.kill()

    def stop(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), self._held_end, process:
                process.kill()
            process.wait()

    def _why_it_ended(self, seconds: float) -> PlayfairError:
        if self._is_killed:
            return _stopped()
        hint = "Summarise its data in the analysis, so that there is less to draw."
        if seconds >= self._time_limit:
            message = f"drawing this chart took over {self._time_limit:g} s, the time_limit"
            return PlayfairError(message, hint=hint)
        return PlayfairError("the chart engine stopped while drawing this chart", hint=hint)


def _ask(process: "Popen[bytes]", job: dict[str, Any]) -> bytes:
    """A line, which is cut short if the process ended."""
    assert process.stdin and process.stdout
    with contextlib.suppress(OSError):
        process.stdin.write(json.dumps(job).encode() + b"\n")
        process.stdin.flush()
    return process.stdout.readline()


def _stopped() -> PlayfairError:
    return PlayfairError("the build stopped before this chart was drawn")

"""Worker processes that are replaced when the chart engine aborts or hangs."""

import contextlib
import json
import sys
import threading
import time
from collections import deque
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Any

from playfair.base.replies import result_of
from playfair.errors import PlayfairError

if TYPE_CHECKING:
    from subprocess import Popen

# Starting an engine costs as much as drawing this many charts.
BACKLOG_FOR_ANOTHER_WORKER = 8
REHEARSALS = [("line", 50), ("circle", 600), ("bar", 20), ("point", 600), ("line", 100)]


class DrawingProcesses:
    def __init__(self, root: Path, size: int, time_limit: float) -> None:
        self._root, self._size, self._time_limit = root.absolute(), size, time_limit
        self._waiting: deque[tuple[dict[str, Any], Future[Any]]] = deque()
        self._workers: dict[_Worker, threading.Thread] = {}
        self._changed = threading.Condition()
        self._closed = False

    def warm(self, charts: int) -> None:
        with self._changed:
            while not self._closed and self._needs_another_worker(charts):
                self._add_worker()

    def submit(self, job: dict[str, Any]) -> Future[Any]:
        future: Future[Any] = Future()
        with self._changed:
            if self._closed:
                future.set_exception(_stopped())
                return future
            if self._needs_another_worker(len(self._waiting)):
                self._add_worker()
            self._waiting.append((job, future))
            self._changed.notify()
        return future

    def close(self) -> None:
        with self._changed:
            self._closed = True
            abandoned, self._waiting = self._waiting, deque()
            self._changed.notify_all()
        for worker in self._workers:
            worker.kill()
        for thread in self._workers.values():
            thread.join()
        for _, future in abandoned:
            future.set_exception(_stopped())

    def _needs_another_worker(self, backlog: int) -> bool:
        return len(self._workers) <= min(backlog // BACKLOG_FOR_ANOTHER_WORKER, self._size - 1)

    def _add_worker(self) -> None:
        worker = _Worker(self._root, self._time_limit)
        self._workers[worker] = threading.Thread(target=self._serve, args=[worker], daemon=True)
        self._workers[worker].start()

    def _serve(self, worker: "_Worker") -> None:
        with contextlib.suppress(PlayfairError, OSError):  # the first job reports the failure
            worker.start()
            for mark, rows in REHEARSALS:
                # QuickJS is too slow to start before it is needed.
                if not self._waiting and worker.has_v8() and not self._waiting:
                    worker.do({"task": "rehearse", "arguments": {"mark": mark, "rows": rows}})
        while self._do_next(worker):
            pass
        worker.stop()

    def _do_next(self, worker: "_Worker") -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            if self._closed:
                return False
            job, future = self._waiting.popleft()
        try:
            future.set_result(worker.do(job))
        except Exception as error:
            future.set_exception(error)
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
            self._process = subprocess.Popen(
                [sys.executable, *module, str(self._root), str(self._time_limit), self._runtime],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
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
        assert process.stdout
        self._is_ready = self._is_ready or bool(process.stdout.readline())
        return process

    def do(self, job: dict[str, Any]) -> Any:
        self.has_v8()
        process, started = self._ready(), time.monotonic()
        assert process.stdin and process.stdout
        with contextlib.suppress(OSError):
            process.stdin.write(json.dumps(job).encode() + b"\n")
            process.stdin.flush()
        line = process.stdout.readline()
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
            with contextlib.suppress(OSError), process:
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


def _stopped() -> PlayfairError:
    return PlayfairError("the build stopped before this chart was drawn")

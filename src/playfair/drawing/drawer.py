"""Asks for drawings and pictures, and remembers the answers."""

import threading
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from playfair.base.cache import Cache, key_of
from playfair.drawing.processes import DrawingProcesses
from playfair.model.drawing import Drawing, PngKind

T = TypeVar("T")
MOST_WORKERS = 4  # each holds a JavaScript engine of some 200 MB


class DrawRequest(Struct, frozen=True):
    spec: str  # key of a Vega-Lite specification, with its rows
    live: bool = False
    data: bool = False
    language: str = "en"


class Processes(Protocol):
    """Where drawing is done: on this machine, or on a cluster."""

    def submit(self, job: dict[str, Any]) -> Future[Any]: ...

    def warm(self, charts: int) -> None: ...

    def close(self) -> None: ...


class Drawer:
    """Draws in other processes, which start on first need and end with the `with` block.

    A future fails with a `PlayfairError` that names no file, or with `CacheDamaged`.
    """

    def __init__(
        self,
        root: Path,
        cache: Cache,
        jobs: int,
        version: str,
        time_limit: float,
        processes: Processes | None = None,
    ) -> None:
        self._cache = cache
        self._version = version
        self._processes = processes or DrawingProcesses(root, min(jobs, MOST_WORKERS), time_limit)
        self._in_flight: dict[str, Future[Any]] = {}
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._processes.close()

    def warm(self, charts: int = 1) -> None:
        """Start, in the background, enough engines for about this many charts."""
        self._processes.warm(charts)

    def draw(self, request: DrawRequest) -> Future[Drawing]:
        return self._ask("draw", Drawing, asdict(request))

    def png(self, svg_key: str, kind: PngKind) -> Future[str]:
        """The key of a PNG of a standalone SVG."""
        return self._ask("png", str, {"svg": svg_key, "kind": kind})

    def _ask(self, task: str, kind: type[T], arguments: dict[str, Any]) -> Future[T]:
        key = key_of("drawing", self._version, task, arguments)
        with self._lock:
            if key in self._in_flight:
                return self._in_flight[key]
            future: Future[Any] = Future()
            if (known := self._cache.get(key, kind)) is not None:
                future.set_result(known)
                return future
            future.set_running_or_notify_cancel()  # it is shared, so no one caller may cancel it
            self._in_flight[key] = future
        job = self._processes.submit({"task": task, "arguments": arguments})
        job.add_done_callback(lambda done: self._settle(key, done, future))
        return future

    def _settle(self, key: str, job: Future[Any], future: Future[Any]) -> None:
        try:
            try:
                self._cache.put(key, job.result())
            finally:
                with self._lock:
                    del self._in_flight[key]
        except Exception as error:
            future.set_exception(error)
        else:
            future.set_result(job.result())

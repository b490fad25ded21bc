"""A worker that is no fork. Its libraries take a second to import, so it may do several runs.

They are all for one post, and before each the process is put back as it was before the first.
After a run that may have left a mark which cannot be undone, it ends instead.
"""

import _thread
import atexit
import contextvars
import decimal
import gc
import json
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from playfair.base.processes import kill_tree, tie_descendants_to_this_process
from playfair.freshness.probe import DATA
from playfair.running import worker
from playfair.running.exchange import Exchange, RunReport
from playfair.running.job import FIT
from playfair.running.preloading import Preloader
from playfair.running.snapshot import Snapshot
from playfair.running.tracking import patching
from playfair.running.tracking.callers import FAMILIAR, is_library
from playfair.running.tracking.tracker import PROGRAM
from playfair.running.tracking.unseen_reads import COMPILED

# What compiled code keeps for the whole process: a module, a function that tells, its arguments.
SETTINGS: list[tuple[Any, ...]] = [
    ("sys", "getrecursionlimit"), ("sys", "get_int_max_str_digits"), ("sys", "gettrace"),
    ("sys", "getprofile"), ("atexit", "_ncallbacks"), ("_thread", "_count"),
    ("_locale", "setlocale", 6 if sys.platform == "linux" else 0),
    ("_csv", "field_size_limit"), ("_socket", "getdefaulttimeout"), ("scipy.special", "geterr"),
    ("pyarrow", "cpu_count"), ("pyarrow", "io_thread_count"), ("decimal", "Context"),
    ("numpy.random", "get_bit_generator"),
]  # fmt: skip
LASTING_EVENTS = ("sys.addaudithook", "os.fork", "resource.setrlimit")
SECONDS_BETWEEN_LOOKS = 0.2


def main() -> NoReturn:
    """Takes a request on each line of its input, and answers each with a line if it is to go on."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(nowhere := os.open(os.devnull, os.O_RDWR), 0)
    os.dup2(nowhere, 1)
    tie_descendants_to_this_process()
    _thread.start_new_thread(_die_with_parent, (int(sys.argv[1]),))
    request = json.loads(requests.readline())
    exchange = Exchange(Path(request["folder"]))
    preloader = Preloader(Path.cwd(), rehearses=request["may_go_on"])
    preloader.load_for(exchange.job())
    preloader.load(request["modules"])
    process = None
    with suppress(Exception):  # A library may hold an object that defies a snapshot.
        process = ReusedProcess() if request["may_go_on"] else None
    gc.freeze()
    if process is None:
        worker.work(exchange)
    while process.run(exchange):
        for stream in (1, 2):  # Windows could not delete the file of what was printed.
            os.dup2(nowhere, stream)
        os.write(replies, FIT)
        if not (line := requests.readline()):
            break
        exchange = Exchange(Path(json.loads(line)["folder"]))
    worker.leave()


def _die_with_parent(parent: int) -> None:
    if sys.platform == "win32":
        import _winapi

        handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
        _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
    else:
        sleep, parent_now = time.sleep, os.getppid  # A run may replace these.
        while parent_now() == parent:
            sleep(SECONDS_BETWEEN_LOOKS)
        kill_tree(os.getpid())
    os._exit(1)


class ReusedProcess:
    def __init__(self) -> None:
        self._is_marked = False
        patching.hook_audit_events()
        _use_a_lock()
        sys.addaudithook(self._audit)
        self._folder, self._variables, self._modules = os.getcwd(), dict(os.environ), {*sys.modules}
        self._snapshot = Snapshot()
        self._settings = _settings()

    def run(self, exchange: Exchange) -> bool:
        """Whether the process is as it was, and so fit for another run."""
        at_exit: list[Callable[[], object]] = []
        atexit.register = partial(_register, at_exit)
        context = contextvars.copy_context()  # which holds NumPy's options, among others
        context.run(lambda: decimal.setcontext(decimal.getcontext().copy()))
        report = context.run(worker.run, exchange)
        is_fit = self._can_undo(report, exchange)
        worker.stop_pools()
        for function in reversed(at_exit):
            with suppress(Exception):
                function()
        with suppress(Exception):  # The run has its answer, whatever it broke.
            return is_fit and self._undo()
        return False

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        # The second is for a function's defaults or code, or an object's class.
        if event in LASTING_EVENTS or (event == "object.__setattr__" and self._has(args)):
            self._is_marked = True

    def _has(self, args: tuple[Any, ...]) -> bool:
        is_in_dict = isinstance(args[0], type) and args[1] not in ("__name__", "__bases__")
        return not is_in_dict and hasattr(self, "_snapshot") and self._snapshot.has(args[0])

    def _can_undo(self, report: RunReport, exchange: Exchange) -> bool:
        used_unknown_code = {DATA, f"always:{PROGRAM}"} & report["observations"].dependencies.keys()
        had_company = len(exchange.journal.mark()) > 1 or threading.active_count() > 1
        new_modules = sys.modules.keys() - self._modules
        return not (used_unknown_code or had_company or any(map(_cannot_unload, new_modules)))

    def _undo(self) -> bool:
        worker.flush()
        for name in sys.modules.keys() - self._modules:
            del sys.modules[name]
        gc.collect()  # First, so that whatever the run's destructors do is undone too.
        os.chdir(self._folder)
        if dict(os.environ) != self._variables:
            os.environ.clear()
            os.environ.update(self._variables)
            getattr(time, "tzset", tuple)()
        is_restored = self._snapshot.restore()
        gc.collect()
        return is_restored and not self._is_marked and _settings() == self._settings


def _use_a_lock() -> None:
    """Steps take file locks, and the first adds an audit hook, which would count as a mark."""
    if filelock := sys.modules.get("filelock"):
        with tempfile.TemporaryDirectory() as folder, filelock.FileLock(Path(folder, "lock")):
            pass


def _register(functions: list[Any], function: Any, /, *args: Any, **named: Any) -> Any:
    functions.append(partial(function, *args, **named))
    return function


def _cannot_unload(module: str) -> bool:
    """Compiled code cannot be imported twice, and may have kept hold of its library's modules."""
    package, file = module.partition(".")[0], getattr(sys.modules[module], "__file__", None)
    if package in sys.stdlib_module_names or package == "playfair" or not isinstance(file, str):
        return False
    return file.endswith(COMPILED) or (package in FAMILIAR and is_library(file))


def _settings() -> list[object]:
    os.umask(mask := os.umask(0))
    streams = [(s.closed, s.encoding, s.errors) for s in (sys.stdin, sys.stdout, sys.stderr)]
    handlers = [signal.getsignal(number) for number in sorted(signal.valid_signals())]
    others = [
        getattr(sys.modules[m], name)(*args) for m, name, *args in SETTINGS if m in sys.modules
    ]
    return [mask, streams, handlers, repr(others)]

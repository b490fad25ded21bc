"""One run, in a process of its own."""

import atexit
import faulthandler
import gc
import os
import sys
import tempfile
import threading
import time
from contextlib import chdir, suppress
from importlib import import_module
from itertools import takewhile
from pathlib import Path
from typing import NoReturn

from playfair.base.cache import Cache, CacheDamaged
from playfair.errors import PlayfairError
from playfair.freshness import Probe
from playfair.model.result import Result
from playfair.running import tracking
from playfair.running.calling import call
from playfair.running.exchange import Exchange, RunReport
from playfair.running.failures import describe
from playfair.running.imports import library_versions
from playfair.running.job import Conditions, Job, error_as_json
from playfair.running.origins import Origins
from playfair.running.preloading import can_preload
from playfair.running.steps import use_for_joblib
from playfair.running.tracking.callers import is_library
from playfair.running.tracking.journal import Journal
from playfair.running.tracking.observations import observe, sources_in
from playfair.running.tracking.patching import when_imported
from playfair.running.written import take_back

SECONDS_TO_FINISH = 5


class UnwatchedCache(Cache):
    """Writes with tracking paused, which is quicker. Its files are never dependencies."""

    def __init__(self, root: Path, tracker: tracking.Tracker) -> None:
        super().__init__(root)
        self._tracker = tracker

    def write(self, key: str, data: bytes) -> None:
        with self._tracker.paused():
            super().write(key, data)


def work(exchange: Exchange) -> NoReturn:
    run(exchange)
    leave()


def run(exchange: Exchange) -> RunReport:
    root, job = Path.cwd(), exchange.job()
    _print_to(exchange.printed)
    gc.set_threshold(50_000)
    gc.enable()
    last_loaded, pid = next(reversed(sys.modules)), os.getpid()
    result = error = damaged = None
    try:
        result = _execute(root, job, exchange.journal)
    except CacheDamaged as damage:
        damaged = str(damage)
    except BaseException as exception:
        error = describe(exception, root, job)
    if os.getpid() != pid:  # The analysis forked, and this is the child.
        os._exit(0)
    report = _report(exchange, root, result, error)
    report.update(
        {"damaged": damaged or report["damaged"], "imported": _worth_loading(last_loaded)}
    )
    exchange.answer(report)
    return report


def _report(
    exchange: Exchange, root: Path, result: Result | None, error: PlayfairError | None
) -> RunReport:
    report = exchange.new_report(root, error)
    if result:
        written = report["observations"].written.items()
        if files := {p: file.digest for p, file in written if file.is_kept and _is_inside(p)}:
            result["files"] = files
        try:
            report["result"] = Cache(root).add_json(result)
        except CacheDamaged as damage:
            report["damaged"] = str(damage)
        except PlayfairError as failure:
            report["error"] = error_as_json(failure)
    return report


def _is_inside(name: str) -> bool:
    return not (os.path.isabs(name) or name.startswith("../"))


def run_here(root: Path, job: Job, cache: Cache, debug: bool, timezone: str | None) -> Result:
    root = root.resolve()
    os.environ["MPLBACKEND"] = "Agg"
    with tempfile.TemporaryDirectory() as folder, chdir(root):
        journal = Journal(folder)
        journal.begin(Conditions(build=folder, timezone=timezone).of(job))
        try:
            return _execute(root, job, journal)
        except (Exception, SystemExit) as exception:
            error = describe(exception, root, job)
            if debug and error is not exception:
                import pdb

                print(error, file=sys.stderr)
                pdb.post_mortem(exception.__traceback__)
            raise error from None
        finally:
            if job.is_private:
                written = observe(journal.events(), str(root), journal, cache).written
                take_back(written, root, cache, Origins(cache, Probe(root, cache)).generated())


def _execute(root: Path, job: Job, journal: Journal) -> Result:
    _set_variables(journal.conditions)
    tracker = tracking.Tracker(str(root), journal.folder)
    tracker.words.add_values(job.params)
    when_imported("joblib.memory", use_for_joblib)
    cache = UnwatchedCache(root, tracker)
    try:
        if job.program:
            result: Result = import_module(job.program.runner).run(job, cache, tracker)
        else:
            tracking.install(tracker)
            result = call(job, cache, tracker)
    finally:
        tracking.finish(tracker)
    sources = sources_in(journal.events())
    order = sorted(sources, key=lambda path: (path != job.file, path))
    result["modules"] |= {path: cache.add(sources[path]) for path in order}
    if sources or not job.program:  # Saved outputs were made with other versions.
        result["libraries"] = library_versions(sources.values()) | result["libraries"]
    return result


def _set_variables(conditions: Conditions) -> None:
    for name, value in conditions.variables.items():
        os.environ.pop(name, None) if value is None else os.environ.update({name: value})
    if sys.platform != "win32":
        os.environ.update({"TZ": conditions.timezone} if conditions.timezone else {})
        time.tzset()


def _print_to(path: Path) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0))
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)
    os.close(descriptor)
    faulthandler.enable(2, all_threads=False)


def leave() -> NoReturn:
    """Do what leaving Python would, without waiting for idle processes or freeing every object."""
    threading.Timer(SECONDS_TO_FINISH, os._exit, [0]).start()
    stop_pools()
    atexit._run_exitfuncs()
    flush()
    os._exit(0)


def stop_pools() -> None:
    with suppress(Exception):
        loky = sys.modules.get("joblib.externals.loky.reusable_executor")
        if loky and loky._executor:
            loky._executor.shutdown(kill_workers=True)
        if "multiprocessing" in sys.modules:
            for child in sys.modules["multiprocessing"].active_children():
                if not child.daemon:
                    child.kill()


def flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()


def _worth_loading(last_loaded: str) -> list[str]:
    """Modules for the server to preload. None if one of them may import an unfamiliar library."""
    names = list(takewhile(last_loaded.__ne__, reversed(sys.modules)))
    files = {name: getattr(sys.modules.get(name), "__file__", None) for name in names}
    new = [name for name, file in files.items() if isinstance(file, str) and is_library(file)]
    packages = [name for name in new if "." not in name and not name.startswith("_")]
    return sorted(filter(can_preload, new)) if all(map(can_preload, packages)) else []

"""Seeing what a run depends on, in any process that takes part in it.

`install` hooks into the interpreter and the libraries, each hook tells the `Tracker`, and the
tracker appends to a journal, from which `read_journal` makes the run's dependencies.
"""

from functools import partial
from types import ModuleType

from playfair.running.tracking import clock, code, duckdb_log, native, sql, system, unseen_reads
from playfair.running.tracking.library_settings import note_defaults
from playfair.running.tracking.patching import loaded_below, replace
from playfair.running.tracking.tracker import Tracker

__all__ = ["Tracker", "current", "finish", "install", "join"]

# Where each kind of process pool gathers what to send to a new process.
SPAWNERS = ("multiprocessing.spawn", "joblib.externals.loky.backend.spawn", "loky.backend.spawn")


_installed: list[Tracker] = []


def install(tracker: Tracker) -> None:
    """Track this process, and those that it starts through multiprocessing or joblib."""
    note_defaults()
    for part in (unseen_reads, system, code, clock, sql, duckdb_log, native):
        part.install(tracker)
    for name in SPAWNERS:
        tracker.when_imported(name, lambda module: _invite(module, tracker))
    tracker.collectors += [partial(part.collect, tracker) for part in (clock, unseen_reads, code)]
    tracker.is_active = True
    _installed.append(tracker)


def current() -> Tracker | None:
    """The tracker of the run that this process is part of."""
    return _installed[-1] if _installed and _installed[-1].is_active else None


def join(root: str, journal: str, names: list[str], texts: list[str]) -> Tracker:
    """Track this process as part of a run that another began. See `Tracker.invitation`."""
    tracker = Tracker(root, journal, is_first=False)
    tracker.words.names.update(names)
    tracker.words.texts.update(texts)
    install(tracker)
    return tracker


def finish(tracker: Tracker) -> None:
    """Stop tracking, and add what can be known only at the end."""
    tracker.is_active = False
    tracker.collect()
    for part in sorted({name.split(".")[1] for name in loaded_below("playfair")}):
        tracker.depend(f"code:{part}")


class _Invitation:
    """Joins the run as it is unpickled, before the new process does anything else."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker

    def __reduce__(self) -> tuple[object, ...]:
        return join, self._tracker.invitation()


def _invite(spawn: ModuleType, tracker: Tracker) -> None:
    prepare = spawn.get_preparation_data

    def get_preparation_data(*args: object, **kwargs: object) -> dict[str, object]:
        return {"playfair": _Invitation(tracker), **prepare(*args, **kwargs)}

    replace(spawn, "get_preparation_data", get_preparation_data)

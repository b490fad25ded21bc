"""What a run read before it called a step, gathered so that no call reads the journal anew."""

from collections.abc import Iterable
from functools import cache

from playfair.running.tracking.journal import Event, Journal, Mark

READS = ("saw", "read", "relative")  # To repeat one of these says nothing new.
OTHERS = ("kept", "source", "imported")


class EarlierReads:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._mark: Mark = {}
        self._events: dict[object, Event] = {}

    def all(self) -> list[Event]:
        return _reads(self._so_far())

    def until_imported(self, modules: Iterable[str]) -> list[Event]:
        events = self._so_far()
        ends = {event.name: at for at, event in enumerate(events) if event.action == "imported"}
        # The package of analyses is not imported in the usual way, and comes before its modules.
        ends.setdefault("analyses", 0)
        return _reads(events[: max(ends.get(name, len(events)) for name in modules)])

    def _so_far(self) -> list[Event]:
        mark = self._journal.mark()
        for event in self._journal.events(since=self._mark):
            if event.action in READS:
                self._events.setdefault(repr(event), event)
            elif event.action in OTHERS:
                self._events[object()] = event
        self._mark = mark  # Last, or a step in another thread could miss these events.
        return list(self._events.values())


earlier_reads = cache(EarlierReads)


def _reads(events: list[Event]) -> list[Event]:
    modules = {f"file:{event.name}" for event in events if event.action == "source"}
    return [e for e in events if e.action in (*READS, "kept") and e.name not in modules]

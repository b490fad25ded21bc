"""Taking a revision's content out of history/, which leaves its date and a note."""

import datetime as dt
from pathlib import Path

from msgspec.structs import asdict

from playfair.base.files import is_inside
from playfair.errors import PlayfairError, suggest
from playfair.history.records import StoredRevision, StoredWithdrawal, stored_files
from playfair.history.store import (
    Place,
    Stored,
    read_editions,
    write_editions,
    write_record,
)


def revisions_to_withdraw(records: dict[Place, Stored], chosen: Place, name: str) -> list[Place]:
    """The chosen one and, if that is the post's own, those of editions from the same `accept`."""
    if chosen not in records:
        numbers = [number for below, number in records if below == chosen[0]]
        message = f"{name} has no revision {chosen[1]}"
        raise PlayfairError(message, hint=suggest("", numbers))
    own = records[chosen]
    if chosen[0] or not isinstance(own, dict):
        return [chosen]
    batch = [p for p, other in records.items() if isinstance(other, dict) and _with(own, other)]
    is_ambiguous = sum(not below for below, _ in batch) > 1  # format 1, twice on one day
    editions = [p for p in batch if p[0] and (not is_ambiguous or p[1] == chosen[1])]
    # The post's own revision goes last, so a retry can still find its editions'.
    return [*editions, chosen]


def _with(one: StoredRevision, other: StoredRevision) -> bool:
    return all(one.get(key) == other.get(key) for key in ("own_revision", "date", "note"))


def withdraw(
    root: Path,
    folder: str,
    records: dict[Place, Stored],
    places: list[Place],
    note: str,
    today: dt.date,
) -> None:
    """Every step can be taken again, so running this a second time finishes the job."""
    kept = {p: r for p, r in records.items() if isinstance(r, dict) and p not in places}
    for below, number in places:
        # The next revision's notice quotes this one's numbers.
        if following := min((p for p in kept if p[0] == below and p[1] > number), default=None):
            since = (records[p] for p in records if p[0] == below and number <= p[1] < following[1])
            if any(isinstance(record, dict) for record in since):
                write_record(root, folder, following, {**kept[following], "changes": []})
        record = records[below, number]
        date = record["date"] if isinstance(record, dict) else record.date
        write_record(root, folder, (below, number), asdict(StoredWithdrawal(date, today, note)))
    editions = read_editions(root, folder)
    if (left := [e for e in editions if any(below == e for below, _ in kept)]) != editions:
        write_editions(root, folder, left)
    needed = {key + suffix for r in kept.values() for key, suffix in stored_files(r).items()}
    for file in (root / "history" / folder / "_files").glob("*"):
        if file.name not in needed and is_inside(file.parent, root / "history"):
            file.unlink()

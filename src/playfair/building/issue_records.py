"""history/<series>/<issue>/issue.json: what an issue keeps once its data is gone.

`accept` writes it after the issue's revisions, so an issue that has one is whole.
"""

import datetime as dt
from pathlib import Path

from msgspec import Struct

from playfair.base.files import read_text, write_whole
from playfair.base.typed_json import from_json, to_json
from playfair.errors import PlayfairError
from playfair.model.plain import Plain

FORMAT = 1
NAME = "issue.json"


class IssueRecord(Struct, frozen=True):
    value: Plain
    date: dt.date
    position: int  # in the series, when it was recorded; orders issues of one date
    authors: list[str]
    wording: str  # a digest of the post's text
    format: int = FORMAT


def read_issue_records(root: Path, series: str) -> dict[str, IssueRecord]:
    """By the issue's name, oldest first."""
    paths = sorted((root / "history" / series).glob(f"*/{NAME}"))
    records = {path.parent.name: _read(root, path.relative_to(root).as_posix()) for path in paths}
    return dict(sorted(records.items(), key=lambda item: (item[1].date, item[1].position)))


def _read(root: Path, name: str) -> IssueRecord:
    try:
        record = from_json(read_text(root, name), IssueRecord)
    except ValueError:
        hint = "Restore it from version control."
        raise PlayfairError("this file is damaged", file=name, hint=hint) from None
    if record.format > FORMAT:
        raise PlayfairError("a newer Playfair wrote this", file=name, hint="Upgrade Playfair.")
    return record


def write_issue_record(root: Path, slug: str, record: IssueRecord) -> bool:
    """Whether it differs from the one that was there."""
    name = f"history/{slug}/{NAME}"
    if (root / name).is_file() and _read(root, name) == record:
        return False
    write_whole(root / name, to_json(record) + b"\n", durable=True)
    return True

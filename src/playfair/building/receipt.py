"""What the last build looked at and wrote. While none of it has changed, there is nothing to do.

This is all that a build with no change imports.
"""

import datetime as dt
import json
import os
from pathlib import Path
from typing import TypedDict, cast

from playfair.base.cache import Cache, CacheDamaged, digest, key_of
from playfair.base.days import today_in
from playfair.base.report import Report, counted
from playfair.errors import PlayfairError
from playfair.freshness import Dependencies, Probe
from playfair.freshness.probe import INSTALLED
from playfair.freshness.states import Stamp, stamp_of

RECEIPT = key_of("receipt")
WRITTEN = key_of("written")
Written = dict[str, tuple[str, Stamp | None]]  # by path in the site: the file's key and its stamp
Notes = list[tuple[str, str]]


class Receipt(TypedDict):
    seen: Dependencies
    day: str
    timezone: str | None
    notes: Notes
    written: str  # the digest of the record WRITTEN, as this build left it


def save_receipt(
    cache: Cache, probe: Probe, day: dt.date, timezone: str | None, notes: Notes
) -> None:
    written = digest(cache.read(WRITTEN))
    cache.put(
        RECEIPT,
        Receipt(seen=probe.seen, day=str(day), timezone=timezone, notes=notes, written=written),
    )


def first_change(root: Path, report: Report) -> str | None:
    """The kind of thing that has changed, such as "file". If nothing has, report the build."""
    cache = Cache(root)
    receipt = cast(Receipt | None, cache.get_unchecked(RECEIPT))
    # A new day may be the one that a post is waiting for.
    if not receipt or receipt["day"] != str(today_in(receipt.get("timezone"))):
        return "day" if receipt else "cache"
    probe = Probe(root, cache)
    # What is installed takes longest to look at, and is the least likely to have changed.
    for name in sorted(receipt["seen"], key=lambda name: name.startswith(INSTALLED)):
        if probe.changed({name: receipt["seen"][name]}):
            return name.partition(":")[0]
    try:
        if (written := _still_written(root, cache, receipt)) is None:
            return "site"
        probe.save()
    except (PlayfairError, CacheDamaged):
        return "cache"
    for verb, text in receipt["notes"]:
        report.say(verb, text)
    report_built(report, 0, sum(map(is_page, written)), 0)
    return None


def _still_written(root: Path, cache: Cache, receipt: Receipt) -> Written | None:
    record, site = cache.read(WRITTEN), os.path.join(root, "site", "")
    if digest(record) != receipt["written"]:  # A later build has published, and then failed.
        return None
    written: Written = json.loads(record)
    is_intact = all(stamp_of(site + path) == stamp for path, (_, stamp) in written.items())
    return written if is_intact else None


def is_page(path: str) -> bool:
    return path.endswith(".html") and not path.startswith("assets/")


def report_built(report: Report, written: int, unchanged: int, removed: int) -> None:
    summary = f"site/: {counted(written, 'page')} written, {unchanged:,} unchanged"
    if removed:
        summary += f", {removed:,} removed"
    report.say("built", summary, report.seconds)

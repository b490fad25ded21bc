"""Reading and writing history/. The format is described in docs/history-format.md."""

import json
import os
import re
from collections.abc import Container, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from playfair.base.cache import Cache, digest
from playfair.base.files import is_inside, read_text, write_whole
from playfair.base.typed_json import checked
from playfair.errors import PlayfairError
from playfair.history.records import (
    PostIdentity,
    StoredEditions,
    StoredRevision,
    StoredWithdrawal,
    as_record,
    as_revision,
    stored_files,
)
from playfair.model.post import Post
from playfair.model.site import Page, Revision, Withdrawal
from playfair.rendering.templating.values import decode

T = TypeVar("T")
Place = tuple[str, int]  # a page's address below its post's, and a revision's number
Stored = StoredRevision | StoredWithdrawal

FORMAT = 2
RESTORE = "Restore it from version control."
CONFLICT_MARK = re.compile(r"^(<{7}|={7}|>{7})", re.M)
ONE_LINE = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=str)
REVISION_NAME = re.compile(r"[1-9][0-9]*\.json")


class History(Struct, frozen=True):
    """One post's revisions, by the page's address below the post's own: "" or "north/"."""

    folder: str = ""  # under history/: the post's slug, or one that it had
    revisions: dict[str, list[Revision]] = {}
    editions: list[str] = []  # those that existed at the last `accept`
    withdrawals: dict[str, list[Withdrawal]] = {}
    origin: PostIdentity | None = None  # the post, as the last revision knew it

    @property
    def last(self) -> Revision | None:
        """Of the post's own page, if that has any."""
        return self.revisions[min(self.revisions)][-1] if self.revisions else None


def read_history(root: Path, folder: str, cache: Cache, without: Container[str] = ()) -> History:
    """Puts every file that a revision names into the cache. `without` names folders to skip."""
    history = History(folder, editions=read_editions(root, folder))
    stored: set[str] = set()
    for (below, number), record in read_records(root, folder, without).items():
        if isinstance(record, StoredWithdrawal):
            history.withdrawals.setdefault(below, []).append(Withdrawal(number, **asdict(record)))
            continue
        for key, suffix in stored_files(record).items():
            if key not in stored:
                stored.add(
                    cache.add(_read_file(root, f"history/{folder}/_files/{key}{suffix}", key))
                )
        revision = _as_revision(f"history/{folder}/{below}{number}.json", number, record, cache)
        history.revisions.setdefault(below, []).append(revision)
        if below == min(history.revisions):
            history = replace(history, origin=record.get("post"))
    return history


def read_records(root: Path, folder: str, without: Container[str] = ()) -> dict[Place, Stored]:
    top, records = root / "history" / folder, dict[Place, Stored]()
    for path in sorted(_revision_files(top), key=lambda path: (path.parent, int(path.stem))):
        below = "".join(f"{part}/" for part in path.relative_to(top).parts[:-1])
        if below.partition("/")[0] in without:
            continue
        name = path.relative_to(root).as_posix()
        data = _read_json(root, name)
        records[below, int(path.stem)] = (
            _checked(name, data, StoredWithdrawal)
            if "withdrawn" in data
            else _checked(name, data, StoredRevision)
        )
    return records


def read_editions(root: Path, folder: str) -> list[str]:
    name = f"history/{folder}/editions.json"
    if not (root / name).exists():
        return []
    return _checked(name, _read_json(root, name), StoredEditions)["editions"]


def recorded_slugs(root: Path) -> list[str]:
    folders = sorted((root / "history").glob("*/"))
    return [folder.name for folder in folders if any(_revision_files(folder))]


def _revision_files(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error  # Skipping an unreadable folder would take its revisions off the site.

    for parent, _, names in os.walk(folder, onerror=refuse) if folder.is_dir() else ():
        yield from (Path(parent, name) for name in names if REVISION_NAME.fullmatch(name))


def _read_json(root: Path, name: str) -> dict[str, object]:
    text = read_text(root, name)
    if mark := CONFLICT_MARK.search(text):
        raise PlayfairError(
            "this file has merge-conflict marks",
            file=name,
            line=text.count("\n", 0, mark.start()) + 1,
            hint="Keep one side whole, then run `playfair accept` again.",
        )
    try:
        record = json.loads(text)
        is_newer = record["format"] > FORMAT
    except (ValueError, LookupError, TypeError) as error:
        line = getattr(error, "lineno", None)
        raise PlayfairError("this file is damaged", file=name, line=line, hint=RESTORE) from None
    if is_newer:
        message = f"a newer Playfair wrote this, in format version {record['format']}"
        raise PlayfairError(message, file=name, hint="Upgrade Playfair.")
    return dict(record)


def _checked(name: str, record: object, kind: type[T]) -> T:
    try:
        return checked(record, kind)
    except ValueError as error:
        raise PlayfairError(
            "this file is damaged", file=name, details=[str(error)], hint=RESTORE
        ) from None


def _as_revision(name: str, number: int, record: StoredRevision, cache: Cache) -> Revision:
    try:
        # Decode it now, so that damage is reported against this file and not the post.
        decode(record["values"])
        return as_revision(number, record, cache)
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
        message = f"this revision is damaged ({type(error).__name__}: {error})"
        raise PlayfairError(message, file=name, hint=RESTORE) from None


def _read_file(root: Path, name: str, key: str) -> bytes:
    path = root / name
    if not path.is_file() or digest(data := path.read_bytes()) != key:
        message = "a revision needs this file, which is missing or has been changed"
        raise PlayfairError(message, file=name, hint=RESTORE)
    return data


def write_revision(
    root: Path,
    folder: str,
    post: Post,
    page: Page,
    cache: Cache,
    revision: Revision,
    own_number: int,
) -> None:
    """`own_number` is that of the post's own page. A crash leaves the revision whole or absent."""
    record = as_record(revision, cache)
    record["post"] = PostIdentity(title=post.title, date=post.date, analysis=post.analysis)
    record["own_revision"] = own_number
    name = f"history/{folder}/{page.address.removeprefix(post.address)}{revision.number}.json"
    if (root / name).exists():
        hint = "Run `playfair accept` again."
        raise PlayfairError("this revision appeared during the run", file=name, hint=hint)
    # Git must not change line ends in files that are named by their bytes.
    if not (root / "history/.gitattributes").exists():
        _write(root, "history/.gitattributes", b"**/_files/* -text\n")
    for key, suffix in stored_files(record).items():
        _write(root, f"history/{folder}/_files/{key}{suffix}", cache.read(key))
    _write_json(root, name, record)


def write_record(root: Path, folder: str, place: Place, record: Mapping[str, object]) -> None:
    _write_json(root, f"history/{folder}/{place[0]}{place[1]}.json", record)


def write_editions(root: Path, folder: str, editions: list[str]) -> None:
    """Note which editions exist, which a frozen post cannot ask its data."""
    _write_json(root, f"history/{folder}/editions.json", {"editions": editions})


def remove_leftovers(root: Path, folder: str) -> None:
    """The unfinished files of an `accept` that was killed."""
    history = root / "history"
    for path in (*history.glob(".*.partial"), *(history / folder).rglob(".*.partial")):
        if is_inside(path, history):
            path.unlink()


def _write_json(root: Path, name: str, record: Mapping[str, object]) -> None:
    """Write one item on each line, so that Git's diffs stay small."""
    entries = (f' "{key}": {_laid_out(value)}' for key, value in record.items())
    text = ",\n".join([f'{{\n "format": {FORMAT}', *entries])
    _write(root, name, f"{text}\n}}\n".encode(errors="replace"))


def _laid_out(value: object) -> str:
    line = ONE_LINE.encode
    if isinstance(value, dict) and value:
        return "{\n  " + ",\n  ".join(f"{line(k)}: {line(v)}" for k, v in value.items()) + "\n }"
    if isinstance(value, list) and value and not isinstance(value[0], tuple):
        return "[\n  " + ",\n  ".join(map(line, value)) + "\n ]"
    return line(value)


def _write(root: Path, name: str, data: bytes) -> None:
    path = root / name
    if not is_inside(path, root / "history"):
        raise PlayfairError("this is a link that leads outside history/", file=name)
    try:
        if not (path.exists() and path.read_bytes() == data):
            write_whole(path, data, durable=True)
    except OSError as error:
        raise PlayfairError(f"cannot write this file: {error.strerror}", file=name) from None

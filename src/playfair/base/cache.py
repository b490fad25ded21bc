"""The disposable store in .playfair/, where an entry is named by a digest.

A *blob* is named by its own bytes. A *record* is JSON, named by whatever it was made from.
An entry that names another keeps it alive.
"""

import hashlib
import json
import os
import re
import shutil
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from playfair.base.files import is_litter, when_free, write_whole
from playfair.base.typed_json import from_json, to_json
from playfair.errors import unwritable_cache

T = TypeVar("T")

KEY = re.compile(rb"[0-9a-f]{32}")
SMALL_ENOUGH_TO_KEEP = 2_000_000
SECONDS_TO_WRITE = 60


class CacheDamaged(Exception):
    """An entry that another one names is gone. The build clears the cache and starts again."""


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def key_of(*inputs: object) -> str:
    """A name for whatever is made from these inputs, which are JSON data or `Struct`s of it."""
    return digest(_encode_inputs(inputs).encode())


def _fields(value: object) -> object:
    import msgspec

    return msgspec.structs.asdict(value) if isinstance(value, msgspec.Struct) else repr(value)


_encode_inputs = json.JSONEncoder(default=_fields, check_circular=False).encode


class Cache:
    def __init__(self, root: Path) -> None:
        self.folder = root / ".playfair"
        self._entries = self.folder / "entries"
        # The size of the entries when last measured, then that of each one stored since.
        self._ledger = self.folder / "sizes"
        self._used: set[str] = set()
        self._opened = time.time()

    def of_installation(self) -> "Cache":
        """For what is the same in every project. Like bytecode, it is kept inside the package."""
        shared = Cache(Path(__file__).parent / "__pycache__")
        nearest = next(filter(Path.is_dir, (shared._entries, *shared._entries.parents)))
        return shared if os.access(nearest, os.W_OK) else self

    def add(self, data: bytes) -> str:
        """Store a blob and give its key."""
        key = digest(data)
        if self._load(key) is None:
            self.write(key, data)
        return key

    def read(self, key: str) -> bytes:
        data = self._load(key)
        if data is None:
            raise CacheDamaged(key)
        return data

    def write(self, key: str, data: bytes) -> None:
        self._used.add(key)
        try:
            write_whole(self._path_of(key), _checksum(key, data) + data)
        except (IsADirectoryError, NotADirectoryError, FileExistsError):
            raise CacheDamaged(key) from None
        except OSError as error:
            raise unwritable_cache(error) from None
        if self._ledger.exists():  # Only `prune` starts one, since it has measured the rest.
            with suppress(OSError), open(self._ledger, "ab", buffering=0) as ledger:
                ledger.write(b"%d\n" % len(data))

    def add_json(self, value: object) -> str:
        return self.add(to_json(value))

    def read_json(self, key: str, kind: type[T]) -> T:
        return from_json(self.read(key), kind)

    def get(self, key: str, kind: type[T]) -> T | None:
        """A record, or None when it is missing, damaged or of another kind."""
        data = self._load(key)
        try:
            return None if data is None else from_json(data, kind)
        except ValueError:
            return None

    def get_unchecked(self, key: str) -> object:
        """A record as JSON data, for a build with no change, which cannot wait for msgspec."""
        data = self._load(key)
        return None if data is None else json.loads(data)

    def put(self, key: str, value: object) -> None:
        self.write(key, to_json(value))

    def remember(self, key: str, kind: type[T], compute: Callable[[], T]) -> T:
        """The record under this key, computed if need be."""
        value = self.get(key, kind)
        if value is None:
            self.put(key, value := compute())
        return value

    def clear(self) -> None:
        if self._entries.is_file():
            self._entries.unlink()
        shutil.rmtree(self._entries, ignore_errors=True)

    def prune(self) -> None:
        """Drop what this process had no use for, whenever the cache has doubled in size."""
        last_size = key_of("size after pruning")
        limit = max(SMALL_ENOUGH_TO_KEEP, 2 * (self.get(last_size, int) or 0))
        with suppress(OSError, ValueError):  # Measuring every entry is slow in a large site.
            if sum(map(int, self._ledger.read_bytes().split())) <= limit:
                return
        entries = dict(self._stored())
        size = sum(found.st_size for found in entries.values())
        if size > limit:
            self.put(last_size, size := self._drop_unused(entries))
        with suppress(OSError):
            write_whole(self._ledger, b"%d\n" % size)

    def _drop_unused(self, entries: dict[str, os.stat_result]) -> int:
        """Gives the size of the rest."""
        # Workers make entries too, and following names to find those would read the whole cache.
        self._used |= {name for name, found in entries.items() if found.st_mtime >= self._opened}
        alive = self._reachable(set(entries))
        for name in entries.keys() - alive:
            (self._entries / name).unlink(missing_ok=True)
        return sum(entries[name].st_size for name in alive)

    def _stored(self) -> Iterator[tuple[str, os.stat_result]]:
        for entry in os.scandir(self._entries):
            # The preview makes its pages without the lock, so it may be writing an entry now.
            with suppress(FileNotFoundError):
                found = entry.stat()
                if not is_litter(entry.name) or time.time() - found.st_mtime > SECONDS_TO_WRITE:
                    yield entry.name, found

    def _reachable(self, stored: set[str]) -> set[str]:
        alive = self._used & stored
        waiting = list(alive)
        while waiting and len(alive) < len(stored):
            named = {key.decode() for key in KEY.findall(self._load(waiting.pop()) or b"")}
            waiting += (named & stored) - alive
            alive |= named & stored
        return alive

    def _path_of(self, key: str) -> str:
        return f"{self._entries}{os.sep}{key}"

    def _load(self, key: str) -> bytes | None:
        try:
            # Another worker may be storing the same entry at this moment.
            with when_free(lambda: open(self._path_of(key), "rb", buffering=0)) as file:
                checksum, data = file.read(4), file.read()
        except OSError:
            return None
        self._used.add(key)
        return data if checksum == _checksum(key, data) else None


def _checksum(key: str, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(key.encode())).to_bytes(4)

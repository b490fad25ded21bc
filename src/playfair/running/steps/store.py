"""The values of steps, a file for each, in .playfair/steps/.

A file is a checksum, the length of its header, the header, and a pickle with its buffers after it.
Arrays are mapped from the file, copy on write, so a large table costs little but its checksum.
"""

import mmap
import os
import pickle
import struct
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from playfair.base.files import move_over
from playfair.base.typed_json import from_json, to_json
from playfair.errors import unwritable_cache
from playfair.freshness import Dependencies

PREFIX = struct.Struct("<IQ")
ALIGNMENT = 64
# Each mapping holds a file open, and on Windows that stops others from replacing it.
SMALLEST_TO_MAP = 4_000_000 if os.name != "nt" else float("inf")


class StepRecord(Struct):
    """What a caller inherits from a step, whether or not it had to be computed."""

    build: str  # the one that computed it
    dependencies: Dependencies
    data: list[str]
    written: dict[str, str]  # path: digest
    inner_steps: list[str]
    printed: str
    sizes: list[int] = []  # of the pickle and each buffer


class StoredStep:
    def __init__(self, path: Path) -> None:
        """Raises OSError or ValueError if the file is missing or damaged."""
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size < PREFIX.size:
                raise ValueError("cut short")
            if size >= SMALLEST_TO_MAP:
                self._bytes = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
            else:
                self._bytes = memoryview(bytearray(size))
                file.readinto(self._bytes)
        self._checksum, length = PREFIX.unpack_from(self._bytes)
        self._start = PREFIX.size + length
        self.record = from_json(bytes(self._bytes[PREFIX.size : self._start]), StepRecord)

    def load(self) -> Any:
        if _checksum([self._bytes[PREFIX.size :]]) != self._checksum:
            raise ValueError("damaged")
        parts, end = [], self._start
        for size in self.record.sizes:
            start = end + -end % ALIGNMENT
            end = start + size
            parts.append(self._bytes[start:end])
        return pickle.loads(parts[0], buffers=parts[1:])


def pickled(value: object) -> list[memoryview]:
    buffers: list[pickle.PickleBuffer] = []
    data = pickle.dumps(value, 5, buffer_callback=buffers.append)
    return [memoryview(data), *(buffer.raw() for buffer in buffers)]


class StepStore:
    """A key is a path in the store: the step's folder, then its arguments and its code."""

    def __init__(self, cache_folder: Path) -> None:
        self.folder = cache_folder / "steps"

    def get(self, key: str) -> StoredStep | None:
        try:
            return StoredStep(self.folder / key)
        except (OSError, ValueError):
            return None

    def put(self, key: str, record: StepRecord, parts: list[memoryview]) -> None:
        """The caller holds the key's lock."""
        record.sizes = [part.nbytes for part in parts]
        header = to_json(record)
        chunks, end = [memoryview(header)], PREFIX.size + len(header)
        for part in parts:
            chunks += [memoryview(bytes(-end % ALIGNMENT)), part]
            end += -end % ALIGNMENT + part.nbytes
        partial = self.folder / f"{key}.partial"
        try:
            with partial.open("wb") as file:
                file.write(PREFIX.pack(_checksum(chunks), len(header)))
                file.writelines(chunks)
            move_over(partial, self.folder / key)
        except OSError as error:
            raise unwritable_cache(error) from None

    def keys_in(self, folder: str) -> list[str]:
        """The keys of all the values of one step."""
        return [f"{folder}/{n}" for n in os.listdir(self.folder / folder) if "." not in n]

    def prune(self, used: Collection[str]) -> None:
        for folder, _, names in os.walk(self.folder, topdown=False):
            with suppress(OSError):
                for name in names:
                    if f"{os.path.basename(folder)}/{name}" not in used:
                        os.unlink(os.path.join(folder, name))
                os.rmdir(folder)


def _checksum(chunks: list[memoryview]) -> int:
    from zlib_ng import zlib_ng

    checksum = 0
    for chunk in chunks:
        checksum = zlib_ng.crc32(chunk, checksum)
    return checksum

"""The only writer of site/.

Files are first written to a staging folder, so a failure changes nothing. Then assets go in before
the pages that use them, and come out after those pages, so a kill leaves only whole pages.
"""

import errno
import json
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import cache as memoized
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from playfair.base.cache import Cache
from playfair.base.files import file_of, is_inside, move_over, write_whole
from playfair.building.receipt import WRITTEN, Written, is_page
from playfair.building.recognising import recognise_our_files
from playfair.errors import PlayfairError
from playfair.freshness.states import stamp_of
from playfair.model.site import SiteFile

MANIFEST = ".playfair-files.json"


class Published(NamedTuple):
    """Counts of pages."""

    written: int
    unchanged: int
    removed: int


class Publisher:
    def __init__(self, root: Path, cache: Cache) -> None:
        self._site, self._staging, self._cache = root / "site", cache.folder / "staging", cache
        self._known = cache.get(WRITTEN, Written) or {}
        self._is_in_site = memoized(lambda folder: is_inside(self._site / folder, self._site))
        self._unchanged: Written = {}
        self._listed = self._read_manifest()
        # The manifest may be older than the site, as after restoring it from version control.
        unlisted = self._known.keys() - set(self._listed or ())
        self._ours = {path for path in unlisted if self._known[path][1] == self._stamp(path)}
        self._ours.update(self._listed or recognise_our_files(self._site))

    def publish(self, files: Iterable[SiteFile], keep_under: tuple[str, ...] = ()) -> Published:
        """`keep_under` has the addresses whose earlier files stay, unless `files` replaces them."""
        shutil.rmtree(self._staging, ignore_errors=True)
        try:
            wanted, staged = self._stage(files)
            # The manifest is only a file, and may name what lies outside the site.
            self._ours = {path for path in self._ours if path in wanted or self._is_safe(path)}
            present = set(wanted) | self._kept(keep_under)
            gone = self._ours - present
            self._swap(staged, present, gone)
        except OSError as error:
            file = file_of(error, self._site.parent) or "site"
            raise PlayfairError(f"cannot write the site: {error.strerror}", file=file) from None
        finally:
            shutil.rmtree(self._staging, ignore_errors=True)
        stamped = {
            path: self._unchanged.get(path) or (key, self._stamp(path))
            for path, key in (wanted | {MANIFEST: ""}).items()
        }
        self._cache.put(WRITTEN, stamped)
        written = sum(map(is_page, staged))
        return Published(written, sum(map(is_page, present)) - written, sum(map(is_page, gone)))

    def _stage(self, files: Iterable[SiteFile]) -> tuple[dict[str, str], dict[str, Path]]:
        self._staging.mkdir(parents=True, exist_ok=True)
        wanted, staged = dict[str, str](), dict[str, Path]()
        for file in files:
            wanted[file.path] = file.key
            if (content := self._new_content(file)) is not None:
                staged[file.path] = self._staging / str(len(staged))
                staged[file.path].write_bytes(content)
        return wanted, staged

    def _new_content(self, file: SiteFile) -> bytes | None:
        """None when the site has it already."""
        stamp = self._stamp(file.path)
        if stamp and self._known.get(file.path) == (file.key, stamp):
            self._unchanged[file.path] = file.key, stamp
            return None
        if not self._is_safe(file.path):
            raise PlayfairError("this leads outside the site", file=f"site/{file.path}")
        content = file.content()
        if stamp and (self._site / file.path).read_bytes() == content:
            return None
        if stamp and not self._may_replace(file.path):
            raise PlayfairError(
                "Playfair did not write this file, and will not replace it",
                file=f"site/{file.path}",
                hint="Move it away. Files to publish as they are belong in static/.",
            )
        return content

    def _may_replace(self, path: str) -> bool:
        if path in self._ours or path.casefold() in map(str.casefold, self._ours):
            return True
        home = self._site / "index.html"  # A copy of our site may have lost its hidden files.
        return self._listed is None and home.is_file() and b'content="Playfair' in home.read_bytes()

    def _kept(self, addresses: tuple[str, ...]) -> set[str]:
        """The earlier files at these addresses, and the assets that they name."""
        kept = {path for path in self._ours if _is_at(path, addresses) and self._stamp(path)}
        waiting = list(kept)
        others = (
            {path for path in self._ours - kept if path.startswith("assets/")} if kept else set()
        )
        while waiting:
            content = (self._site / waiting.pop()).read_bytes()
            named = {
                p for p in others if p.split("/")[:3][-1].encode() in content and self._stamp(p)
            }
            others -= named
            kept |= named
            waiting += named
        return kept

    def _swap(self, staged: dict[str, Path], present: set[str], gone: set[str]) -> None:
        # The manifest comes first, so that after a kill the next build knows the new files.
        self._write_manifest(self._ours | present)
        in_the_way = _in_the_way(gone, set(staged))
        self._remove(in_the_way)
        for path in sorted(staged, key=_writing_order):
            self._move(staged[path], self._site / path)
        self._remove(gone - in_the_way)
        self._write_manifest(present)

    def _move(self, source: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            move_over(source, target)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            write_whole(target, source.read_bytes())  # site/ is on another disk

    def _remove(self, paths: set[str]) -> None:
        for path in sorted(paths, key=_writing_order, reverse=True):
            if self._stamp(path):
                (self._site / path).unlink()
            with suppress(OSError):  # Stops at the first folder that is not empty.
                for folder in _folders(path):
                    (self._site / folder).rmdir()

    def _read_manifest(self) -> list[str] | None:
        try:
            paths = json.loads((self._site / MANIFEST).read_bytes())["files"]
            return [path for path in paths if isinstance(path, str)]
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def _write_manifest(self, paths: set[str]) -> None:
        if (listed := sorted(paths)) != self._listed:
            staged = self._staging / "manifest"
            staged.write_bytes(json.dumps({"files": listed}, indent=0).encode())
            self._move(staged, self._site / MANIFEST)
            self._listed = listed

    def _stamp(self, path: str) -> list[int] | None:
        return stamp_of(f"{self._site}{os.sep}{path}")

    def _is_safe(self, path: str) -> bool:
        parts = path.split("/")
        is_plain = not {"", "..", ".git", MANIFEST} & set(parts) and "\\" not in path
        return is_plain and self._is_in_site("/".join(parts[:-1]))


def _is_at(path: str, addresses: tuple[str, ...]) -> bool:
    """Every post lies below the address of pages/posts.md, but is no part of it."""
    top, _, below = path.partition("/")
    if top == "posts" and "/" in below and not below.startswith("settings/"):
        addresses = tuple(address for address in addresses if address != "posts/")
    return path.startswith(addresses)


def _writing_order(path: str) -> tuple[bool, bool, int, str]:
    # Deeper pages first, so that a listing does not link to a post that is still to come.
    return is_page(path), not path.startswith("assets/"), -path.count("/"), path


def _folders(path: str) -> list[str]:
    return [str(folder) for folder in PurePosixPath(path).parents[:-1]]


def _in_the_way(gone: set[str], new: set[str]) -> set[str]:
    """Old files where a folder is now wanted, or the reverse, or that differ only in case."""
    if not gone:
        return set()
    files = {path.casefold() for path in new}
    taken = files | {folder for path in files for folder in _folders(path)}
    return {p for p in gone if p.casefold() in taken or files.intersection(_folders(p.casefold()))}

"""Digests of files, read again only when a file may have changed."""

import os
from functools import cached_property
from typing import cast

from playfair.base.cache import Cache, key_of
from playfair.freshness.states import (
    MISSING,
    UNREADABLE,
    Stamp,
    content_state,
    seconds_to_settle,
    stamp_of,
)

MEMO = key_of("digests of files")
UNUSED_TO_KEEP = 10_000
# Windows gives no change time, and the rest of a stamp can be put back after an edit.
STAMPS_ARE_PROOF = os.name != "nt"


class Digests:
    def __init__(self, root: str, cache: Cache, key: str = MEMO) -> None:
        self._root = root
        self._cache = cache
        self._key = key
        self._used: dict[str, tuple[Stamp, str]] = {}
        self._has_news = False

    @cached_property
    def _stored(self) -> dict[str, tuple[Stamp, str]]:
        memo = STAMPS_ARE_PROOF and self._cache.get_unchecked(self._key)
        return cast(dict[str, tuple[Stamp, str]], memo or {})

    def state(self, name: str) -> str:
        return self.stamped(name)[1]

    def stamped(self, name: str) -> tuple[Stamp | None, str]:
        """A file's stamp and state now. There is no stamp if it is missing or being written."""
        path = os.path.join(self._root, name)
        stamp = stamp_of(path)
        if stamp is None:
            return None, MISSING
        known = self._used.get(name) or self._stored.get(name)
        if known and known[0] == stamp:
            self._used[name] = known
            return stamp, known[1]
        is_settled = not seconds_to_settle(stamp)
        state = content_state(path)
        if stamp_of(path) != stamp:
            return None, state
        if is_settled and state != UNREADABLE:
            self._used[name] = (stamp, state)
            self._has_news = True
        return stamp, state

    def save(self) -> None:
        if self._has_news and STAMPS_ARE_PROOF:
            unused = [item for item in self._stored.items() if item[0] not in self._used]
            self._cache.put(self._key, dict(unused[-UNUSED_TO_KEEP:]) | self._used)
            self._has_news = False

"""The state of Playfair's own code, which every build needs and which seldom changes."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import playfair
from playfair.base.cache import Cache, CacheDamaged, key_of
from playfair.base.files import is_litter
from playfair.errors import PlayfairError
from playfair.freshness.states import Stamp, content_state, seconds_to_settle, stamp_from

PACKAGE = os.path.dirname(playfair.__file__)
MEMO = key_of("states of the code")


def code_states(cache: Cache) -> dict[str, str]:
    """By the name of each package or module in Playfair, and under "" for all of it.

    The files are read only when a stamp has changed. Even on Windows that is enough, since
    installing or editing code does not put its times back.
    """
    stamps, cache = dict(_stamps(PACKAGE, "")), cache.of_installation()
    signature = key_of(stamps)
    match cache.get_unchecked(MEMO):
        case [known, dict(states)] if known == signature:
            return states
    is_settled = not any(map(seconds_to_settle, stamps.values()))
    parts: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for name in sorted(stamps):
        file = name, content_state(os.path.join(PACKAGE, name))
        parts[""].append(file)
        parts[name.partition("/")[0].removesuffix(".py")].append(file)
    states = {part: key_of(files) for part, files in parts.items()}
    if is_settled:
        with suppress(PlayfairError, CacheDamaged):
            cache.put(MEMO, [signature, states])
    return states


def _stamps(folder: str, prefix: str) -> Iterator[tuple[str, Stamp]]:
    """Windows lists each file with its stamp, and so opens none."""
    for entry in os.scandir(folder):
        if is_litter(entry.name):
            continue
        if entry.is_dir():
            yield from _stamps(entry.path, f"{prefix}{entry.name}/")
        else:
            with suppress(OSError):  # It has just been removed, or is a broken link.
                yield prefix + entry.name, stamp_from(entry.stat())

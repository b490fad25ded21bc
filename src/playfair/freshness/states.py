"""The states of paths and variables, each read afresh."""

import hashlib
import os
import stat
import time
from collections.abc import Callable

from playfair.base.cache import digest

MISSING = "missing"
UNREADABLE = "unreadable"

# Size, modification time, change time and inode. No program can set the change time back.
Stamp = list[int]

# A shell changes these from one command to the next.
SHELL_VARIABLES = ("_", "OLDPWD", "PWD", "SHLVL")


def stamp_of(path: str) -> Stamp | None:
    """None unless the path leads to a regular file."""
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    return stamp_from(found) if stat.S_ISREG(found.st_mode) else None


def stamp_from(found: os.stat_result) -> Stamp:
    return [found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino]


def seconds_to_settle(stamp: Stamp) -> float:
    """For how much longer a second write could leave the same stamp, as file clocks are coarse."""
    changed = stamp[1 if os.name == "nt" else 2]
    tick = 0.03 if changed % 10_000_000 else 2.0
    return max(0.0, tick - (time.time_ns() - changed) / 1e9)


def content_state(path: str) -> str:
    if stamp_of(path) is None:
        return MISSING
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except OSError:
        return UNREADABLE


def journal_state(path: str) -> str:
    stamp = stamp_of(path)
    return content_state(path) if stamp and stamp[0] else MISSING


def exists_state(path: str) -> str:
    try:
        kind = "folder" if stat.S_ISDIR(os.stat(path).st_mode) else "file"
    except (OSError, ValueError):
        kind = MISSING
    return f"{kind} at {os.readlink(path)}" if os.path.islink(path) else kind


def folder_state(path: str) -> str:
    try:
        with os.scandir(path) as entries:
            names = [f"{entry.name}/" if os.path.isdir(entry) else entry.name for entry in entries]
    except (OSError, ValueError):
        return MISSING
    return text_state("\0".join(sorted(name for name in names if name != "__pycache__/")))


def _field_state(field: str) -> Callable[[str], str]:
    return lambda path: str(getattr(os.stat(path), field)) if os.path.exists(path) else MISSING


def variable_state(name: str) -> str:
    if name:
        return text_state(os.environ[name]) if name in os.environ else MISSING
    variables = sorted(item for item in os.environ.items() if item[0] not in SHELL_VARIABLES)
    return text_state(repr(variables))


def text_state(text: str) -> str:
    return digest(text.encode("utf-8", "surrogatepass"))


PATH_STATES: dict[str, Callable[[str], str]] = {
    "file": content_state,
    "journal": journal_state,
    "exists": exists_state,
    "named": exists_state,
    "folder": folder_state,
    "size": _field_state("st_size"),
    "modified": _field_state("st_mtime_ns"),
}


def name_of(path: str, root: str) -> str:
    """A path as dependencies spell it: from the root if it is inside, and with forward slashes."""
    inside = os.path.normcase(path + os.sep).startswith(os.path.normcase(os.path.join(root, "")))
    return ((path[len(root) :].lstrip(os.sep) or ".") if inside else path).replace(os.sep, "/")

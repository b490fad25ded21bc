"""Files, folders, variables, programs and sockets, as Python itself reaches them."""

import os
from collections.abc import Callable, Iterable
from typing import Any

from playfair.freshness.data_files import scan_project
from playfair.running.tracking.callers import Caller, find_caller
from playfair.running.tracking.patching import on_audit, watch
from playfair.running.tracking.pointers import point_at
from playfair.running.tracking.tracker import NETWORK, PROGRAM, Tracker, absolute

# pandas looks for Linux's limits on Windows too, where the rest of \sys or \proc could be data.
MACHINE_FOLDERS = ("\\sys\\fs\\cgroup\\",) if os.name == "nt" else ("/proc/", "/sys/")
# These look at a path only in order to make or remove something there.
TIDYING = {"makedirs", "mkdir", "rmtree"}
COPYING = {"copy", "copy2", "copyfile", "move"}
STAT_FUNCTIONS = ("stat", "lstat", "access", "readlink")
# On Windows these do not go through os.stat.
PATH_FUNCTIONS = ("exists", "lexists", "isfile", "isdir", "islink", "realpath")
PROGRAM_EVENTS = ("subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn")
NETWORK_EVENTS = ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto")


def install(tracker: Tracker) -> None:
    system = System(tracker)
    observers: dict[str, Callable[..., None]] = {
        "open": system.opened,
        "os.listdir": system.listed,
        "os.scandir": system.listed,
        "os.fwalk": lambda top, *_: tracker.read_all(top, is_data=False),
        "os.rename": system.renamed,
        "os.link": lambda source, *_: tracker.read(source),
        "os.mkdir": system.made_folder,
        "os.truncate": lambda path, *_: tracker.alter(path),
        **dict.fromkeys(("os.remove", "os.chmod", "os.utime"), system.restamped),
        "shutil.rmtree": system.removed_tree,
        "tempfile.mkdtemp": lambda path: tracker.journal.add(
            "scratch", "", real=os.path.realpath(path)
        ),
        **dict.fromkeys(PROGRAM_EVENTS, system.ran_program),
        **dict.fromkeys(NETWORK_EVENTS, system.connected),
    }
    for event, observe in observers.items():
        on_audit(event, tracker.hook(observe))
    watch(os, "getcwd", tracker.hook(system.asked_folder))
    _watch_functions(["open"], tracker.hook(system.opened_below))
    _watch_stats(tracker.hook(system.examined))
    watch(type(os.environ), "__getitem__", tracker.hook(system.read_variable))
    watch(type(os.environ), "__iter__", tracker.hook(system.read_all_variables))
    on_audit("os.putenv", tracker.hook(system.set_variable))
    on_audit("os.unsetenv", tracker.hook(system.set_variable))


def _watch_functions(names: Iterable[str], observe: Callable[..., None]) -> None:
    for name in names:
        original = getattr(os, name)
        watch(os, name, observe)
        for functions in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            if original in functions:
                functions.add(getattr(os, name))


def _watch_stats(observe: Callable[..., None]) -> None:
    _watch_functions(STAT_FUNCTIONS, observe)
    for name in PATH_FUNCTIONS if os.name == "nt" else ():
        watch(os.path, name, observe)


def _is_about_the_machine(path: str) -> bool:
    return os.path.splitdrive(path)[1].startswith(MACHINE_FOLDERS)


def _files_in(top: Any) -> list[str]:
    return [os.path.join(folder, name) for folder, _, names in os.walk(top) for name in names]


class System:
    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker

    def opened(self, path: Any, mode: str | None, flags: int) -> None:
        if isinstance(path, int):
            return
        if flags & (os.O_TRUNC | os.O_EXCL):
            # One that is about to fail leaves the old contents to be read.
            if not os.path.exists(path) or (os.access(path, os.W_OK) and not flags & os.O_EXCL):
                self._tracker.make(path)
            return
        if not flags & os.O_WRONLY and self._counts(path, caller := find_caller()):
            self._read(path, caller)
        # A temporary file with no name is opened by way of its folder.
        if flags & (os.O_WRONLY | os.O_RDWR) and not os.path.isdir(path):
            self._tracker.alter(path)

    def opened_below(self, *args: object, dir_fd: int | None = None, **kwargs: object) -> None:
        """The audit event of `os.open` does not say which folder its path starts from."""
        if dir_fd is not None and TIDYING.isdisjoint(find_caller().through):
            self._tracker.expect_unseen_reads()

    def _read(self, path: Any, caller: Caller) -> None:
        self._tracker.refuse_replaced(path)
        full = absolute(path)
        is_stream = os.path.exists(full) and not (os.path.isfile(full) or os.path.isdir(full))
        if not is_stream and not _is_about_the_machine(full):
            self._tracker.read(path, is_data=not caller.is_importing)
            if not (caller.is_importing or self._tracker.is_ignored(full)):
                self._tracker.words.files.add(full)
        elif full != os.devnull and (caller.is_project or not full.startswith("/dev/")):
            self._tracker.always(f"reads {self._tracker.name_of(path)}")

    def listed(self, path: Any) -> None:
        path = "." if path is None else path
        caller = find_caller()
        # Imports are followed name by name, so that a new module does not run every analysis.
        is_import = caller.is_searching or caller.is_housekeeping
        if isinstance(path, int) or is_import or not self._counts(path, caller):
            return
        self._tracker.look("folder", path)
        if kinds := self._stat_kinds():
            # `DirEntry.stat` cannot be patched, so assume that it is called on each entry.
            for name in os.listdir(path) if os.path.isdir(path) else ():
                for kind in kinds:
                    self._tracker.look(kind, os.path.join(path, name))

    def examined(
        self, path: Any, *args: object, dir_fd: int | None = None, **kwargs: object
    ) -> None:
        if isinstance(path, int) or dir_fd is not None:
            return
        caller, tracker = find_caller(), self._tracker
        is_above = os.path.join(tracker.root, "").startswith(os.path.join(absolute(path), ""))
        if is_above or not self._counts(path, caller):
            return
        if caller.library and os.path.isdir(path) and not os.path.islink(path):
            return  # It goes on to list the folder, or to open something in it.
        is_asked = caller.is_project and COPYING.isdisjoint(caller.through)
        tracker.look("exists", path, "saw" if is_asked else "glanced")
        if caller.is_project or caller.is_stranger:
            for kind in self._stat_kinds():
                tracker.look(kind, path)
            if tracker.has_unseen_reads:
                point_at(tracker, absolute(path))

    def _stat_kinds(self) -> list[str]:
        """Touching a file runs nothing, unless the code has a use for its time."""
        has = self._tracker.words.has_name
        times = ("st_mtime", "st_mtime_ns", "st_ctime", "st_ctime_ns", "getmtime", "getctime")
        names = {"size": ("st_size", "getsize"), "modified": (*times, "ST_MTIME")}
        return [kind for kind in names if has(*names[kind])]

    def _counts(self, path: Any, caller: Caller) -> bool:
        if not TIDYING.isdisjoint(caller.through):
            return False
        full = absolute(path)
        if caller.is_project or full.startswith(os.path.join(self._tracker.root, "")):
            return True
        if _is_about_the_machine(full) or caller.is_housekeeping or "zoneinfo" in full:
            return False
        return caller.is_stranger or not caller.is_importing

    def renamed(self, source: Any, target: Any, *folders: object) -> None:
        source, target = os.fsdecode(source), os.fsdecode(target)
        if os.path.isdir(source):
            self._tracker.read_all(source, is_data=False)
        for file in _files_in(source) if os.path.isdir(source) else [source]:
            self._tracker.read(file, is_data=False)
            self._tracker.keep_state(file)
            self._tracker.make(target + file[len(source) :])

    def made_folder(self, path: Any, *args: object) -> None:
        if not os.path.lexists(path):
            self._tracker.journal.add("made folder", "", real=os.path.realpath(path))

    def restamped(self, path: Any, *args: object) -> None:
        self._tracker.keep_state(path)

    def removed_tree(self, top: Any, *args: object) -> None:
        for file in _files_in(top):
            self._tracker.keep_state(file)

    def asked_folder(self) -> None:
        if not find_caller().is_importing:
            self._tracker.note_current_folder()

    def ran_program(self, *args: object) -> None:
        caller = find_caller()
        if not (caller.is_importing or caller.is_housekeeping):
            self._tracker.always(PROGRAM)
            # Windows has no change time, and a copy there keeps the time of its original.
            if os.name == "nt" and self._tracker.is_news("stamps", ""):
                stamps = scan_project(self._tracker.root, with_pictures=True)
                self._tracker.journal.add("stamps", "", stamps)

    def connected(self, *args: object) -> None:
        caller = find_caller()
        if not caller.is_housekeeping and not any("socketpair" in name for name in caller.through):
            self._tracker.always(NETWORK)

    def read_variable(self, environ: Any, key: str | bytes) -> None:
        caller = find_caller()
        is_in_path = not caller.is_importing and any("expand" in name for name in caller.through)
        if caller.is_project or caller.is_stranger or (is_in_path and not caller.is_housekeeping):
            name = os.fsdecode(key)
            self._tracker.depend(f"env:{name}")
            self._tracker.words.add_values(os.environ.get(name))

    def set_variable(self, name: str | bytes, *value: object) -> None:
        caller = find_caller()
        # An import that sets one may have happened in the server instead.
        if (caller.is_project or caller.is_stranger) and not caller.is_importing:
            by_the_author = caller.is_project or caller.library == "dotenv"
            self._tracker.variables.about_to_change(os.fsdecode(name), by_the_author)

    def read_all_variables(self, environ: Any) -> None:
        caller = find_caller()
        if caller.is_project or (caller.is_stranger and not caller.is_importing):
            self._tracker.depend("env:")

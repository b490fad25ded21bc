"""The project's own modules: loaded from source, never from bytecode, and depended on."""

import os
import sys
from importlib.machinery import FileFinder, SourceFileLoader
from types import CodeType, ModuleType

from playfair.base.cache import digest
from playfair.running.imports import compiled, distribution_of
from playfair.running.tracking import unseen_reads
from playfair.running.tracking.callers import (
    FAMILIAR,
    find_caller,
    is_library,
    is_project_file,
    package_of,
)
from playfair.running.tracking.patching import after_each_import, on_audit, replace, watch
from playfair.running.tracking.tracker import ModuleSource, Tracker

# With these, code can find a file outside the project by way of where the project is.
LOCATING = ("__file__", "cwd", "getcwd", "resolve", "abspath", "absolute", "realpath")


def install(tracker: Tracker) -> None:
    get_library_code = SourceFileLoader.get_code
    loaded = tracker.hook(lambda path, source: _record(tracker, path, source))
    executed = tracker.hook(lambda code: _executed(tracker, code))

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        path = os.path.abspath(loader.path)
        if is_library(path):
            return get_library_code(loader, name)
        with tracker.paused():
            source = loader.get_data(path)
        loaded(path, source)
        package = name if path.endswith("__init__.py") else name.rpartition(".")[0]
        tracker.modules[name] = ModuleSource(source, package)
        return compiled(source, path)

    def about_to_execute(code: object) -> None:
        if not is_library(getattr(code, "co_filename", "")):
            executed(code)

    replace(SourceFileLoader, "get_code", get_code)
    watch(FileFinder, "find_spec", tracker.hook(lambda *args: _searched(tracker, *args)))
    after_each_import(tracker.hook(lambda module: _imported(tracker, module)))
    after_each_import(tracker.hook(lambda module: _finished(tracker, module)))
    on_audit("exec", about_to_execute)


def _record(tracker: Tracker, path: str, source: bytes) -> None:
    tracker.look("file", path, state=digest(source))
    name = tracker.name_of(path)
    if source.strip() and not os.path.isabs(name):
        tracker.journal.add("source", name, source.decode("latin-1"))


def _executed(tracker: Tracker, code: CodeType) -> None:
    if is_project_file(code.co_filename) or find_caller().is_direct:
        for name in tracker.words.add_code(code):
            unseen_reads.note_use_of(tracker, name)


def _searched(tracker: Tracker, finder: FileFinder, module: str, *target: object) -> None:
    """A module that was not there, or a package of the same name, may come later."""
    if not is_library(finder.path):
        stem = os.path.join(finder.path, module.rpartition(".")[2])
        tracker.look("exists", f"{stem}.py")
        tracker.look("exists", stem)
        if os.path.isdir(stem):
            tracker.look("exists", os.path.join(stem, "__init__.py"))
        finder.invalidate_caches()


def _finished(tracker: Tracker, module: ModuleType) -> None:
    if (name := getattr(module, "__name__", "")) in tracker.modules:
        tracker.journal.add("imported", name)


def _imported(tracker: Tracker, module: ModuleType) -> None:
    """Depend on the file of a module that has neither a library's version nor tracked source."""
    file = getattr(module, "__file__", None)
    package = package_of(module)
    if not isinstance(file, str) or package in FAMILIAR or package in sys.stdlib_module_names:
        return
    if not is_library(file):
        archive = getattr(getattr(module, "__loader__", None), "archive", None)
        if archive or not file.endswith(".py"):
            tracker.read(archive or file, is_data=False)
    elif "-packages" in file and distribution_of(package) is None:
        tracker.depend(f"file:{file}")


def collect(tracker: Tracker) -> None:
    """Moving the project runs nothing, unless that changes which files the code would read."""
    words = tracker.words
    climbs = words.has_name(*LOCATING) or any(text.startswith("..") for text in words.texts)
    spells_root = any(tracker.root in text for text in words.texts)
    if spells_root or (climbs and tracker.has_outside_paths):
        tracker.depend("root:")
    if "matplotlib" in sys.modules:
        tracker.depend("file:matplotlibrc")

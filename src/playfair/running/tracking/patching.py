"""Monkey-patches functions that raise no audit event."""

import functools
import gc
import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

_waiting: dict[str, list[Callable[[ModuleType], None]]] = {}
_on_any_import: list[Callable[[ModuleType], None]] = []
_on_audit: dict[str, list[Callable[..., None]]] = {}


def replace(owner: Any, name: str, value: object) -> None:
    """Set an attribute, even on a class written in C."""
    try:
        setattr(owner, name, value)
    except TypeError:
        gc.get_referents(vars(owner))[0][name] = value
        type_modified(owner)


def type_modified(kind: type) -> None:
    """Have Python forget what it has looked up in a class."""
    import ctypes

    ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))


def on_audit(event: str, action: Callable[..., None]) -> None:
    """An audit hook can never be removed, so there is one, which looks here for what to do."""
    hook_audit_events()
    _on_audit.setdefault(event, []).append(action)


@functools.cache
def hook_audit_events() -> None:
    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event in _on_audit:
            for action in _on_audit[event]:
                action(*args)

    sys.addaudithook(audit)


def watch(owner: Any, name: str, observe: Callable[..., None]) -> None:
    """Show `observe` the arguments of each call of a function or method.

    Raises AttributeError if there is none: see `Tracker.when_imported`.
    """
    original = getattr(owner, name)

    @functools.wraps(original)
    def watched(*args: Any, **kwargs: Any) -> Any:
        observe(*args, **kwargs)
        return original(*args, **kwargs)

    stand_in(owner, name, watched)


def watch_class_method(owner: type, name: str, observe: Callable[..., None]) -> None:
    original = inspect.getattr_static(owner, name)

    def watched(cls: type, *args: Any, **kwargs: Any) -> Any:
        observe(*args, **kwargs)
        return original.__get__(None, cls)(*args, **kwargs)

    watched.__name__ = name
    replace(owner, name, classmethod(watched))


class _LikeBuiltin(staticmethod):  # type: ignore[type-arg]
    """Behaves as the built-in function that it replaces: it is pickled by name, and does not
    become a method when stored on a class, as `logging` stores `time.localtime`."""

    def __reduce__(self) -> str:
        return self.__qualname__


def stand_in(owner: Any, name: str, function: Callable[..., Any]) -> None:
    """Replace a function with a wrapper that can pass for it."""
    if isinstance(owner, ModuleType):
        function.__module__, function.__qualname__ = owner.__name__, name
        function = _LikeBuiltin(function)
    replace(owner, name, function)


def when_imported(name: str, action: Callable[[ModuleType], None]) -> None:
    """Act on a module now if it is loaded, or else as soon as it is."""
    if name in sys.modules:
        action(sys.modules[name])
    else:
        _hook_imports()
        _waiting.setdefault(name, []).append(action)


@contextmanager
def when_imported_within(actions: dict[str, Callable[[ModuleType], None]]) -> Iterator[None]:
    """Act on each of these modules that the block is the first to import."""
    for name in actions.keys() - sys.modules.keys():
        when_imported(name, actions[name])
    try:
        yield
    finally:
        for name in actions.keys() & _waiting.keys():
            _waiting[name] = [each for each in _waiting[name] if each is not actions[name]]


def loaded_below(package: str) -> Iterator[str]:
    """The names of a package's loaded modules, at any depth.

    A fork copies each page of memory that it visits, which makes scanning `sys.modules` dear.
    """
    for attribute in list(getattr(sys.modules[package], "__dict__", ())):
        if (name := f"{package}.{attribute}") in sys.modules:
            yield name
            if "__path__" in getattr(sys.modules[name], "__dict__", ()):
                yield from loaded_below(name)


def after_each_import(action: Callable[[ModuleType], None]) -> None:
    _hook_imports()
    _on_any_import.append(action)


@functools.cache
def _hook_imports() -> None:
    machinery = sys.modules["_frozen_importlib"]
    load = machinery._load_unlocked

    def load_and_tell(spec: Any) -> Any:
        module = load(spec)
        for action in (*_waiting.pop(spec.name, ()), *_on_any_import):
            action(module)
        return module

    replace(machinery, "_load_unlocked", load_and_tell)

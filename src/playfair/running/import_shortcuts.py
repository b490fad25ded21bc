"""Work that libraries do on import, and that can be spared with no change to what they compute."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

from playfair.base.cache import Cache, CacheDamaged, key_of
from playfair.errors import PlayfairError
from playfair.freshness.states import content_state, text_state
from playfair.running.tracking.patching import when_imported_within

F2PY = "numpy.f2py"
Parsed = dict[str, bytes]  # by the digest of a docstring, a pickle of what it was parsed into


@contextmanager
def shortcuts(cache: Cache) -> Iterator[None]:
    """For imports in this block."""
    with ExitStack() as undo:
        actions: dict[str, Callable[[ModuleType], None]] = {
            "scipy._lib._docscrape": partial(_remember_docstrings, cache, undo),
            "pyarrow.vendored.docscrape": partial(_remember_docstrings, cache, undo),
            "scipy": _put_off_f2py,
        }
        with when_imported_within(actions):
            yield


def _remember_docstrings(cache: Cache, undo: ExitStack, parser: ModuleType) -> None:
    """SciPy and PyArrow parse hundreds of their docstrings on every import, to add to them."""
    if not (kind := getattr(parser, "NumpyDocString", None)):
        return
    cache, parse = cache.of_installation(), kind.__init__
    code = [content_state(str(file)) for file in (parser.__file__, __file__)]
    key = key_of("parsed docstrings", code)
    known: Parsed = {}
    with suppress(CacheDamaged):
        known = pickle.loads(cache.read(key))
    count = len(known)

    def parse_once(self: object, docstring: str, *rest: Any, **named: Any) -> None:
        name, before = text_state(repr((docstring, rest, named))), set(vars(self))
        if name in known:
            vars(self).update(pickle.loads(known[name]))
        else:
            parse(self, docstring, *rest, **named)
            known[name] = pickle.dumps({k: v for k, v in vars(self).items() if k not in before})

    def finish() -> None:
        kind.__init__ = parse
        if len(known) > count:
            with suppress(CacheDamaged, PlayfairError):
                cache.write(key, pickle.dumps(known))

    kind.__init__ = parse_once
    undo.callback(finish)


def _put_off_f2py(_scipy: ModuleType) -> None:
    """SciPy copies every name in NumPy, and so would load its compiler for Fortran."""
    stand_in = ModuleType(F2PY)
    vars(stand_in).update(
        __getattr__=lambda name: getattr(import_module(F2PY), name),
        __dir__=lambda: dir(import_module(F2PY)),
    )
    vars(import_module("numpy")).setdefault("f2py", stand_in)

"""The settings that libraries keep for the whole process, and which of them a run has changed."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from types import ModuleType
from typing import Any

from playfair.running.tracking.patching import when_imported

Settings = Mapping[str, object]


def _flattened(options: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in options.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _without_backend(parameters: Settings) -> Settings:
    """Asking for the backend would choose one."""
    return {name: parameters[name] for name in parameters if "backend" not in name}


READERS: dict[str, Callable[[Any], Settings]] = {
    "altair": lambda alt: {"theme": (alt.theme.get() or dict)()},
    "decimal": lambda it: {name: getattr(it.getcontext(), name) for name in ("prec", "rounding")},
    "locale": lambda locale: {"all": locale.setlocale(locale.LC_ALL)},
    "matplotlib": lambda matplotlib: _without_backend(matplotlib.rcParams),
    "numpy": lambda np: np.get_printoptions() | np.geterr(),
    "pandas": lambda pd: dict(_flattened(pd.options.d)),
    "plotly.express": lambda px: {
        name: getattr(px.defaults, name) for name in px.defaults.__slots__
    },
    "plotly.io": lambda io: {
        "template": io.templates[io.templates.default or "none"].to_plotly_json()
    },
    "polars": lambda pl: pl.Config.state(),
    "sklearn": lambda sklearn: sklearn.get_config(),
}
# By library, its module and the `repr` of each setting just after it was imported.
_imported: dict[str, tuple[ModuleType, dict[str, str]]] = {}


@cache
def note_defaults() -> None:
    """Call this before any of the project's code runs."""
    for library in READERS:
        when_imported(library, partial(_note, library))


def changed_settings() -> dict[str, object]:
    """The same whether or not a library that the run never uses happens to be loaded."""
    return {
        f"{library} {name}": value
        for library, (module, defaults) in sorted(_imported.items())
        for name, value in READERS[library](module).items()
        if repr(value) != defaults.get(name)
    }


class SetVariables:
    """The environment variables that a run has set or removed."""

    def __init__(self) -> None:
        self._before: dict[str, str | None] = {}
        self._authors: set[str] = set()

    def __contains__(self, name: str) -> bool:
        return name in self._before

    def about_to_change(self, name: str, by_the_author: bool) -> None:
        self._before.setdefault(name, os.environ.get(name))
        self._authors |= {name} if by_the_author else set()

    def changed(self, by_the_author: bool = False) -> dict[str, str | None]:
        names = sorted(self._authors if by_the_author else self._before)
        return {name: now for name in names if (now := os.environ.get(name)) != self._before[name]}


def _note(library: str, module: ModuleType) -> None:
    defaults = {}
    with suppress(AttributeError):  # The import must not fail. `changed_settings` will.
        defaults = {name: repr(value) for name, value in READERS[library](module).items()}
    _imported[library] = module, defaults

"""The settings that libraries keep for the whole process, and which of them a run has changed."""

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
    "altair": lambda alt: {"theme": alt.theme.active},
    "decimal": lambda it: {name: getattr(it.getcontext(), name) for name in ("prec", "rounding")},
    "locale": lambda locale: {"all": locale.setlocale(locale.LC_ALL)},
    "matplotlib": lambda matplotlib: _without_backend(matplotlib.rcParams),
    "numpy": lambda np: np.get_printoptions() | np.geterr(),
    "pandas": lambda pd: dict(_flattened(pd.options.d)),
    "plotly.io": lambda it: {"template": it.templates.default},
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


def _note(library: str, module: ModuleType) -> None:
    defaults = {}
    with suppress(AttributeError):  # The import must not fail. `changed_settings` will.
        defaults = {name: repr(value) for name, value in READERS[library](module).items()}
    _imported[library] = module, defaults

"""Importing libraries before any run, so that many runs share the cost, and none tracks it.

Only libraries known to start no thread and to read nothing of the project's are imported here.
Any other is imported by the worker, where it is tracked.
"""

import functools
import importlib.util
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from playfair.base.cache import Cache
from playfair.running.import_shortcuts import shortcuts
from playfair.running.imports import compiled, distribution_of, names_used
from playfair.running.job import Job
from playfair.running.steps.code import study
from playfair.running.steps.statements import statements_of
from playfair.running.tracking.callers import FAMILIAR, is_library
from playfair.running.tracking.library_settings import note_defaults

NEVER_PRELOADED = {"polars", "duckdb", "_duckdb", "vl_convert", "this", "antigravity", "readline"}
# Importing these changes how other modules behave, or runs a program.
UNSAFE_PARTS = {"experimental", "tests", "conftest", "__main__"}
# Playfair's own, for steps and for outputs with HTML.
OWN_LIBRARIES = {"filelock", "zlib_ng", "msgspec", "nh3", "selectolax"}
MODULES_TO_SCAN = 50


def can_preload(module: str) -> bool:
    parts = module.split(".")
    is_known = any(
        parts[0] in names for names in (FAMILIAR, OWN_LIBRARIES, sys.stdlib_module_names)
    )
    return is_known and parts[0] not in NEVER_PRELOADED and UNSAFE_PARTS.isdisjoint(parts)


class Preloader:
    def __init__(self, root: Path, rehearses: bool = True) -> None:
        self._root, self._cache = root, Cache(root)
        self._tried: set[str] = set()
        self._rehearsals = dict(REHEARSALS) if rehearses else {}
        self._has_seen_project = False
        note_defaults()

    def load_for(self, job: Job) -> None:
        if job.program:
            runner = importlib.import_module(job.program.runner)
            self.load(runner.names_to_preload(job, self._cache))
        else:
            self.load(self._names_from(f"analyses.{job.analysis}", set()))

    def load_for_project(self) -> None:
        """Preload for the analyses edited last. Only once, since runs wait meanwhile."""
        if self._has_seen_project:
            return
        self._has_seen_project = True
        self.load(self._names_in_latest(MODULES_TO_SCAN))

    def load_if_used(self, libraries: list[str]) -> None:
        """Preload those of these that the analysis edited last uses."""
        self.load(name for name in self._names_in_latest(1) if name in libraries)

    def load(self, names: Iterable[str]) -> None:
        with warnings.catch_warnings(action="ignore"):
            ignoring = list(warnings.filters)
            if new := [name for name in dict.fromkeys(names) if name not in self._tried]:
                self._tried.update(new)
                self._import(new)
            added = [entry for entry in warnings.filters if entry not in ignoring]
        warnings.filters[:0] = added  # type: ignore[index]

    def _import(self, names: list[str]) -> None:
        """Failures are ignored: the worker repeats the import, and reports the author's line."""
        with shortcuts(self._cache):
            for name in filter(can_preload, names):
                with suppress(Exception):
                    _resolve(name)
            for module in self._rehearsals.keys() & sys.modules.keys():
                with suppress(Exception):
                    self._rehearsals.pop(module)()

    def _names_in_latest(self, count: int) -> Iterator[str]:
        visited: set[str] = set()
        paths: list[Path] = []
        with suppress(OSError):
            paths = sorted(self._root.glob("analyses/**/*.py"), key=os.path.getmtime)
        for path in paths[-count:]:
            module = ".".join(path.relative_to(self._root).with_suffix("").parts)
            yield from self._names_from(module, visited)

    def _names_from(self, module: str, visited: set[str]) -> Iterator[str]:
        """The dotted names that a module of the project uses, and those of the ones it imports."""
        if module in visited:
            return
        visited.add(module)
        top = os.path.join(self._root, module.partition(".")[0])
        if not (os.path.isdir(top) or os.path.isfile(f"{top}.py")):
            return
        path = self._root.joinpath(*module.split("."))
        for file in (Path(f"{path}.py"), path / "__init__.py"):
            with suppress(OSError, ValueError):
                package = ".".join(file.parent.relative_to(self._root).parts)
                source = file.read_bytes()
                names = list(names_used(source, package))
                # Code with a warning is left for the run to compile, which shows it.
                with suppress(Exception), warnings.catch_warnings(action="error"):
                    code = compiled(source, str(file))
                    if "playfair.step" in names:
                        study(code)
                        statements_of(source, package, ())
                for name in names:
                    yield name
                    yield from self._names_from(name, visited)


def _resolve(name: str) -> None:
    """Follow a dotted name through modules, which also wakes what they load lazily."""
    top, *parts = name.split(".")
    spec = importlib.util.find_spec(top)
    if spec is None or (spec.has_location and not is_library(spec.origin or "")):
        return
    found = importlib.import_module(top)
    if top not in sys.stdlib_module_names:
        distribution_of(top)  # Cached now, for every worker.
    for part in parts:
        if not isinstance(found, type(sys)):
            return
        found = getattr(found, part, None) or importlib.import_module(f"{found.__name__}.{part}")


def _rehearse_pandas() -> None:
    import pandas as pd

    from playfair.running.outputs.frames import frame_to_plain

    frame = pd.read_csv(io.StringIO("a,b,c\nx,1.5,2024-01-01\ny,2,2024-01-02"), parse_dates=["c"])
    frame_to_plain(frame[frame.a == "x"].groupby("a").b.agg(["count", "mean"]), str)


def _rehearse_altair() -> None:
    import altair as alt
    import pandas as pd

    from playfair.running.outputs.charts import specification

    importlib.import_module("playfair.running.outputs.repeated_charts")

    # Altair lists and indexes all of its classes anew for each channel that is given as text.
    schemas: Any = alt.utils.schemapi
    index = functools.cache(schemas._FromDict)
    schemas._FromDict = lambda classes: index(tuple(classes))
    base: Any = alt.VegaLiteSchema
    classes = tuple(base._default_wrapper_classes())
    base._default_wrapper_classes = classmethod(lambda _: classes)
    chart = alt.Chart(pd.DataFrame({"a": ["x"], "b": [1.0]})).mark_bar(size=1)
    specification(chart.encode(x="a", y=alt.Y("b").scale(zero=False)).properties(title="t"))


def _rehearse_sklearn() -> None:
    from sklearn.utils import check_X_y

    check_X_y([[1.0]], [1.0])


def _rehearse_formulas() -> None:
    import pandas as pd
    from statsmodels.formula.api import ols

    frame = pd.DataFrame({"x": [1, 2, 3, 5], "g": list("abab"), "y": [1.0, 3, 2, 7]})
    ols("y ~ x + g", frame).fit().conf_int()


def _rehearse_pydantic() -> None:
    from pydantic import Field, TypeAdapter

    TypeAdapter(Annotated[float, Field(gt=0)]).validate_python(1)


# A library's first call is slow, so the server makes it once for all the workers.
REHEARSALS: dict[str, Callable[[], None]] = {
    "pandas": _rehearse_pandas,
    "altair": _rehearse_altair,
    "sklearn.utils": _rehearse_sklearn,
    "statsmodels.formula.api": _rehearse_formulas,
    "pydantic": _rehearse_pydantic,
}

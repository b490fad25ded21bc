"""Who is asking: the project's code, or a library about its own business."""

import inspect
import os
import site
import sys
import sysconfig
from functools import lru_cache
from types import FrameType

from msgspec import Struct

from playfair.freshness.own_code import PACKAGE

# Libraries whose ways of reading are known and covered, with those that they depend on.
FAMILIAR = frozenset(
    """
    playfair numpy scipy pandas pyarrow sklearn statsmodels patsy formulaic altair narwhals polars
    duckdb _duckdb python_calamine openpyxl et_xmlfile matplotlib mpl_toolkits PIL contourpy cycler
    kiwisolver fontTools pyparsing seaborn great_tables multimark babel squarify joblib cloudpickle
    threadpoolctl psutil pydantic pydantic_core annotated_types typing_extensions typing_inspection
    jsonschema jsonschema_specifications referencing rpds attr attrs jinja2 markupsafe yaml dateutil
    pytz tzdata six packaging wrapt interface_meta charset_normalizer idna numexpr bottleneck
    vl_convert IPython traitlets matplotlib_inline pygments ipython_pygments_lexers decorator
    plotly _plotly_utils plotnine mizani
    """.split()  # noqa: SIM905
)

# What these modules read, run or ask is for their own use, and is no input of the analysis.
HOUSEKEEPERS = tuple(
    f"{name}."
    for name in """
    platform mimetypes linecache tempfile sysconfig ctypes.util zoneinfo importlib.metadata uuid
    gettext locale traceback inspect multiprocessing.util multiprocessing.resource_tracker
    multiprocessing.connection multiprocessing.heap multiprocessing.spawn multiprocessing.forkserver
    joblib.externals joblib._memmapping_reducer joblib.disk loky threadpoolctl psutil numpy.testing
    matplotlib.font_manager dateutil.tz pytz
    """.split()  # noqa: SIM905
)
OWN_HOOKS = ("playfair.running.tracking", "playfair.running.seeding")


def _library_folders() -> tuple[str, ...]:
    folders = [sysconfig.get_path("stdlib"), os.path.join(sys.base_prefix, "DLLs"), PACKAGE]
    searched = [*sys.path, site.getusersitepackages()]
    folders += [path for path in searched if path.endswith(("-packages", "lib-dynload"))]
    spellings = {
        spell(folder) for folder in folders for spell in (os.path.abspath, os.path.realpath)
    }
    return tuple(os.path.normcase(os.path.join(folder, "")) for folder in spellings)


LIBRARY_FOLDERS = _library_folders()


@lru_cache(maxsize=4096)
def is_library(path: str) -> bool:
    """Whether a path is covered by the version of Python, Playfair or an installed library."""
    return os.path.normcase(path + os.sep).startswith(LIBRARY_FOLDERS)


def is_project_file(filename: str) -> bool:
    """Code that is not a library's: the project's, a notebook's cell, an editable install."""
    # Frames of compiled extensions carry relative names.
    return (os.path.isabs(filename) and not is_library(filename)) or filename.startswith("<ipython")


def package_of(module: object) -> str:
    # Compiled code may set __name__ to anything: SciPy has a part named "uarray".
    spec = getattr(module, "__spec__", None)
    return str(spec.name if spec else getattr(module, "__name__", "")).partition(".")[0]


class Caller(Struct):
    """The innermost code that is not the standard library's, and how it came to be running."""

    library: str | None = None  # None for the project
    is_importing: bool = False  # a library is being imported
    is_searching: bool = False  # it is the import system itself that asks
    is_housekeeping: bool = False
    through: list[str] = []  # functions of the standard library

    @property
    def is_project(self) -> bool:
        return self.library is None and not (self.is_importing or self.is_housekeeping)

    @property
    def is_stranger(self) -> bool:
        """An unfamiliar library, so all that it reads may be an input of the analysis."""
        return self.library is not None and not (self.library in FAMILIAR or self.is_housekeeping)

    @property
    def is_direct(self) -> bool:
        return self.is_project and not self.through


def find_caller() -> Caller:
    caller = Caller()
    frame: FrameType | None = sys._getframe(1)
    while frame and not _is_project_frame(frame):
        module = str(frame.f_globals.get("__name__"))
        package = module.partition(".")[0]
        if module.startswith(("importlib._bootstrap", "_frozen_importlib")):
            caller.is_searching |= not (caller.is_importing or caller.library or caller.through)
            caller.is_importing = True
        elif caller.library is None and not module.startswith(OWN_HOOKS):
            caller.is_housekeeping |= f"{module}.".startswith(HOUSEKEEPERS)
            if package in sys.stdlib_module_names:
                caller.through.append(frame.f_code.co_name)
            else:
                caller.library = package
        frame = frame.f_back
    return caller


def may_have_parameters() -> bool:
    """Whether the run's parameters could have reached the project's innermost function."""
    frame: FrameType | None = sys._getframe(1)
    while frame and not _is_project_frame(frame):
        frame = frame.f_back
    if frame is None or frame.f_globals.get("__name__") == "__main__":
        return True  # A notebook's parameters are global variables.
    code = frame.f_code
    takes_any = code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
    return bool(code.co_argcount or code.co_kwonlyargcount or code.co_freevars or takes_any)


def _is_project_frame(frame: FrameType) -> bool:
    filename = frame.f_code.co_filename
    if filename == "<string>":
        filename = frame.f_globals.get("__file__") or filename
    return is_project_file(filename)

"""Running a Python notebook's parts in this worker, tracked like any analysis."""

import os
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from playfair.base.cache import Cache, CacheDamaged
from playfair.errors import PlayfairError
from playfair.notebooks.outputs import OWN, CellOutput
from playfair.notebooks.parts import JupyterOutput, Notebook, Part
from playfair.notebooks.running.claims import judge
from playfair.notebooks.running.displaying import open_figures, set_up_libraries
from playfair.notebooks.running.parameters import assigned_names, bind_names, refuse_unknown
from playfair.notebooks.running.run import NotebookRun
from playfair.notebooks.running.shell import IN_A_MAGIC, Shell, open_shell
from playfair.running import tracking
from playfair.running.failures import describe
from playfair.running.imports import library_versions
from playfair.running.job import Job
from playfair.running.outputs import Encoder
from playfair.running.seeding import seed
from playfair.running.tracking import Tracker
from playfair.running.tracking.patching import watch

# Whatever these do, the tracker sees. Of any other, such as %%bash or %env, nothing is known.
TRACKED_MAGICS = (
    "aimport", "autoreload", "capture", "cd", "config", "html", "javascript", "js", "latex",
    "load_ext", "markdown", "matplotlib", "precision", "prun", "pylab", "reload_ext", "reset",
    "run", "svg", "time", "timeit", "who", "whos", "writefile", "xmode",
)  # fmt: skip


def as_python(cell: str) -> str:
    """A cell with its magics as calls. The body of %%time and its kin counts as code."""
    if cell.startswith("%%"):
        cell = cell.partition("\n")[2]
    with suppress(SyntaxError, RuntimeError):
        return str(TransformerManager().transform_cell(cell))  # type: ignore[no-untyped-call]
    return ""


def run_with_ipython(
    notebook: Notebook, job: Job, cache: Cache, tracker: Tracker, scratch: Path
) -> NotebookRun:
    cells = [part for part in notebook.running if part.has_parameters]
    names = [name for cell in cells for name in _parameter_names(cell)]
    refuse_unknown(job, names, "Give it a default in a cell tagged `parameters`.")
    folder, encoder = Path(tracker.root, job.file).parent, Encoder(cache)
    interactivity = notebook.setup.get("ipynb-shell-interactivity", "last_expr")
    code = (as_python(part.source).encode() for part in notebook.to_run)
    run = NotebookRun(libraries=library_versions(code), phrases=encoder.phrases)
    # Last, so that no file of the project hides a library from some workers and not from others.
    sys.path += [str(folder), tracker.root]
    with open_shell(str(scratch), interactivity) as shell, chdir(folder):
        session = _Session(shell, job, Path(tracker.root))
        set_up_libraries(shell, encoder, notebook.setup)
        _track(shell, tracker, scratch)
        seed()
        for part in notebook.to_run:
            session.run(part, run)
            if cells and part is cells[-1]:
                values, run.parameters = bind_names(names, shell.user_ns, job, encoder)
                shell.user_ns.update(values)
    return run


def _parameter_names(cell: Part) -> list[str]:
    try:
        return assigned_names(as_python(cell.source))
    except SyntaxError as error:
        problem = PlayfairError(f"SyntaxError: {error.msg}")
        raise cell.place(problem, (error.lineno or 1) - 1) from None


def _track(shell: Shell, tracker: Tracker, scratch: Path) -> None:
    tracker.journal.add("scratch", "", real=os.path.realpath(scratch))
    tracker.shown = lambda: (shell.screen.times_shown, open_figures())
    shell.compile.on_statement = tracker.cells.append
    tracking.install(tracker)
    for name in ("system", "getoutput"):  # `!command` forks a terminal, which raises no usual event
        watch(shell, name, lambda *_, **__: tracker.always("runs another program"))

    def used_magic(magic_name: str, *_: object, **__: object) -> None:
        if magic_name not in TRACKED_MAGICS:
            tracker.always(f"uses %{magic_name}")

    for name in ("run_line_magic", "run_cell_magic"):
        watch(shell, name, used_magic)


class _Session:
    def __init__(self, shell: Shell, job: Job, root: Path) -> None:
        self._shell, self._job, self._root = shell, job, root
        self._part: Part
        self._parts: dict[str, Part] = {}  # by the file name that Python has for each
        warnings.filterwarnings("ignore", "To exit: use", module="IPython")
        warnings.showwarning = self._show_warning

    def run(self, part: Part, run: NotebookRun) -> None:
        self._part = self._parts[self._shell.compile.next_name] = part
        if part.kind == "code":
            failure = self._shell.run(part.source)
            run.outputs[part.name] = self._shell.screen.next_cell()
            if failure and not part.options.get("error"):
                raise self._explain(failure)
            run.outputs[part.name] += [_as_output(failure)] if failure else []
            return
        filename, scope = self._shell.compile.cache(part.source), self._shell.user_ns
        try:
            if part.kind == "claim":
                run.verdicts[part.name] = judge(part.source, filename, scope)
            else:
                value = eval(compile(f"({part.source}\n)", filename, "eval"), scope)
                run.outputs[part.name] = [_as_inline(value)]
        except Exception as failure:
            raise self._explain(failure) from None
        self._shell.screen.next_cell()

    def _explain(self, failure: BaseException) -> BaseException:
        """The error, with the notebook's own lines in place of the names that cells run under."""
        if isinstance(failure, CacheDamaged):
            return failure
        error = describe(failure, self._root, self._job)
        if isinstance(failure, FileNotFoundError):
            error.hint = "A relative path starts at the notebook's folder."
        file, line = self._place(str(error.file), error.line or 1)
        for name, number in _frames(failure):
            real = "{}:{}".format(*self._place(name, number))
            error.details = [
                text.replace(f"{name}:{number},", f"{real},") for text in error.details
            ]
        error.details = [text for text in error.details if not text.startswith(IN_A_MAGIC)]
        is_placed = error.line and not file.startswith("<")
        placed = self._part.place(error)
        return placed.at(file, line) if is_placed else placed

    def _place(self, filename: str, line: int) -> tuple[str, int]:
        if not (part := self._parts.get(filename)):
            return filename, line
        return part.file, part.line + line - 1

    def _show_warning(
        self, message: object, category: type, filename: str, lineno: int, *_: Any, **__: Any
    ) -> None:
        file, line = self._place(filename, lineno)
        print(f"{file}:{line}: {category.__name__}: {message}", file=sys.stderr)


def _frames(failure: BaseException) -> Iterator[tuple[str, int]]:
    for frame, line in traceback.walk_tb(failure.__traceback__):
        yield frame.f_code.co_filename, line
    if isinstance(failure, SyntaxError):
        yield str(failure.filename), failure.lineno or 1


def _as_output(failure: BaseException) -> JupyterOutput:
    words = failure.msg if isinstance(failure, SyntaxError) else str(failure)
    return {"output_type": "error", "ename": type(failure).__name__, "evalue": words}


def _as_inline(value: Any) -> JupyterOutput:
    is_markdown = hasattr(type(value), "_repr_markdown_")
    output = ("markdown", value._repr_markdown_()) if is_markdown else ("text", str(value))
    return {"output_type": "display_data", "data": {OWN: CellOutput(*output)}}

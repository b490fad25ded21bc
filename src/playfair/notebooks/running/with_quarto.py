"""Running R, Julia or another kernel with Quarto, which is given only the notebook's code."""

import importlib.util
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

import playfair
from playfair.base.cache import Cache
from playfair.errors import PlayfairError
from playfair.notebooks.parts import Notebook, Part
from playfair.notebooks.running.languages import language_of
from playfair.notebooks.running.parameters import bind_names, refuse_unknown
from playfair.notebooks.running.project_data import depend_on_all_data
from playfair.notebooks.running.quarto_outputs import MARK, read_run
from playfair.notebooks.running.run import NotebookRun
from playfair.project.config import load_config
from playfair.project.quarto import Quarto, QuartoFailed
from playfair.project.yaml_text import parse_value
from playfair.running.job import Job
from playfair.running.outputs import Encoder
from playfair.running.tracking import Tracker

JUPYTER = ("jupyter_client", "nbclient", "ipykernel")
PROGRESS = re.compile(r"\s*(\d+/\d+\b|Cell \d+/\d+|processing file|Quitting from|Execut|WARN|-*$)")
CELL_FAILED = "An error occurred while executing the following cell:"
LINES_AT_EACH_END = 30
# Whatever defaults the author's code sets, our own chunks print their answer and nothing else.
OWN_CHUNK = "eval=TRUE, include=TRUE, results='markup', cache=FALSE, error=FALSE, comment=''"


def run_with_quarto(
    notebook: Notebook, job: Job, cache: Cache, tracker: Tracker, scratch: Path
) -> NotebookRun:
    root, run = Path(tracker.root), NotebookRun()
    values = _parameters(notebook, job, Encoder(cache), run)
    folder = (root / job.file).parent
    depend_on_all_data(tracker, cache, folder, notebook)
    _require_jupyter(notebook, job, has_parameters=bool(values))
    document = scratch / "notebook.qmd"
    document.write_text(_program(notebook, values, scratch), encoding="utf-8")
    options = ["--to", "html", "--execute-dir", str(folder), "--no-execute-daemon"]
    if values:
        (scratch / "params.yml").write_text(json.dumps(values, default=str), encoding="utf-8")
        options += ["--execute-params", "params.yml"]
    try:
        quarto = Quarto(root, load_config(root, cache, playfair.__version__), own_group=False)
        # With `freeze`, Quarto keeps the Markdown that the run made.
        quarto.render(document, *options, variables={}, project={"execute": {"freeze": True}})
    except PlayfairError as error:
        raise _explain(error, notebook, job, scratch) from None
    read_run(notebook, scratch, cache, run)
    _note_packages(scratch / "packages", tracker, run)
    return run


def _parameters(notebook: Notebook, job: Job, encoder: Encoder, run: NotebookRun) -> dict[str, Any]:
    """Quarto would pass over a name that the notebook does not have."""
    if notebook.engine == "knitr":
        known = [*notebook.setup["defaults"], *notebook.setup["varied"]]
        refuse_unknown(job, known, "Give it a default under `params`.")
    else:
        cells = " ".join(part.source for part in notebook.running if part.has_parameters)
        assigned = re.findall(r"([\w.]+)(?:::\w+)?\s*(?:<-|=)", cells)
        refuse_unknown(job, assigned, "Give it a default in a cell tagged `parameters`.")
    defaults = notebook.setup["defaults"]
    untyped = {name: parse_value(str(job.params[name])) for name in job.text_params}
    values, run.parameters = bind_names(job.params, untyped | defaults, job, encoder)
    return values


def _require_jupyter(notebook: Notebook, job: Job, has_parameters: bool) -> None:
    needed = (*JUPYTER, "papermill") if has_parameters else JUPYTER
    missing = [name for name in needed if not importlib.util.find_spec(name)]
    if notebook.engine == "jupyter" and missing:
        hint = "Install it where Playfair is installed: `pip install jupyter papermill`."
        raise PlayfairError(f"this kernel needs {missing[0]}", file=job.file, hint=hint)


def _program(notebook: Notebook, values: dict[str, Any], scratch: Path) -> str:
    front_matter = {
        "engine": notebook.engine,
        "execute": {"echo": False},
        "format": {"html": {"minimal": True, "theme": "none"}},
        **notebook.setup["quarto"],
    }
    if notebook.engine == "knitr" and values:
        # The values come from a file, since knitr would run `r …` in the front matter.
        front_matter["params"] = dict.fromkeys(values, "")
    return "\n\n".join([f"---\n{yaml.safe_dump(front_matter)}---", *_cells(notebook, scratch), ""])


def _cells(notebook: Notebook, scratch: Path) -> Iterator[str]:
    name, language = notebook.setup["language"], language_of(notebook.setup["language"])

    def own(code: str) -> str:
        header = OWN_CHUNK if notebook.engine == "knitr" else ""
        return _cell(name, header, {}, code, notebook)

    for number, part in enumerate(notebook.to_run):
        if language.write_file:
            yield own(language.write(number, scratch / "progress"))
        yield MARK.format(number)
        if part.kind == "code":
            yield _cell(part.language, part.header, _options(notebook, part), part.source, notebook)
        else:
            yield own(language.judge(part) if part.kind == "claim" else language.show(part))
        yield MARK.format("end")
    if language.list_packages:
        yield own(language.packages(scratch / "packages"))


def _options(notebook: Notebook, part: Part) -> dict[str, Any]:
    options = {name: value for name, value in notebook.run_options(part).items() if value != []}
    label = str(part.options.get("label", "fig-"))
    # Other chunks may name it. A figure's or a table's label is for the page to deal with.
    return options | ({} if label.startswith(("fig-", "tbl-")) else {"label": label})


def _cell(
    language: str, header: str, options: dict[str, Any], code: str, notebook: Notebook
) -> str:
    is_knitr = notebook.engine == "knitr"
    options = options | ({"collapse": False} if is_knitr else {})
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", code))])
    mark = language_of(language).comment
    lines = [f"{mark}| {name}: {json.dumps(value)}" for name, value in options.items()]
    opening = f"{fence}{{{language}{f', {header}' if header and is_knitr else ''}}}"
    return "\n".join([opening, *lines, code, fence])


def _explain(error: PlayfairError, notebook: Notebook, job: Job, scratch: Path) -> PlayfairError:
    if isinstance(error, QuartoFailed):
        error.details = _report_in(error.lines)
        error.message = f"{notebook.setup['language'].title()} stopped with an error"
    if (progress := scratch / "progress").exists():
        return notebook.to_run[int(progress.read_bytes())].place(error)
    return error.at(job.file, None)


def _report_in(said: Sequence[str]) -> list[str]:
    """Both ends of it, as a kernel that shuts down may print much after the cell's error."""
    lines = [line for line in said if not PROGRESS.match(line)]
    if CELL_FAILED not in lines:
        return lines[-LINES_AT_EACH_END:]
    lines = lines[lines.index(CELL_FAILED) + 1 :]
    if len(lines) > 2 * LINES_AT_EACH_END:
        lines[LINES_AT_EACH_END:-LINES_AT_EACH_END] = ["…"]
    return lines


def _note_packages(listing: Path, tracker: Tracker, run: NotebookRun) -> None:
    """An upgrade of R, or of a package that was loaded, runs the notebook again."""
    run.libraries = {"Playfair": playfair.__version__}
    for line in listing.read_text(encoding="utf-8").splitlines() if listing.exists() else ():
        name, version, description = line.split("\t")
        tracker.look("file", description)
        if version:
            run.libraries[name] = version

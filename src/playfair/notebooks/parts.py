"""A notebook as a flat list of parts: prose, inline values, claims and code cells."""

from typing import Any, Literal, TypeAlias

from msgspec import Struct

from playfair.base.cache import key_of
from playfair.errors import PlayfairError

JupyterOutput: TypeAlias = dict[str, Any]
Engine = Literal["ipython", "knitr", "jupyter", "julia"]  # All but the first are Quarto's.
# Cell options that say how a page shows a cell, and so change nothing in its run.
LAYOUTS = ("layout", "layout-ncol", "layout-nrow")
SHOWING = (
    "echo", "label", "column", "live", "data", "embed", "code-fold", "code-summary",
    "fig-cap", "fig-subcap", "fig-alt", "tbl-cap", "tbl-subcap", *LAYOUTS,
)  # fmt: skip


class Part(Struct):
    # An "output" is saved in a .qmd, apart from its code. A claim's source is its condition, and
    # its words are the parts up to its "claim_end".
    kind: Literal["prose", "value", "claim", "claim_end", "code", "output"]
    source: str
    file: str = ""
    line: int = 1  # of the source's first line
    cell: int | None = None  # from 1: a .qmd counts its code cells, and an .ipynb all of them
    name: str = ""  # of its output: a cell's label or number, or a value's expression
    indent: str = ""
    language: str = "python"
    options: dict[str, Any] = {}
    header: str = ""  # knitr's options, as R code: "fig.width=4, eval=is_ready"
    saved: list[JupyterOutput] = []

    @property
    def runs(self) -> bool:
        """Whether it has outputs or a verdict, from a run or as saved."""
        if self.kind in ("value", "claim", "output"):
            return True
        has_code = self.source.strip() or "file" in self.options or "child" in self.options
        return self.kind == "code" and self.options.get("eval") is not False and bool(has_code)

    @property
    def is_shown(self) -> bool:
        return False not in (self.options.get("include"), self.options.get("output"))

    @property
    def has_parameters(self) -> bool:
        return "parameters" in self.options.get("tags", ())

    @property
    def where(self) -> str:
        label = f" ({self.options['label']})" if self.options.get("label") else ""
        cell = f"cell {self.cell}{label}"
        if self.kind in ("code", "output"):
            return cell if self.cell else "a saved output"
        value = f"`{{{self.language}}} {self.source}`"
        words = f'the claim if="{self.source}"' if self.kind == "claim" else value
        return f"{words}, {cell}" if self.cell else words

    def place(self, error: PlayfairError, offset: int = 0) -> PlayfairError:
        placed = error.at(self.file, self.line + offset)
        placed.details.insert(0, f"in {self.where}")
        return placed


class Notebook(Struct):
    parts: list[Part]
    is_run: bool  # or else its saved outputs are published
    setup: dict[str, Any]  # the front matter's options for running it
    engine: Engine = "ipython"
    has_saved: bool = False

    @property
    def running(self) -> list[Part]:
        return [part for part in self.parts if part.runs]

    @property
    def to_run(self) -> list[Part]:
        return [part for part in self.running if part.kind != "output"]

    @property
    def run_key(self) -> str:
        """Changes with what a run does, and not with prose, captions or what is shown."""
        steps = [
            (part.name, part.language, part.source, part.header, self.run_options(part), part.saved)
            for part in self.running
        ]
        return key_of(steps, self.is_run, self.setup, self.engine)

    def run_options(self, part: Part) -> dict[str, Any]:
        if self.engine == "ipython":
            return {"error": part.options.get("error"), "parameters": part.has_parameters}
        return {name: value for name, value in part.options.items() if name not in SHOWING}

    @property
    def cells_key(self) -> str:
        return key_of([(part.name, part.source) for part in self.running if part.kind == "code"])


def output_name(part: Part, position: int) -> str:
    return f"{part.name}, output {position + 1}" if position else part.name

"""IPython inside a worker, with what a cell shows collected in Jupyter's format."""

import ast
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import IO, Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from IPython.core.profiledir import ProfileDir
from traitlets.config import Config

from playfair.notebooks.parts import JupyterOutput

CELL_PREFIX = "<ipython-input-"  # The tracker takes such code for the project's.
IN_A_MAGIC = f"{CELL_PREFIX}magic>"


class CellDisplay:
    """What one cell has shown. Printing goes by way of a file, to catch other programs' too."""

    def __init__(self, printed: IO[bytes]) -> None:
        self.outputs: list[JupyterOutput] = []
        self.times_shown = 0
        self._printed = printed
        self._by_id: dict[str, list[JupyterOutput]] = {}
        self._clears_at_next = False

    def show(self, data: Any, metadata: Any, display_id: str = "") -> None:
        self.take_printed()
        self.times_shown += 1
        output = {"output_type": "display_data", "data": data, "metadata": metadata or {}}
        self._by_id.setdefault(display_id, []).append(output)
        self._add(output)

    def update(self, data: Any, metadata: Any, display_id: str) -> None:
        self.times_shown += 1
        for output in self._by_id.get(display_id, ()):
            output |= {"data": data, "metadata": metadata or {}}

    def clear(self, wait: bool) -> None:
        self.take_printed()
        self._clears_at_next = wait
        if not wait:
            self.outputs.clear()

    def take_printed(self) -> None:
        sys.stdout.flush()
        if self._printed.tell():
            self._printed.seek(0)
            text = self._printed.read().decode("utf-8", "replace")
            self._printed.seek(0)
            self._printed.truncate()
            self._add({"output_type": "stream", "name": "stdout", "text": text})

    def next_cell(self) -> list[JupyterOutput]:
        """Gives the outputs of the cell that has ended."""
        self.take_printed()
        outputs, self.outputs, self._clears_at_next = self.outputs, [], False
        return outputs

    def _add(self, output: JupyterOutput) -> None:
        if self._clears_at_next:
            self.outputs.clear()
            self._clears_at_next = False
        self.outputs.append(output)


class _Publisher(DisplayPublisher):
    shell: "Shell"

    def publish(self, data: Any, metadata: Any = None, *_: Any, **options: Any) -> None:
        show = self.shell.screen.update if options.get("update") else self.shell.screen.show
        show(data, metadata, (options.get("transient") or {}).get("display_id", ""))

    def clear_output(self, wait: bool = False) -> None:
        self.shell.screen.clear(wait)


class _LastValue(DisplayHook):
    shell: "Shell"

    def write_output_prompt(self) -> None: ...

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.screen.show(format_dict, md_dict)

    def finish_displayhook(self) -> None: ...


class CellCompiler(CachingCompiler):
    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._count = 0
        self.on_statement: Callable[[ast.stmt], None] = lambda _: None  # about to run

    @property
    def next_name(self) -> str:
        """The file name that the next cell will run under."""
        return f"{CELL_PREFIX}{self._count + 1}>"

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        name, self._count = self.next_name, self._count + 1
        return name

    def __call__(self, source: Any, filename: str, symbol: str, **options: Any) -> CodeType:
        if isinstance(source, ast.Expression):
            self.on_statement(ast.Expr(source.body))
        elif isinstance(source, ast.Module | ast.Interactive):
            # IPython runs one statement at a time, but %%time runs several as one.
            body = source.body
            self.on_statement(body[0] if len(body) == 1 else ast.If(ast.Constant(True), body, []))
        # What %%time and its kin compile is the author's code too.
        name = filename if filename.startswith(CELL_PREFIX) else IN_A_MAGIC
        return super().__call__(source, name, symbol, **options)


class Shell(InteractiveShell):
    screen: CellDisplay
    compile: CellCompiler
    failure: BaseException | None = None

    def run(self, code: str) -> BaseException | None:
        """Gives the first exception, also one that a magic or a figure's drawing swallowed."""
        self.failure = None
        result: ExecutionResult = self.run_cell(code, store_history=True)  # type: ignore[no-untyped-call]
        return self.failure or result.error_before_exec or result.error_in_exec

    def format_with(self, own: Callable[[object], dict[str, Any] | None]) -> None:
        """`own` gives a value's data by media type, or None to leave it to IPython."""
        formatter: Any = self.display_formatter
        as_usual = formatter.format

        def format(value: object, *args: Any, **named: Any) -> Any:
            data = own(value)
            return as_usual(value, *args, **named) if data is None else (data, {})

        formatter.format = format

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        self.failure = self.failure or (exc_tuple or sys.exc_info())[1]

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: str | None = None) -> None: ...

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        """A page has no window or widget, whatever %matplotlib asks for."""
        return super().enable_matplotlib("inline")  # type: ignore[no-untyped-call]

    def init_virtualenv(self) -> None:
        """The libraries are those of Playfair's Python, whichever environment is active."""


@contextmanager
def open_shell(folder: str, interactivity: str) -> Iterator[Shell]:
    """A shell that keeps its files in `folder`, out of reach of the user's start-up files."""
    config = Config({"HistoryManager": {"enabled": False}})
    shell = Shell.instance(
        config=config,
        ipython_dir=folder,
        profile_dir=ProfileDir(location=folder),
        compiler_class=CellCompiler,
        display_pub_class=_Publisher,
        displayhook_class=_LastValue,
        ast_node_interactivity=interactivity,
        colors="nocolor",
    )
    terminal = os.dup(1)
    with tempfile.TemporaryFile(dir=folder, buffering=0) as printed:
        sys.stdout.flush()
        os.dup2(printed.fileno(), 1)
        shell.screen = CellDisplay(printed)
        try:
            yield shell
        finally:
            sys.stdout.flush()
            os.dup2(terminal, 1)
            os.close(terminal)

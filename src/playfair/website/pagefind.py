"""Running Pagefind on texts, in the background."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from markupsafe import Markup
from pagefind_bin import get_executable  # type: ignore[import-untyped]

from playfair.errors import PlayfairError
from playfair.freshness.states import content_state

PAGE = Markup(
    '<html><body><h1 data-pagefind-meta="topic[id]" id="{topic}">{title}</h1>'
    "<p>{text}</p></body></html>"
)
UNSPACED = "[\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\U00020000-\U0003134f]"
SUMMARY = "pagefind-entry.json"
SCRIPTS = ("pagefind.js", "pagefind-worker.js")
DATA_SUFFIXES = (".pf_fragment", ".pf_index", ".pf_meta")

Texts = dict[str, tuple[str, str, str]]  # by address: the title, text and topic


def version() -> object:
    return get_executable().stat().st_size, content_state(__file__)


@contextmanager
def running(
    texts: Texts, language: str, with_scripts: bool
) -> Iterator[Callable[[], dict[str, bytes]]]:
    """Gives a function that waits for the index's files."""
    with tempfile.TemporaryDirectory(prefix="playfair-search-") as folder:
        pages, output = Path(folder, "pages"), Path(folder, "pagefind")
        for address, parts in texts.items():
            title, text, topic = map(_spaced, parts)
            (pages / address).mkdir(parents=True, exist_ok=True)
            markup = PAGE.format(title=title, text=text, topic=topic)
            (pages / address / "index.html").write_text(markup, encoding="utf-8")
        options = [f"--site={pages}", f"--output-path={output}", f"--force-language={language}"]
        with subprocess.Popen(
            [get_executable(), *options],
            # Pagefind takes settings from its working folder and the environment: give it neither.
            cwd=pages,
            env={k: v for k, v in os.environ.items() if not k.startswith("PAGEFIND_")},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            restore_signals=False,  # or a limit on the size of files would end it without a word
        ) as process:
            try:
                yield partial(_files, process, output, with_scripts)
            finally:
                process.kill()


def _spaced(text: str) -> str:
    """Each Chinese or Japanese character is a word to Pagefind, and finding.js asks for them in a
    row. That finds any word with no dictionary, whatever the site's own language."""
    return text if text.isascii() else " ".join(re.sub(UNSPACED, r" \g<0> ", text).split())


def _files(process: "subprocess.Popen[str]", output: Path, with_scripts: bool) -> dict[str, bytes]:
    said = process.communicate()[1]
    if process.returncode:
        raise PlayfairError("Pagefind could not index the site", details=[said.strip()])
    languages = json.loads((output / SUMMARY).read_bytes())["languages"].values()
    engines = [f"wasm.{each['wasm'] or 'unknown'}.pagefind" for each in languages]
    names = (SUMMARY, *SCRIPTS, *engines) if with_scripts else (SUMMARY,)
    return {
        path.relative_to(output).as_posix(): path.read_bytes()
        for path in sorted(output.rglob("*"))
        if path.name in names or path.suffix in DATA_SUFFIXES
    }

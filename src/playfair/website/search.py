"""The search index, made by Pagefind from the text of each post at its default setting.

Pagefind can only index from scratch. So a large site has several indexes, which the browser
searches as one, and an edit remakes only one of them.
"""

import json
import math
import os
import re
import subprocess
import tempfile
import zlib
from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path

from markupsafe import Markup

from playfair.base.cache import Cache, key_of
from playfair.document.text import search_text
from playfair.errors import PlayfairError
from playfair.freshness.states import content_state
from playfair.model.article import Body
from playfair.model.site import BuiltPost, Site, SiteFile
from playfair.website.articles import edition_name

RECORD = Markup(
    '<html><body><h1 data-pagefind-meta="topic[id]" id="{topic}">{title}</h1>'
    "<p>{text}</p></body></html>"
)
LIST = "pagefind/indexes.json"
POSTS_IN_AN_INDEX = 250
MOST_INDEXES = 8  # A reader fetches a little of each.
UNSPACED = "[\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\U00020000-\U0003134f]"
SUMMARY = "pagefind-entry.json"
SCRIPTS = ("pagefind.js", "pagefind-worker.js")
DATA_SUFFIXES = (".pf_fragment", ".pf_index", ".pf_meta")


def search_files(
    site: Site, cache: Cache, on_start: Callable[[], None] = lambda: None
) -> list[SiteFile]:
    """`on_start` is called once Pagefind is running, if it has to."""
    from pagefind_bin import get_executable  # type: ignore[import-untyped]

    program, files, listed = get_executable(), dict[str, str](), []
    indexer = program.stat().st_size, content_state(__file__)
    for number, members in enumerate(_split_into_indexes([*site.posts, *site.pages])):
        # Pagefind starts each result's id with the language, so each index needs its own.
        language = f"{site.config.language}-x{number}".lower() if number else site.config.language
        folder = f"{number}/" if number else ""
        records = {built.post.address: _record(site, built, cache) for built in members}
        key = key_of("search", indexer, language, records)
        make = partial(_index, program, language, records, cache, on_start, not number)
        made = cache.remember(key, dict[str, str], make)
        files |= {f"pagefind/{folder}{path}": content for path, content in made.items()}
        # Finding.js fetches the sample to tell "no results" from a failed download.
        sample = next((path for path in made if path.endswith(".pf_index")), SUMMARY)
        listed.append({"folder": folder, "language": language, "sample": sample})
    if listed:
        files[LIST] = cache.add_json(listed)
    return [SiteFile(path, key, partial(cache.read, key)) for path, key in files.items()]


def _split_into_indexes(built_posts: list[BuiltPost]) -> list[list[BuiltPost]]:
    """By a hash of the address, so that adding a post seldom moves the others."""
    count = min(MOST_INDEXES, math.ceil(len(built_posts) / POSTS_IN_AN_INDEX))

    def index_of(built: BuiltPost) -> int:
        return zlib.crc32(built.post.address.encode()) % count

    return [list(members) for _, members in groupby(sorted(built_posts, key=index_of), index_of)]


def _record(site: Site, built: BuiltPost, cache: Cache) -> tuple[str, str, str]:
    """Its title, text and topic."""
    article = built.page.article
    prose = cache.remember(
        key_of("prose", site.layout_key, article.body),
        str,
        lambda: search_text(cache.read_json(article.body, Body)["html"]),
    )
    labels = [*built.post.categories, *built.post.authors, *map(edition_name, built.editions)]
    text = f"{article.description} {prose} {', '.join(labels)}"
    # A title may state a finding, where the slug names the subject.
    return article.title, text, built.post.slug.replace("-", " ")


def _spaced(text: str) -> str:
    """Each Chinese or Japanese character is a word to Pagefind, and finding.js asks for them in a
    row. That finds any word with no dictionary, whatever the site's own language."""
    return text if text.isascii() else " ".join(re.sub(UNSPACED, r" \g<0> ", text).split())


def _index(
    program: Path,
    language: str,
    records: dict[str, tuple[str, str, str]],
    cache: Cache,
    on_start: Callable[[], None],
    with_scripts: bool,
) -> dict[str, str]:
    with tempfile.TemporaryDirectory(prefix="playfair-search-") as folder:
        pages, output = Path(folder, "pages"), Path(folder, "pagefind")
        for address, record in records.items():
            title, text, topic = map(_spaced, record)
            (pages / address).mkdir(parents=True, exist_ok=True)
            markup = RECORD.format(title=title, text=text, topic=topic)
            (pages / address / "index.html").write_text(markup, encoding="utf-8")
        options: list[Path | str] = ["--output-path", output, "--force-language", language]
        _run([program, "--site", pages, *options], on_start)
        languages = json.loads((output / SUMMARY).read_bytes())["languages"].values()
        engines = [f"wasm.{each['wasm'] or 'unknown'}.pagefind" for each in languages]
        names = (SUMMARY, *SCRIPTS, *engines) if with_scripts else (SUMMARY,)
        return {
            path.relative_to(output).as_posix(): cache.add(path.read_bytes())
            for path in sorted(output.rglob("*"))
            if path.name in names or path.suffix in DATA_SUFFIXES
        }


def _run(command: list[Path | str], on_start: Callable[[], None]) -> None:
    # Pagefind takes settings from its working folder and the environment: give it neither.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PAGEFIND_")}
    with subprocess.Popen(
        command,
        cwd=command[2],
        env=environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        restore_signals=False,  # or a limit on the size of files would end it without a word
    ) as process:
        on_start()
        said = process.communicate()[1]
    if process.returncode:
        raise PlayfairError("Pagefind could not index the site", details=[said.strip()])

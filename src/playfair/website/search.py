"""The search index, made by Pagefind from the text of each post at its default setting.

Pagefind can only index from scratch. So a large site has several indexes, which the browser
searches as one, and an edit remakes only one of them.
"""

import math
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import groupby
from typing import NamedTuple

from playfair.base.cache import Cache, key_of
from playfair.document.text import search_text
from playfair.model.article import Body
from playfair.model.site import BuiltPost, Site, SiteFile
from playfair.website import pagefind
from playfair.website.articles import edition_name

LIST = "pagefind/indexes.json"
POSTS_IN_AN_INDEX = 250
MOST_INDEXES = 8  # A reader fetches a little of each.

Index = dict[str, str]  # the key of each of its files, by path


class Entry(NamedTuple):
    title: str
    description: str
    body: str  # its key
    labels: str
    topic: str


@contextmanager
def indexing(site: Site, cache: Cache) -> Iterator[Callable[[], list[SiteFile]]]:
    """Pagefind runs during the block, if it has to. The function waits for the files."""
    with ExitStack() as runs:
        groups = _split_into_indexes([*site.posts, *site.pages])
        pending = [_begin(site, cache, runs, *numbered) for numbered in enumerate(groups)]
        yield lambda: _files(site, cache, [finish() for finish in pending])


def search_files(site: Site, cache: Cache) -> list[SiteFile]:
    with indexing(site, cache) as finish:
        return finish()


def _split_into_indexes(built_posts: list[BuiltPost]) -> list[list[BuiltPost]]:
    """By a hash of the address, so that adding a post seldom moves the others."""
    count = min(MOST_INDEXES, math.ceil(len(built_posts) / POSTS_IN_AN_INDEX))

    def index_of(built: BuiltPost) -> int:
        return zlib.crc32(built.post.address.encode()) % count

    return [list(members) for _, members in groupby(sorted(built_posts, key=index_of), index_of)]


def _begin(
    site: Site, cache: Cache, runs: ExitStack, number: int, members: list[BuiltPost]
) -> Callable[[], Index]:
    """The texts are read only if an entry has changed, and indexed only if they have too."""
    language = _language(site, number)
    how = pagefind.version(), language
    entries = {built.post.address: _entry(built) for built in members}
    by_entries = key_of("search", how, site.layout_key, entries)
    if unchanged := cache.get(by_entries, Index):
        return lambda: unchanged
    texts = {address: _texts(entry, site, cache) for address, entry in entries.items()}
    by_texts = key_of("search", how, texts)
    if same := cache.get(by_texts, Index):
        cache.put(by_entries, same)
        return lambda: same
    outputs = runs.enter_context(pagefind.running(texts, language, with_scripts=not number))

    def finish() -> Index:
        index = {path: cache.add(content) for path, content in outputs().items()}
        cache.put(by_texts, index)
        cache.put(by_entries, index)
        return index

    return finish


def _language(site: Site, number: int) -> str:
    """Pagefind starts each result's id with the language, so each index needs its own."""
    return f"{site.config.language}-x{number}".lower() if number else site.config.language


def _entry(built: BuiltPost) -> Entry:
    article = built.page.article
    labels = [*built.post.categories, *built.post.authors, *map(edition_name, built.editions)]
    # A title may state a finding, where the slug names the subject.
    topic = built.post.slug.replace("-", " ")
    return Entry(article.title, article.description, article.body, ", ".join(labels), topic)


def _texts(entry: Entry, site: Site, cache: Cache) -> tuple[str, str, str]:
    prose = cache.remember(
        key_of("prose", site.layout_key, entry.body),
        str,
        lambda: search_text(cache.read_json(entry.body, Body)["html"]),
    )
    return entry.title, f"{entry.description} {prose} {entry.labels}", entry.topic


def _files(site: Site, cache: Cache, indexes: list[Index]) -> list[SiteFile]:
    files, listed = dict[str, str](), []
    for number, index in enumerate(indexes):
        folder = f"{number}/" if number else ""
        files |= {f"pagefind/{folder}{path}": key for path, key in index.items()}
        # Finding.js fetches the sample to tell "no results" from a failed download.
        sample = next((path for path in index if path.endswith(".pf_index")), pagefind.SUMMARY)
        listed.append({"folder": folder, "language": _language(site, number), "sample": sample})
    if listed:
        files[LIST] = cache.add_json(listed)
    return [SiteFile(path, key, partial(cache.read, key)) for path, key in files.items()]

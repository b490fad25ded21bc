"""The files of one post or page: itself, its editions, their revisions, and its aliases."""

from collections.abc import Iterable, Iterator
from functools import cache as memoized
from functools import partial
from typing import Any, TypedDict

from markupsafe import Markup
from msgspec.structs import replace

from playfair.base.cache import key_of
from playfair.document.highlighting import highlight
from playfair.document.renditions import with_charts
from playfair.model.article import Body
from playfair.model.post import slug_in
from playfair.model.site import BuiltPost, Page, Revision, SiteFile
from playfair.website.catalogue import Link, last_change, reading_minutes
from playfair.website.embeds import embed_files, has_embeds
from playfair.website.explore import Explorer
from playfair.website.layout import Layout, index_of
from playfair.website.maths import maths_characters, maths_font
from playfair.website.thumbnails import social_file, social_link, thumbnail_file

# With more editions than this, their pages share one list, which the switcher fetches.
EDITIONS_IN_PAGE = 12


class Needs(TypedDict):
    maths: str  # the characters of a page's formulas, at any setting
    has_embeds: bool


def article_files(layout: Layout, built: BuiltPost) -> Iterable[SiteFile]:
    post, catalogue = built.post, layout.catalogue
    if post.file in layout.site.failing:  # Only its aliases, and what it shares with other pages.
        return (file for file in _files(layout, built) if not file.path.startswith(post.link_base))
    if not post.is_settled or not post.issue or post.issue.is_latest:
        return _files(layout, built)
    # A long series has thousands of settled pages, so even their paths and keys are cached.
    around = (catalogue.card_of(built), catalogue.neighbours(post), built.page.social_chart)
    tags = [group.link for group in catalogue.tags.of(post)]
    versions = [layout.languages.versions(post, page.address) for page in built.pages]
    key = key_of("settled files", layout.key, post.key, around, tags, versions)
    files = memoized(lambda: {file.path: file for file in _files(layout, built)})
    keys = layout.cache.remember(
        key, dict[str, str], lambda: {p: f.key for p, f in files().items()}
    )

    def content(path: str) -> bytes:
        return files()[path].content()

    return [SiteFile(path, key, partial(content, path)) for path, key in keys.items()]


def _files(layout: Layout, built: BuiltPost) -> Iterator[SiteFile]:
    post = built.post
    if post.issue:
        built = replace(
            built, page=_as_issued(built.page), editions=[*map(_as_issued, built.editions)]
        )
    editions = [Link(edition_name(page), "/" + page.address) for page in built.editions]
    twins = (page for page in built.editions if page.article.body == built.page.article.body)
    around = {
        "default_edition": next(("/" + page.address for page in twins), None),
        "card": layout.catalogue.card_of(built),
        "tags": [group.link for group in layout.catalogue.tags.of(post)],
        "neighbours": layout.catalogue.neighbours(post),
        "editions": editions if len(editions) <= EDITIONS_IN_PAGE else [],
    }
    if post.issue and post.issue.is_latest:
        yield from _series_files(layout, built, around)
    if built.page.social_chart:
        yield thumbnail_file(layout, built.page)
    for page in built.pages:
        yield from _page_files(layout, built, page, {**around, "revision": None})
        for revision in page.revisions:
            yield from _revision_files(layout, built, page, revision, current=page)
        for withdrawal in page.withdrawals:
            path, current = f"{page.address}revisions/{withdrawal.number}/", "/" + page.address
            yield layout.page(path, "withdrawn.html", withdrawal=withdrawal, current=current)
    for page in built.retired:
        for revision in page.revisions:
            yield from _revision_files(layout, built, page, revision, current=built.page)
        if (path := index_of(page.address)) not in (*post.aliases, index_of(post.link_base)):
            last = f"/{page.address}revisions/{page.revisions[-1].number}/"
            yield layout.page(path, "redirect.html", title=page.article.title, target=last)
    if len(editions) > EDITIONS_IN_PAGE:
        path = f"{post.address}editions.html"
        yield layout.page(path, "editions.html", card=around["card"], editions=editions)
    for alias in (alias for alias in post.aliases if not alias.startswith("?")):
        title = built.page.article.title
        yield layout.page(alias, "redirect.html", title=title, target="/" + post.link_base)
        yield from _moved_revisions(layout, built, alias)


def _moved_revisions(layout: Layout, built: BuiltPost, alias: str) -> Iterator[SiteFile]:
    """Redirects from a renamed post's revisions, which readers may have cited."""
    if not slug_in(alias):
        return
    for page in (*built.pages, *built.retired):
        old = alias.removesuffix("index.html") + page.address.removeprefix(built.post.link_base)
        for revision in page.revisions:
            below, title = f"revisions/{revision.number}/", revision.article.title
            target = f"/{page.address}{below}"
            yield layout.page(old + below, "redirect.html", title=title, target=target)


def _as_issued(page: Page) -> Page:
    """An issue with only one revision needs no revision page or notice."""
    is_first = page.is_revised and len(page.revisions) == 1 and not page.withdrawals
    return replace(page, revisions=[]) if is_first else page


def _series_files(layout: Layout, built: BuiltPost, around: dict[str, Any]) -> Iterator[SiteFile]:
    """The series' own address, which shows its latest issue and lists the others."""
    issues = layout.catalogue.issues_with(built.post)
    around = around | {"revision": None, "issues": issues, "page": built.page}
    return _page_files(layout, built, replace(built.page, address=built.post.link_base), around)


def introduction(layout: Layout, built: BuiltPost) -> tuple[dict[str, Any], list[SiteFile]]:
    """pages/index.md, as variables for the home page, and the files that it needs."""
    page, cache = built.page, layout.cache
    body = cache.read_json(page.article.body, Body)
    maths = _needs(layout, page)["maths"]
    font = maths_font(maths, cache) if maths else None
    content = Explorer(layout, built.post, page).shown(page.article, body)["content"]
    variables = {
        "title": page.article.title,
        "description": page.article.description,
        "content": Markup(_with_charts(layout, content, body)),
        "has_charts": bool(body["charts"]),
        "maths_font": font and "/" + font.path,
    }
    # Links to pages/index.md lead to its own address.
    home = "/" + layout.home
    redirect = layout.page(page.address, "redirect.html", title=layout.config.title, target=home)
    return variables, [redirect, *_linked_files(layout, page, font)]


def edition_name(page: Page) -> str:
    return ", ".join(page.edition.values())


def _revision_files(
    layout: Layout, built: BuiltPost, page: Page, revision: Revision, current: Page
) -> Iterator[SiteFile]:
    address = f"{page.address}revisions/{revision.number}/"
    then = Page(address, revision.article, page.edition)
    around = {
        "card": layout.catalogue.card_of(built),
        "revision": revision,
        "is_superseded": not (current.is_revised and revision in current.revisions[-1:]),
        "current": "/" + current.address,
    }
    return _page_files(layout, built, then, around)


def _page_files(
    layout: Layout, built: BuiltPost, page: Page, around: dict[str, Any]
) -> Iterator[SiteFile]:
    post = built.post
    needs = _needs(layout, page)
    font = maths_font(needs["maths"], layout.cache) if needs["maths"] else None
    versions = layout.languages.versions(post, page.address)
    around = {**around, "maths_font": font and "/" + font.path, "translations": versions}
    explorer = Explorer(layout, post, page)
    make = partial(_lay_out, layout, explorer, around)
    file = layout.file(index_of(page.address), (post.key, post.issue, page, around), make)
    yield file
    yield from explorer.files(file.key)
    yield from (f for f in _linked_files(layout, page, font) if f.path not in explorer.bundled)
    if needs["has_embeds"]:
        yield from embed_files(layout, page)


def _linked_files(layout: Layout, page: Page, font: SiteFile | None) -> Iterator[SiteFile]:
    if font:
        yield font
    if social := social_file(layout, page):
        yield social
    linked = dict(page.article.files)
    for setting in page.settings:
        linked.update(setting.article.files)
    for path, key in linked.items():
        yield layout.stored(path, key)


def _needs(layout: Layout, page: Page) -> Needs:
    keys = sorted({page.article.body, *(setting.article.body for setting in page.settings)})

    def find() -> Needs:
        maths: set[str] = set()
        embeds = False
        for key in keys:
            body = layout.cache.read_json(key, Body)
            embeds |= has_embeds(body["html"])
            maths |= maths_characters(body["html"])
        return {"maths": "".join(sorted(maths)), "has_embeds": embeds}

    return layout.cache.remember(key_of("needs", layout.site.layout_key, keys), Needs, find)


def _lay_out(layout: Layout, explorer: Explorer, around: dict[str, Any]) -> str:
    post, page, cache = explorer.post, explorer.page, layout.cache
    body = cache.read_json(page.article.body, Body)
    markup = layout.render(
        "post.html" if post.is_article else "page.html",
        page.address,
        **{"page": page, "issues": [], **around},
        **explorer.shown(page.article, body),
        edition=edition_name(page),
        minutes=reading_minutes(page.article),
        picture=social_link(layout, page),
        changed=last_change(post, page),
        has_charts=bool(body["charts"] or page.controls),
        explore=explorer.data() if page.controls else None,
        sources={path: _source(layout, path, key) for path, key in page.article.modules.items()},
    )
    return _with_charts(layout, markup, body)


def _with_charts(layout: Layout, markup: str, body: Body) -> str:
    charts = body["charts"]
    return with_charts(markup, lambda n: layout.cache.read(charts[n]["drawing"]["html"]).decode())


def _source(layout: Layout, path: str, key: str) -> Markup:
    def colour() -> str:
        code = layout.cache.read(key).decode(errors="replace")
        return highlight(code, "python" if path.endswith(".py") else "")

    return Markup(layout.cache.remember(key_of("source", layout.site.layout_key, key), str, colour))

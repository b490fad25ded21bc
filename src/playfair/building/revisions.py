"""A post's history as a build sees it."""

import os
from collections.abc import Container, Iterator
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from playfair.base.cache import key_of
from playfair.building.issue_records import read_issue_records
from playfair.building.open_project import OpenProject
from playfair.building.variants import Variant, own_variant
from playfair.errors import PlayfairError
from playfair.history.ownership import is_history_of
from playfair.history.store import History, read_history, recorded_slugs
from playfair.model.article import Article, Body
from playfair.model.post import Post
from playfair.model.site import BuiltPost, Page, Revision


def history_of(post: Post, project: OpenProject) -> History:
    if not post.is_article:
        return History()
    if post.slug not in project.histories:
        project.histories[post.slug] = own_history(post, history_folder(post, project), project)
    return project.histories[post.slug]


def own_history(post: Post, folder: str, project: OpenProject) -> History:
    history, top = _read(folder, project), folder.partition("/")[0]
    if history.last and not is_history_of(post, history, project.root, project.cache):
        raise PlayfairError(
            f"history/{top}/ has the revisions of another post, “{history.last.article.title}”",
            file=post.file,
            hint="Delete or rename that folder. If it is this post, rewritten, add "
            f"`history: {top}` to the front matter.",
        )
    return history


def history_folder(post: Post, project: OpenProject) -> str:
    """A renamed post keeps the folder of the slug that one of its aliases names."""
    if post.issue or post.history:
        return post.slug if post.issue else post.history
    formers = [] if _has_folder(post.slug, project) else post.former_slugs
    return next((s for s in formers if _records(_read(s, project), post, project)), post.slug)


def lost_histories(posts: list[Post], project: OpenProject) -> Iterator[str]:
    """Notes on posts that were renamed, and left their revisions behind."""
    articles = [
        post for post in posts if post.is_article and not (post.series or post.issue or post.draft)
    ]
    owned = {post.slug for post in posts} | {
        history.folder for history in project.histories.values()
    }
    for folder in (slug for slug in recorded_slugs(project.root) if slug not in owned):
        unrecorded = (post for post in articles if not _has_folder(post.slug, project))
        with suppress(PlayfairError):  # Nothing is published from it, so damage stops nothing.
            history = _read(folder, project)
            for post in (post for post in unrecorded if _records(history, post, project)):
                advice = f"add `aliases: [/posts/{folder}/]` to keep them"
                yield f"{post.file} seems to have revisions in history/{folder}/: {advice}"


def _records(history: History, post: Post, project: OpenProject) -> bool:
    return bool(history.last) and is_history_of(post, history, project.root, project.cache)


def _has_folder(folder: str, project: OpenProject) -> bool:
    return os.path.exists(f"{project.root}/history/{folder}")


def _read(folder: str, project: OpenProject, without: Container[str] = ()) -> History:
    if not _has_folder(folder, project):
        return History(folder)
    key = key_of("history", folder, project.version, project.probe.state(f"tree:history/{folder}"))
    read = partial(read_history, project.root, folder, project.cache, without)
    return project.cache.remember(key, History, read)


def retired_pages(post: Post, pages: list[Page], history: History) -> list[Page]:
    """Editions that have revisions, but that the post no longer has."""
    addresses = {page.address for page in pages}
    return [
        Page(post.address + below, old[-1].article, old[-1].edition, revisions=old)
        for below, old in history.revisions.items()
        if post.address + below not in addresses
    ]


def pages_before_series(post: Post, project: OpenProject) -> list[Page]:
    """The revisions of a post that has since become a series. Its latest issue carries them."""
    series = post.issue.series if post.issue and post.issue.is_latest else None
    if not series or not (project.root / "history" / series / "1.json").exists():
        return []
    history = _read(series, project, without=read_issue_records(project.root, series))
    if not _records(history, post, project):
        return []
    return retired_pages(replace(post, address=post.link_base), [], history)


def frozen_variants(post: Post, history: History) -> dict[Variant, Revision]:
    """A frozen post's pages, each with the revision that it stays on."""
    pages = ["", *(history.editions if post.editions or post.issue else ())]
    if not all(page in history.revisions for page in pages):
        if post.issue:
            message = f"the issue {post.slug} is settled, but a revision of it is missing"
            hint = f"Restore history/{post.slug}, or run `playfair accept {post.slug}`."
            raise PlayfairError(message, file=post.file, hint=hint)
        raise PlayfairError(
            "this post is frozen, but has no revision to stay on",
            file=post.file,
            line=post.lines.get("frozen"),
            hint="Remove `frozen`, run `playfair accept`, and put it back.",
        )
    lasts = {page: history.revisions[page][-1] for page in pages}
    return {
        Variant(post, post.address + page, dict(last.edition), last.edition)
        if page
        else own_variant(post): last
        for page, last in lasts.items()
    }


def as_published(
    revisions: list[Revision], post: Post, article: Article, project: OpenProject
) -> list[Revision]:
    """A page's revisions without private defaults, and the last one in comparable form."""
    cache = project.cache

    def prepare() -> list[Revision]:
        from playfair.rendering.templating.old_logs import as_logged_now, without_defaults

        new = cache.read_json(article.body, Body)
        shown = [without_defaults(each, new["parameters"], cache) for each in revisions]
        if not post.frozen:
            old, last = cache.read_json(revisions[-1].article.body, Body), shown[-1].article
            body = cache.read_json(last.body, Body)
            config = project.config.in_language(post.lang)
            body["values"] = as_logged_now(old, new, project.root, config)
            shown[-1] = replace(shown[-1], article=replace(last, body=cache.add_json(body)))
        return shown

    if not revisions:
        return []
    key = key_of("as published", project.layout_key, revisions, article.body, post.frozen)
    return cache.remember(key, list[Revision], prepare)


def is_revised(article: Article, revisions: list[Revision], project: OpenProject) -> bool:
    if not revisions:
        return False
    from playfair.history.sameness import has_results_of

    cache, bodies = project.cache, (article.body, revisions[-1].article.body)
    key = key_of("same results", project.version, bodies)
    return cache.remember(
        key, bool, lambda: has_results_of(*(cache.read_json(body, Body) for body in bodies))
    )


def has_moved_on(built: BuiltPost, project: OpenProject) -> bool:
    """Whether a post that has revisions now has other results, or other editions."""
    if not built.page.revisions or built.post.frozen:
        return False
    if not all(page.is_revised for page in built.pages):
        return True
    editions = {page.address.removeprefix(built.post.address) for page in built.editions}
    has_any = bool(built.editions or built.retired)
    return has_any and editions != set(history_of(built.post, project).editions)

"""The sorted site. With --keep-going, a failing post is listed as it last built."""

import datetime as dt
import pickle
from contextlib import suppress

from msgspec.structs import replace

from playfair.base.cache import Cache, CacheDamaged, key_of
from playfair.building.open_project import OpenProject
from playfair.model.drawing import PngKind
from playfair.model.site import BuiltPost, Page, Site


def make_site(project: OpenProject, built_posts: list[BuiltPost]) -> Site:
    by_slug = sorted(built_posts, key=lambda built: built.post.slug)
    posts = [built for built in by_slug if built.post.is_article]
    posts.sort(key=_age, reverse=True)
    pages = [built for built in by_slug if not (built.post.is_article or built.post.is_home)]
    home = next((built for built in by_slug if built.post.is_home), None)

    def rasterise(svg: str, kind: PngKind) -> str:
        return project.drawer.png(svg, kind).result()

    return Site(project.root, project.config, posts, pages, project.layout_key, rasterise, home)


def _age(built: BuiltPost) -> tuple[dt.date, int]:
    return built.post.date or dt.date.min, built.post.issue.position if built.post.issue else 0


def remember_listed(cache: Cache, version: str, built_posts: list[BuiltPost]) -> None:
    """As a pickle, which is several times as quick as JSON, and keeps the dates in `extra`."""
    cache.write(_listed_key(version), pickle.dumps([*map(_enough_to_list, built_posts)]))


def as_last_listed(project: OpenProject, files: list[str]) -> list[BuiltPost]:
    """These posts as they were when they last built, for lists only, if their pages are there."""
    stored: list[BuiltPost] = []
    with suppress(CacheDamaged):
        stored = pickle.loads(project.cache.read(_listed_key(project.version))) if files else []
    site = project.root / "site"
    theirs = (built for built in stored if built.post.file in files)
    return [built for built in theirs if (site / built.post.address / "index.html").is_file()]


def _listed_key(version: str) -> str:
    return key_of("listed", version)


def _enough_to_list(built: BuiltPost) -> BuiltPost:
    post = replace(built.post, body="", corrections=[], lines={})
    return BuiltPost(
        post, Page(post.address, built.page.article, social_chart=built.page.social_chart)
    )

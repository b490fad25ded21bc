"""While analyses run, start the chart engine, import modules and compile the theme and posts."""

from contextlib import suppress
from importlib import import_module
from itertools import islice

from playfair.building.listings import make_site
from playfair.building.open_project import OpenProject
from playfair.errors import PlayfairError
from playfair.model.post import Post
from playfair.running.job import Reason
from playfair.wording.formats import Formats

CHARTS_IN_A_POST = 2
POSTS_TO_COMPILE = 16


def warm_up(project: OpenProject, runs: list[tuple[Post, Reason]]) -> None:
    if drawing := sum(_seems_to_draw(post) for post, _ in runs):
        project.drawer.warm(drawing * CHARTS_IN_A_POST)
    if not project.is_warm:
        from playfair import website

        project.is_warm = True
        import_module("playfair.rendering.renderer")
        website.prepare_theme(make_site(project, []), project.cache)
    # These run for the first time, and so have no page in the cache.
    new_posts = [post for post, reason in runs if reason.cause == "new"]
    if new_posts:
        Formats.of(project.config).date(project.today)  # Loads Babel, for bylines.
    if any(post.is_notebook or "$" in post.body for post in new_posts):
        import_module("fontTools.subset")  # for the font of their formulas
    for post in islice({post.file: post for post, _ in runs}.values(), POSTS_TO_COMPILE):
        with suppress(PlayfairError):  # Rendering it will say so.
            project.renderers.of(post).prepare(post)


def _seems_to_draw(post: Post) -> bool:
    """Only a guess: any chart starts an engine when it comes."""
    return post.is_notebook or "figure" in post.body or "chart" in post.body

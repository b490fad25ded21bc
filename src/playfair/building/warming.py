"""While the first analyses run, start the chart engine, import modules and prepare the theme."""

from importlib import import_module

from playfair.building.listings import make_site
from playfair.building.open_project import OpenProject
from playfair.model.post import Post
from playfair.wording.formats import Formats

CHARTS_IN_A_POST = 2


def warm_up(project: OpenProject, runs: int, new_posts: list[Post]) -> None:
    """`new_posts` are those that run for the first time, and so have no page in the cache."""
    project.drawer.warm(runs * CHARTS_IN_A_POST)
    if not project.is_warm:
        from playfair import website

        project.is_warm = True
        import_module("playfair.rendering.renderer")
        website.prepare_theme(make_site(project, []), project.cache)
    if new_posts:
        Formats.of(project.config).date(project.today)  # Loads Babel, for bylines.
    if any(post.is_notebook or "$" in post.body for post in new_posts):
        import_module("fontTools.subset")  # for the font of their formulas

"""The one post that `run` or `export` is about."""

from msgspec.structs import replace

from playfair.base.slugs import slugify
from playfair.building.builder import Builder
from playfair.building.open_project import OpenProject
from playfair.building.problems import Problems
from playfair.model.post import Post


def one_post(project: OpenProject, slug: str, typed: dict[str, str]) -> tuple[Post, dict[str, str]]:
    """The post, and the -P values that remain.

    For a series, this is the published issue that SLUG/VALUE or -P names, or else the latest.
    """
    post = project.post(slug)
    if not post.series:
        return post, typed
    [name] = post.series
    if name in typed:
        post = replace(post, chosen=slugify(typed[name]))
    problems = Problems()
    series = Builder(project, problems).series
    series.issues(post)
    problems.raise_any()
    return series.issue(post), {key: text for key, text in typed.items() if key != name}

"""The whole build: posts → pages → settings → site files → publish."""

from collections.abc import Callable

from msgspec.structs import replace

from playfair.building.builder import Builder
from playfair.building.claims import add_false_claims
from playfair.building.listings import as_last_listed, remember_listed
from playfair.building.notes import notes_on
from playfair.building.open_project import OpenProject
from playfair.building.problems import Problems
from playfair.building.publishing import Publisher
from playfair.building.receipt import report_built, save_receipt
from playfair.building.variants import own_variant
from playfair.model.site import BuiltPost
from playfair.project.posts import address_of


def build(
    project: OpenProject,
    *,
    keep_going: bool = False,
    force: bool = False,
    review: Callable[[list[BuiltPost], Problems], None] | None = None,
) -> None:
    """`review` sees the pages before a false claim can stop the build."""
    cache, problems = project.cache, Problems()
    builder = Builder(project, problems, force, draws_images=True)
    posts = project.posts(problems)
    built_posts = builder.pages([post for post in posts if not project.why_held_back(post)])
    if review:
        review(built_posts, problems)
    add_false_claims(built_posts, problems)
    built_posts = builder.with_settings(built_posts)
    if not keep_going:
        problems.raise_any()
    project.runner.rest()

    from playfair import website  # Only now, so that no analysis waits for it to load.

    failing = list(problems.by_file)
    listed = built_posts + as_last_listed(project, failing)
    held = [job for p in posts if project.why_held_back(p) and (job := own_variant(p).job)]
    withheld = project.runner.written_only_by(held, project.probe)
    site = replace(builder.site(listed), failing=frozenset(failing))
    with website.all_files(site, cache) as files:
        public = website.each_once(site, (f for f in files if f"static/{f.path}" not in withheld))
        published = Publisher(project.root, cache).publish(public, tuple(map(address_of, failing)))
    remember_listed(cache, project.version, listed)

    notes = notes_on(project, posts + builder.series.held, built_posts)
    for note in notes:
        project.report.say(*note)
    report_built(project.report, *published)
    problems.raise_any()
    save_receipt(cache, project.probe, project.today, project.config.timezone, notes)
    project.probe.save()  # First, so that pruning drops copies of files that have since changed.
    cache.prune()
    project.runner.prune(spared=held)

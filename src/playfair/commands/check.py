"""`playfair check`: the site as a build would make it now. Nothing is written to site/."""

from collections.abc import Iterable

from playfair.base.report import Report, counted
from playfair.building.builder import Builder
from playfair.building.claims import add_false_claims
from playfair.building.open_project import OpenProject
from playfair.building.problems import Problems
from playfair.commands.checks.links import Links
from playfair.commands.checks.repeating import unrepeatable
from playfair.commands.checks.robustness import claim_lines
from playfair.commands.checks.shipping import Shipping
from playfair.commands.checks.texts import texts_of
from playfair.commands.checks.typed_numbers import typed_results
from playfair.errors import ManyErrors, PlayfairError
from playfair.model.article import Body, WithoutAlt
from playfair.model.site import BuiltPost
from playfair.project.posts import address_of
from playfair.website import all_files
from playfair.website.static import static_files


def check(project: OpenProject, reproducible: bool) -> None:
    problems, report = Problems(), project.report
    posts = project.posts(problems)
    held = {post.address: why for post in posts if (why := project.why_held_back(post))}
    builder = Builder(project, problems)
    built_posts = builder.pages([post for post in posts if post.address not in held])
    built_posts = builder.with_settings(built_posts)
    absent = dict.fromkeys(map(address_of, problems.by_file)) | held
    add_false_claims(built_posts, problems)

    with all_files(builder.site(built_posts), project.cache) as listed:
        files = {file.path: file for file in listed}
    links, shipping = Links(files, project.config.url, absent), Shipping(project.cache)
    errors = problems.errors() + _examine(project, built_posts, links, shipping)
    if reproducible:
        errors += unrepeatable(project, [built.post for built in built_posts])
    stale = list(typed_results(project, built_posts))
    report.end_progress()

    unsettled = (built for built in built_posts if not built.post.is_settled)
    _section(report, "Claims", (line for built in unsettled for line in claim_lines(built)))
    if stale:
        _section(report, "Typed numbers that will go stale", stale)
    _section(report, "Data that the site ships", shipping.lines())
    failure = ManyErrors(errors)
    pages = counted(sum(path.endswith("index.html") for path in files), "page")
    report.write("")
    if errors:
        report.say("checked", f"{pages}: {counted(len(failure.errors), 'problem')}\n")
        raise failure
    report.say("checked", f"{pages}: no problems")


def _examine(
    project: OpenProject, built_posts: list[BuiltPost], links: Links, shipping: Shipping
) -> list[PlayfairError]:
    errors: list[PlayfairError] = []
    for text in texts_of(built_posts):
        body = project.cache.read_json(text.article.body, Body)
        shipping.add_text(text, body)
        broken = list(links.in_text(text, body))
        if text.kind == "revision":  # It is never rewritten, so the author has nothing to mend.
            for error in broken:
                project.report.say("note", str(error))
        else:
            errors += [*broken, *map(_missing_alt, body["without_alt"])]
    shipping.add_static(static_files(project.root))
    errors.sort(key=lambda error: (error.file or "", error.line or 0))
    return [*errors, *links.in_layout()]


def _missing_alt(found: WithoutAlt) -> PlayfairError:
    what, hint = "this figure", 'Say what it shows, with alt="…".'
    if found.image is not None:
        what = f"the image {found.image}"
        hint = "Say what it shows, as in ![what it shows](image.png)."
    return PlayfairError(f"{what} has no alt text", file=found.file, line=found.line, hint=hint)


def _section(report: Report, title: str, lines: Iterable[str]) -> None:
    report.write("\n  ".join([f"\n{title}", *(list(lines) or ["None."])]))

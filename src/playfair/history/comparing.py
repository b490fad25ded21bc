"""How a post's pages differ from their last revisions."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from playfair.base.cache import Cache
from playfair.history.cells import TABLE_KINDS, compare_tables
from playfair.history.changes import (
    Change,
    ChartChange,
    PageDiff,
    Picture,
    Status,
    TableChange,
    difference,
    number_in,
)
from playfair.history.conclusions import broken_claims, flipped_tests, seen_wording
from playfair.history.list_items import by_identity
from playfair.history.naming import flattened, readable
from playfair.history.rewording import changed_sentences
from playfair.history.sameness import is_same, parameters_of, reworked_numbers, values_of
from playfair.history.sentences import sentences_of
from playfair.model.article import Article, Body
from playfair.model.drawing import image_key
from playfair.model.plain import Plain, is_tagged, kind_of
from playfair.model.post import Post
from playfair.model.site import BuiltPost, Page, label_of


def compare_entry(built: BuiltPost, editions_before: list[str], cache: Cache) -> list[PageDiff]:
    """`editions_before` is `History.editions`."""
    post, listed = built.post, {built.post.address + below for below in editions_before}
    if post.is_settled:
        return []
    if built.previous and post.issue and post.issue.is_latest and not built.page.revisions:
        return _with_issue_before(built, built.previous, cache)
    diffs = [compare_page(post, page, cache) for page in built.pages]
    # An edition that comes back may well have the results with which it left.
    diffs = [
        replace(d, status="new") if d.edition and d.status == "same" and d.address not in listed
        else d
        for d in diffs
    ]  # fmt: skip
    gone = (page for page in built.retired if page.address in listed and not post.frozen)
    return diffs + [replace(_about(post, page), status="gone") for page in gone]


def _with_issue_before(built: BuiltPost, previous: BuiltPost, cache: Cache) -> list[PageDiff]:
    post, diffs = built.post, []
    before = {page.address.removeprefix(previous.post.address): page for page in previous.pages}
    for page in built.pages:
        diff = compare_page(post, page, cache)
        if old := before.pop(page.address.removeprefix(post.address), None):
            claims = list(broken_claims(page.article.claims, old.article.claims))
            diff = replace(diff, conclusions=claims, previous_issue=label_of(old.address))
            diff = _with_results(diff, old.article, page.article, cache)
            # Leave out the series' own parameter, which differs in every issue.
            own = post.issue.parameter if post.issue else None
            diff = replace(diff, parameters=[p for p in diff.parameters if p.name != own])
        diffs.append(diff)
    return diffs + [
        PageDiff(post.slug, post.address + below, page.article.title, "gone", page.edition)
        for below, page in before.items()
    ]


def compare_page(post: Post, page: Page, cache: Cache) -> PageDiff:
    old = page.revisions[-1].article if page.revisions else None
    claims = list(broken_claims(page.article.claims, old.claims if old else []))
    diff = replace(_about(post, page), conclusions=claims)
    if not old or post.frozen:
        return replace(diff, status="frozen" if old else "new")
    diff = replace(diff, data_files=_changes(old.data_files, page.article.data_files))
    if page.is_revised:
        return diff
    return _with_results(replace(diff, status="changed"), old, page.article, cache)


def _about(post: Post, page: Page) -> PageDiff:
    last = page.revisions[-1] if page.revisions else None
    return PageDiff(
        slug=post.slug,
        address=page.address,
        title=page.article.title,
        status="same",
        edition=page.edition,
        revision=last.number if last else None,
        revision_date=last.date if last else None,
    )


def _with_results(diff: PageDiff, was: Article, now: Article, cache: Cache) -> PageDiff:
    old, new = cache.read_json(was.body, Body), cache.read_json(now.body, Body)
    old_parts, new_parts = by_identity(
        *(_parts(body, bool(diff.previous_issue)) for body in (old, new))
    )
    numbers = _changes(*(_of_kind(parts, None) for parts in (old_parts, new_parts)))
    tables = list(_tables(*(_of_kind(parts, TABLE_KINDS) for parts in (old_parts, new_parts))))
    tests = flipped_tests(numbers, tables, new_parts, now.alpha)
    sentences = changed_sentences(
        sentences_of(old, new, (was.title, was.description)),
        sentences_of(new, old, (now.title, now.description)),
    )
    percentages = {number_in(each["value"]) for each in new["printed"] if "%" in each["text"]}
    # The outcome of a condition is told once, as a conclusion.
    conditions = {b["condition"] for b in new["branches"]} | {c["condition"] for c in now.claims}
    shown = [each for each in numbers if each.name.isidentifier() or each.name not in conditions]
    return replace(
        diff,
        conclusions=[*diff.conclusions, *seen_wording(new, old, sentences), *tests],
        numbers=shown if numbers or diff.previous_issue else list(_corrections(new, old)),
        percentages=[each.name for each in shown if number_in(each.new) in percentages],
        tables=tables,
        charts=list(_charts(_pictures(old, old_parts), _pictures(new, new_parts))),
        parameters=_changes(parameters_of(old), parameters_of(new)),
        sentences=sentences,
    )


def _corrections(new: Body, old: Body) -> Iterator[Change]:
    """Numbers that the post now works out in another way, from the same results."""
    for printed, before in reworked_numbers(new, old):
        name, value = printed["expression"], printed["value"]
        status: Status = "new" if before is None else "changed"
        yield Change(name, status, before, value, difference(before, value))


def _parts(body: Body, is_issue: bool) -> dict[str, Plain]:
    """Every simple value, table and image that a page read, by a readable name."""
    parts: dict[str, Plain] = {}
    for expression, value in values_of(body).items():
        if is_issue and expression.partition(".")[0].partition(" ")[0] == "previous":
            continue  # These are the other side of the comparison.
        name = readable(expression)
        parts.update(flattened(expression if name in parts else name, value))
    return parts


def _of_kind(parts: dict[str, Plain], kinds: tuple[str, ...] | None) -> dict[str, Plain]:
    """With no kinds, the simple values."""
    if kinds:
        return {name: value for name, value in parts.items() if kind_of(value) in kinds}
    others = (*TABLE_KINDS, "image", "plotly", "html", "chart")
    return {name: value for name, value in parts.items() if kind_of(value) not in others}


def _changes(old: Mapping[str, Plain], new: Mapping[str, Plain]) -> list[Change]:
    changed = [
        Change(name, "changed", old[name], value, difference(old[name], value))
        for name, value in new.items()
        if name in old and not is_same(value, old[name])
    ]
    changed += [Change(name, "new", new=value) for name, value in new.items() if name not in old]
    return changed + [Change(name, "gone", value) for name, value in old.items() if name not in new]


def _tables(old: dict[str, Plain], new: dict[str, Plain]) -> Iterator[TableChange]:
    for change in _changes(old, new):
        if change.status == "changed":
            yield compare_tables(change.name, change.old, change.new)
        else:
            yield TableChange(change.name, change.status)


def _pictures(body: Body, parts: dict[str, Plain]) -> dict[str, tuple[str, str, Picture | None]]:
    """By name: what tells a chart or image from any other, its title, and its file."""
    pictures: dict[str, tuple[str, str, Picture | None]] = {}
    for chart in body["charts"]:
        drawing = chart["drawing"]
        picture = Picture(image_key(drawing), "svg", chart["alt"])
        pictures[readable(chart["name"])] = (drawing["fingerprint"], drawing["title"], picture)
    for name, image in parts.items():
        if is_tagged(image) and image["$"] == "image":
            picture = Picture(image["file"], image["suffix"].lstrip("."), name)
            pictures[name] = (image["file"], "", picture)
        elif is_tagged(image) and image["$"] == "plotly":
            pictures[name] = (image["file"], "", None)  # Only a browser can draw it.
        elif is_tagged(image) and image["$"] == "html":
            pictures[name] = (image["html"], "", None)
    return pictures


def _charts(
    old: dict[str, tuple[str, str, Picture | None]], new: dict[str, tuple[str, str, Picture | None]]
) -> Iterator[ChartChange]:
    for change in _changes(*({name: p[0] for name, p in side.items()} for side in (old, new))):
        was, now = old.get(change.name), new.get(change.name)
        title = (new if now else old)[change.name][1]
        pictures = (side[2] if side else None for side in (was, now))
        yield ChartChange(change.name, change.status, title, *pictures)

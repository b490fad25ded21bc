"""A series' issues. Each is a post of its own, which later stages build like any other."""

import datetime as dt
import re
from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from playfair.base.cache import key_of
from playfair.building.analyses import Analyses
from playfair.building.issue_records import IssueRecord, read_issue_records
from playfair.building.open_project import OpenProject
from playfair.building.problems import Problems
from playfair.building.revisions import own_history
from playfair.building.variants import as_typed, by_slug, own_variant
from playfair.errors import PlayfairError, suggest
from playfair.model.plain import Plain
from playfair.model.post import Correction, Issue, Post

if TYPE_CHECKING:
    from playfair.building.issue_dates import IssueDates

MOST_ISSUES = 5000
ISO_PERIOD = re.compile(r"\d{4}(-\d\d){0,2}|\d{4}-?(q\d|w\d\d)")


class Issues:
    """Works out each series once. One that fails has no issues, and its errors are `problems`."""

    def __init__(self, project: OpenProject, analyses: Analyses, problems: Problems) -> None:
        self._project, self._analyses, self._problems = project, analyses, problems
        self._issues: dict[str, list[Post]] = {}
        self.held: list[Post] = []  # issues dated in the future

    def issues(self, series: Post) -> list[Post]:
        """Oldest first."""
        if series.file not in self._issues:
            self._issues[series.file] = []
            with self._problems.collecting(series.file):
                self._issues[series.file] = self._find_issues(replace(series, chosen=""))
        return self._issues[series.file]

    def expanded(self, post: Post) -> list[Post]:
        """The posts that one stands for. An issue that was asked for by name follows the data."""
        if not post.series:
            return [post]
        if not post.chosen:
            return self.issues(post)
        with self._problems.collecting(post.file):
            return [reopened(post, self.issue(post))] if self.issues(post) else []
        return []

    def issue(self, series: Post) -> Post:
        """The issue that was asked for by name, or else the latest, as it is published."""
        issues = {issue.slug.rpartition("/")[2]: issue for issue in self.issues(series)}
        name = series.chosen or next(reversed(issues), "")
        if name not in issues:
            message = f'this series has no issue "{name}"' if name else "this series has no issue"
            raise PlayfairError(message, file=series.file, hint=suggest(name, reversed(issues)))
        return issues[name]

    def before(self, post: Post) -> Post | None:
        if not post.issue or not post.issue.position:
            return None
        if post.file not in self._issues:
            self.issues(self._project.load(post.file))
        return next(iter(self._issues[post.file][post.issue.position - 1 :]), None)

    def in_rounds(self, posts: list[Post]) -> list[list[Post]]:
        """These posts and the issues that they need, each in a later round than its `previous`."""
        rounds: dict[str, tuple[int, Post]] = {}
        for post in posts:
            chain: list[Post] = []
            link: Post | None = post
            while link and link.address not in rounds:
                chain.append(link)
                link = None if link.is_settled else self.before(link)
            first = rounds[link.address][0] + 1 if link else 0
            rounds |= {each.address: (n, each) for n, each in enumerate(reversed(chain), first)}
        by_round = defaultdict[int, list[Post]](list)
        for number, post in rounds.values():
            by_round[number].append(post)
        return [by_round[number] for number in sorted(by_round)]

    def _find_issues(self, series: Post) -> list[Post]:
        records = self._records(series)
        values = {} if series.frozen else self._values(series)
        if series in self._problems:
            return []
        new = self._dated(series, {n: value for n, value in values.items() if n not in records})
        names = [n for n in _in_order([*values], [*records]) if n in new or n in records]
        if names and names[-1] in values and names[-1] in records:  # It is not settled yet.
            new |= self._dated(series, {names[-1]: values[names[-1]]})
        issues = [
            new[name] if name in new else self._settled(series, name, records[name])
            for name in names
        ]
        return _numbered(series, issues, [records.get(name) for name in names])

    def _records(self, series: Post) -> dict[str, IssueRecord]:
        root = self._project.root
        if records := read_issue_records(root, series.slug):
            own_history(series, f"{series.slug}/{next(reversed(records))}", self._project)
            return records
        for old in series.former_slugs:
            if read_issue_records(root, old):
                message = f"this series' issues are recorded under its old name, in history/{old}"
                raise PlayfairError(message, hint=f"Rename that folder to history/{series.slug}.")
        if series.frozen:
            hint = "Remove `frozen`, run `playfair accept`, and put it back."
            raise PlayfairError("this series is frozen, but has no recorded issue", hint=hint)
        return {}

    def _values(self, series: Post) -> dict[str, Plain]:
        [name] = series.series
        values = self._analyses.values([series], "series")[series.address].get(name, [])
        line = series.lines.get("series")
        if len(values) > MOST_ISSUES:
            message = f"this makes {len(values):,} issues, and the limit is {MOST_ISSUES:,}"
            raise PlayfairError(message, file=series.file, line=line)
        if any(as_typed(value) in ("none", "nan", "") for value in values):
            message = f'one of the values of "{name}" is missing'
            raise PlayfairError(message, file=series.file, line=line, hint="Leave it out.")
        return by_slug(series, "series", name, values)

    def _dated(self, series: Post, values: dict[str, Plain]) -> dict[str, Post]:
        """The issues at these values that are due."""
        issues = {name: _live(series, name, value, None) for name, value in values.items()}
        dates = self._dates.of([own_variant(issue) for issue in issues.values()]) if issues else {}
        due = {}
        for name, value in values.items():
            if not (date := dates.get(issues[name].address)):
                continue
            issue = _live(series, name, value, date)
            if date <= self._project.today:
                due[name] = issue
            elif self._project.shows_drafts:
                due[name] = replace(issue, draft=True, key=key_of(issue.key, "draft"))
            else:
                self.held.append(issue)
        return due

    def _settled(self, series: Post, name: str, record: IssueRecord) -> Post:
        """A past issue. Its key leaves out the post's text, so that edits do not rebuild it."""
        issue = _live(series, name, record.value, record.date)
        history = self._project.probe.state(f"tree:history/{issue.slug}")
        shown = (series.categories, series.tags, series.extra, series.draft)
        key = key_of(issue.address, history, shown)
        return replace(issue, key=key, authors=record.authors, frozen=True, body="")

    @cached_property
    def _dates(self) -> "IssueDates":
        from playfair.building.issue_dates import IssueDates

        return IssueDates(self._project, self._analyses, self._problems)


def _in_order(listed: list[str], recorded: list[str]) -> list[str]:
    """The listed names, with each unlisted recorded one after its recorded predecessor."""
    names = list(listed)
    for before, name in zip([None, *recorded], recorded, strict=False):
        if name not in names:
            names.insert(names.index(before) + 1 if before else 0, name)
    # Sort ISO periods: rows may come in any order, and the last issue counts as the latest.
    return sorted(names) if all(map(ISO_PERIOD.fullmatch, names)) else names


def _live(series: Post, name: str, value: Plain, date: dt.date | None) -> Post:
    [parameter] = series.series
    return replace(
        series,
        slug=f"{series.slug}/{name}",
        address=f"{series.address}{name}/",
        key=key_of(series.key, name, str(date)),
        date=date,
        params=series.params | {parameter: value},
        series={},
        chosen="",
        issue=Issue(series.slug, parameter, value),
        aliases=[],
        feed_id="",
        corrections=[],
    )


def _numbered(series: Post, issues: list[Post], records: list[IssueRecord | None]) -> list[Post]:
    """Give each issue its position, and the corrections made while it was the latest."""
    corrections = defaultdict[int, list[Correction]](list)
    for correction in series.corrections:
        out = [
            at for at, issue in enumerate(issues) if issue.date and issue.date <= correction.date
        ]
        corrections[max(out, default=0)].append(correction)
    numbered = []
    for at, (post, record) in enumerate(zip(issues, records, strict=True)):
        assert post.issue
        is_latest = at == len(issues) - 1
        issue = replace(
            post.issue,
            position=at,
            is_latest=is_latest,
            recorded_wording=record.wording if record else "",
        )
        numbered.append(
            replace(
                post,
                key=key_of(post.key, corrections[at]),
                issue=issue,
                corrections=corrections[at],
                aliases=series.aliases if is_latest else [],
            )
        )
    return numbered


def reopened(series: Post, issue: Post) -> Post:
    """A settled issue on today's data and text. It keeps its date and authors."""
    if not issue.is_settled or series.frozen:
        return issue
    return replace(issue, key=key_of(series.key, issue.key), frozen=False, body=series.body)


def wording_of(post: Post) -> str:
    image = [post.image] if post.image else []
    return key_of(post.title, post.description, post.body.strip(), post.notebook, *image)


def is_reworded(post: Post) -> bool:
    """Whether a recorded issue's text has been edited, so that settling would undo the edit."""
    recorded = post.issue.recorded_wording if post.issue and not post.frozen else ""
    return bool(recorded) and recorded != wording_of(post)


def record_of(post: Post) -> IssueRecord:
    assert post.issue and post.date
    position = post.issue.position
    return IssueRecord(post.issue.value, post.date, position, post.authors, wording_of(post))

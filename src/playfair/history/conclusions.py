"""The changes that alter what an article says: claims, wording, and the outcome of tests."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from playfair.document.figures import figures_in
from playfair.document.tallies import why_false
from playfair.document.text import line_of
from playfair.history.changes import Change, Conclusion, SentenceChange, TableChange
from playfair.history.naming import shares_words, told_apart
from playfair.model.article import Body, Branch, Claim
from playfair.model.plain import Plain, is_plain_number

# The fields that make a record or a table a test's result, in the toolkit and in SciPy.
P_FIELDS = ("p_value", "pvalue", "p_adjusted")
DIVISION = re.compile(r":{3,}(\s*\{[^{}]*\})?")
USUAL_LEVEL = 0.05
HIGHEST_LEVEL = 0.2  # A larger `alpha` is some other parameter, such as a penalty.


def broken_claims(new: list[Claim], old: list[Claim]) -> Iterator[Conclusion]:
    before = {claim["id"]: claim for claim in old}
    for claim in (claim for claim in new if not claim["holds"]):
        was = before.get(claim["id"])
        evidence = why_false(claim)
        if was and was["values"] and was["values"] != claim["values"]:
            evidence += f" (before: {was['values']})"
        place = _place(claim)
        yield Conclusion(
            "claim", claim["words"], "holds" if was else None, "false", evidence, place
        )


def switched_wording(new: Body, old: Body) -> Iterator[Conclusion]:
    return iter(
        dict.fromkeys(
            Conclusion("wording", now["condition"], was["words"], now["words"], place=_place(now))
            for was, now in _switches(new, old)
            if was["words"] != now["words"] or "…" in now["words"]
        )
    )


def seen_wording(new: Body, old: Body, sentences: list[SentenceChange]) -> Iterator[Conclusion]:
    """The changes of branch that a reader can see: not a CSS class or a link's address."""
    switches = list(switched_wording(new, old))
    runs = [run for sentence in sentences for run in sentence.runs if run.kind != "same"]
    cells = [_cells(body) if switches else Counter[tuple[str, str]]() for body in (old, new)]
    went = " ".join([*(run.old for run in runs), *(cell for _, cell in cells[0] - cells[1])])
    came = " ".join([*(run.new for run in runs), *(cell for _, cell in cells[1] - cells[0])])
    for switch in switches:
        was, now = _as_read(switch.old or ""), _as_read(switch.new)
        is_choice_of_value = switch.old == switch.new  # as in `a if up else b`
        if is_choice_of_value or shares_words(was, went) or shares_words(now, came):
            yield replace(switch, old=was, new=now)


def _as_read(words: str) -> str:
    """A branch's text without its markup."""
    from markdown_it import MarkdownIt

    return line_of(MarkdownIt().renderInline(DIVISION.sub(" ", words)))


def _cells(body: Body) -> Counter[tuple[str, str]]:
    """Each with the first of its row."""
    rows = (row for figure in figures_in(body["html"]) for row in figure.rows)
    return Counter((row[0], cell) for row in rows for cell in row)


def _switches(new: Body, old: Body) -> Iterator[tuple[Branch, Branch]]:
    olds = _by_condition(old)
    for condition, after in _by_condition(new).items():
        before = olds.get(condition, [])
        if len(before) == len(after):
            yield from (
                (b, a) for b, a in zip(before, after, strict=True) if b["taken"] != a["taken"]
            )
        elif before:  # The loop's length changed, so report only a newly taken branch.
            taken = {branch["taken"] for branch in before}
            yield from ((before[0], branch) for branch in after if branch["taken"] not in taken)


def _by_condition(body: Body) -> dict[str, list[Branch]]:
    branches: dict[str, list[Branch]] = {}
    for branch in body["branches"]:
        branches.setdefault(branch["condition"], []).append(branch)
    return branches


def _place(found: Branch | Claim) -> str:
    return f"{found['file']}:{found['line']}"


def flipped_tests(
    numbers: list[Change], tables: list[TableChange], values: dict[str, Plain], alpha: Plain
) -> Iterator[Conclusion]:
    """`values` has all that the page read, and `alpha` is its parameter of that name."""
    fields = [(number, *number.name.rpartition(".")[::2]) for number in numbers]
    found = [(test or field, n.old, n.new) for n, test, field in fields if field in P_FIELDS]
    found += [
        (f"{table.name}: {cell.row}", cell.old, cell.new)
        for table in tables
        for cell in table.cells
        if cell.column in P_FIELDS
    ]
    for test, old, new in found:
        if not (is_plain_number(old) and is_plain_number(new) and 0 <= old <= 1 and 0 <= new <= 1):
            continue
        level = _level(alpha, values.get(f"{test}.confidence"))
        if (old < level) != (new < level):
            outcomes = ["significant" if p < level else "not significant" for p in (old, new)]
            evidence = "p was {} and is {}".format(*told_apart(old, new))
            evidence += f", at the {100 * level:g}% level"
            yield Conclusion("test", test, outcomes[0], outcomes[1], evidence)


def _level(alpha: Plain, confidence: Plain) -> float:
    if isinstance(alpha, float) and 0 < alpha <= HIGHEST_LEVEL:
        return alpha
    return round(1 - confidence, 10) if isinstance(confidence, float) else USUAL_LEVEL

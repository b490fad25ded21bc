"""How far each claim holds, across the settings that readers can explore.

A tally counts only the controls that change what a claim rests on, and only the settings at which
the page says the same thing.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from msgspec import Struct

from playfair.model.article import Claim
from playfair.model.site import Control, Page, Setting
from playfair.wording.phrases import Phrase, phrase

Position = tuple[int, ...]
Outcome = Literal["holds", "fails", "reworded", "absent"]
MARKS = {"holds": "y", "fails": "n", "reworded": "~", "absent": "-"}
# A slider with more stops than this is summed up by its stretches, if they are few.
FEW_STOPS = 6
MOST_STRETCHES = 3


class Outcomes(NamedTuple):
    positions: dict[Outcome, list[Position]]
    marks: str  # one for each setting, with the last control varying fastest
    summary: Phrase  # "holds in 3 of 4 settings", or "holds from 400 to 5,000"
    span: Phrase | None  # "400 to 5,000", if it holds on just one part of a slider


class Tally(Struct, frozen=True):
    claim: Claim
    controls: tuple[int, ...]  # those that matter. The others stay where they are.
    outcomes: Outcomes

    def at(self, outcome: Outcome) -> list[Position]:
        return self.outcomes.positions.get(outcome, [])

    @property
    def holds(self) -> list[Position]:
        return self.at("holds")

    @property
    def fails(self) -> list[Position]:
        return self.at("fails")

    @property
    def absent(self) -> list[Position]:
        """Where an `{% if %}` leaves the claim out."""
        return self.at("absent")

    @property
    def total(self) -> int:
        return len(self.outcomes.marks)

    @property
    def summary(self) -> Phrase:
        return self.outcomes.summary

    def __str__(self) -> str:
        return str(self.summary)


class _Made(NamedTuple):
    """A claim as one setting makes it."""

    holds: bool
    evidence: str
    wording: str


class Tallies:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._positions = sorted(setting.position for setting in page.settings)
        self._outcomes: dict[object, Outcomes] = {}
        self._made = defaultdict[str, dict[Position, _Made]](dict)
        for setting in page.settings:
            for claim in setting.article.claims:
                grounds = setting.article.grounds[claim["id"]]
                self._made[claim["id"]][setting.position] = _Made(claim["holds"], **grounds)
        self._controls = {id: self._controls_that_matter(id) for id in self._made}

    def at(self, setting: Setting) -> list[Tally]:
        """Of the claims that a setting makes, in its words. One that no control moves has none."""
        claims = (claim for claim in setting.article.claims if self._controls[claim["id"]])
        tallies = (self._tally(claim, setting.position) for claim in claims)
        return sorted(tallies, key=lambda tally: tally.claim["line"])

    def of_every_wording(self) -> Iterator[Tally]:
        """Beginning with the published setting's."""
        seen = set()
        for setting in sorted(self._page.settings, key=lambda s: s.article != self._page.article):
            for claim in setting.article.claims:
                id = claim["id"]
                if (
                    self._controls[id]
                    and (key := (id, setting.article.grounds[id]["wording"])) not in seen
                ):
                    seen.add(key)
                    yield self._tally(claim, setting.position)

    def _controls_that_matter(self, id: str) -> tuple[int, ...]:
        made = self._made[id]

        def matters(control: int) -> bool:
            found: dict[Position, object] = {}
            for position in self._positions:
                others = position[:control] + position[control + 1 :]
                grounds = made[position][:2] if position in made else None
                if found.setdefault(others, grounds) != grounds:
                    return True
            return False

        return tuple(filter(matters, range(len(self._positions[0]))))

    def _tally(self, claim: Claim, here: Position) -> Tally:
        made, controls = self._made[claim["id"]], self._controls[claim["id"]]
        still = [control for control in range(len(here)) if control not in controls]

        def outcome(position: Position) -> Outcome:
            if position not in made:
                return "absent"
            if made[position].wording != made[here].wording:
                return "reworded"
            return "holds" if made[position].holds else "fails"

        # Settings that agree on these share their outcomes, which saves a pass for each.
        key = claim["id"], made[here].wording, tuple(here[at] for at in still)
        if key not in self._outcomes:
            reached = (p for p in self._positions if all(p[at] == here[at] for at in still))
            outcomes = {position: outcome(position) for position in reached}
            self._outcomes[key] = _gathered(outcomes, self._page.controls, controls)
        return Tally(claim, controls, self._outcomes[key])


def _gathered(
    outcomes: dict[Position, Outcome], controls: Sequence[Control], moving: tuple[int, ...]
) -> Outcomes:
    positions: dict[Outcome, list[Position]] = {}
    for position, outcome in outcomes.items():
        positions.setdefault(outcome, []).append(position)
    marks = "".join(MARKS[outcome] for outcome in outcomes.values())
    control = controls[moving[0]]
    is_slider = len(moving) == 1 and control.kind == "number" and len(marks) > FEW_STOPS
    stretches = _stretches(marks, control.texts) if is_slider else []
    if not 0 < len(stretches) <= MOST_STRETCHES:
        held = phrase(
            "holds in {n:count} of {total:count} settings", n=marks.count("y"), total=len(marks)
        )
        return Outcomes(positions, marks, _with_the_rest(held, marks), None)
    values = [
        phrase("at {value}", value=low)
        if low == high
        else phrase("from {low} to {high}", low=low, high=high)
        for low, high in stretches
    ]
    if len(values) > 1:
        values = [phrase("{first} and {second}", first=values[:-1], second=values[-1])]
    held = phrase("holds {values}", values=values)
    if len(controls) > 1:
        held = phrase("holds {values} ({control})", values=values, control=control.label)
    (low, high), *others = stretches
    is_one_part = not others and low != high and marks.strip("y")
    span = phrase("{low} to {high}", low=low, high=high) if is_one_part else None
    return Outcomes(positions, marks, held, span)


def _stretches(marks: str, texts: list[str]) -> list[tuple[str, str]]:
    """The first and last value of each run of settings at which a claim holds."""
    runs = groupby(zip(marks, texts, strict=True), lambda pair: pair[0])
    held = ([text for _, text in run] for mark, run in runs if mark == MARKS["holds"])
    return [(run[0], run[-1]) for run in held]


def _with_the_rest(holds: Phrase, marks: str) -> Phrase:
    reworded, absent = marks.count(MARKS["reworded"]), marks.count(MARKS["absent"])
    fields = {"holds": holds, "reworded": reworded, "absent": absent}
    if reworded and absent:
        return phrase(
            "{holds}, is worded otherwise in {reworded:count}, and is not made in {absent:count}",
            **fields,
        )
    if reworded:
        return phrase("{holds}, and is worded otherwise in {reworded:count}", **fields)
    return phrase("{holds}, and is not made in {absent:count}", **fields) if absent else holds


def describe_setting(controls: Sequence[Control], position: Position, tally: Tally) -> str:
    """A setting by the controls that matter to a claim: "Cutoff: 5, Test: rank-sum"."""
    named = ((controls[at], position[at]) for at in tally.controls)
    return ", ".join(f"{control.label}: {control.texts[index]}" for control, index in named)


def why_false(claim: Claim) -> str:
    return f"{claim['condition']}, but {claim['values']}" if claim["values"] else claim["condition"]

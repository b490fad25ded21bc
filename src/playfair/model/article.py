"""What rendering a post gives."""

from typing import NamedTuple, NotRequired, TypedDict

from msgspec import Struct

from playfair.model.drawing import Drawing
from playfair.model.plain import Plain, PlainPhrase
from playfair.model.result import NotebookResult, Parameter


class Claim(TypedDict):
    id: str  # the same at every setting
    file: str
    line: int
    words: str
    condition: str
    values: str  # "uplift.ci_low = -0.42"
    holds: bool


class Grounds(TypedDict):
    """Digests that tell whether two settings made a claim alike. No revision stores them."""

    evidence: str  # of all that its condition looked at
    wording: str  # of its words, but for the numbers in them


class Printed(TypedDict):
    """One `{{ }}` that printed a number."""

    expression: str  # without the filters that format it
    value: Plain  # before those filters
    text: str


class Branch(TypedDict):
    """What one `{% if %}` came to."""

    id: str
    file: str
    line: int
    condition: str
    taken: int  # 0 for the first branch
    words: str  # that branch's own text


class SectionHeading(TypedDict):
    id: str
    level: int
    text: str


class Chart(TypedDict):
    name: str  # the output that it shows
    alt: str
    drawing: Drawing


class WithoutAlt(NamedTuple):
    file: str
    line: int | None
    image: str | None  # its file's name, or None for a figure


class Body(TypedDict):
    html: str  # the markup of charts[n] belongs at each <!--chart:n-->
    charts: list[Chart]
    headings: list[SectionHeading]
    parameters: dict[str, Parameter]
    values: dict[str, Plain]  # what the template read, by expression: "uplift.estimate"
    branches: list[Branch]
    without_alt: list[WithoutAlt]
    printed: list[Printed]
    printed_at: list[tuple[int, int]] | None  # where in `html` each `{{ }}` is; None in format 1
    typed_numbers: list[tuple[str, int | None]]  # each number typed in the prose, and its line
    linked: dict[str, str]  # the key of each linked file, by its path from the post's folder
    link_lines: dict[str, int | None]  # where the post first writes each link
    language: NotRequired[str]  # Format 1 does not say.
    notebook: NotRequired[NotebookResult]
    phrases: NotRequired[dict[str, PlainPhrase]]  # those of the Result that were translated


def in_other_languages(first: Body, second: Body) -> bool:
    return len({body["language"] for body in (first, second) if "language" in body}) > 1


class Article(Struct, frozen=True):
    """A post at one set of parameters. Title and description are finished text."""

    title: str
    description: str
    body: str  # key of a Body
    words: int
    claims: list[Claim]
    files: dict[str, str]  # all that the body links to: path in the site, key
    image: str | None  # the post's own `image`: a path in the site, or a URL
    first_chart: str | None  # key of the first chart's standalone SVG
    libraries: dict[str, str]
    modules: dict[str, str]  # as in a Result, but empty unless the settings show source
    data_files: dict[str, str]  # what the analysis read: path, digest
    notes: list[str]  # advice for the author
    alpha: Plain = None  # its parameter of that name, published or not, at which tests are judged
    grounds: dict[str, Grounds] = {}  # by the claim's id


def downloads_of(body: Body) -> dict[str, str]:
    """Behind "Save image" and "Download CSV": path in the site, key."""
    drawings = (chart["drawing"] for chart in body["charts"])
    return {path: d["files"][path] for d in drawings for path in (d["image"], d["csv"]) if path}

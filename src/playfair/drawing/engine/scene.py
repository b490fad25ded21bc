"""Reads the SVG that Vega draws."""

import re
from collections import defaultdict
from typing import NamedTuple, TypedDict
from xml.etree.ElementTree import Element, fromstring

from msgspec import Struct
from msgspec.structs import replace

from playfair.base.text_width import FONT_SIZE, Font, width_of
from playfair.errors import PlayfairError

MOST_MARKS = 50_000

_TRANSLATION = re.compile(r"translate\(([^,]+),([^)]+)\)")
_DOTS = re.compile(r" dots-(\d+)")
_GUIDE = re.compile(r" ((?:axis|legend)-\d+)$")


class Label(Struct, frozen=True):
    text: str
    font: Font
    x: float
    y: float
    indent: float  # how far a legend's label is from the start of its entry

    @property
    def width(self) -> float:
        return width_of(self.text, self.font)


Labels = dict[str, list[Label]]  # by the name that `guides` gave their axis or legend


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class DotColumns(TypedDict):
    """A layer of circles. In the SVG it has only one circle of each look."""

    x: list[float]
    y: list[float]
    look: list[int]
    description: list[str]


class Scene:
    """A drawing, and what can be measured on it."""

    def __init__(
        self, svg: str, dots: list[DotColumns], boxes: dict[str, list[list[list[float]]]]
    ) -> None:
        count = svg.count("<path") + svg.count("<text") + svg.count("<line")
        count += sum(len(layer["x"]) - len(set(layer["look"])) for layer in dots)
        if count > MOST_MARKS:
            raise too_many_marks(f"about {round(count, -3):,}")
        self.root = fromstring(svg.replace(' xmlns="http://www.w3.org/2000/svg"', "", 1))
        self.width, self.height = (_size(self.root.attrib[name]) for name in ("width", "height"))
        self._dots = dots
        # By a mark's name, the boxes of its shapes in each panel, unless there are very many.
        self.boxes = {
            name: [[Box(*box) for box in panel] for panel in panels]
            for name, panels in boxes.items()
        }
        self.labels: Labels = defaultdict(list)
        self._find_labels(self.root, 0, 0)

    @property
    def plot_width(self) -> float:
        frame = self.root.find(".//path[@class='background']")
        across = re.search(r"h([\d.]+)", "" if frame is None else frame.get("d", ""))
        return float(across[1]) if across else self.width

    def dots_of(self, layer: Element) -> DotColumns | None:
        found = _DOTS.search(layer.get("class", ""))
        return self._dots[int(found[1])] if found else None

    def labels_at(self, width: int) -> Labels:
        """Where the labels would be if the same view were drawn at another width."""
        shrink = max(0, 1 - (self.width - width) / max(self.plot_width, 1))
        return {
            name: [replace(label, x=label.x * shrink) if "axis" in name else label for label in row]
            for name, row in self.labels.items()
        }

    def _find_labels(self, group: Element, x: float, y: float) -> None:
        across, down = position(group)
        x, y, kind = x + across, y + down, group.get("class", "mark-group")
        if guide := _GUIDE.search(kind):
            for text in group.iter("text"):
                across, down = position(text)
                indent = across if "legend" in guide[1] and len(group) == 1 else 0
                font = Font(max(font_size(text), FONT_SIZE), text.get("font-weight") == "bold")
                words = max(text.itertext(), key=len, default="")
                self.labels[guide[1]].append(Label(words, font, x + across, y + down, indent))
        elif kind.startswith(("mark-group", "marks")):
            for child in group.iterfind("g"):
                self._find_labels(child, x, y)


def too_many_marks(count: str) -> PlayfairError:
    return PlayfairError(
        f"this chart draws {count} marks, and the limit is {MOST_MARKS:,}",
        hint="Aggregate or bin its data, or draw it as points or lines, which are thinned.",
    )


def position(element: Element) -> tuple[float, float]:
    found = _TRANSLATION.match(element.get("transform", ""))
    return (float(found[1]), float(found[2])) if found else (0, 0)


def font_size(text: Element) -> float:
    return float(text.get("font-size", "11").removesuffix("px"))


def _size(text: str) -> int:
    if not re.fullmatch(r"\d{1,5}(\.\d+)?", text):
        raise PlayfairError(
            "this chart has no sensible size",
            hint="Check that its data is not empty, and that no axis has thousands of categories.",
        )
    return max(1, round(float(text)))

"""Simplifies axes and legends, and makes their labels fit once a trial drawing has shown them."""

import itertools
import json
import re
from collections.abc import Iterator

from msgspec import Struct

from playfair.base.text_width import BOLD, FONT_SIZE, Font, width_of, wrap, wrap_expression
from playfair.drawing.engine.scene import Label, Labels
from playfair.drawing.specs.locales import tick_formats
from playfair.drawing.specs.search import Spec, groups, objects
from playfair.drawing.specs.theme import THEME
from playfair.model.plain import listed

LINE = 12
WIDEST_BAR = 100
MOST_NAMES_IN_FULL = 80
_DEFAULT_TICKS = re.compile(r"ceil\((\w+)/40\)")


class Choices(Struct, frozen=True):
    """What the author set in Vega-Lite, which can no longer be told once it is compiled."""

    grid: bool
    level_labels: bool

    @classmethod
    def of(cls, spec: Spec) -> "Choices":
        nodes = list(objects(spec))
        return cls(
            grid=any(node.get("grid") is True for node in nodes),
            level_labels=any(node.get("labelAngle") == 0 for node in nodes),
        )


def prepare(vega: Spec, choices: Choices, locale: Spec, is_narrow: bool) -> None:
    scales = _scales(vega)
    for path in groups(vega):
        if "axes" in path[-1] and not choices.grid:
            axes = path[-1]["axes"]
            path[-1]["axes"] = [axis for axis in axes if not _is_upright_grid(axis, scales)]
    for number, axis in enumerate(_guides(vega, "axes")):
        _prepare_axis(axis, scales.get(axis["scale"], "linear"), locale)
        if axis.get("labels", True):
            _labels(axis)["name"] = f"axis-{number}"
    for number, legend in enumerate(_guides(vega, "legends")):
        _labels(legend)["name"] = f"legend-{number}"
        if is_narrow and _side(legend, vega) in ("left", "right"):
            legend.update(orient="top", direction="horizontal")


def wrap_titles(vega: Spec, room: int) -> None:
    for path in groups(vega):
        group = path[-1]
        width, height = (_extent(vega, group, name) for name in ("width", "height"))
        across = min(width or room, room - 60)
        for axis in group.get("axes", []):
            is_level = axis["orient"] in ("top", "bottom")
            _wrap_title(axis, "title", across if is_level else max(height or 300, 120))
        for legend in group.get("legends", []):
            _wrap_title(legend, "title", room - 70)
        if isinstance(title := group.get("title"), dict):
            _wrap_title(title, "text", max(across, 110), title.get("fontSize", 12))
            _wrap_title(title, "subtitle", max(across, 110))
            if width and title.get("style") == "guide-label" and "orient" not in title:
                _wrap_header(title, width)


def fit_rows(vega: Spec, shown: Labels, room: int) -> bool:
    """Wrap the labels of rows that take too much room, and say whether there were any."""
    before = json.dumps(vega)
    for axis, labels in _category_axes(vega, shown, ("left", "right")):
        _fit_row_labels(vega, axis, labels, room)
    return json.dumps(vega) != before


def fit_across(vega: Spec, shown: Labels, choices: Choices, room: int) -> bool:
    """Likewise for the labels of columns, which may also turn or thin out, and for legends."""
    before = json.dumps(vega)
    for axis, labels in _category_axes(vega, shown, ("top", "bottom")):
        if not axis.get("labelAngle"):
            _fit_column_labels(vega, axis, labels, choices)
        _slim_bars(vega, axis["scale"], _step([label.x for label in labels]))
    for legend in _guides(vega, "legends"):
        entries = shown.get(_labels(legend)["name"])
        if entries and _side(legend, vega) in ("top", "bottom"):
            _fit_legend(vega, legend, entries, room)
    return json.dumps(vega) != before


def tighten_legends(vega: Spec, shown: Labels, room: int) -> bool:
    """Take a column from any legend that is still too wide, and say whether one was."""
    too_wide = [
        legend
        for legend in _guides(vega, "legends")
        if legend.get("columns", 1) != 1 and isinstance(legend["columns"], int)
        if _right_edge(shown.get(_labels(legend)["name"], [])) > room
    ]
    for legend in too_wide:
        legend["columns"] = max(1, legend["columns"] - 1)
    return bool(too_wide)


def legend_sides(vega: Spec) -> set[object]:
    return {_side(legend, vega) for legend in _guides(vega, "legends")}


def lift_inner_legends(vega: Spec, is_squeezed: bool) -> None:
    """Move legends above a plot whose size has changed, where they might now cover its marks.

    One in a corner moves only if the plot is much smaller than it was meant to be.
    """
    for legend in _guides(vega, "legends"):
        side = str(_side(legend, vega))
        is_by_hand = side == "none" or legend.get("offset") in range(-999, 0)
        if is_by_hand or (is_squeezed and "-" in side):
            for key in ("legendX", "legendY", "offset"):
                legend.pop(key, None)
            legend.update(orient="top", direction="horizontal")


def _category_axes(
    vega: Spec, shown: Labels, sides: tuple[str, str]
) -> Iterator[tuple[Spec, list[Label]]]:
    scales = _scales(vega)
    for axis in _guides(vega, "axes"):
        labels = shown.get(axis.get("encode", {}).get("labels", {}).get("name"))
        if labels and axis["orient"] in sides and scales.get(axis["scale"]) in ("band", "point"):
            yield axis, labels


def _prepare_axis(axis: Spec, scale_type: str, locale: Spec) -> None:
    count = axis.get("tickCount")
    if isinstance(count, dict) and (size := _DEFAULT_TICKS.fullmatch(count.get("signal", ""))):
        spacing = 80 if axis["orient"] in ("top", "bottom") else 55
        count["signal"] = f"max({size[1]} > 150 ? 4 : 2, ceil({size[1]}/{spacing}))"
    if "format" in axis or not axis.get("labels", True):
        return
    if scale_type in ("time", "utc"):
        axis["format"] = tick_formats(locale)
    elif scale_type == "linear":
        ends = f"domain({json.dumps(axis['scale'])})"
        is_year = f"{ends}[0] >= 1700 && {ends}[1] <= 2100 && {ends}[1] > 1700"
        year = "datum.value % 1 ? '' : format(datum.value, 'd')"
        text = {"signal": f"{is_year} && {ends}[1] - {ends}[0] > 1 ? ({year}) : datum.label"}
        _labels(axis).setdefault("update", {}).setdefault("text", text)


def _is_upright_grid(axis: Spec, scales: dict[str, str]) -> bool:
    """Upright lines help only where the values run across, as in a chart of level bars."""
    is_upright = axis.get("grid") and axis["orient"] in ("top", "bottom")
    across = scales.get(axis.get("gridScale", ""), "band")
    return bool(is_upright) and axis.get("labels") is False and across not in ("band", "point")


def _fit_row_labels(vega: Spec, axis: Spec, labels: list[Label], room: int) -> None:
    widest, step = max(label.width for label in labels), _step([label.y for label in labels])
    if step < FONT_SIZE - 1:
        axis.setdefault("labelOverlap", True)
    limit = room * 0.38
    if widest <= limit or "labelLimit" in axis:
        return
    steps = [s for s in vega.get("signals", []) if s["name"] == f"{axis['scale']}_step"]
    most_lines = 4 if steps and "value" in steps[0] else max(1, int(step // LINE))
    while limit < room * 0.55 and _depth(labels, limit) > most_lines:
        limit += 8
    lines = min(_depth(labels, limit), most_lines)
    _wrap_labels(axis, labels, limit, lines, is_centred=True)
    if steps and "value" in steps[0]:
        steps[0]["value"] = max(steps[0]["value"], lines * LINE + 6)


def _fit_column_labels(vega: Spec, axis: Spec, labels: list[Label], choices: Choices) -> None:
    step = _step([label.x for label in labels]) - 4
    if max(label.width for label in labels) <= step:
        return
    words = [width_of(word, label.font) for label in labels for word in label.text.split()]
    is_sequence = all(re.search(r"\d", label.text) for label in labels) and len(labels) > 8
    if max(words, default=0) <= step + 2 and _depth(labels, step + 2) <= 4:
        _wrap_labels(axis, labels, step + 2, 4)
    elif is_sequence or choices.level_labels:
        axis.setdefault("labelOverlap", True)
    else:
        is_slanted = step > 14 and labels[0].width < 70
        axis.update(labelAlign="right", labelBaseline="middle")
        axis.update(labelAngle=-45 if is_slanted else -90, labelSeparation=0)
        axis.setdefault("labelLimit", 140)
        missing = len(labels) * (FONT_SIZE - 4 - step)
        if missing > 0 and len(labels) <= MOST_NAMES_IN_FULL and "width" in vega:
            vega["width"] += round(missing)  # better to scroll than to hide names
        elif missing > 0:
            axis.setdefault("labelOverlap", True)


def _slim_bars(vega: Spec, name: str, step: float) -> None:
    for scale in vega.get("scales", []):
        is_ours = scale.get("paddingInner") == THEME["scale"]["barBandPaddingInner"]
        if scale["name"] == name and is_ours and step > 1.5 * WIDEST_BAR:
            gap = round(1 - WIDEST_BAR / step, 2)
            scale.update(paddingInner=gap, paddingOuter=gap / 2)


def _fit_legend(vega: Spec, legend: Spec, labels: list[Label], room: int) -> None:
    indent = max(label.indent for label in labels)
    start = min(label.x - label.indent for label in labels)
    titles = [width_of(line, BOLD) for line in listed(legend.get("title")) if isinstance(line, str)]
    if max(_right_edge(labels), start + max(titles, default=0)) <= room - 2:
        return
    if start > 70 and "layout" not in vega:  # reach back over the labels of a single view's rows
        layout = vega["config"]["legend"].setdefault("layout", {})
        layout.setdefault(_side(legend, vega), {})["anchor"] = "end"
        start = 4
    if not indent:  # a bar of colour
        return
    room_left = room - start - 4
    widths = [indent + label.width + 12 for label in labels]

    def across(columns: int) -> float:
        return sum(max(widths[column::columns]) for column in range(columns)) - 12

    fitting = (n for n in range(min(len(labels), 12), 0, -1) if across(n) <= room_left)
    legend.update(columns=next(fitting, 1), direction="horizontal", gridAlign="each")
    if across(1) > room_left:
        _wrap_labels(legend, labels, room_left - indent, 6)


def _wrap_labels(
    guide: Spec, labels: list[Label], width: float, most_lines: int, is_centred: bool = False
) -> None:
    wrapped = {label.text: wrap(label.text, width, label.font) for label in labels}
    for lines in wrapped.values():
        if lines[most_lines:]:
            lines[most_lines - 1 :] = [lines[most_lines - 1] + "…"]
    channels = _labels(guide).setdefault("update", {})
    text = channels.get("text", {}).get("signal", "datum.label")
    place = f"indexof({json.dumps(list(wrapped))}, trim('' + ({text})))"
    channels["text"] = {"signal": f"{json.dumps(list(wrapped.values()))}[{place}] || ({text})"}
    channels["lineHeight"] = {"value": LINE}
    if is_centred:
        lifts = [(1 - len(lines)) * LINE / 2 for lines in wrapped.values()]
        channels["dy"] = {"signal": f"{lifts}[{place}] || 0"}


def _wrap_title(owner: Spec, key: str, width: float, size: object = FONT_SIZE) -> None:
    lines = listed(owner.get(key))
    if lines and all(isinstance(line, str) for line in lines):
        bold = Font(size if isinstance(size, int | float) else FONT_SIZE, is_bold=True)
        wrapped = [part for line in lines for part in _title_lines(line, width, bold)]
        if len(wrapped) > len(lines):
            owner[key] = wrapped


def _title_lines(text: str, width: float, font: Font) -> list[str]:
    """A word may stand out a little, rather than lose its last letters to another line."""
    longest = max((width_of(word, font) for word in text.split()), default=0)
    return wrap(text, width, font, split_words=longest > width + 25)


def _wrap_header(title: Spec, width: float) -> None:
    """A panel's name is known only to Vega, so an expression wraps it."""
    if isinstance(title["text"], dict):
        text = title["text"]["signal"]
        lines = wrap_expression(text, width + 12, 6, BOLD, split_words=False)
        title["text"] = {"signal": f"isArray({text}) ? ({text}) : {lines}"}


def _extent(vega: Spec, group: Spec, dimension: str) -> float | None:
    size = group.get("encode", {}).get("update", {}).get(dimension, {"signal": dimension})
    signals = {signal["name"]: signal.get("value") for signal in vega.get("signals", [])}
    found = (signals | {dimension: vega.get(dimension)}).get(size.get("signal"))
    return found if isinstance(found, int | float) else None


def _right_edge(labels: list[Label]) -> float:
    return max((label.x + label.width for label in labels), default=0)


def _depth(labels: list[Label], width: float) -> int:
    return max(len(wrap(label.text, width, label.font)) for label in labels)


def _step(positions: list[float]) -> float:
    gaps = [after - before for before, after in itertools.pairwise(sorted(set(positions)))]
    return min(gaps, default=200)


def _scales(vega: Spec) -> dict[str, str]:
    found = (scale for path in groups(vega) for scale in path[-1].get("scales", []))
    return {scale["name"]: scale.get("type", "linear") for scale in found}


def _guides(vega: Spec, kind: str) -> Iterator[Spec]:
    return (guide for path in groups(vega) for guide in path[-1].get(kind, []))


def _labels(guide: Spec) -> Spec:
    labels: Spec = guide.setdefault("encode", {}).setdefault("labels", {})
    return labels


def _side(legend: Spec, vega: Spec) -> object:
    return legend.get("orient") or vega["config"].get("legend", {}).get("orient")

"""Gets the values behind each mark out of Vega, for tooltips and for the table view.

Vega's drawing holds no data, so each mark is told to write its values in its description.
"""

import itertools
import json
import re

from msgspec import Struct

from playfair.drawing.specs.search import (
    STRING,
    Spec,
    encoding,
    groups,
    marks,
    objects,
    properties,
    read,
    split,
    steps,
    unquoted,
)
from playfair.model.plain import listed

SEPARATOR = "\ufdd0"  # a non-character, which `rows.drawable_json` keeps out of the data
PATHS = ("line", "area", "trail")

_UNSEEN = {"tooltip", "description", "href", "defined", "cursor", "zindex", "ariaRoleDescription"}
_LINK = "^(https?://|mailto:|(?!null$|undefined$)[^:]+$)"
FIELD = rf"datum(?:\[(?:{STRING})\])+"
_NUMBER = re.compile(rf"\bformat\(({FIELD}(?:\s*-\s*{FIELD})?), ({STRING})\)")
_DAY = re.compile(rf"""\b(time|utc)Format\(({FIELD}), ['"](%b %d, %Y|%x)['"]\)""")


class ShownValue(Struct, frozen=True):
    label: str
    text: str  # an expression for the value as a reader sees it
    compiled: str = ""  # the expression that Vega-Lite wrote


def has_own_tooltips(spec: Spec) -> bool:
    return any(node.get("tooltip") not in (None, False, {"value": None}) for node in objects(spec))


def silence(spec: Spec) -> None:
    """Keep `tooltip=None` recognisable after compiling, and `content="data"` to what is drawn."""
    channels = [id(node["encoding"]) for node in objects(spec) if "encoding" in node]
    for node in objects(spec):
        tooltip = node.get("tooltip", True)
        if tooltip in (None, False, {"value": None}):
            node["tooltip"] = {"value": " "} if id(node) in channels else " "
        elif tooltip == {"content": "data"}:
            node["tooltip"] = True


def guard_links(vega: Spec) -> None:
    """Leave a mark unlinked where its link is missing, or is not to a page."""
    for mark, _ in marks(vega):
        for rule in listed(encoding(mark).get("href")):
            link = rule.get("signal") or json.dumps(rule.pop("value", None))
            rule["signal"] = f"test(regexp('{_LINK}', 'i'), ({link})) ? ({link}) : null"


def add_tooltips(vega: Spec, own_only: bool) -> list[list[str]]:
    """Describe marks by the number of a list of labels, which this gives, and their values."""
    labels: list[list[str]] = []
    for mark, path in marks(vega):
        entries = tooltip_entries(mark, path, own_only)
        _forget_text(mark)
        if entries:
            target = _tooltip_points(mark, path[-1]) if mark["type"] in PATHS else mark
            _describe(target, len(labels), [entry.text for entry in entries], mark)
            labels.append([entry.label for entry in entries])
    return labels


def describe_once(vega: Spec) -> None:
    """Have Vega write descriptions when marks are made, and not again each time it moves them."""
    sources = json.dumps([path[-1].get("data") for path in groups(vega)])
    if any(word in sources for word in ("width", "height", "scale(")):  # rows follow the size
        return
    for mark, _ in marks(vega):
        if "description" in encoding(mark):
            description = encoding(mark).pop("description")
            mark["encode"].setdefault("enter", {})["description"] = description


def add_live_tooltips(vega: Spec, own_only: bool) -> None:
    for mark, path in marks(vega):
        entries = tooltip_entries(mark, path, own_only)
        _forget_text(mark)
        if not entries:
            continue
        if mark["type"] in PATHS:
            mark = _tooltip_points(mark, path[-1])
            target = {"size": 200, "shape": "circle", "fill": "transparent"}
            encoding(mark).update({name: {"value": value} for name, value in target.items()})
        pairs = ",".join(f"[{json.dumps(entry.label)},{entry.text}]" for entry in entries)
        encoding(mark)["tooltip"] = {"signal": f"[{pairs}]"}
        mark["interactive"] = True


def tooltip_entries(mark: Spec, path: tuple[Spec, ...], own_only: bool) -> list[ShownValue]:
    if "tooltip" not in encoding(mark) and not own_only and mark["type"] != "text":
        return drawn_entries(mark, path)
    return own_entries(mark)


def own_entries(mark: Spec) -> list[ShownValue]:
    """What the author's tooltip says, in the author's formats."""
    return [ShownValue(e.label, _readable(e.text), e.text) for e in _tooltip_as_compiled(mark)]


def _tooltip_as_compiled(mark: Spec) -> list[ShownValue]:
    tooltip = listed(encoding(mark).get("tooltip"))[-1:] or [{}]
    if str(tooltip[0].get("value") or "").strip():
        return [ShownValue("", json.dumps(tooltip[0]["value"]))]
    signal = tooltip[0].get("signal", "datum")
    if not signal.startswith("{"):
        return [] if signal == "datum" else [ShownValue("", signal)]
    pairs = [split(pair, ":") for pair in split(signal[1:-1], ",") if pair]
    labels = [unquoted(key) if key[0] in "\"'" else key for key, *_ in pairs]
    return [
        ShownValue(label, ":".join(pair[1:])) for label, pair in zip(labels, pairs, strict=True)
    ]


def drawn_entries(
    mark: Spec, path: tuple[Spec, ...], scales: set[str] | None = None
) -> list[ShownValue]:
    """What a reader can see of a mark: not, say, an id that only keeps lines apart.

    With `scales`, only its text and what those scales place.
    """
    parts = split(listed(encoding(mark).get("description") or {})[-1].get("signal", ""), "+")
    entries = [
        ShownValue(
            unquoted(label).removeprefix("; ").removesuffix(": "),
            _readable(text, is_axis_format=True),
            text,
        )
        for label, text in zip(parts[::2], parts[1::2], strict=False)
        if label.endswith(': "')
    ]
    seen = fields_seen(mark, path, scales)
    return [entry for entry in entries if seen & set(properties(entry.compiled))]


def facet_entries(path: tuple[Spec, ...]) -> list[ShownValue]:
    """The values that head a mark's panel. Rows aggregated within it no longer hold them."""
    entries = []
    for depth, (grid, cell) in enumerate(itertools.pairwise(path)):
        if not str(cell.get("name")).endswith("cell"):
            continue
        titles = objects([group.get("title") for group in grid["marks"]])
        headed = {name for node in titles for name in properties(str(node.get("signal")))}
        for number, field in enumerate(listed(cell["from"]["facet"]["groupby"])):
            name = f"_panel_{depth}_{number}"
            signal = {"name": name, "update": read(field, "parent")}
            if headed & set(steps(field)):
                if signal not in cell.setdefault("signals", []):
                    cell["signals"].append(signal)
                entries.append(ShownValue(steps(field)[-1], name, name))
    return entries


def describe_for_table(mark: Spec, number: int, texts: list[str]) -> None:
    """Keeps the author's tooltip, which shows that even a transparent mark has values."""
    has_tooltip = bool(own_entries(mark))
    _forget_text(mark)
    _describe(mark, number, texts, mark)
    encoding(mark)["tooltip"] = {"value": has_tooltip}


def fields_seen(mark: Spec, path: tuple[Spec, ...], scales: set[str] | None = None) -> set[str]:
    def is_seen(node: Spec) -> bool:
        named = (json.dumps(scale) in str(node.get("signal")) for scale in scales or ())
        return scales is None or node.get("scale") in list(scales) or any(named)

    channels = [ref for name, ref in encoding(mark).items() if name not in _UNSEEN]
    names: set[str] = set()
    for node in [*filter(is_seen, objects(channels)), *objects(encoding(mark).get("text"))]:
        names.update(steps(node["field"]) if isinstance(node.get("field"), str) else ())
        names.update(properties(node.get("signal", "")))
    for group in path[1:]:  # a stack with round corners is placed by the group around it
        if "stack_group_" in str(group.get("from")):
            placing = (node.get("field") for node in objects(group.get("encode")) if is_seen(node))
            names.update(field for field in placing if isinstance(field, str))
    return names | {re.sub(r"_(end|start|mid|offsetted_rect_\w+)$", "", name) for name in names}


def _readable(text: str, is_axis_format: bool = False) -> str:
    """An axis's format is made for round ticks, so a value takes its unit but not its rounding."""

    def number(call: re.Match[str]) -> str:
        value, format = call.groups()
        # Both are in engine/number_formats.js. The factor stops noise from tipping a rounding.
        choose = "inFull" if is_axis_format or format == '""' else "withWholeDigits"
        written = f"format(({value}) * (1 + 1e-13), {choose}({value}, {format}))"
        return f"(isValid({value}) ? {written} : '')"

    def day(call: re.Match[str]) -> str:
        clock = f"({call[1]}Format({call[2]}, '%H%M') == '0000' ? '' : ' %H:%M')"
        return f"{call[1]}Format({call[2]}, '{call[3].replace('%d', '%-d')}' + {clock})"

    return _DAY.sub(day, _NUMBER.sub(number, text))


def _forget_text(mark: Spec) -> None:
    for channel in ("tooltip", "description", "ariaRoleDescription"):
        encoding(mark).pop(channel, None)
    mark["aria"] = False


def _tooltip_points(mark: Spec, group: Spec) -> Spec:
    """A line is one shape, so invisible points carry the values of its rows."""
    position = {key: ref for key, ref in encoding(mark).items() if key in ("x", "y", "xc", "yc")}
    twin: Spec = {
        **{key: mark[key] for key in ("from", "sort", "clip") if key in mark},
        "type": "symbol",
        "role": "vertices",
        "encode": {"update": {**position, "size": {"value": 0}, "shape": {"value": "M0,0"}}},
    }
    siblings = group["marks"]
    siblings.insert(next(n for n, other in enumerate(siblings) if other is mark) + 1, twin)
    return twin


def _describe(target: Spec, number: int, texts: list[str], mark: Spec) -> None:
    joined = f"join([{number}, {', '.join(texts)}], {json.dumps(SEPARATOR)})"
    if defined := encoding(mark).get("defined", {}).get("signal"):
        joined = f"({defined}) ? {joined} : ''"
    encoding(target)["description"] = {"signal": joined}
    target["aria"] = True

"""Shares a width among the panels of a faceted, repeated or concatenated chart."""

import math
from typing import Any

from msgspec import Struct

from playfair.drawing.fitting import panels as views
from playfair.drawing.fitting.panels import is_compound, own_pixels, own_size, set_width
from playfair.drawing.specs.repeats import let_columns_wrap
from playfair.drawing.specs.search import Spec, steps
from playfair.model.plain import listed

AXIS = 45  # a first guess at what a panel's axis takes, corrected by drawing it
GAP = 18
STEP = 24  # for each category
SMALLEST_PANEL = 60
SLIM_PANEL = 100  # a row of these, such as violins, is read like the categories of one axis
COMFORTABLE_FACET = 125
COMFORTABLE_CHART = 190

_PANEL_KEYS = ("mark", "encoding", "width", "height", "view", "projection")


class Arranger(Struct):
    """Sets sizes and numbers of columns in a Vega-Lite specification, in place."""

    chart: Spec
    tables: dict[str, Any]
    is_narrow: bool
    narrowest: float = math.inf  # of the panels so far that are not linked
    widest_linked: float = 0
    most_shrunk: float = 1  # the largest ratio so far of the width wanted to the width given

    @property
    def height(self) -> int:
        """For panels that have none of their own."""
        return round(min(max(0.75 * min(self.narrowest, self.widest_linked or math.inf), 100), 190))

    def arrange(self, spec: Spec, room: float, planned: float, is_linked: bool = False) -> float:
        """Fit a chart in `room`, and estimate how much of it was used.

        Columns are chosen for the `planned` room, so that correcting `room` changes only sizes.
        A linked chart lines up with its neighbours, so it keeps its row and its height.
        """
        if not is_compound(spec):
            return self._panel(spec.get("spec", spec), room - AXIS, is_linked) + AXIS
        if "vconcat" in spec:
            return self._stacked(spec["vconcat"], room, planned, is_linked)
        if "concat" in spec and "columns" not in spec and views.share_rows(spec["concat"]):
            spec["hconcat"] = spec.pop("concat")
        if "hconcat" in spec:
            return self._side_by_side(spec, room, planned, is_linked)
        if "concat" in spec:
            return self._wrapped(spec, spec["concat"], len(spec["concat"]), room, planned)
        if isinstance(spec.get("repeat"), list):
            return self._wrapped(spec, [spec["spec"]], len(spec["repeat"]), room, planned)
        if "repeat" in spec:
            return self._repeated(spec, room, planned)
        return self._faceted(spec, room, planned)

    def _panel(self, spec: Spec, room: float, is_linked: bool) -> float:
        own = own_pixels(spec, "width")
        width = min(max(room, SMALLEST_PANEL), own or math.inf)
        if own and views.is_placed_in_pixels(spec):
            return own
        if not own and own_size(spec, "width") and not self.is_narrow:  # a step
            return width
        set_width(spec, math.floor(width), keep_shape=not is_linked)
        if is_linked:
            self.widest_linked = max(self.widest_linked, width)
        else:
            self.narrowest = min(self.narrowest, width)
        self.most_shrunk = max(self.most_shrunk, (own or views.USUAL_WIDTH) / width)
        return width

    def _stacked(self, rows: list[Spec], room: float, planned: float, is_linked: bool) -> float:
        is_linked = is_linked or (bool(rows) and views.is_matrix(rows))
        groups = views.lined_up(rows)
        used = max((self.arrange(row, room, planned, is_linked) for row in rows), default=0)
        for group in groups:
            if widths := [width for view in group if (width := own_pixels(view, "width"))]:
                for view in group:
                    set_width(view, int(min(widths)), keep_shape=False)
        return used

    def _side_by_side(self, spec: Spec, room: float, planned: float, is_linked: bool) -> float:
        panels = spec["hconcat"]
        shares_rows = views.share_rows(panels)
        wanted = [AXIS + self._wanted(panel, shares_rows) for panel in panels]
        needed = sum(min(size, COMFORTABLE_CHART) for size in wanted)
        if needed > planned and not (is_linked or shares_rows):
            spec["concat"] = spec.pop("hconcat")
            return self._wrapped(spec, panels, len(panels), room, planned)
        gaps = GAP * (len(panels) - 1)
        shares = [size / sum(wanted) for size in wanted]
        return gaps + sum(
            self.arrange(panel, (room - gaps) * share, planned * share, shares_rows)
            for panel, share in zip(panels, shares, strict=True)
        )

    def _wanted(self, panel: Spec, shares_rows: bool) -> float:
        """Among panels that share rows, one with few columns or none is only a margin."""
        if own := own_pixels(panel, "width"):
            return own
        if not shares_rows or is_compound(panel):
            return views.USUAL_WIDTH
        channels = (view.get("encoding", {}).get("x") for view in views.layers(panel))
        if not (x := next(filter(None, channels), None)):
            return STEP
        is_discrete = x.get("type") in ("nominal", "ordinal")
        return min(STEP * self._count(x) if is_discrete else math.inf, views.USUAL_WIDTH)

    def _wrapped(
        self, spec: Spec, panels: list[Spec], count: int, room: float, planned: float
    ) -> float:
        own = spec.get("columns") if "concat" in spec else None
        is_linked = bool(own and views.share_rows(panels[:own]))
        columns = (
            own
            if own and is_linked
            else self._columns(spec, panels, count, planned, COMFORTABLE_CHART)
        )
        each = (room + GAP) / columns - GAP
        used = max((self.arrange(p, each, planned / columns, is_linked) for p in panels), default=0)
        return float((used + GAP) * columns - GAP)

    def _repeated(self, spec: Spec, room: float, planned: float) -> float:
        columns = len(spec["repeat"].get("column", [])) or 1
        if spec["repeat"].keys() == {"column"}:
            let_columns_wrap(spec, self.chart)
            return self._wrapped(spec, [spec["spec"]], columns, room, planned)
        each = (room + GAP) / columns - GAP
        return (self.arrange(spec["spec"], each, planned / columns) + GAP) * columns - GAP

    def _faceted(self, spec: Spec, room: float, planned: float) -> float:
        if "facet" not in spec:
            _lift_facet(spec)
        facet, panel = spec["facet"], spec["spec"]
        if "row" in facet:
            columns = self._count(facet["column"]) if "column" in facet else 1
        else:
            count = self._count(facet.get("column", facet))
            columns = self._columns(spec, [panel], count, planned - 20, COMFORTABLE_FACET)
            if "column" in facet and (own_pixels(panel, "width") or math.inf) <= SLIM_PANEL:
                columns = count
            if "column" in facet and columns < count:
                spec["facet"] = facet["column"]
            elif "column" in facet:
                del spec["columns"]
            _keep_headers_hidden(spec["facet"])
        each = (room - AXIS + GAP) / columns - GAP
        used = self.arrange(panel, each + AXIS, planned / columns)
        return (used - AXIS + GAP) * columns - GAP + AXIS

    def _columns(
        self, spec: Spec, panels: list[Spec], count: int, room: float, comfortable: float
    ) -> int:
        if panels and (own := own_pixels(panels[0], "width")):
            comfortable = min(comfortable, own + GAP)
        most = max(1, int(room // comfortable))
        if spec.get("columns") and not self.is_narrow:
            columns = min(spec["columns"], count)
        else:
            rows = math.ceil(count / min(most, spec.get("columns") or most))
            columns = math.ceil(count / max(rows, 1))
        spec["columns"] = max(columns, 1)
        return max(int(columns), 1)

    def _count(self, facet: Spec) -> int:
        """How many panels a field makes, or a guess where a transform computes it."""
        name = "".join(steps(str(facet.get("field")))[:1])
        rows = (row for rows in self.tables.values() for row in listed(rows))
        found = {str(row[name]) for row in rows if isinstance(row, dict) and name in row}
        return len(found) if found and not facet.keys() & {"bin", "timeUnit"} else 6


def _keep_headers_hidden(facet: Spec) -> None:
    """Vega-Lite names wrapped panels even where the author has turned their headers off."""
    header = facet.get("header", {})
    if "field" in facet and (header is None or header.get("labels") is False):
        facet["header"] = {**({"title": None} if header is None else header), "labelExpr": "''"}


def _lift_facet(spec: Spec) -> None:
    """Rewrite the `row`, `column` and `facet` channels as the operator that they stand for."""
    channels = spec["encoding"]
    facets = {name: channels.pop(name) for name in ("row", "column", "facet") if name in channels}
    spec["spec"] = {key: spec.pop(key) for key in _PANEL_KEYS if key in spec}
    if selections := [param for param in spec.get("params", []) if "select" in param]:
        spec["spec"]["params"] = selections
        spec["params"] = [param for param in spec["params"] if "select" not in param]
    for facet in facets.values():
        layout = facet.keys() & {"columns", "spacing", "align", "center"}
        spec.update({key: facet.pop(key) for key in sorted(layout)})
    spec["facet"] = facets.get("facet", facets)

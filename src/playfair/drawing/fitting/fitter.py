"""Draws a chart at a width, trying again where the first drawing shows that it does not fit."""

import functools
import json
from typing import Any

from msgspec import Struct

from playfair.drawing.engine.scene import Scene
from playfair.drawing.engine.vega import Engine
from playfair.drawing.fitting import guides, limits, panels
from playfair.drawing.fitting.arranging import Arranger
from playfair.drawing.fitting.crowding import stretch_needed
from playfair.drawing.specs import repeats, rows, seeding, theme, thinning, values
from playfair.drawing.specs.locales import translate_dates
from playfair.drawing.specs.search import Spec, copied, objects
from playfair.drawing.specs.theme import HEIGHTS, NARROW, WIDE
from playfair.model.plain import listed

SMALLEST_PLOT = 90
MOST_TRIES = 4


class Fitted(Struct, frozen=True):
    vega: Spec  # without its rows
    scene: Scene
    tooltip_labels: list[list[str]]


class Fitter:
    def __init__(self, engine: Engine, spec: Spec, tables: dict[str, Any], locale: Spec) -> None:
        self._engine, self._tables, self._locale = engine, tables, locale
        self._choices = guides.Choices.of(spec)
        self.has_own_tooltips = values.has_own_tooltips(spec)
        self._when_narrow = spec.pop("usermeta", {}).get("narrow", {})
        self._sets_height = "continuousHeight" in spec.get("config", {}).get("view", {})
        values.silence(spec)
        repeats.select_in_first_layers(spec)
        _keep_configured_width(spec)
        self._spec = spec | {"config": theme.themed(spec.get("config", {}))}
        self._rows = max((len(listed(table)) for table in tables.values()), default=0)
        self._first_view: Scene | None = None
        self._is_open = False

    def fit(self, room: int) -> Fitted:
        spec = copied(self._spec | (self._when_narrow if room == NARROW else {}))
        if panels.is_compound(spec):
            return self._fit_compound(spec, room)
        view = spec.get("spec", spec)
        own = panels.own_size(view, "width")
        is_fixed = own and panels.is_placed_in_pixels(view)
        if is_fixed or isinstance(own, dict) or (own and own < room - 30):
            fitted = self._draw(self._compile(spec), room)
            if is_fixed or fitted.scene.width <= room:
                return fitted
            own = fitted.scene.plot_width
        fitted = self._fit_view(copied(spec), room, room)
        plot = fitted.scene.plot_width
        most = (own or WIDE - (room - plot)) / plot
        grows_taller = bool(panels.shape_to_keep(view))
        stretch = stretch_needed(fitted.vega, fitted.scene, most, grows_taller=grows_taller)
        if stretch > 1.02:  # too wide for the room, so the reader scrolls it
            return self._fit_view(spec, room, round(fitted.scene.width + plot * (stretch - 1)))
        return fitted

    def _fit_view(self, spec: Spec, room: int, width: int) -> Fitted:
        """Vega can itself fit a single view, so one compiled form serves both widths."""
        view = spec.get("spec", spec)
        own, height = panels.own_pixels(view, "width"), panels.own_size(view, "height")
        panels.set_width(view, width - 45 if panels.shape_to_keep(view) else WIDE)
        vega = self._compile(spec)
        vega.update(width=width, autosize={"type": "fit-x", "contains": "padding"})
        if vega.get("height") == HEIGHTS[WIDE] and not (height or self._sets_height):
            vega["height"] = HEIGHTS[room]
        guides.lift_inner_legends(vega, is_squeezed=width < 0.8 * (own or WIDE))
        fitted = self._draw(vega, room)
        if fitted.scene.plot_width >= SMALLEST_PLOT:
            return fitted
        return self._trial(fitted.vega | {"width": 2 * SMALLEST_PLOT, "autosize": "pad"})

    def _fit_compound(self, spec: Spec, room: int) -> Fitted:
        fitted, most = self._fit_panels(spec, room, room)
        stretch = stretch_needed(fitted.vega, fitted.scene, most, grows_taller=False)
        if stretch > 1.02:
            return self._fit_panels(spec, room, round(fitted.scene.width * stretch))[0]
        return fitted

    def _fit_panels(self, spec: Spec, room: int, width: int) -> tuple[Fitted, float]:
        """The drawing, and how many times wider its most shrunken panel wanted to be."""
        allowance, last_width = float(width), None
        for _ in range(MOST_TRIES):
            arranged = copied(spec)
            arranger = Arranger(arranged, self._tables, room == NARROW)
            used = arranger.arrange(arranged, allowance, room)
            if not self._sets_height:
                arranged["config"]["view"]["continuousHeight"] = arranger.height
            vega = self._compile(arranged) | {"autosize": "pad"}
            guides.lift_inner_legends(vega, is_squeezed=arranger.most_shrunk > 1.25)
            fitted = self._draw(vega, room)
            spare = width - fitted.scene.width
            is_full = spare <= width * 0.05 or used < allowance - 2
            if (spare >= 0 and is_full) or fitted.scene.width == last_width:
                break
            allowance, last_width = min(used, allowance) + spare - 3, fitted.scene.width
        return fitted, arranger.most_shrunk

    def _compile(self, spec: Spec) -> Spec:
        vega: Spec = json.loads(_compiled(self._engine, json.dumps(spec)))
        translate_dates(vega, self._locale)
        if not self._is_open:
            self._is_open = True
            rows.use_wall_clock(vega, self._tables)
            self._engine.open(self._tables, self._locale)
            if self._rows > limits.MOST_LABELS:
                limits.check_size(vega, self._engine.descriptions)
        return vega

    def _draw(self, vega: Spec, room: int) -> Fitted:
        """Draws until the labels fit."""
        is_fitted = isinstance(vega.get("autosize"), dict) and vega.get("width") == room
        legends = guides.legend_sides(vega)
        guides.prepare(vega, self._choices, self._locale, room == NARROW)
        is_alike = is_fitted and not self._when_narrow and legends <= {"top", "bottom"}
        guides.wrap_titles(vega, room)
        fitted = None
        if is_alike and self._first_view:  # reusing the other width's labels saves a trial
            labels = self._first_view.labels_at(room)
        else:
            fitted = self._trial(vega)
            labels = fitted.scene.labels
            self._first_view = fitted.scene if is_alike else None
        if guides.fit_rows(vega, labels, room):  # this moves everything else
            fitted = self._trial(vega)
            labels = fitted.scene.labels
        has_changed = guides.fit_across(vega, labels, self._choices, room)
        if has_changed or not fitted:
            fitted = self._trial(vega)
        while guides.tighten_legends(vega, fitted.scene.labels, max(room, fitted.scene.width)):
            fitted = self._trial(vega)
        return fitted

    def _trial(self, vega: Spec) -> Fitted:
        still = copied(vega)
        labels = values.add_tooltips(still, self.has_own_tooltips)
        if self._rows > thinning.LONGEST_LINE:
            thinning.thin(still)
        for guide in ("axis", "legend"):
            still["config"].setdefault(guide, {})["aria"] = False
        values.describe_once(still)
        return Fitted(vega, self._engine.render(still), labels)


@functools.lru_cache(16)  # a chart has the same specification at most of a post's settings
def _compiled(engine: Engine, text: str) -> str:
    spec = json.loads(text)
    theme.enlarge_small_text(spec)
    vega = engine.compile(spec)
    seeding.seed(vega)
    values.guard_links(vega)
    return json.dumps(vega)


def _keep_configured_width(spec: Spec) -> None:
    """A width in an author's `config` counts like one set on each view."""
    view = spec.get("config", {}).get("view", {})
    if width := view.get("continuousWidth", view.get("width")):
        for node in objects(spec):
            if "mark" in node and "encoding" in node:
                node.setdefault("width", width)

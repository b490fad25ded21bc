"""A chart's title and subtitle, which the page sets as text so that they wrap on any screen."""

from msgspec import Struct

from playfair import palette
from playfair.drawing.specs.search import Spec
from playfair.model.plain import listed

_SIZES = {"title": 16, "subtitle": 12}
_COLOURS = {"title": palette.INK, "subtitle": palette.MUTED}
_CSS = {
    "color": "color",
    "font": "font-family",
    "fontSize": "font-size",
    "fontStyle": "font-style",
    "fontWeight": "font-weight",
}


class Title(Struct, frozen=True):
    kind: str
    lines: list[str]
    anchor: str
    own_style: dict[str, str | float]  # what the author set, by its name in CSS

    @property
    def style(self) -> dict[str, str | float]:
        weight = "bold" if self.kind == "title" else "normal"
        usual = {"color": _COLOURS[self.kind], "font-size": _SIZES[self.kind]}
        return {**usual, "font-weight": weight, **self.own_style}  # type: ignore[dict-item]


def take_titles(spec: Spec) -> list[Title]:
    """Remove the title from a specification, unless only Vega can work it out or place it."""
    owner = _titled(spec)
    title = owner.get("title")
    own = title if isinstance(title, dict) else {"text": title}
    settings = spec.get("config", {}).get("title", {}) | own
    texts = {"title": listed(own.get("text")), "subtitle": listed(own.get("subtitle"))}
    is_computed = any(isinstance(line, dict) for lines in texts.values() for line in lines)
    if is_computed or settings.get("orient", "top") != "top":
        return []
    _remove_titles(spec)
    return [
        Title(kind, list(map(str, lines)), settings.get("anchor", "start"), _css(kind, settings))
        for kind, lines in texts.items()
        if any(lines)
    ]


def _titled(spec: Spec) -> Spec:
    """A layered chart takes the title of its first layer that has one."""
    views = (spec, *map(_titled, spec.get("layer", [])))
    return next((view for view in views if view.get("title")), spec)


def _remove_titles(spec: Spec) -> None:
    spec.pop("title", None)
    for layer in spec.get("layer", []):
        _remove_titles(layer)


def _css(kind: str, settings: Spec) -> dict[str, str | float]:
    def key(name: str) -> str:
        return name if kind == "title" else f"subtitle{name[0].upper()}{name[1:]}"

    found = {css: settings.get(key(name)) for name, css in _CSS.items()}
    return {css: value for css, value in found.items() if isinstance(value, str | int | float)}

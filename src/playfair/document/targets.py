"""Where a page's links lead, and where a link can lead in it."""

from msgspec import Struct

from playfair.document.parts import parse

DECORATION = "[role=presentation], [role=none], [aria-hidden]"


class Targets(Struct, frozen=True):
    links: list[str]
    anchors: set[str]
    is_redirect: bool


def targets_of(markup: str) -> Targets:
    page = parse(markup)

    def values(name: str, tag: str = "") -> list[str]:
        return [value for node in page.css(f"{tag}[{name}]") if (value := node.attrs.get(name))]

    return Targets(
        links=[*values("href"), *values("src"), *values("poster")],
        anchors={*values("id"), *values("name", "a")},
        is_redirect=bool(page.css("[http-equiv=refresh i]")),
    )


def images_without_alt(markup: str) -> list[str]:
    """Their links. In HTML, an empty `alt` is how an author marks a decoration."""
    images = parse(markup).css(f"img:not([alt], {DECORATION})")
    return [image.attrs.get("src") or "" for image in images]

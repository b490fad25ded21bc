"""Figures with `embed=true`: their own addresses, and the snippet that a reader copies."""

import base64
import mimetypes
from collections.abc import Iterator
from functools import partial

from msgspec import Struct

from playfair.base.cache import Cache, key_of
from playfair.document.inline_images import svg_file
from playfair.document.parts import Node, attributes_of, find, html_of, parse, part, remove, replace
from playfair.document.renditions import with_charts
from playfair.document.text import line_of
from playfair.errors import PlayfairError
from playfair.model.article import Body
from playfair.model.site import Page, SiteFile
from playfair.website.layout import Layout
from playfair.website.pictures import Image, attached_image, png_file, static_image

SNIPPET = "embed-snippet"
UNKNOWN_SIZE = (640, 400)  # for an SVG that takes whatever room it is given


class Embed(Struct, frozen=True):
    id: str
    link: str  # to its image
    alt: str
    width: int
    height: int
    caption: str
    source: str


def has_embeds(markup: str) -> bool:
    return SNIPPET in markup


def embed_files(layout: Layout, page: Page) -> Iterator[SiteFile]:
    for embed in _embeds(layout, page).values():
        stem, image = f"{page.address}figures/{embed.id}", _image(layout, page, embed)
        svg = image.key if image.suffix == ".svg" else _wrapped(layout.cache, image, embed)
        yield layout.stored(f"{stem}.svg", svg)
        if image.suffix == ".png":
            yield layout.stored(f"{stem}.png", image.key)
        else:
            yield png_file(layout, f"{stem}.png", svg)
        about = {"figure": embed, "title": page.article.title, "page_link": f"/{page.address}"}
        yield layout.page(f"{stem}.html", "embed.html", **about)


def with_snippets(layout: Layout, page: Page, markup: str) -> str:
    """A figure that only some other setting shows has no address, and so no snippet."""
    if not has_embeds(markup):
        return markup
    root, embeds = parse(markup), _embeds(layout, page)
    fill = partial(layout.fill, "parts/embed-snippet.html", page.address)
    for figure in _embeddable(root):
        embed = embeds.get(figure.attrs.get("id") or "")
        for place in find(figure, part(SNIPPET)):
            replace(place, fill(figure=embed) if embed else "")
    return html_of(root)


def _embeds(layout: Layout, page: Page) -> dict[str, Embed]:
    def in_body() -> dict[str, Embed]:
        body = layout.cache.read_json(page.article.body, Body)
        root = parse(with_charts(body["html"], '<img data-chart="{}">'.format))
        embeds = (_embed(figure, body) for figure in _embeddable(root))
        return {embed.id: embed for embed in embeds}

    key = key_of("embeds", layout.site.layout_key, page.article.body)
    return layout.cache.remember(key, dict[str, Embed], in_body)


def _embeddable(root: Node) -> list[Node]:
    return root.css(f"figure[id]:has({part(SNIPPET)})")


def _embed(figure: Node, body: Body) -> Embed:
    def text(name: str) -> str:
        return " ".join(line_of(html_of(each)) for each in find(figure, part(name)))

    image = attributes_of(remove(figure, part("number")).css("img")[0])
    if "data-chart" in image:
        chart = body["charts"][int(image["data-chart"])]
        drawing = chart["drawing"]
        shown = ("/" + drawing["image"], chart["alt"], drawing["width"], drawing["height"])
    else:
        sides = (image.get("width"), image.get("height"))
        width, height = (int(side) for side in sides if side) if all(sides) else UNKNOWN_SIZE
        shown = (image["src"], image.get("alt", ""), width, height)
    return Embed(figure.attrs["id"] or "", *shown, text("caption"), text("source"))


def _image(layout: Layout, page: Page, embed: Embed) -> Image:
    cache, root = layout.cache, layout.site.root
    image = attached_image(cache, page.article, embed.link) or static_image(root, cache, embed.link)
    if not image:
        message = f'"{embed.id}" in {page.address} has embed=true, but its image is elsewhere'
        raise PlayfairError(message, hint="Save the image beside the post, as SVG, PNG or JPEG.")
    return image


def _wrapped(cache: Cache, image: Image, embed: Embed) -> str:
    """The key of an SVG that holds a bitmap."""
    data = base64.b64encode(cache.read(image.key)).decode()
    link = f"data:{mimetypes.guess_type(f'image{image.suffix}')[0]};base64,{data}"
    content = f'<image width="{embed.width}" height="{embed.height}" href="{link}"/>'
    return cache.add(svg_file(content, embed.width, embed.height).encode())

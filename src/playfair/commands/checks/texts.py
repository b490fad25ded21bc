"""Every body that the site publishes."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from playfair.model.article import Article
from playfair.model.post import Post
from playfair.model.site import BuiltPost


class Text(Struct, frozen=True):
    post: Post
    address: str
    article: Article
    kind: Literal["page", "setting", "revision"]


def texts_of(built_posts: list[BuiltPost]) -> Iterator[Text]:
    for built in built_posts:
        post, pages = built.post, built.pages
        for page in pages:
            yield Text(post, page.address, page.article, "revision" if post.is_settled else "page")
            others = (s.article for s in page.settings if s.article.body != page.article.body)
            yield from (Text(post, page.address, article, "setting") for article in others)
        for page in (*pages, *built.retired):
            for old in page.revisions:
                yield Text(post, f"{page.address}revisions/{old.number}/", old.article, "revision")

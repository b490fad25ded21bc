"""Old addresses that no alias's own page can serve: queries, lists and feeds."""

import json
from collections.abc import Iterator

from msgspec.structs import replace

from playfair.document.links import relative
from playfair.model.site import Site, SiteFile
from playfair.website.layout import Layout, index_of


def query_aliases(site: Site) -> dict[str, str]:
    """Such as {"p=12": "./posts/offer/"}. A host ignores a query, so the home page looks it up."""
    return {
        alias[1:]: "./" + relative("/" + built.post.link_base, "")
        for built in (*site.posts, *site.pages)
        for alias in built.post.aliases
        if alias.startswith("?")
    }


def redirect_files(layout: Layout, feeds: list[SiteFile]) -> Iterator[SiteFile]:
    if queries := query_aliases(layout.languages.site):
        yield layout.file("old-addresses.json", queries, lambda: json.dumps(queries))
    feed_at = {feed.path: feed for feed in feeds}
    for old, new in layout.config.redirects.items():
        path, target = index_of(old.lstrip("/")), new.lstrip("/")
        if target.rpartition("/")[2] != "feed.xml":
            yield layout.page(path, "redirect.html", title=layout.config.title, target=f"/{target}")
        elif target in feed_at:  # Feed readers follow no redirect that a page can make.
            yield replace(feed_at[target], path=path)

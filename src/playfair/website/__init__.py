"""The files of the site. Listing them is cheap: each is made only when its content is asked for."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from playfair.base.cache import Cache
from playfair.errors import PlayfairError
from playfair.model.site import BuiltPost, Site, SiteFile
from playfair.website.articles import article_files
from playfair.website.clashes import each_once
from playfair.website.feeds import feed_files, feed_pictures, sitemap_files
from playfair.website.languages import Languages
from playfair.website.layout import Layout
from playfair.website.listings import listing_files
from playfair.website.redirects import redirect_files
from playfair.website.search import indexing, search_files
from playfair.website.static import static_files

__all__ = ["all_files", "each_once", "post_files", "prepare_theme", "search_files", "site_files"]


@contextmanager
def all_files(site: Site, cache: Cache) -> Iterator[Iterator[SiteFile]]:
    """Pagefind runs during the block. Its files come last, with the images still being drawn."""

    def in_order() -> Iterator[SiteFile]:
        images = []
        for file in site_files(site, cache):
            if file.path.endswith(".png"):
                images.append(file)
            else:
                yield file
        yield from finish_search()
        yield from images

    with indexing(site, cache) as finish_search:
        yield in_order()


def site_files(site: Site, cache: Cache) -> Iterator[SiteFile]:
    """Every file but the search index. One that several pages share may come more than once."""
    languages = Languages(site)
    layouts = [Layout(languages, language, cache) for language in languages.listed]
    yield from layouts[0].assets.values()
    feeds: list[SiteFile] = []
    for layout in layouts:
        for built in (*layout.site.posts, *layout.site.pages):
            yield from article_files(layout.for_post(built.post), built)
        yield from listing_files(layout)
        feeds += feed_files(layout)
        yield from feed_pictures(layout)
    yield from feeds
    yield from redirect_files(layouts[0], feeds)
    yield from sitemap_files(layouts)
    yield from static_files(site.root)


def prepare_theme(site: Site, cache: Cache) -> None:
    """Compile its templates and cut its fonts now, into the cache, so that laying out is quick."""
    with suppress(PlayfairError):
        layout = Layout(Languages(site), site.config.language, cache)
        layout.compile_templates()
        for file in layout.assets.values():
            file.content()


def post_files(site: Site, built: BuiltPost, cache: Cache) -> Iterator[SiteFile]:
    """The files of one post or page, and the theme's assets."""
    languages = Languages(site)
    layout = Layout(languages, languages.list_of(built.post), cache).for_post(built.post)
    yield from layout.assets.values()
    yield from article_files(layout, built)

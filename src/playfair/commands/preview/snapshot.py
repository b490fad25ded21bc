"""The site at one moment, whose files are made only when a browser asks for them."""

import os
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import chain
from urllib.parse import unquote, urlsplit

from playfair import website
from playfair.base.cache import Cache, key_of
from playfair.errors import PlayfairError
from playfair.model.config import Config
from playfair.model.site import BuiltPost, Page, Site, SiteFile
from playfair.project.posts import address_of

WHOLE_PROJECT = ""


def base_of(config: Config) -> str:
    """The path under which the site is published: "/" or "/stats/"."""
    return unquote(urlsplit(config.url or "/").path)


@dataclass
class Snapshot:
    cache: Cache
    site: Site | None = None
    errors: dict[str, list[PlayfairError]] = field(default_factory=dict)  # by the post's file
    static_key: str = ""
    version: str = field(default_factory=lambda: os.urandom(8).hex(), init=False)
    _files: dict[str, SiteFile] = field(default_factory=dict, init=False)
    _listings_done: int = field(default=0, init=False)

    @property
    def base(self) -> str:
        return base_of(self.site.config) if self.site else "/"

    def post_at(self, path: str) -> BuiltPost | None:
        built_posts = chain(self.site.posts, self.site.pages) if self.site else ()
        found = [built for built in built_posts if path.startswith(built.post.link_base)]
        # A series' own address shows its latest issue.
        own = (built for built in found if path.startswith(built.post.address))
        latest = (built for built in found if built.post.issue and built.post.issue.is_latest)
        return next(chain(own, latest), None)

    def page_at(self, address: str) -> Page | None:
        if not (built := self.post_at(address)):
            return None
        return next((page for page in built.editions if page.address == address), built.page)

    def is_setting(self, address: str, query: Iterable[str]) -> bool:
        """Whether the address is that of a page with a control that the query names."""
        built, page = self.post_at(address), self.page_at(address)
        if not (built and page and address in (page.address, built.post.link_base)):
            return False
        return any(control.name in query for control in page.controls)

    def error_in_listing(self) -> PlayfairError | None:
        """What would stop a build before any file is made, such as two things at one address."""
        try:
            if self.site:
                deque(website.each_once(self.site, website.site_files(self.site, self.cache)), 0)
        except PlayfairError as error:
            return error
        return None

    def find(self, path: str) -> SiteFile | None:
        """Lists no more of the site than it must: one post's files, all files, then the index."""
        if self.site and path not in self._files and (built := self.post_at(path)):
            self._learn(website.post_files(self.site, built, self.cache))
        listings: list[Callable[[Site, Cache], Iterable[SiteFile]]]
        listings = [website.site_files, website.search_files]
        for done, listing in enumerate(listings, 1):
            if self.site and path not in self._files and self._listings_done < done:
                self._learn(listing(self.site, self.cache))
                self._listings_done = done
        return self._files.get(path)

    def _learn(self, files: Iterable[SiteFile]) -> None:
        self._files.update((file.path, file) for file in files)

    def errors_at(self, path: str) -> list[PlayfairError]:
        """A post's page shows its own errors; any other page shows all."""
        own = [file for file in self.errors if file and path.startswith(address_of(file))]
        files = [WHOLE_PROJECT, *own] if own or self.post_at(path) else self.errors
        return [error for file in files for error in self.errors.get(file, ())]

    def files_key(self, path: str) -> str:
        """Changes with the files that keep their address, which only a reload fetches again."""
        built = self.post_at(path)
        files = built.page.article.files.items() if built else ()
        return key_of(self.static_key, [f for f in files if not f[0].startswith("assets/")])

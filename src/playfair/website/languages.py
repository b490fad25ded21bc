"""A site in several languages: the part of it that each has, and the links between them."""

from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from playfair.errors import PlayfairError
from playfair.model.post import Post
from playfair.model.site import BuiltPost, Site
from playfair.wording.locales import own_name, primary

HOME_SLUG = "index"


class Version(NamedTuple):
    """A page in one language."""

    language: str
    name: str  # of the language, as its speakers write it
    link: str
    is_original: bool


class Languages:
    def __init__(self, site: Site) -> None:
        self.site, self._main = site, site.config.language
        everything = [*site.posts, *site.pages, *filter(None, [site.home])]
        translated = {_work(built.post) for built in everything if built.post.translation_of}
        related = [built for built in everything if _work(built.post) in translated]
        self._originals = {
            _work(built.post): self.of(built.post)
            for built in related
            if not built.post.translation_of
        }
        self.listed = [
            self._main,
            *sorted({self.list_of(b.post) for b in everything} - {self._main}),
        ]
        self._versions: dict[tuple[str, str], dict[str, Version]] = defaultdict(dict)
        for built in related:
            self._add_versions(built)

    def of(self, post: Post) -> str:
        return post.lang or self._main

    def list_of(self, post: Post) -> str:
        """The language whose lists have a post. A site in "en" also lists a post in "en-GB"."""
        language, main = self.of(post), primary(self._main)
        original = self._originals.get(_work(post), "") if post.translation_of else ""
        return self._main if primary(language) == main != primary(original) else language

    def home_of(self, language: str) -> str:
        return "" if language == self._main else f"{language.lower()}/"

    def part(self, language: str) -> Site:
        """The site as if it had only one language."""
        site = self.site
        if len(self.listed) == 1:
            return site
        posts, pages = (
            [built for built in group if self.list_of(built.post) == language]
            for group in (site.posts, site.pages)
        )
        home = site.home if site.home and self.list_of(site.home.post) == language else None
        return replace(
            site,
            config=site.config.in_language(language),
            posts=posts,
            pages=[built for built in pages if not _is_home(built.post)],
            home=next((built for built in pages if _is_home(built.post)), home),
        )

    def menu_pages(self, language: str) -> list[BuiltPost]:
        """A language's own pages, and those of the main language that it has not translated."""
        pages = [built for built in self.site.pages if not _is_home(built.post)]
        own = [built for built in pages if self.list_of(built.post) == language]
        covered = {_work(built.post) for built in own}
        return own + [
            built
            for built in pages
            if self.list_of(built.post) == self._main and _work(built.post) not in covered
        ]

    def homes(self) -> list[Version]:
        return [
            Version(language, own_name(language), "/" + self.home_of(language), not place)
            for place, language in enumerate(self.listed if len(self.listed) > 1 else ())
        ]

    def versions(self, post: Post, address: str) -> list[Version]:
        """A page of a post in each language that has it, its own too. Empty if it has no other."""
        found = self._versions.get((_work(post), address.removeprefix(post.link_base)), {})
        return sorted(found.values()) if len(found) > 1 else []

    def _add_versions(self, built: BuiltPost) -> None:
        post, language = built.post, self.of(built.post)
        addresses = [page.address for page in built.pages]
        addresses += [post.link_base] if post.issue and post.issue.is_latest else []
        for address in addresses:
            version = Version(language, own_name(language), "/" + address, not post.translation_of)
            versions = self._versions[_work(post), address.removeprefix(post.link_base)]
            if (other := versions.setdefault(language, version)) != version:
                raise PlayfairError(
                    f'{other.link[1:]} is already the translation into "{language}"',
                    file=post.file,
                    line=post.lines.get("translation_of"),
                    hint="Keep one of the two, or change its `lang`.",
                )


def _work(post: Post) -> str:
    """What a post and its translations have in common."""
    slug = post.translation_of or (post.issue.series if post.issue else post.slug)
    return f"{post.file.partition('/')[0]}/{slug}"


def _is_home(post: Post) -> bool:
    return _work(post) == f"pages/{HOME_SLUG}"

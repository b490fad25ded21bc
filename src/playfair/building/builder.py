"""From posts to built posts, in two stages: pages, then settings."""

from collections import defaultdict
from itertools import chain

from msgspec.structs import replace

from playfair.building.analyses import Analyses
from playfair.building.articles import Articles
from playfair.building.cancelling import NEVER, CancelToken
from playfair.building.controls import axes_of, controls_of
from playfair.building.listings import make_site
from playfair.building.open_project import OpenProject
from playfair.building.problems import Problems
from playfair.building.quotes import Quotes
from playfair.building.revisions import (
    as_published,
    frozen_variants,
    history_of,
    is_revised,
    pages_before_series,
    retired_pages,
)
from playfair.building.series import Issues
from playfair.building.variants import Variant, check_combinations, own_variant, setting_variants
from playfair.model.article import Article
from playfair.model.post import Post
from playfair.model.site import BuiltPost, Page, Revision, Setting, Site


class Builder:
    """Each stage leaves out a post that fails, and adds its errors to `problems`.

    A false claim is no failure here, so that `diff` can show it: see claims.py.
    """

    def __init__(
        self,
        project: OpenProject,
        problems: Problems,
        force: bool = False,
        cancel: CancelToken = NEVER,
        draws_images: bool = False,
    ) -> None:
        """`draws_images` has each post's social image drawn in the background, ahead of need."""
        self._draws_images = draws_images
        self._project, self._problems, self._cancel = project, problems, cancel
        self._analyses = Analyses(project, problems, force)
        self.series = Issues(project, self._analyses, problems)
        self._quotes = Quotes(project, self._analyses, self.series)
        self._articles = Articles(project, self._analyses, self._quotes, problems, force, cancel)

    def pages(self, posts: list[Post], only: set[str] | None = None) -> list[BuiltPost]:
        """Each post's page and editions, at their default settings. A series gives its issues.

        With `only`, editions of other names than at these addresses are left out.
        """
        wanted = [each for post in posts for each in self.series.expanded(post)]
        rounds = self.series.in_rounds(wanted)
        variants, frozen = self._variants([post for posts in rounds for post in posts], only)
        if len(rounds) > 1:  # Only rendering must wait for the issue before.
            for _ in self._analyses.outcomes([v for its in variants.values() for v in its]):
                self._cancel.check()
        built: dict[str, BuiltPost] = {}
        for posts in rounds:
            built |= self._round(posts, variants, frozen, built)
        return [built[post.address] for post in wanted if post not in self._problems]

    def with_settings(
        self, built_posts: list[BuiltPost], only: list[tuple[str, dict[str, str]]] | None = None
    ) -> list[BuiltPost]:
        """With an article for each combination of the values under `explore`.

        With `only`, for just those that these addresses and queries name. One that fails then costs
        only itself, so that the preview can show the others.
        """
        variants = [
            variant
            for built in built_posts
            for page in built.pages
            if page.controls and built.post not in self._problems
            if only is None or page.address in dict(only)
            for variant in setting_variants(
                Variant(
                    built.post, page.address, page.params, page.edition, previous=page.previous
                ),
                axes_of(built.post, page.article, self._project.cache),
                None if only is None else [query for at, query in only if at == page.address],
            )
        ]
        found = defaultdict[str, list[Setting]](list)
        for variant, article in self._articles.make(variants, {}):
            found[variant.address].append(Setting(variant.position or (), article))

        def explored(page: Page) -> Page:
            settings = sorted(page.settings + found[page.address], key=lambda s: s.position)
            return replace(page, settings=settings) if page.controls else page

        return [
            replace(built, page=explored(built.page), editions=[*map(explored, built.editions)])
            for built in built_posts
            if only is not None or built.post not in self._problems
        ]

    def site(self, built_posts: list[BuiltPost]) -> Site:
        quotes = self._quotes.for_templates([built.post for built in built_posts])
        return replace(make_site(self._project, built_posts), quotes=quotes)

    def article(self, variant: Variant) -> Article | None:
        """A post that is not frozen, at parameters of the caller's choosing."""
        if before := self.series.before(variant.post):
            variant = _after(variant, next(iter(self.pages([before])), None))
        return dict(self._articles.make([variant], {})).get(variant)

    def _variants(
        self, posts: list[Post], only: set[str] | None
    ) -> tuple[dict[str, list[Variant]], dict[Variant, Revision]]:
        """The variants of each post, by its address, and the revision of each that is frozen."""
        frozen: dict[Variant, Revision] = {}
        for post in posts:
            with self._problems.collecting(post.file):
                history = history_of(post, self._project)
                if post.frozen:
                    frozen |= frozen_variants(post, history)
                else:
                    check_combinations(post, self._project.config.max_combinations)
        live = [post for post in posts if post not in self._problems and not post.frozen]
        variants = defaultdict[str, list[Variant]](list)
        for variant in (*map(own_variant, live), *self._analyses.editions(live), *frozen):
            if only is None or any(a.endswith(variant.below) for a in only | {""}):
                variants[variant.post.address].append(variant)
        return variants, frozen

    def _round(
        self,
        posts: list[Post],
        variants: dict[str, list[Variant]],
        frozen: dict[Variant, Revision],
        earlier: dict[str, BuiltPost],
    ) -> dict[str, BuiltPost]:
        """Build posts that do not depend on each other. `earlier` has their previous issues."""
        previous = {
            post.address: earlier.get(before.address)
            for post in posts
            if not post.is_settled and (before := self.series.before(post))
        }
        chosen = [
            _after(variant, previous.get(post.address))
            for post in posts
            if post.address not in previous or previous[post.address]  # or else that one failed
            for variant in variants[post.address]
        ]
        settled = {v: frozen[v].article for v in chosen if v.post.is_settled}
        made = self._articles.make([v for v in chosen if v not in settled], frozen)
        arrived: dict[Variant, Page] = {}
        for variant, article in chain(settled.items(), made):
            with self._problems.collecting(variant.post.file):
                page = arrived[variant] = self._page(variant, article)
                if self._draws_images and page.social_chart:
                    self._project.drawer.png(page.social_chart, "social")
        pages = defaultdict[str, list[Page]](list)
        for variant in filter(arrived.__contains__, chosen):
            pages[variant.post.address].append(arrived[variant])
        return {
            post.address: self._built(post, pages[post.address], previous.get(post.address))
            for post in posts
            if post not in self._problems
        }

    def _page(self, variant: Variant, article: Article) -> Page:
        post, project = variant.post, self._project
        history = history_of(post, project)
        revisions = as_published(history.revisions.get(variant.below, []), post, article, project)
        controls = controls_of(post, article, project) if post.explore and not post.frozen else []
        default = Setting(tuple(control.default for control in controls), article)
        return Page(
            address=variant.address,
            article=article,
            edition=variant.edition,
            params=variant.params,
            previous=variant.previous,
            controls=controls,
            settings=[default] if controls else [],
            revisions=revisions,
            withdrawals=history.withdrawals.get(variant.below, []),
            is_revised=post.frozen or is_revised(article, revisions, project),
            social_chart=None if variant.below or article.image else article.first_chart,
        )

    def _built(self, post: Post, pages: list[Page], previous: BuiltPost | None) -> BuiltPost:
        retired = retired_pages(post, pages, history_of(post, self._project))
        retired += pages_before_series(post, self._project)
        retired = [
            replace(p, revisions=as_published(p.revisions, post, pages[0].article, self._project))
            for p in retired
        ]
        previous = previous and replace(previous, previous=None)
        return BuiltPost(post, pages[0], pages[1:], retired, previous)


def _after(variant: Variant, previous: BuiltPost | None) -> Variant:
    """With the same edition of the issue before, if it had one."""
    for page in previous.pages if previous else ():
        if previous and page.address == previous.post.address + variant.below:
            return replace(variant, previous=page.article.body)
    return variant

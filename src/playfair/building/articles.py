"""An article for each variant: from the cache, or rendered as its results arrive."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from playfair.base.cache import key_of
from playfair.building.analyses import Analyses, at_setting
from playfair.building.cancelling import CancelToken
from playfair.building.open_project import OpenProject
from playfair.building.problems import Problems
from playfair.building.quotes import NotLookedUp, QuotedFrom, Quotes
from playfair.building.variants import Variant
from playfair.errors import PlayfairError
from playfair.freshness import Dependencies
from playfair.model.article import Article, Body
from playfair.model.result import Parameter, Result
from playfair.model.site import Revision

if TYPE_CHECKING:
    from playfair.rendering.renderer import Draft
    from playfair.rendering.templating.quoting import Quoted

# Enough to keep the chart engine busy, and few enough that memory does not grow with the site.
MOST_DRAFTS = 16


class ResultLoader(NamedTuple):
    """Where a variant's results come from. `load` is called only if it must be rendered."""

    key: object
    load: Callable[[], Result]
    data_files: dict[str, str]
    recorded_body: str = ""


class CachedArticle(NamedTuple):
    article: Article
    dependencies: Dependencies  # the files that it links to
    quoted: dict[str, QuotedFrom]  # by slug, the posts that it quotes


class Articles:
    def __init__(
        self,
        project: OpenProject,
        analyses: Analyses,
        quotes: Quotes,
        problems: Problems,
        force: bool,
        cancel: CancelToken,
    ) -> None:
        self._project, self._analyses, self._problems = project, analyses, problems
        self._quotes = quotes
        self._cache, self._force, self._cancel = project.cache, force, cancel

    def make(
        self, variants: list[Variant], frozen: dict[Variant, Revision]
    ) -> Iterator[tuple[Variant, Article]]:
        self._project.report.expect(len(variants))
        drafts: deque[tuple[Variant, str, Draft, dict[str, QuotedFrom]]] = deque()
        for variant, source in self._sources(variants, frozen):
            self._cancel.check()
            post_key, quoted = (variant.post.key, variant.post.draft), dict[str, QuotedFrom]()
            key = key_of(
                "article", self._project.layout_key, post_key, source.key, variant.previous
            )
            if article := self._cached(key):
                self._project.report.advance()
                yield variant, article
            elif draft := self._draft(variant, source, quoted):
                drafts.append((variant, key, draft, quoted))
            while drafts and (len(drafts) > MOST_DRAFTS or drafts[0][2].is_drawn()):
                yield from self._finish(*drafts.popleft())
        while drafts:
            yield from self._finish(*drafts.popleft())

    def _sources(
        self, variants: list[Variant], frozen: dict[Variant, Revision]
    ) -> Iterator[tuple[Variant, ResultLoader]]:
        for variant, outcome in self._analyses.outcomes(variants):
            load = partial(self._cache.read_json, str(outcome.result), Result)
            yield (
                variant,
                ResultLoader([outcome.result, outcome.data_files], load, outcome.data_files),
            )
        for variant in variants:
            if variant in frozen:
                old = frozen[variant].article
                yield (
                    variant,
                    ResultLoader(old, partial(self._recorded, old), old.data_files, old.body),
                )
            elif not variant.job:
                yield variant, ResultLoader(variant.params, partial(_without_analysis, variant), {})

    def _recorded(self, article: Article) -> Result:
        body = self._cache.read_json(article.body, Body)
        result = Result(
            outputs=body["values"],
            parameters=body["parameters"],
            libraries=article.libraries,
            modules={},
            phrases=body.get("phrases", {}),
        )
        if "notebook" in body:
            result["notebook"] = body["notebook"]
        return result

    def _cached(self, key: str) -> Article | None:
        record = None if self._force else self._cache.get(key, CachedArticle)
        if not record or self._project.probe.changed(record.dependencies):
            return None
        if any(self._quotes.look_up(slug) != source for slug, source in record.quoted.items()):
            return None
        return record.article

    def _draft(
        self, variant: Variant, source: ResultLoader, quoted: dict[str, QuotedFrom]
    ) -> "Draft | None":
        """Adds to `quoted` each post that the template quotes."""
        from playfair.rendering.renderer import Material

        recorded = source.recorded_body and self._cache.read_json(source.recorded_body, Body)
        writer = None
        if variant.post.is_notebook:
            from playfair.notebooks.page import write_notebook

            writer = write_notebook
        previous = self._cache.read_json(variant.previous, Body) if variant.previous else None

        def quote(slug: str) -> "Quoted":
            found = self._quotes.quote(slug, by_a_draft=variant.post.draft)
            quoted[slug] = self._quotes.look_up(slug)
            return found

        material = Material(
            source.load(),
            quote,
            source.data_files,
            recorded or None,
            writer,
            previous=previous["values"] if previous else None,
        )
        while True:
            try:
                return self._project.renderers.of(variant.post).draft(variant.post, material)
            except NotLookedUp as wanted:
                self._quotes.look_up(wanted.slug)
            except PlayfairError as error:
                self._fail(variant, error)
                return None

    def _finish(
        self, variant: Variant, key: str, draft: "Draft", quoted: dict[str, QuotedFrom]
    ) -> Iterator[tuple[Variant, Article]]:
        self._cancel.check()
        renderer = self._project.renderers.of(variant.post)
        try:
            article, dependencies = renderer.finish(draft, self._project.probe)
        except PlayfairError as error:
            self._fail(variant, error)
            return
        self._cache.put(key, CachedArticle(article, dependencies, quoted))
        self._project.report.advance()
        yield variant, article

    def _fail(self, variant: Variant, error: PlayfairError) -> None:
        self._problems.add(variant.post.file, at_setting(error, variant))
        self._project.report.advance()


def _without_analysis(variant: Variant) -> Result:
    parameters = {
        name: Parameter(value=value, label=name.replace("_", " ").capitalize(), help="")
        for name, value in variant.params.items()
    }
    return Result(outputs={}, parameters=parameters, libraries={}, modules={})

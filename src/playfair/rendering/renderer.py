"""Rendering a post in two steps, so that its charts are drawn while other posts render."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.parse import unquote

from jinja2 import Environment, Template
from msgspec import Struct

from playfair.base.cache import Cache, key_of
from playfair.document.links import is_external
from playfair.errors import PlayfairError
from playfair.freshness import Dependencies, Probe
from playfair.model.article import Article, Body
from playfair.model.config import Config
from playfair.model.drawing import image_key
from playfair.model.plain import Plain
from playfair.model.post import Post
from playfair.model.result import Parameter, Result
from playfair.rendering import tokens
from playfair.rendering.lines import Cursor, with_lines
from playfair.rendering.markdown.attachments import Attachments
from playfair.rendering.markdown.bibliography import Bibliography
from playfair.rendering.markdown.composing import Composer
from playfair.rendering.showing.chart_tables import ChartTables
from playfair.rendering.showing.exhibits import Draw, Exhibits
from playfair.rendering.showing.source_code import SourceCode
from playfair.rendering.showing.toolkit_words import ToolkitWords
from playfair.rendering.templating.environment import post_environment
from playfair.rendering.templating.parameters import parameters_of, published
from playfair.rendering.templating.quoting import Quote, QuotingReader
from playfair.rendering.templating.render_log import RenderLog
from playfair.theme.environment import layout_environment, template_errors
from playfair.wording.formats import Formats

HELPERS = ("figure", "table", "kpi", "code", "controls")


class BodyTools(Struct, frozen=True):
    """What a body that is no template, such as a notebook's, is written with."""

    result: Result
    render_log: RenderLog
    exhibits: Exhibits
    layout: Environment
    config: Config
    cache: Cache


BodyWriter = Callable[[Post, BodyTools], str]  # gives Markdown


class Material(Struct, frozen=True):
    """What a post is rendered from. A frozen post's outputs are the values of its revision."""

    result: Result
    quote: Quote
    data_files: dict[str, str] = {}
    recorded: Body | None = None
    write_body: BodyWriter | None = None
    previous: dict[str, Plain] | None = None  # what this page of the issue before read


class Draft(Struct, frozen=True):
    """A post whose template has run, and whose charts are being drawn."""

    post: Post
    material: Material
    title: str
    description: str
    markdown: str
    render_log: RenderLog
    exhibits: Exhibits

    def is_drawn(self) -> bool:
        return all(exhibit.drawing.done() for exhibit in self.exhibits.all if exhibit.drawing)


class Renderer:
    def __init__(self, root: Path, config: Config, cache: Cache, version: str, draw: Draw) -> None:
        self._root, self._config, self._cache = root, config, cache
        self._version, self._draw = version, draw
        self._formats = Formats.of(config)
        self._words_key = key_of(version, config.language, config.catalogues)
        self._layout = layout_environment(root, config, cache)
        self._chart_tables = ChartTables(self._layout, self._formats)
        self._environment = post_environment(root, config)
        self._compile = lru_cache(maxsize=256)(self._environment.compile_part)
        # Imported macros do not see a template's context, so they find the helpers here.
        helpers = {name: self._helper(name) for name in HELPERS}
        helpers["results"] = lambda slug: self._reader.results(slug)
        self._environment.globals |= helpers | {"playfair": SimpleNamespace(**helpers)}
        self._exhibits: Exhibits
        self._reader: QuotingReader

    def _helper(self, name: str) -> Callable[..., object]:
        return lambda *args, **named: getattr(self._exhibits, name)(*args, **named)

    def prepare(self, post: Post) -> None:
        """Compile its text, ahead of its results."""
        with template_errors(self._root):
            self._template(post.body, post.file, post.body_line)

    def _template(self, source: str, file: str, line: int) -> Template | str:
        """Text with nothing of Jinja's in it needs no template."""
        source = tokens.DELIMITER.sub("", source)
        if "{" not in source and "<!--" not in source:
            return with_lines(source, line)
        return self._compile(source, file, line)

    def draft(self, post: Post, material: Material) -> Draft:
        is_frozen = material.recorded is not None
        reader = self._reader = QuotingReader(material.result["outputs"], is_frozen, material.quote)
        parameters = parameters_of(post, material.result["parameters"])
        words = ToolkitWords(
            self._formats, material.result.get("phrases", {}), self._cache, self._words_key
        )
        render_log = self._environment.render_log = RenderLog(reader, words.formats, parameters)
        recorded = material.recorded["charts"] if material.recorded else []
        code = SourceCode(material.result["modules"], self._cache)
        self._exhibits = Exhibits(self._environment, render_log, self._draw, recorded, words, code)
        context = self._context(post, material, render_log)

        def run(source: str, line: int) -> str:
            part = self._template(source, post.file, line)
            return part if isinstance(part, str) else render_log.finish(part.render(context))

        with template_errors(self._root):
            for key in ("title", "description"):
                written = run(getattr(post, key), post.lines.get(key, 1))
                context["post"][key] = tokens.as_text(written)
            markdown = self._exhibits.with_kpi_rows(run(post.body, post.body_line))
        if material.write_body:
            shared = self._layout, self._config, self._cache
            tools = BodyTools(material.result, render_log, self._exhibits, *shared)
            markdown = material.write_body(post, tools)
        title, description = context["post"]["title"], context["post"]["description"]
        return Draft(post, material, title, description, markdown, render_log, self._exhibits)

    def _context(self, post: Post, material: Material, log: RenderLog) -> dict[str, Any]:
        about = ("title", "description", "date", "author", "categories", "slug", "address", "extra")
        site = ("title", "description", "url", "author", "language", "license", "extra")
        issue = {"previous": self._reader.previous(material.previous)} if post.issue else {}
        return {
            **log.outputs(),
            **issue,
            "params": log.parameters,
            "post": {name: getattr(post, name) for name in about},
            "site": {name: getattr(self._config, name) for name in site},
        }

    def finish(self, draft: Draft, probe: Probe) -> tuple[Article, Dependencies]:
        """The article, once its charts are drawn, and the other files that went into it."""
        post, result = draft.post, draft.material.result
        cursor = Cursor(post.file, post.lines.get("bibliography"))
        written = result.get("files", {})
        linked = draft.material.recorded["linked"] if draft.material.recorded else {}
        attachments = Attachments(self._root, post, self._cache, probe, cursor, written, linked)
        with template_errors(self._root), _errors_at(cursor):
            bibliography = dict(map(attachments.text, post.bibliography))
            works = Bibliography(bibliography, self._cache, self._version, self._formats)
            composer = Composer(
                post,
                self._layout,
                self._formats,
                draft.exhibits,
                attachments,
                works,
                cursor,
                self._chart_tables,
            )
            html = composer.compose(draft.markdown, draft.render_log)
            cursor.line = post.lines.get("image")
            image = attachments.thumbnail(post.image) if post.image else None
        if post.image and not image:
            composer.notes.append(f'there is no image "{post.image}" for its thumbnail')
        body = self._body(html, draft, composer, attachments)
        first = composer.charts[0]["drawing"] if composer.charts else None
        return Article(
            title=draft.title,
            description=draft.description,
            body=self._cache.add_json(body),
            words=composer.words,
            claims=draft.render_log.claims,
            files=attachments.files,
            image=image if not image or is_external(image) else unquote(image[1:]),
            first_chart=image_key(first) if first else None,
            libraries=result["libraries"],
            modules=result["modules"] if self._config.show_source else {},
            data_files=draft.material.data_files,
            notes=composer.notes,
            alpha=alpha["value"] if (alpha := result["parameters"].get("alpha")) else None,
            grounds=draft.render_log.claim_log.grounds,
        ), attachments.dependencies

    def _body(self, html: str, draft: Draft, composer: Composer, attachments: Attachments) -> Body:
        body = Body(
            html=html,
            charts=composer.charts,
            headings=composer.headings,
            parameters=self._in_words(published(draft.render_log.parameters)),
            values=draft.render_log.values(),
            branches=draft.render_log.branches,
            without_alt=attachments.without_alt,
            printed=draft.render_log.printed,
            printed_at=composer.printed_at,
            typed_numbers=composer.typed_numbers,
            linked=attachments.linked,
            link_lines=attachments.link_lines,
            language=self._config.language,
        )
        if draft.exhibits.words.used:
            body["phrases"] = draft.exhibits.words.used
        if "notebook" in (result := draft.material.result):
            body["notebook"] = result["notebook"]
        return body

    def _in_words(self, parameters: dict[str, Parameter]) -> dict[str, Parameter]:
        retell = self._formats.retell
        return {
            name: {**each, "label": retell(each["label"]), "help": retell(each["help"])}
            for name, each in parameters.items()
        }


@contextmanager
def _errors_at(cursor: Cursor) -> Iterator[None]:
    try:
        yield
    except PlayfairError as error:
        if error.file:
            raise
        raise error.at(cursor.file, cursor.line) from None

"""The settings in [tool.playfair]."""

from typing import Any, Literal, TypedDict

from msgspec import Struct
from msgspec.structs import replace

TIME_LIMIT = 600


class Translations(TypedDict):
    """What a gettext catalogue holds."""

    plural: str  # which form goes with the number `n`, as an expression in C
    messages: dict[str, list[str]]  # by the English, the forms of its translation
    of_analyses: dict[str, str]  # the author's own texts, such as a chart's title


class Config(Struct, frozen=True):
    title: str
    url: str | None = None  # ends with "/"
    description: str = ""
    author: str = ""
    language: str = "en"
    currency_symbols: dict[str, str] = {}  # in place of the language's
    timezone: str | None = None  # decides what day it is; the machine's by default
    license: str = ""
    show_source: bool = False
    posts_per_page: int = 12
    navigation: dict[str, str] | None = None  # label: link
    colors: dict[str, str] = {}
    dark_colors: dict[str, str] = {}
    fonts: dict[str, str] = {}
    logo: str | None = None  # an image under static/
    word_reference: str | None = None  # a .docx whose styles Word exports take
    feed_images: Literal["svg", "png"] = "svg"
    time_limit: float = TIME_LIMIT  # seconds for one run of an analysis, or of Quarto
    max_combinations: int = 2000
    max_download_mb: float = 2000
    quarto: str | None = None
    # By path: a table with "url" and "headers", or with "database" and "query". See docs/data.md.
    sources: dict[str, dict[str, Any]] = {}
    redirects: dict[str, str] = {}  # old address: new one
    extra: dict[str, Any] = {}
    # No setting: the Translations in templates/languages/, by their language in lower case.
    catalogues: dict[str, Any] = {}

    def in_language(self, language: str) -> "Config":
        """The settings for a page with its own `lang`, whose catalogue may name the site anew."""
        if language in ("", self.language):
            return self
        own = self.catalogues.get(language.lower()) or self.catalogues.get(language.split("-")[0])

        def said(text: str) -> str:
            return str(own["messages"].get(text, [text])[0]) if own else text

        return replace(
            self,
            language=language,
            title=said(self.title),
            description=said(self.description),
            navigation=self.navigation and {said(k): v for k, v in self.navigation.items()},
        )

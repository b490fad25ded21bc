"""A finished article in any format.

Quarto is given an empty document and a filter that fills it from the article's HTML. So none of
the text is read as Markdown again, and its numbers and references stay those of the web page.
"""

import calendar
import json
import tempfile
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from playfair.document.renditions import for_export
from playfair.errors import PlayfairError
from playfair.exporting.formulas import set_formulas_aside
from playfair.exporting.look import file_in_setting
from playfair.exporting.pictures import Pictures, Rasterise
from playfair.exporting.plotly_pictures import HOW_TO_GET
from playfair.exporting.subject import Publication, Subject
from playfair.model.article import Body
from playfair.project.quarto import Quarto

FORMATS = Path(__file__).parent / "formats"
DOCUMENT = "export.md"
# Where paper is US Letter, by the territory in the site's language.
LETTER = ("US", "CA", "MX")
SUFFIXES = {"pdf": ".pdf", "docx": ".docx", "slides": ".html", "email": ".eml"}


class Target(Struct, frozen=True):
    name: str  # Quarto's
    options: dict[str, Any]


TARGETS = {
    "pdf": Target(
        "typst", {"template": "pdf.typ", "shift-heading-level-by": 0, "font-paths": "fonts"}
    ),
    "docx": Target("docx", {}),
    "slides": Target(
        "revealjs",
        {
            "embed-resources": True,
            "html-math-method": "mathml",
            "css": "slides.css",
            "include-after-body": "slides-script.html",
            "width": 1280,
            "height": 720,
            "margin": 0.08,
            "slide-number": True,
            "auto-stretch": False,
            "menu": False,
        },
    ),
}


class Exporter:
    """Makes one format. Several threads may export at once."""

    def __init__(self, site: Publication, to: str, rasterise: Rasterise) -> None:
        self._site, self._to, self._rasterise = site, to, rasterise
        self._quarto = Quarto(site.root, site.config) if to in TARGETS else None
        self._reference = self._word_reference() if to == "docx" else None

    def notes(self) -> list[str]:
        """For the author, once all is exported."""
        return [f"Plotly figures were left out: {HOW_TO_GET[name]}" for name in self._site.missing]

    def export(self, subject: Subject) -> bytes:
        if not self._quarto:
            from playfair.exporting.email import email

            return email(self._site, subject, self._rasterise)
        date = subject.post.date
        # Or else the file would hold the time at which it was made.
        epoch = {"SOURCE_DATE_EPOCH": str(max(0, calendar.timegm(date.timetuple())) if date else 0)}
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            pictures, document = self.prepare(subject, Path(folder)), Path(folder, DOCUMENT)
            said = self._quarto.render(document, variables=epoch)
            output = document.with_suffix(SUFFIXES[self._to])
            if not output.exists():
                raise PlayfairError("Quarto made no file", details=said.splitlines()[-12:])
            made = output.read_bytes()
        if self._to == "docx":
            from playfair.exporting import word

            return word.finish(made, self._site.look, self._reference, pictures.real)
        return made

    def prepare(self, subject: Subject, folder: Path) -> Pictures:
        """Fill a folder with all that Quarto needs."""
        site = self._site
        body = site.cache.read_json(subject.article.body, Body)
        rasterise = self._rasterise if self._to == "docx" else None
        pictures = Pictures(site, subject.article, body["charts"], rasterise)
        content = site.content(subject, body, kpis_in_row=4)
        markup = for_export(content, pictures.chart, pictures.image, site.link)
        if self._to == "slides":
            from playfair.exporting.slides import slide_files

            texts = slide_files(site, subject, markup, pictures.logo())
            texts["filter.lua"] = _resource("slides.lua")
        else:
            texts = self._paper_files(subject, markup, pictures)
        for name, text in (texts | {DOCUMENT: self._document()}).items():
            (folder / name).write_text(text, encoding="utf-8")
        if self._reference:
            (folder / "reference.docx").write_bytes(self._reference)
        (folder / "fonts").mkdir()
        for number, font in enumerate(site.look.font_files if self._to == "pdf" else ()):
            (folder / "fonts" / f"{number}.ttf").write_bytes(font.uncompressed())
        pictures.write(folder)
        return pictures

    def _document(self) -> str:
        target = TARGETS[self._to]
        options = target.options | {"lang": self._site.config.language}
        if self._site.formats.direction == "rtl":
            options |= {"rtl": True} if self._to == "slides" else {"dir": "rtl"}
        if self._reference:
            options["reference-doc"] = "reference.docx"
        filters = json.dumps([{"at": "post-render", "path": "filter.lua"}])
        return f"---\nformat: {json.dumps({target.name: options})}\nfilters: {filters}\n---\n"

    def _paper_files(self, subject: Subject, markup: str, pictures: Pictures) -> dict[str, str]:
        site, about = self._site, self._site.about(subject)
        markup, formulas = set_formulas_aside(markup)
        article = asdict(about) | {
            "byline": about.byline,
            "site": site.config.title,
            "language": site.formats.locale.language,
            "direction": site.formats.direction,
            "paper": "us-letter" if site.formats.locale.territory in LETTER else "a4",
            "colours": site.look.colours,
            "fonts": site.look.families(),
            "logo": pictures.logo() or False,
            "html": markup,
            "formulas": formulas,
        }
        return {
            "article.json": json.dumps(article, ensure_ascii=False),
            "filter.lua": _resource("article.lua") + _resource(f"{self._to}.lua"),
            "pdf.typ": _resource("pdf.typ"),
        }

    def _word_reference(self) -> bytes | None:
        if not (name := self._site.config.word_reference):
            return None
        from playfair.exporting import word

        data = file_in_setting(self._site.root, "word_reference", name).read_bytes()
        if not word.is_word_file(data):
            hint = "In Word, save it as a Word Document (.docx)."
            raise PlayfairError("this is not a Word file", file=name, hint=hint)
        return data


def _resource(name: str) -> str:
    return (FORMATS / name).read_text(encoding="utf-8")

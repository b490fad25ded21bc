"""`figure()`, `table()`, `kpi()` and `controls()`: what a post asks to show."""

import re
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from typing import Any, Literal

from jinja2 import Environment, Undefined
from markupsafe import Markup
from msgspec import Struct

from playfair.document.highlighting import highlight
from playfair.errors import PlayfairError, suggest
from playfair.model.article import Chart
from playfair.model.drawing import Drawing
from playfair.model.plain import PlainImage
from playfair.rendering import tokens
from playfair.rendering.showing.cell_marks import Extras, is_amount, is_runs
from playfair.rendering.showing.columns import ChosenFormat, Format, chosen_format
from playfair.rendering.showing.kpis import Kpi, KpiChange, change_between, verdict_on
from playfair.rendering.showing.source_code import SourceCode
from playfair.rendering.showing.sparklines import sparkline
from playfair.rendering.showing.tables import (
    Grid,
    as_frame,
    check_columns,
    columns_named,
    lay_out,
    totals_named,
)
from playfair.rendering.showing.toolkit_words import ToolkitWords
from playfair.rendering.templating.handles import UNFREEZE, UNKNOWN, Handle, step_to, unwrap
from playfair.rendering.templating.render_log import RenderLog, template_place
from playfair.rendering.templating.values import Fields, Shown, encode_frame
from playfair.wording.formats import Formats
from playfair.wording.phrases import msgid, phrase, say
from playfair.wording.rounding import is_missing, is_number

WIDTHS = ("text", "wide", "full")
Draw = Callable[[str, bool, bool], "Future[Drawing]"]  # the spec's key, live, data


class Exhibit(Struct):
    """Caption and source are Markdown. One of the fields after `place` says what is shown."""

    kind: Literal["figure", "table", "kpis", "controls", "embed", "code"]
    caption: str = ""
    source: str = ""
    id: str | None = None
    alt: str = ""
    width: str = "wide"
    is_embeddable: bool = False
    name: str = ""
    place: tuple[str, int] | None = None
    drawing: "Future[Drawing] | None" = None
    image: PlainImage | None = None
    plotly: str | None = None  # the key of a Plotly figure
    link: str | None = None
    grid: Grid | None = None
    html: Markup | None = None
    controls: tuple[str, ...] = ()
    kpis: tuple[Kpi, ...] = ()
    may_name_files: bool = False  # `html` is a cell's, and the files that it links to are published


class Exhibits:
    def __init__(
        self,
        environment: Environment,
        render_log: RenderLog,
        draw: Draw,
        recorded: list[Chart],
        words: ToolkitWords,
        source_code: SourceCode,
    ) -> None:
        """`recorded` has a frozen post's charts."""
        self.all: list[Exhibit] = []
        self.files: dict[str, str] = {}  # made by a run for its HTML: path in the site, key
        self.place: tuple[str, int] | None = None  # a notebook's cell, where no template runs
        self._environment, self._log = environment, render_log
        self._draw, self._recorded, self.words = draw, recorded, words
        self._source_code = source_code

    def add(self, exhibit: Exhibit) -> Markup:
        self.all.append(exhibit)
        return tokens.exhibit_token(len(self.all) - 1)

    def figure(
        self,
        shown: Any,
        caption: Any = "",
        *,
        alt: Any = "",
        source: Any = "",
        id: str | None = None,
        width: str = "wide",
        live: bool = False,
        data: bool = False,
        embed: bool = False,
        caller: Callable[[], str] | None = None,
    ) -> Markup:
        if width not in WIDTHS:
            raise PlayfairError(f'"{width}" is not a width', hint=suggest(width, WIDTHS))
        exhibit = self._exhibit("figure", shown, caller() if caller else caption, source, id)
        exhibit.alt, exhibit.width = self._prose(alt), width
        if embed and not re.fullmatch(r"\w[\w.-]*", id or ""):
            message = "embed=true needs an id of letters, digits and hyphens, to name its files"
            raise PlayfairError(message, hint='Add one such as id="fig-weekly".')
        exhibit.is_embeddable = bool(embed)
        if (own_html := self._own_html(shown)) is not None:
            shown = own_html
        value = shown._value if isinstance(shown, Handle) else shown
        if isinstance(shown, str):
            exhibit.link = tokens.restore(str(shown))
        elif value is UNKNOWN:
            exhibit.drawing = self._as_recorded(exhibit.name, data)
        elif _kind(value) == "chart":
            exhibit.drawing = self._draw(self.words.spec_of(value.plain), bool(live), bool(data))
        elif _kind(value) == "plotly":
            _require_live(live, exhibit.name, "a Plotly figure, which publishes all of its data")
            exhibit.plotly = unwrap(shown).plain["file"]
        elif _kind(value) == "html":
            if value.plain["is_live"]:
                _require_live(live, exhibit.name, "HTML with a script, which may hold all its data")
            exhibit.kind, exhibit.html = "embed", Markup(unwrap(shown).plain["html"])
        elif _kind(value) == "image":
            exhibit.image = unwrap(shown).plain
        elif _kind(value) == "html_table":
            return self.table(shown, exhibit.caption, source=source, id=id)
        else:
            raise PlayfairError(
                f"figure() shows a chart, a picture or HTML, and {exhibit.name or 'this'} is none",
                hint=_instead_of_figure(exhibit.name, value),
            )
        return self.add(exhibit)

    def table(
        self,
        shown: Any,
        caption: Any = "",
        *,
        source: Any = "",
        id: str | None = None,
        columns: Iterable[Any] | None = None,
        labels: Mapping[Any, str] | None = None,
        formats: Mapping[Any, str | int] | str | int | None = None,
        index: bool = True,
        shade: Any = (),
        bars: Any = (),
        sparklines: Any = (),
        totals: Any = (),
        total_label: Any = None,
        sortable: bool = False,
        caller: Callable[[], str] | None = None,
    ) -> Markup:
        exhibit = self._exhibit("table", shown, caller() if caller else caption, source, id)
        if isinstance(shown, Handle) and _kind(shown._value):
            exhibit.html = _table_markup(exhibit.name, unwrap(shown).plain)
            return self.add(exhibit)
        chosen = None if columns is None else list(unwrap(columns))
        frame = self._frame(shown, chosen, index)
        plain, labels, formats = encode_frame(frame), unwrap(labels or {}), unwrap(formats)
        if not isinstance(formats, Mapping):
            formats = {} if formats is None else dict.fromkeys(frame.columns, formats)
        levels = [part for name in frame.columns if isinstance(name, tuple) for part in name]
        check_columns(formats, [*frame.columns, *plain["index_names"]])
        check_columns(labels, [*frame.columns, *plain["index_names"], *levels])
        compiled = {column: self._format(spec) for column, spec in formats.items()}
        headers = _test_headers(frame.columns, self._log.formats) | dict(labels)
        total = say(phrase("Total"), self._log.formats)
        extras = Extras(
            shade=columns_named(unwrap(shade), frame, is_amount),
            bars=columns_named(unwrap(bars), frame, is_amount),
            sparklines=columns_named(unwrap(sparklines), frame, is_runs),
            totals=totals_named(unwrap(totals), frame, compiled),
            total_label=self._log.text(total if total_label is None else total_label),
            is_sortable=bool(sortable),
        )
        exhibit.grid = lay_out(plain, self._log.formats, compiled, headers, extras)
        return self.add(exhibit)

    def kpi(
        self,
        label: Any,
        value: Any,
        previous: Any = None,
        against: Any = None,
        *,
        format: str | int = "number",
        good: str | None = "up",
        trend: Any = None,
    ) -> Markup:
        """`previous` is the earlier value, and `against` names its period."""
        log, chosen = self._log, self._format(format)
        write, name = chosen.among([value]), tokens.as_text(log.show(label))
        if not is_number(value) and format == "number":
            write = log.text
        change = None
        verdict_on("level", good)
        if previous is not False and not is_missing(previous):
            if against is None:
                hint = 'Name it, as in against="May".'
                raise PlayfairError("a change needs the period that it is against", hint=hint)
            text, direction = change_between(
                value, previous, write, chosen.name == "percent", log.formats
            )
            step = self._printed(
                f"change in {name}", float(value) - float(previous), lambda _: text
            )
            change = KpiChange(step, log.show(against), direction, verdict_on(direction, good))
        line = None if trend is None else sparkline(unwrap(trend), write)
        kpi = Kpi(log.show(label), self._printed(name, value, write), change, line)
        return self.add(Exhibit("kpis", kpis=(kpi,), place=self.place or template_place()))

    def with_kpi_rows(self, markdown: str) -> str:
        """Headline numbers with only white space between them become one row."""

        def row(run: re.Match[str]) -> str:
            first, *rest = (self.all[int(index)] for index in tokens.EXHIBIT.findall(run[0]))
            first.kpis += tuple(kpi for exhibit in rest for kpi in exhibit.kpis)
            return run[1]

        indexes = [at for at, exhibit in enumerate(self.all) if exhibit.kind == "kpis"]
        if len(indexes) < 2:
            return markdown
        one = "|".join(str(tokens.exhibit_token(index)) for index in indexes)
        return re.sub(rf"({one})(?:(?:\s|{tokens.LINE.pattern})*(?:{one}))+", row, markdown)

    def code(self, name: object) -> Markup:
        # No name begins this path, so that it cannot pass for an output of a frozen post.
        source = self._log.reader.derive(f"(code of {name})", lambda: self._source_of(name))
        html = highlight(tokens.UNSHOWABLE.sub("", source), "python")
        return self.add(Exhibit("code", html=html, place=template_place()))

    def _source_of(self, name: object) -> str:
        if self._log.reader.is_frozen:
            message = f"the code of {name} was not recorded in the last revision"
            raise PlayfairError(message, hint=UNFREEZE)
        return self._source_code.of(name)

    def _own_html(self, shown: Any) -> Any:
        """For a record that has HTML as well as fields."""
        if not isinstance(shown, Handle):
            return None
        has_html = isinstance(shown._value, Fields) and shown._value.html
        if has_html or self._log.reader.has(f"{shown._path} | html"):
            return shown._read_part(" | html", lambda record: record.html)
        return None

    def controls(self, *names: str) -> Markup:
        return self.add(Exhibit("controls", controls=names, place=template_place()))

    def _exhibit(self, kind: Any, shown: Any, caption: Any, source: Any, id: Any) -> Exhibit:
        if isinstance(shown, Undefined):
            str(shown)  # Raises the error that names it.
        if id is not None and not re.fullmatch(r"[\w:.-]+", str(id)):
            raise PlayfairError(f'"{id}" is not an id', hint='Use one such as "fig-weekly".')
        name = shown._path if isinstance(shown, Handle) else ""
        caption, source = self._prose(caption), self._prose(source)
        return Exhibit(kind, caption, source, id, name=name, place=self.place or template_place())

    def _prose(self, text: Any) -> Markup:
        return Markup(self._log.finish(self._log.show("" if text is None else text)))

    def _frame(self, shown: Any, columns: list[Any] | None, index: bool) -> Any:
        if not isinstance(shown, Handle):
            return as_frame(unwrap(shown), columns, index)
        # Only what is shown is logged, so a revision holds no column that the post left out.
        suffix = (f"[{columns!r}]" if columns else "") + ("" if index else " | without_index")
        is_frame = not suffix and not isinstance(shown._value, Mapping | list | tuple)
        if is_frame and not self._log.reader.has(f"{shown._path} | table"):
            return as_frame(unwrap(shown))
        return shown._read_whole(f"{suffix} | table", lambda value: as_frame(value, columns, index))

    def _format(self, spec: object) -> ChosenFormat:
        return chosen_format(spec, self._environment, self._log)

    def _printed(self, expression: str, value: Any, format: Format | None) -> Markup:
        return self._log.show(self._log.print(expression, value, format, ""))

    def _as_recorded(self, name: str, data: bool) -> "Future[Drawing]":
        for chart in self._recorded:
            drawing = chart["drawing"]
            if chart["name"] == name and (drawing["csv"] or not data):
                done: Future[Drawing] = Future()
                done.set_result(drawing if data else _without_table(drawing))
                return done
        what = f"the values drawn in {name} were" if data else f"the chart {name} was"
        raise PlayfairError(f"{what} not recorded in the last revision", hint=UNFREEZE)


def _kind(value: object) -> str | None:
    return str(value.plain["$"]) if isinstance(value, Shown) else None


def _require_live(live: bool, name: str, what: str) -> None:
    if not live:
        hint = f"If readers may have that data, write figure({name}, live=true)."
        raise PlayfairError(f"{name} is {what}", hint=hint)


def _instead_of_figure(name: str, value: object) -> str:
    if isinstance(value, Mapping | list):
        parts = value.items() if isinstance(value, Mapping) else enumerate(value)
        for key, _ in filter(lambda part: _kind(part[1]), parts):
            return f"Show each part by itself, as in figure({name}{step_to(key)})."
    return "Show a DataFrame or a model with table(), and print a number with {{ }}."


def _table_markup(name: str, plain: Any) -> Markup:
    if plain["$"] == "html_table" or (plain["$"] == "html" and not plain["is_live"]):
        return Markup(plain["html"])
    raise PlayfairError(f"{name} is a figure, not a table", hint=f"Show it with figure({name}).")


def _without_table(drawing: Drawing) -> Drawing:
    files = {path: key for path, key in drawing["files"].items() if path != drawing["csv"]}
    return {**drawing, "files": files, "table": None, "csv": None, "shipped": {}}


def _test_headers(columns: list[Any], formats: Formats) -> dict[Any, str]:
    """Readable headers for the toolkit's vocabulary."""
    if not {"ci_low", "effect_size"} & set(columns):
        return {}
    headers = {
        "estimate": msgid("Estimate"), "ci_low": msgid("Interval from"), "ci_high": msgid("to"),
        "std_error": msgid("Standard error"), "statistic": msgid("Statistic"),
        "effect_size": msgid("Effect size"), "p_value": "p",
    }  # fmt: skip
    return {name: formats.messages.get(header) for name, header in headers.items()}

"""All the data that the site ships, by the post that ships it."""

import json
from collections.abc import Iterable, Iterator

from msgspec import Struct

from playfair.base.cache import Cache
from playfair.base.report import counted
from playfair.commands.checks.columns import columns_in, is_data
from playfair.commands.checks.texts import Text
from playfair.document.figures import figures_in
from playfair.document.parts import parse
from playfair.model.article import Body, Chart
from playfair.model.plain import is_tagged
from playfair.model.site import SiteFile


class Shipment(Struct):
    """One chart, table or file, at all of a post's editions and settings."""

    columns: dict[str, None] = {}
    paths: dict[str, None] = {}


class Shipping:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._by_owner: dict[str, dict[str, Shipment]] = {}

    def add_text(self, text: Text, body: Body) -> None:
        owner = f"{text.post.file}, in its revisions" if text.kind == "revision" else text.post.file
        for chart in body["charts"]:
            self._add_chart(owner, chart, text)
        tables = (figure for figure in figures_in(body["html"]) if figure.kind == "table")
        for number, table in enumerate(tables, 1):
            name = (table.label or table.caption).lower() or f"unnumbered table ({number})"
            columns = [cell for row in table.head for cell in row if cell] or ["(no headers)"]
            self._add(owner, name, columns)
        drawn = {path for chart in body["charts"] for path in chart["drawing"]["files"]}
        values = body["values"].items()
        plotly = {v["file"]: name for name, v in values if is_tagged(v) and v["$"] == "plotly"}
        for path, key in text.article.files.items():
            if key in plotly:
                self._add(owner, f"every value of Plotly figure {plotly[key]}", [], path)
            elif is_data(path) and path not in drawn and not self._has(owner, path):
                name = f"linked file {path.rpartition('/')[2]}"
                self._add(owner, name, columns_in(path, self._cache.read(key)), path)
        for name, value in values:
            if is_tagged(value) and value["$"] == "html":
                self._add(owner, f"all the HTML of {name.removesuffix(' | html')}", [])
        for module in text.article.modules:
            self._add(owner, f"source code of {module}", [])

    def add_static(self, files: Iterable[SiteFile]) -> None:
        for file in (file for file in files if is_data(file.path)):
            self._add("static/", file.path, columns_in(file.path, file.content()))

    def lines(self) -> Iterator[str]:
        for owner, shipments in self._by_owner.items():
            yield owner
            for name, shipment in shipments.items():
                yield (
                    f"  {name}: {', '.join(shipment.columns)}" if shipment.columns else f"  {name}"
                )
                if paths := list(shipment.paths):
                    more = f" and {counted(len(paths) - 3, 'other')}" if len(paths) > 3 else ""
                    yield f"    in {', '.join(paths[:3])}{more}"

    def _add_chart(self, owner: str, chart: Chart, text: Text) -> None:
        drawing, name = chart["drawing"], chart["name"]
        for path, columns in drawing["shipped"].items():
            what = "every row of live chart" if path == drawing["live"] else "CSV download of"
            is_bundled = text.kind == "setting" and path == drawing["csv"]
            where = f"{text.address}settings/" if is_bundled else path
            self._add(owner, f"{what} {name}", columns, where)
        for tooltips in parse(self._cache.read(drawing["html"]).decode()).css("script.chart-tips"):
            labels = [column[0] for table in json.loads(tooltips.text()) for column in table]
            self._add(owner, f"tooltips of {name}", (label or "(unlabelled)" for label in labels))

    def _add(self, owner: str, name: str, columns: Iterable[str], path: str = "") -> None:
        shipment = self._by_owner.setdefault(owner, {}).setdefault(name, Shipment())
        shipment.columns.update(dict.fromkeys(" ".join(column.split()) for column in columns))
        if path:
            shipment.paths[path] = None

    def _has(self, owner: str, path: str) -> bool:
        return any(path in shipment.paths for shipment in self._by_owner.get(owner, {}).values())

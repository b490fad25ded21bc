"""`playfair run`: one analysis, with its outputs printed. Nothing that it does is published."""

import json
import math
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from playfair.base.cache import Cache
from playfair.building.analyses import placed
from playfair.building.choosing import one_post
from playfair.building.open_project import OpenProject
from playfair.building.variants import own_variant
from playfair.errors import PlayfairError
from playfair.model.result import Result
from playfair.rendering.showing.tables import lay_out
from playfair.rendering.templating.frames import Frame, Series
from playfair.rendering.templating.values import Fields, Shown, decode, encode_frame
from playfair.running import run_here
from playfair.wording.formats import Formats

ROWS_SHOWN = 20
NAMES = {"chart": "a chart", "plotly": "a Plotly figure", "image": "an image", "html": "HTML"}


def run_analysis(project: OpenProject, slug: str, typed: dict[str, str], debug: bool) -> Result:
    post, typed = one_post(project, slug, typed)
    variant = own_variant(replace(post, frozen=False), typed)
    if not (job := variant.job):
        raise PlayfairError("this post has no analysis", file=variant.post.file)
    try:
        if debug:
            return run_here(
                project.root, job, project.cache, debug=True, timezone=project.config.timezone
            )
        [outcome] = project.runner.run([job], project.probe, force=True, remember=False)
        if outcome.printed:
            project.report.write(outcome.printed.rstrip("\n"))
        if outcome.error:
            raise outcome.error
    except PlayfairError as error:
        raise error if getattr(error, "name", None) in typed else placed(error, variant) from None
    return project.cache.read_json(str(outcome.result), Result)


def as_json(result: Result, cache: Cache) -> str:
    return json.dumps(_simple(decode(result["outputs"]), cache), indent=2, ensure_ascii=False)


def _simple(value: Any, cache: Cache) -> Any:
    """As other programs would expect it: a table is a list of rows, and NaN is null."""
    if isinstance(value, Shown):
        return (
            cache.read_json(value.plain["spec"], object)
            if value.plain["$"] == "chart"
            else _name(value)
        )
    if isinstance(value, Frame):
        names = encode_frame(value)["index_names"] if encode_frame(value.head(1))["index"] else []
        value = [_labels(names, row.name) | dict(row.items()) for row in value]
    if isinstance(value, Series) and value.is_renumbered:
        value = value.values
    if isinstance(value, dict | Series):
        return {_key(key): _simple(item, cache) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_simple(item, cache) for item in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value if value is None or isinstance(value, int | str) else _key(value)


def _labels(names: list[Any], label: Any) -> dict[str, Any]:
    levels = label if isinstance(label, tuple) else (label,)
    return {name or "index": level for name, level in zip(names, levels, strict=False)}


def _key(key: Any) -> str:
    if isinstance(key, tuple):
        return " / ".join(map(_key, key))
    return str(key.isoformat() if hasattr(key, "isoformat") else key)


def _name(value: Shown) -> str:
    return NAMES.get(value.plain["$"], "a formatted table")


def as_text(result: Result, formats: Formats) -> str:
    outputs = decode(result["outputs"])
    return "\n".join(line for name in outputs for line in _lines(name, outputs[name], formats))


def _lines(name: str, value: Any, formats: Formats) -> Iterator[str]:
    if isinstance(value, Frame | Series):
        yield f"{name}: {len(value):,} rows"
        yield from _table(value if isinstance(value, Frame) else value.to_frame(), formats)
    elif isinstance(value, Fields) and value.text:
        yield f"{name} = {value.text}"
        if not value.is_test:
            yield from _lines(name, dict(value), formats)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _lines(f"{name}.{key}", item, formats)
    elif isinstance(value, list) and any(
        isinstance(i, dict | Frame | Series | Shown) for i in value
    ):
        for position, item in enumerate(value[:ROWS_SHOWN]):
            yield from _lines(f"{name}[{position}]", item, formats)
    else:
        yield f"{name} = {_name(value) if isinstance(value, Shown) else _brief(value)}"


def _brief(value: Any) -> str:
    if isinstance(value, list):
        more = f", … {len(value):,} in all" if len(value) > ROWS_SHOWN else ""
        return f"[{', '.join(map(_brief, value[:ROWS_SHOWN]))}{more}]"
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def _table(frame: Frame, formats: Formats) -> Iterator[str]:
    grid = lay_out(encode_frame(frame.head(ROWS_SHOWN)), formats, {}, {})
    head = [[text for c in row for text in [c.text] + [""] * (c.span - 1)] for row in grid.head]
    rows = head + [[cell.text for cell in labels + cells] for labels, cells in grid.rows]
    count = max(map(len, rows), default=0)
    rows = [[""] * (count - len(row)) + row for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "    " + "  ".join(text.rjust(width) for text, width in zip(row, widths, strict=True))

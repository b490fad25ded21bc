"""Converting between plain data and the values that a template works with."""

from collections.abc import Sequence
from math import isfinite
from typing import Any, cast

from msgspec import Struct

from playfair.model.plain import (
    Plain,
    PlainFrame,
    PlainIndex,
    PlainPhrase,
    PlainRecord,
    PlainSeries,
    PlainShown,
    Tagged,
    from_plain,
    label_from_plain,
    to_plain,
)
from playfair.rendering.templating.frames import Frame, Rows, Series
from playfair.wording.formats import Formats
from playfair.wording.phrases import say
from playfair.wording.rounding import PValue

PLAIN_TYPES = (str, int, bool, type(None))


class Fields(dict[str, Any]):
    """A dataclass's fields, and the text that it prints as."""

    text: str | None = None
    phrase: PlainPhrase | None = None
    html: "Shown | None" = None  # logged only where a post shows it

    def printed(self, formats: Formats) -> str:
        return say(self.phrase, formats) if self.phrase else formats.localize(self.text or "")

    @property
    def is_test(self) -> bool:
        return ("p_value" in self or "pvalue" in self) and "statistic" in self


class Shown(Struct, frozen=True):
    """A chart, an image or a finished table: something to show, with nothing to look into."""

    plain: PlainShown


def decode(plain: Plain) -> Any:
    return from_plain(plain, _decode_other)


def _decode_other(plain: Tagged) -> object:
    if plain["$"] == "record":
        record = Fields({name: decode(field) for name, field in plain["fields"].items()})
        record.text, record.phrase = plain["text"], plain.get("phrase")
        record.html = Shown(plain["html"]) if "html" in plain else None
        return record
    if plain["$"] != "series" and plain["$"] != "frame":
        return Shown(cast(PlainShown, plain))
    labels = plain["index"] and [label_from_plain(label) for label in plain["index"]]
    values, names = decode(plain["values"]), decode(plain["index_names"])
    rows: Series | Frame
    if plain["$"] == "series":
        rows = Series(values, labels, names, label_from_plain(plain["name"]))
    else:
        columns = [label_from_plain(label) for label in plain["columns"]]
        rows = Frame(values, columns, labels, names, decode(plain["column_names"]))
    rows.is_renumbered = plain.get("is_renumbered", False)
    return rows


def encode(value: object) -> Plain:
    return to_plain(value, _encode_other)


def _encode_other(value: object) -> Plain:
    if isinstance(value, Shown):
        return value.plain
    if isinstance(value, Fields):
        fields = {name: encode(field) for name, field in value.items()}
        record: PlainRecord = {"$": "record", "fields": fields, "text": value.text}
        return {**record, "phrase": value.phrase} if value.phrase else record
    if isinstance(value, tuple):  # such as a group that `groupby` made
        return encode(tuple(value))
    if isinstance(value, PValue):
        return encode(float(value))
    if isinstance(value, Series):
        name, values = encode(value.name), _encode_each(value.values)
        series: PlainSeries = {"$": "series", "name": name, **_index(value), "values": values}
        return series
    if isinstance(value, Frame):
        return encode_frame(value)
    raise TypeError(f"{type(value).__name__} is not a value")


def encode_frame(frame: Frame) -> PlainFrame:
    return {
        "$": "frame",
        "column_names": _encode_each(frame._column_names),
        "columns": _encode_each(frame.columns),
        **_index(frame),
        "values": [_encode_each(column) for column in frame._cells],
    }


def _index(rows: Rows) -> PlainIndex:
    labels = None if rows._labels is None else _encode_each(rows._labels)
    return {"index_names": _encode_each(rows._index_names), "index": labels}


def _encode_each(values: Sequence[Any]) -> list[Plain]:
    """Most cells are plain as they stand, and a call for each is slow. NaN and infinity are not."""
    return [
        value
        if (kind := type(value)) in PLAIN_TYPES or (kind is float and isfinite(value))
        else encode(value)
        for value in values
    ]

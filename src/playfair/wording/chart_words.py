"""The toolkit's labels in a chart: gathered after a run, and translated before it is drawn."""

import json
import re
from typing import Any

from playfair.wording.formats import Formats
from playfair.wording.phrases import Glossary, phrase, say

INNER_CHARTS = ("layer", "hconcat", "vconcat", "concat", "spec")
# Where Vega-Lite has text for readers, or a value that must match it. Elsewhere "time" is a type.
TEXT_KEYS = {
    "title", "subtitle", "text", "description", "domain", "values", "oneOf", "equal",
    "datum", "sort",
}  # fmt: skip
EXPRESSION_KEYS = {"expr", "labelExpr", "calculate", "filter", "test"}
QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*\'""")
CONTROL = re.compile(r"[\x00-\x1f\x7f]")


class Carrier(str):
    """Empty text that takes a glossary wherever its chart goes."""

    glossary: Glossary

    def __new__(cls, glossary: Glossary) -> "Carrier":
        made = super().__new__(cls)
        made.glossary = glossary
        return made

    def __getnewargs__(self) -> tuple[Any]:
        return (self.glossary,)


def glossary_of(chart: Any) -> Glossary:
    """Of an Altair chart, and of those within it."""
    found = dict(getattr(getattr(chart, "description", None), "glossary", {}))
    for kind in INNER_CHARTS:
        inner = getattr(chart, kind, None)
        for each in inner if isinstance(inner, list) else [inner] * hasattr(inner, "to_dict"):
            found |= glossary_of(each)
    return found


def translated(spec: dict[str, Any], glossary: Glossary, formats: Formats) -> dict[str, Any]:
    said = {english: say(plain, formats) for english, plain in glossary.items()}
    words = {
        old: CONTROL.sub(" ", new) for old, new in (formats.messages.of_analyses | said).items()
    }
    quoted = {
        form: json.dumps(new)
        for old, new in words.items()
        for form in (json.dumps(old), f"'{old}'")
    }

    def requote(text: re.Match[str]) -> str:
        is_field = text.string.endswith("datum[", 0, text.start())
        return text[0] if is_field else quoted.get(text[0], text[0])

    def rewrite(node: Any, key: str, is_data: bool) -> Any:
        if isinstance(node, dict):
            is_data = is_data or key in ("datasets", "values")
            return {name: rewrite(inner, name, is_data) for name, inner in node.items()}
        if isinstance(node, list):
            return [rewrite(item, key, is_data) for item in node]
        if not isinstance(node, str):
            return node
        if is_data or key in TEXT_KEYS:
            return words.get(node, node)
        if key in EXPRESSION_KEYS:
            return QUOTED.sub(requote, node)
        return node

    config = {"countTitle": say(phrase("Count of Records"), formats), **spec.get("config", {})}
    return {**(rewrite(spec, "", False) if words else spec), "config": config}

"""Making a revision of format 1 fit to show, and to compare with today's page.

It holds every default of the analysis, the rows behind a sum where today's log has the sum, and a
result's English text where today's has its phrase. The stored file is never changed.
"""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from markupsafe import escape
from msgspec.structs import replace

from playfair.base.cache import Cache
from playfair.document.numerals import NUMERAL, could_be_same, could_show
from playfair.model.article import Body, in_other_languages
from playfair.model.config import Config
from playfair.model.plain import Plain, is_plain_number, kind_of
from playfair.model.site import Revision


def without_defaults(revision: Revision, published: Collection[str], cache: Cache) -> Revision:
    """The revision without the parameters that the post no longer publishes."""
    body = cache.read_json(revision.article.body, Body)
    hidden = {
        name: parameter
        for name, parameter in body["parameters"].items()
        if "is_default" not in parameter and name not in (*published, *revision.edition)
    }
    if not hidden:
        return revision
    body["parameters"] = {n: each for n, each in body["parameters"].items() if n not in hidden}
    # Format 1 kept its notices only as text.
    openings = tuple(f"{parameter['label']} is now " for parameter in hidden.values())
    return replace(
        revision,
        article=replace(revision.article, body=cache.add_json(body)),
        changes=[change for change in revision.changes if not change.startswith(openings)],
    )


def as_logged_now(old: Body, new: Body, root: Path, config: Config) -> dict[str, Plain]:
    """An old log, with whatever of the new one's entries can be worked out from it."""
    values = old["values"] | _in_other_words(old, new)
    if old["printed_at"] is not None:  # It is not of format 1.
        return values
    lacking = [p for p, value in new["values"].items() if p not in values and not _is_mark(value)]
    if worked_out := [path for path in lacking if not path.isidentifier()]:
        found, used = _replayed(worked_out, old, root, config)
        values = {p: v for p, v in values.items() if p in new["values"] or p not in used} | found
    for path in (path for path in lacking if path not in values):
        # A running total cannot be recomputed from its key, so look for it in the old page.
        is_size = path.endswith((" | length", " | bool"))
        if " #" in path and (is_size or _was_printed(new["values"][path], old)):
            values[path] = new["values"][path]
    for path, now in new["values"].items():
        if path in values:
            values[path] = _reworded(values[path], now)
    return values


def _in_other_words(old: Body, new: Body) -> dict[str, Plain]:
    """The logged texts of lists and records that differ only by the page's language."""

    def is_same(was: Plain, now: Plain) -> bool:
        if not (isinstance(was, str) and isinstance(now, str) and NUMERAL.search(now)):
            return False
        has_same_words = NUMERAL.sub("", was) == NUMERAL.sub("", now)
        is_translated = in_other_languages(old, new) or (has_same_words and "language" not in old)
        return is_translated and could_be_same(was, now)

    texts = {path: now for path, now in new["values"].items() if path.endswith(" | text")}
    return {path: now for path, now in texts.items() if is_same(old["values"].get(path), now)}


def _is_mark(value: Plain) -> bool:
    return kind_of(value) == "reached"


def _was_printed(value: Plain, old: Body) -> bool:
    if isinstance(value, list):
        return all(_was_printed(item, old) for item in value)
    if is_plain_number(value):
        return any(could_show(numeral["text"], value) for numeral in old["printed"])
    return isinstance(value, bool) or (isinstance(value, str) and escape(value) in old["html"])


def _reworded(old: Any, new: Any) -> Any:
    """Toolkit results whose numbers are unchanged count as equal, whatever their text."""
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(_reworded, old, new))
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return old
    if kind_of(old) == "record" and "phrase" in new and "phrase" not in old:
        return new | {"fields": new["fields"] | _reworded(old["fields"], new["fields"])}
    return {key: _reworded(item, new.get(key)) for key, item in old.items()}


def _replayed(
    paths: list[str], old: Body, root: Path, config: Config
) -> tuple[dict[str, Plain], set[str]]:
    """Run keys of the log as a frozen post would. Gives their values, and the keys they read."""
    from playfair.rendering.showing.tables import as_frame
    from playfair.rendering.templating.environment import post_environment
    from playfair.rendering.templating.handles import OutputReader, unwrap
    from playfair.rendering.templating.parameters import Parameters
    from playfair.rendering.templating.render_log import RenderLog
    from playfair.rendering.templating.values import encode
    from playfair.wording.formats import Formats

    environment = post_environment(root, config)
    reader, parameters = OutputReader(old["values"], is_frozen=True), Parameters(old["parameters"])
    log = environment.render_log = RenderLog(reader, Formats.of(config), parameters)
    environment.filters.update(
        bool=bool,
        text=log.text,
        has=lambda group, item: item in group,
        keys=list,
        table=lambda shown: as_frame(unwrap(shown)),
        without_index=lambda shown: as_frame(unwrap(shown), index=False),
    )
    usual = environment.getitem

    def getitem(owner: Any, key: Any) -> Any:
        """A table's columns are logged as `rows[['a', 'b']]`, even for a list of rows."""
        is_columns = isinstance(owner, list) and isinstance(key, list)
        return as_frame(unwrap(owner), key) if is_columns else usual(owner, key)

    vars(environment)["getitem"] = getitem
    context = {**log.outputs(), "params": parameters}
    found = {}
    for path in paths:
        with suppress(Exception):  # Then the old log lacks it, which is a difference.
            expression = environment.compile_expression(path, undefined_to_none=False)
            found[path] = encode(unwrap(expression(context)))
    return found, set(reader.log())

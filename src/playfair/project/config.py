"""The table [tool.playfair] in pyproject.toml."""

import re
from pathlib import Path
from typing import Any

from msgspec.structs import asdict, fields

from playfair.base.cache import Cache, key_of
from playfair.base.files import read_text
from playfair.errors import PlayfairError, nearest, suggest
from playfair.model.config import Config
from playfair.model.plain import Plain, from_plain, plain_fields
from playfair.project.catalogues import catalogue_files, load_catalogues
from playfair.project.root import SETTINGS_FILE
from playfair.wording.locales import checked_language

POSITIVE = ("posts_per_page", "time_limit", "max_combinations", "max_download_mb")
WEB_ADDRESS = r"""(?i)https?://(\[[0-9a-f:]+\](:\d+)?|[\w.:@-]+)(/[^?#"<>\\\0-\x1f]*)?"""
IN_SITE = r"""/?((?!\.)[^/\\:?#*"<>|\0-\x1f]+(/|\Z))*"""
LOOKALIKES = {
    "\xa0": "This line has a no-break space. Type a plain one.",
    "“”‘’": 'This line has curly quotes. TOML needs straight ones: "text".',
    "\\": "In a path, write / for each backslash.",
}


class _BadSetting(Exception):
    def __init__(self, name: str, message: str, hint: str | None = None) -> None:
        self.name, self.message, self.hint = name, message, hint


def load_config(root: Path, cache: Cache, version: str) -> Config:
    """`version` names the code that reads them: checked settings are cached, as pydantic is slow
    to import."""
    text = read_text(root, SETTINGS_FILE)
    catalogues = load_catalogues(root, cache, version)
    key = key_of("settings", version, text, [*catalogues])
    checked = cache.remember(
        key, dict[str, Plain], lambda: plain_fields(_parse(text, [*catalogues]))
    )
    return Config(**from_plain(checked) | {"catalogues": catalogues})


def read_config(root: Path) -> Config:
    return Config(**_parse(read_text(root, SETTINGS_FILE), [*catalogue_files(root)]))


def _parse(text: str, languages: list[str]) -> dict[str, Any]:
    import tomllib

    try:
        tools = tomllib.loads(text).get("tool")
        return _check(tools.get("playfair") if isinstance(tools, dict) else None, languages)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise _not_toml(str(error), text) from None
    except _BadSetting as bad:
        line_number = _line_of(bad.name, text)
        raise PlayfairError(
            bad.message, file=SETTINGS_FILE, line=line_number, hint=bad.hint
        ) from None


def _not_toml(reason: str, text: str) -> PlayfairError:
    place = re.search(r"at line (\d+)", reason)
    line = int(place[1]) if place else text.rstrip().count("\n") + 1
    typed = text.split("\n")[line - 1]
    hint = next((hint for signs, hint in LOOKALIKES.items() if set(signs) & set(typed)), None)
    message = f"this is not valid TOML: {reason}"
    return PlayfairError(message, file=SETTINGS_FILE, line=line, hint=hint)


def _check(table: object, languages: list[str]) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise _BadSetting("", "there is no [tool.playfair] table", "Add one, with a title.")
    given = {name.replace("-", "_"): value for name, value in table.items()}
    known = [name for name in Config.__struct_fields__ if name != "catalogues"]
    for name in given:
        if name not in known:
            raise _BadSetting(name, f'"{name}" is not a setting', suggest(name, known))
    if isinstance(given.get("sources"), dict):
        given["sources"] = {path: _source(path, s) for path, s in given["sources"].items()}
    values = asdict(_validate(given))
    if not values["title"].strip():
        raise _BadSetting("title", "the title is empty")
    for name in POSITIVE:
        if not values[name] > 0:
            raise _BadSetting(name, f"{name} must be more than 0")
    for address in (*values["redirects"], *values["redirects"].values()):
        if not re.fullmatch(IN_SITE, address):
            raise _BadSetting("redirects", f'"{address}" is not an address inside the site')
    if values["logo"] and not values["logo"].startswith("static/"):
        hint = 'Put it there, and write logo = "static/logo.svg".'
        raise _BadSetting("logo", "the logo must be a file under static/", hint)
    _check_timezone(values["timezone"])
    _check_currencies(values["currency_symbols"])
    language = _language(values["language"], languages)
    return values | {"url": _url(values["url"]), "language": language}


def _validate(given: dict[str, Any]) -> Config:
    from pydantic import ValidationError, create_model

    wanted: dict[str, Any] = {
        field.name: (field.type, ...)
        for field in fields(Config)
        if field.required or field.name in given
    }
    try:
        return Config(**dict(create_model("Settings", **wanted).model_validate(given)))
    except ValidationError as error:
        problem = error.errors()[0]
        name = ".".join(map(str, problem["loc"]))
        raise _BadSetting(str(problem["loc"][0]), f"{name}: {problem['msg'].lower()}") from None


def _source(path: str, source: object) -> dict[str, Any]:
    table = source if isinstance(source, dict) else {"url": source}
    headers, hosts = table.get("headers", {}), table.get("redirect_hosts", [])
    if "database" in table:
        known, texts = {"database", "query"}, [table["database"], table.get("query")]
    elif isinstance(headers, dict) and isinstance(hosts, list):
        known = {"url", "headers", "member", "redirect_hosts"}
        texts = [table.get("url"), table.get("member", ""), *headers.values(), *hosts]
    else:
        known, texts = set(), []
    if table.keys() - known or not all(isinstance(text, str) for text in texts):
        raise _BadSetting(
            path,
            f'the source "{path}" is not a URL, or a table with url or database and query',
            'Write "data/sales.csv" = "https://…", or = {url = "https://…", headers = {…}},'
            ' or = {database = "${DB}", query = "queries/sales.sql"}.',
        )
    return table | {"headers": headers}


def _url(url: str | None) -> str | None:
    if url and not re.fullmatch(WEB_ADDRESS, url.strip()):
        raise _BadSetting("url", f'"{url}" is not a web address', "It must start with https://.")
    return url.strip().rstrip("/").replace(" ", "%20") + "/" if url else None


def _language(language: str, own: list[str]) -> str:
    try:
        return checked_language(language, own)
    except PlayfairError as error:
        raise _BadSetting("language", error.message, error.hint) from None


def _check_timezone(timezone: str | None) -> None:
    from zoneinfo import available_timezones

    # Not ZoneInfo(), which takes "asia/tokyo" only where file names ignore case.
    if timezone and timezone not in (known := available_timezones()):
        meant = nearest(timezone, known, 0.85) or nearest(f"/{timezone}", known, 0.65)
        hint = f'Did you mean "{meant}"?' if meant else 'Use a name such as "Asia/Tokyo" or "UTC".'
        raise _BadSetting("timezone", f'"{timezone}" is not a time zone', hint)


def _check_currencies(symbols: dict[str, str]) -> None:
    for code in symbols:
        from babel.numbers import is_currency

        if not is_currency(code):
            hint = 'Use a code in capitals, as in currency_symbols = {USD = "$"}.'
            raise _BadSetting("currency_symbols", f'"{code}" is not a currency', hint)


def _line_of(name: str, text: str) -> int | None:
    start = text.find("[tool.playfair")
    pattern = re.escape(name).replace("_", "[-_]")
    match = re.compile(rf"^[ \t\"']*{pattern}[\"' \t]*=|playfair\.{pattern}\]", re.M).search(
        text, max(start, 0)
    )
    place = match.start() if match else start
    return text.count("\n", 0, place) + 1 if place >= 0 else None

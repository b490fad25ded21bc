"""Fonts from Python packages, cut down to the characters that pages need."""

import io
import sys
from functools import cache as memoized
from importlib.util import find_spec
from pathlib import Path

from playfair.base.cache import Cache, key_of
from playfair.freshness.states import content_state
from playfair.model.site import SiteFile

Source = tuple[str, str]  # a package, and the font's path in it
_code_state = memoized(content_state)


def subset_file(name: str, source: Source, characters: str, cache: Cache) -> SiteFile:
    path, size = _locate(source)
    # The cache outlasts an upgrade, so the key includes the code that cuts the font.
    key = key_of("font", source, size, characters, _code_state(__file__))

    def content() -> bytes:
        return cache.remember(key, bytes, lambda: _subset(path, characters))

    return SiteFile(f"assets/{name}-{key[:10]}.woff2", key, content)


def whole_file(name: str, source: Source) -> SiteFile:
    path, size = _locate(source)
    key = key_of("font", source, size)
    return SiteFile(f"assets/{name}-{key[:10]}{path.suffix}", key, path.read_bytes)


@memoized
def _locate(source: Source) -> tuple[Path, int]:
    """The font and its size, found without the cost of importing the package."""
    package, inside = source
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"{package} is not installed in {sys.prefix}")
    path = Path(spec.origin).parent / inside
    return path, path.stat().st_size


def _subset(path: Path, characters: str) -> bytes:
    from fontTools import subset
    from fontTools.ttLib import TTFont

    # Names 0, 13 and 14 are the font's copyright and licence.
    options = subset.Options(hinting=False, name_IDs=[0, 1, 2, 13, 14])
    options.drop_tables += ["GPOS", "GSUB", "GDEF"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=characters)
    # Loading lazily takes a twentieth of a second, in place of several.
    with TTFont(path, lazy=True, recalcBBoxes=False, recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.flavor = "woff2"
        font.save(output := io.BytesIO())
    return output.getvalue()

"""The site's colours, fonts and logo, as exports take them."""

from io import BytesIO
from pathlib import Path
from urllib.parse import unquote, urljoin

from msgspec import Struct

from playfair.base.cache import Cache
from playfair.base.files import is_inside, read_text, require_inside
from playfair.document.links import is_external, path_of
from playfair.errors import PlayfairError
from playfair.model.config import Config
from playfair.project.root import SETTINGS_FILE
from playfair.website.assets import OWN_STYLE, check_look
from playfair.website.paper import paper_colours
from playfair.website.pictures import Image, size_of

LOGO_HEIGHT, WIDEST_LOGO = 32, 240
LOGO_SUFFIXES = (".svg", ".png", ".jpg", ".jpeg", ".gif")
# What stands for one of CSS's generic families where there is no browser to choose.
GENERIC = {
    "serif": ["Georgia", "Libertinus Serif"],
    "sans-serif": ["Arial", "Liberation Sans", "Helvetica", "DejaVu Sans"],
    "monospace": ["Courier New", "DejaVu Sans Mono"],
}
SYSTEM_FONTS = ("system-ui", "ui-", "-apple-system", "BlinkMacSystemFont")


class Logo(Struct, frozen=True):
    image: Image
    width: int
    height: int


class FontFile(Struct, frozen=True):
    """One `@font-face` of templates/style.css."""

    family: str  # as the style sheet calls it
    path: Path
    weight: str
    style: str

    def own_name(self) -> str:
        """The family's name in the file, by which Typst and Word know it."""
        from fontTools.ttLib import TTFont

        with TTFont(self.path, lazy=True) as font:
            return str(font["name"].getBestFamilyName())

    def uncompressed(self) -> bytes:
        from fontTools.ttLib import TTFont

        with TTFont(self.path, lazy=True, recalcTimestamp=False) as font:
            font.flavor = None
            font.save(output := BytesIO())
        return output.getvalue()


class Look(Struct, frozen=True):
    colours: dict[str, str]
    fonts: dict[str, str]  # those that the site sets, as in CSS
    font_files: list[FontFile]
    logo: Logo | None

    def families(self) -> dict[str, list[str]]:
        """For each font that the site sets, names that a machine may have, best first."""
        own = {file.family: [file.own_name()] for file in self.font_files}
        families = {}
        for role, listed in self.fonts.items():
            names = [name for name in _names(listed) if not name.startswith(SYSTEM_FONTS)]
            if found := [each for name in names for each in (GENERIC | own).get(name, [name])]:
                families[role] = found
        return families


def look_of(root: Path, config: Config, cache: Cache) -> Look:
    check_look(config)
    used = {name for listed in config.fonts.values() for name in _names(listed)}
    files = [file for file in _font_files(root) if file.family in used] if used else []
    return Look(paper_colours(config), config.fonts, files, _logo(root, config.logo, cache))


def file_in_setting(root: Path, setting: str, name: str) -> Path:
    if not (root / name).is_file():
        raise PlayfairError(f'{setting}: there is no file "{name}"', file=SETTINGS_FILE)
    require_inside(root, name)
    return root / name


def _names(families: str) -> list[str]:
    return [name.strip().strip("\"'") for name in families.split(",")]


def _logo(root: Path, name: str | None, cache: Cache) -> Logo | None:
    if not name:
        return None
    file = file_in_setting(root, "logo", name)
    image = Image(cache.add(file.read_bytes()), file.suffix.lower())
    width, height = size_of(cache, image)
    if image.suffix not in LOGO_SUFFIXES or width <= 0 or height <= 0:
        raise PlayfairError("a logo must be an SVG, PNG, JPEG or GIF image", file=name)
    scale = min(LOGO_HEIGHT / height, WIDEST_LOGO / width)
    return Logo(image, max(1, round(width * scale)), max(1, round(height * scale)))


def _font_files(root: Path) -> list[FontFile]:
    if not (root / OWN_STYLE).is_file():
        return []
    import tinycss2

    require_inside(root, OWN_STYLE)
    files = []
    for rule in tinycss2.parse_stylesheet(read_text(root, OWN_STYLE)):
        if rule.type != "at-rule" or rule.lower_at_keyword != "font-face":
            continue
        parsed = tinycss2.parse_blocks_contents(rule.content or [])
        given = {each.lower_name: each.value for each in parsed if each.type == "declaration"}
        text = {name: tinycss2.serialize(value).strip() for name, value in given.items()}
        links = [each.value for each in given.get("src", []) if each.type == "url"]
        calls = (each for each in given.get("src", []) if getattr(each, "name", "") == "url")
        links += [each.value for call in calls for each in call.arguments if each.type == "string"]
        if path := next(filter(None, (_static_font(root, link) for link in links)), None):
            family = _names(text.get("font-family", ""))[0]
            weight, style = text.get("font-weight", "normal"), text.get("font-style", "normal")
            files.append(FontFile(family, path, weight, style))
    return files


def _static_font(root: Path, link: str) -> Path | None:
    """The file that a link in the site's style sheet leads to."""
    path = root / "static" / unquote(urljoin("/assets/", path_of(link))).lstrip("/")
    is_font = path.suffix.lower() in (".woff2", ".woff", ".ttf", ".otf") and not is_external(link)
    return path if is_font and is_inside(path, root) and path.is_file() else None

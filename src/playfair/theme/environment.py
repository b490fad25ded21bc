"""Jinja environments over the project's templates/ and the theme's."""

import math
import os
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import jinja2

from playfair.base.cache import Cache, CacheDamaged
from playfair.base.files import read_text, require_inside
from playfair.errors import PlayfairError, nearest, suggest
from playfair.model.config import Config
from playfair.theme.bytecode import Bytecode
from playfair.theme.extensions import extensions_of
from playfair.theme.messages import UnshadowedMessages, message_functions
from playfair.wording.formats import Formats
from playfair.wording.phrases import separator

THEME = Path(__file__).parent
E = TypeVar("E", bound=jinja2.Environment)


def layout_environment(root: Path, config: Config, cache: Cache) -> jinja2.Environment:
    # The author's filters may replace Jinja's, which changes what even the theme compiles to.
    bytecode = None if extensions_of(root)[0] else Bytecode(cache)
    environment = make_environment(jinja2.Environment, root, config, bytecode)
    environment.finalize = _refuse_nan
    environment.add_extension(UnshadowedMessages)
    formats = Formats.of(config)
    environment.globals.update(message_functions(formats), separator=separator(formats))
    environment.globals.update(extensions_of(root)[1], direction=formats.direction)
    return environment


def _refuse_nan(value: object) -> object:
    if isinstance(value, float) and math.isnan(value):
        raise PlayfairError("this value is missing (NaN), so it cannot be printed")
    return value


def make_environment(
    kind: type[E], root: Path, config: Config, bytecode: jinja2.BytecodeCache | None = None
) -> E:
    """An environment for one build: it does not notice templates that change later."""
    environment = kind(
        loader=_Loader(root),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        bytecode_cache=bytecode,
    )
    environment.filters.update(Formats.of(config).filters())
    # These would make two builds of one project differ.
    del environment.filters["random"], environment.globals["lipsum"]
    filters, names = extensions_of(root)
    environment.filters.update(filters)
    environment.globals.update(names)
    return environment


class _Loader(jinja2.BaseLoader):
    """The project's template of a name, or else the theme's, which is also "playfair/NAME"."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool] | None]:
        if ".." in template.split("/"):
            raise PlayfairError(f'"{template}" is outside templates/')
        parts = jinja2.loaders.split_template_path(template)
        name = "/".join(["templates", *parts])
        if (self.root / name).is_file():
            require_inside(self.root, name)
            return read_text(self.root, name), name, None
        themed = THEME.joinpath("templates", *(parts[1:] if parts[:1] == ["playfair"] else parts))
        if not themed.is_file():
            raise jinja2.TemplateNotFound(template, f'there is no template "{name}"')
        return themed.read_text(encoding="utf-8"), str(themed), None


@contextmanager
def template_errors(root: Path) -> Iterator[None]:
    """Report whatever goes wrong in a template at the line of the author's that caused it."""
    try:
        yield
    except CacheDamaged:
        raise
    except jinja2.TemplateSyntaxError as error:
        raise _at(root, _as_playfair_error(error), error.filename, error.lineno) from None
    except Exception as error:
        place = _innermost_template(error)
        if place is None or (isinstance(error, PlayfairError) and error.file):
            raise
        raise _at(root, _as_playfair_error(error), *place) from None


def _as_playfair_error(error: Exception) -> PlayfairError:
    if isinstance(error, PlayfairError):
        return error
    if isinstance(error, jinja2.TemplateError):
        return _explained(str(error.message))
    return PlayfairError(f"{type(error).__name__}: {error}")


def _explained(message: str) -> PlayfairError:
    if setting := re.match(
        r"'playfair.model.config.Config object' has no attribute '(.*)'", message
    ):
        hint = suggest(setting[1], Config.__struct_fields__)
        return PlayfairError(f'site has no "{setting[1]}"', hint=hint)
    if not (unknown := re.match(r"No filter named '(.*)'", message)):
        return PlayfairError(message)
    formats = list(Formats("en").filters())
    match = nearest(unknown[1], [*formats, *jinja2.filters.FILTERS])
    hint = f'Did you mean "{match}"?' if match else f"Use {', '.join(formats)} or one of Jinja's."
    return PlayfairError(f'there is no filter "{unknown[1]}"', hint=hint)


def _innermost_template(error: Exception) -> tuple[str, int] | None:
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if "__jinja_exception__" in frame.f_globals
    ]
    authors = [place for place in places if not os.path.isabs(place[0])]
    return (authors or places)[-1] if places else None


def _at(root: Path, error: PlayfairError, file: Any, line: int) -> PlayfairError:
    error.file, error.line = file, line
    if file and not error.details and (root / file).is_file():
        error.details = [text.strip()[:200] for text in _lines(root, file)[line - 1 : line]]
    return error


def _lines(root: Path, file: str) -> list[str]:
    return read_text(root, file).split("\n")

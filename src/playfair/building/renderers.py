"""A renderer for each language, made when a post first needs it."""

from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from playfair.base.cache import Cache
from playfair.drawing import Drawer, DrawRequest
from playfair.model.config import Config
from playfair.model.drawing import Drawing
from playfair.model.post import Post
from playfair.wording.locales import formats_code

if TYPE_CHECKING:
    from playfair.rendering.renderer import Renderer


class Renderers:
    def __init__(
        self, root: Path, config: Config, cache: Cache, version: str, drawer: Drawer
    ) -> None:
        self._root, self._config, self._cache = root, config, cache
        self._version, self._drawer = version, drawer
        self._by_lang: dict[str, Renderer] = {}

    def of(self, post: Post) -> "Renderer":
        from playfair.rendering.renderer import Renderer

        if post.lang not in self._by_lang:
            config = self._config.in_language(post.lang)
            draw = partial(self._draw, formats_code(config.language))
            self._by_lang[post.lang] = Renderer(
                self._root, config, self._cache, self._version, draw
            )
        return self._by_lang[post.lang]

    def _draw(self, language: str, spec: str, live: bool, data: bool) -> Future[Drawing]:
        return self._drawer.draw(DrawRequest(spec, live, data, language))

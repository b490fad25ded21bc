"""What commands work with: a project's settings, posts, cache and worker processes."""

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache as memoized
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from msgspec.structs import replace

from playfair.base.cache import Cache, CacheDamaged, key_of
from playfair.base.days import today_in
from playfair.base.files import file_of
from playfair.base.report import Report
from playfair.base.slugs import slugify
from playfair.building.problems import Problems
from playfair.building.renderers import Renderers
from playfair.drawing import Drawer
from playfair.drawing.drawer import Processes
from playfair.errors import PlayfairError, suggest
from playfair.freshness import Probe
from playfair.model.config import TIME_LIMIT
from playfair.model.post import Post, is_notebook
from playfair.project.config import load_config
from playfair.project.posts import address_of, find_posts, load_post, slug_of
from playfair.project.root import project_lock
from playfair.project.translations import files_by_slug, with_language
from playfair.running import FilesRewritten, Runner
from playfair.theme.extensions import load_extensions

if TYPE_CHECKING:
    from playfair.history.store import History

T = TypeVar("T")
# The parts of Playfair that a drawing process runs. A change to any other redraws nothing.
DRAWING_CODE = ("base", "drawing", "errors", "model", "palette")


class OpenProject:
    """Workers start when first needed and stop on leaving the `with` block."""

    def __init__(
        self, root: Path, report: Report, jobs: int | None = None, cluster: str | None = None
    ) -> None:
        """`cluster` is the address of a Dask scheduler, whose workers then run and draw."""
        self._cluster = cluster
        self.root, self.report, self.jobs = root, report, jobs or _core_count()
        self.cache = Cache(root)
        self.probe = Probe(root, self.cache)
        self.runner = Runner(root, self.cache, self.jobs, TIME_LIMIT)
        self._drawing = ExitStack()
        self._drawer_key: object = None
        self.is_warm = False
        self.shows_drafts = False  # true in the preview

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.report.end_progress()
        self._stop_workers()

    def start_early(self, expects_a_run: bool) -> None:
        """Start the runner while posts are read. With no cache, it loads the libraries too."""
        if self._cluster is not None:
            return
        with suppress(PlayfairError, OSError):  # The first run will say so.
            if not self.cache.folder.exists() and (self.root / "analyses").is_dir():
                self.runner.warm()
            elif expects_a_run:
                self.runner.start()

    def work(self, task: Callable[[], T]) -> T:
        """Lock and reload the project, and do a task. If the cache is damaged, retry once."""
        waiting = "for another Playfair command in this project"
        with project_lock(self.root, lambda: self.report.say("waiting", waiting)):
            try:
                return self._attempt(task)
            except CacheDamaged:
                self.report.say("cleared", "the cache, which was damaged")
                self._stop_workers()
                self.cache.clear()
            try:
                return self._attempt(task)
            except CacheDamaged:
                raise PlayfairError(
                    "the cache keeps losing files while it is in use",
                    file=".playfair",
                    hint="Delete it, and keep it away from programs that sync or clean folders.",
                ) from None

    def _attempt(self, task: Callable[[], T]) -> T:
        while True:
            # The runner limits how often this can happen, and keeps the results that still hold.
            with suppress(FilesRewritten):
                return self._attempt_once(task)

    def _attempt_once(self, task: Callable[[], T]) -> T:
        self._reload()
        try:
            return task()
        except OSError as error:
            if file := file_of(error, self.root):
                raise PlayfairError(str(error.strerror), file=file) from None
            raise
        finally:
            self.report.end_progress()
            self.probe.save()

    def _reload(self) -> None:
        # Each state is taken before its files are read, so a change in between is seen next time.
        probe = self.probe = Probe(self.root, self.cache)
        self.version = key_of(probe.state("code:"), probe.state("environment:"))
        probe.state("file:pyproject.toml")
        self.config = load_config(self.root, self.cache, self.version)
        self._files = memoized(partial(files_by_slug, self.root))
        self.today = today_in(self.config.timezone)
        self.histories: dict[str, History] = {}  # those read so far, by slug
        templates = probe.state("tree:templates")
        extensions = load_extensions(self.root, probe.state)
        self.layout_key = key_of(self.version, self.config, templates, extensions)
        drawing_code = [probe.state(f"code:{part}") for part in DRAWING_CODE]
        self._start_drawer(key_of(drawing_code, probe.state("environment:")))
        self.renderers = Renderers(self.root, self.config, self.cache, self.version, self.drawer)
        self.runner.time_limit, self.runner.timezone = self.config.time_limit, self.config.timezone

    def _stop_workers(self) -> None:
        self._drawer_key = None
        with self._drawing:
            self.runner.close()

    def _start_drawer(self, drawing_version: str) -> None:
        limit = self.config.time_limit
        if self._drawer_key != (drawing_version, limit):
            self._drawing.close()
            self._drawer_key = (drawing_version, limit)
            processes = None if self._cluster is None else self._join_cluster(self._cluster)
            drawer = Drawer(self.root, self.cache, self.jobs, drawing_version, limit, processes)
            self.drawer = self._drawing.enter_context(drawer)

    def _join_cluster(self, address: str) -> Processes:
        from playfair.building.cluster import Cluster, ClusterDrawing, ClusterLauncher

        cluster = Cluster(address, self.root, self.config.time_limit, self.config.timezone)
        self._drawing.callback(cluster.close)
        self.runner.use(ClusterLauncher(cluster), cluster.threads)
        return ClusterDrawing(cluster)

    def posts(self, problems: Problems) -> list[Post]:
        """Every post and page that can be read, drafts too."""
        for folder in ("posts", "pages", "history", "static"):
            self.probe.state(f"tree:{folder}")
        posts, by_address = [], dict[str, str]()
        for file in find_posts(self.root):
            with problems.collecting(file):
                posts.append(self.load(file))
            other = by_address.setdefault(address_of(file).casefold(), file)
            if other != file:
                message = f"{other} has the same address, {address_of(file)}"
                clash = PlayfairError(message, file=file, hint="Rename one of them.")
                problems.add(file, clash)
                problems.add(other, clash)
        return [post for post in posts if post not in problems]

    def load(self, file: str) -> Post:
        return with_language(self._read(file), self.config, self._files, self._read)

    def _read(self, file: str) -> Post:
        if is_notebook(file):
            from playfair.notebooks.reading.loading import load_notebook

            zone = self.config.timezone
            return load_notebook(self.root, file, self.cache, self.version, self.probe, zone)
        return load_post(self.root, file, self.cache, self.version)

    def post(self, slug: str) -> Post:
        """The post with this slug, or in this file. SLUG/VALUE chooses an issue of a series."""
        files = find_posts(self.root)
        wanted = slug.replace("\\", "/").strip("/").removeprefix("./")
        for file in files:
            if wanted in (slug_of(file), file, address_of(file).strip("/")):
                return self.load(file)
        series, _, name = wanted.removeprefix("posts/").partition("/")
        for file in (file for file in files if name and slug_of(file) == series):
            if (post := self.load(file)).series:
                return replace(post, chosen=slugify(name))
        raise PlayfairError(f'there is no post "{slug}"', hint=suggest(slug, map(slug_of, files)))

    def why_held_back(self, post: Post) -> str | None:
        """Why a post is not published today, if it is not."""
        if post.draft:
            return f"a draft ({post.draft_mark})" if post.draft_mark else "a draft"
        for date in (post.date, post.starts):
            if date and date > self.today:
                return f"dated {date}, in the future"
        if post.ends and post.ends <= self.today:
            return f"expired on {post.ends}"
        return None


def _core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1

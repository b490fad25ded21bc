"""Keeping a snapshot up to date: the pages in view first, and the rest behind them."""

import dataclasses
import threading
from collections import deque
from collections.abc import Callable

from msgspec.structs import replace

from playfair.building.builder import Builder
from playfair.building.cancelling import Cancelled, CancelToken
from playfair.building.claims import add_false_claims
from playfair.building.open_project import OpenProject
from playfair.building.problems import Problems
from playfair.commands.preview.snapshot import WHOLE_PROJECT, Snapshot, base_of
from playfair.errors import PlayfairError
from playfair.freshness import Dependencies, Probe
from playfair.freshness.probe import UNSTEADY
from playfair.model.post import Post
from playfair.model.site import BuiltPost

# Polling finds what file events miss, such as changes outside the project.
SECONDS_BETWEEN_LOOKS = 0.5
SECONDS_FOR_THE_BROWSER = 0.15
PAGES_IN_VIEW = 3


class Follower:
    def __init__(self, project: OpenProject, on_change: Callable[[], None]) -> None:
        self.snapshot = Snapshot(project.cache)
        self.is_ready = threading.Event()
        self._project, self._on_change = project, on_change
        project.shows_drafts = True
        self._woken = threading.Event()
        self._in_view: deque[str] = deque(maxlen=PAGES_IN_VIEW)
        self._settings_in_view: list[tuple[str, dict[str, str]]] = []  # the latest last
        self._is_setting_awaited = False
        self.bases: list[str] = []  # each path that the site's `url` has had
        self._built: dict[str, BuiltPost] = {}  # by address
        self._seen_in_view: Dependencies = {}
        self._seen: Dependencies = {}
        self._is_complete = False
        self._restart: str | None = None

    def wake(self) -> None:
        self._woken.set()

    def view(self, address: str, query: dict[str, str]) -> None:
        """The query may name a setting, which is then made before the page's others."""
        if address not in self._in_view:
            self._in_view.append(address)
        if not ((page := self.snapshot.page_at(address)) and (query or page.controls)):
            return
        others = [each for each in self._settings_in_view if each != (page.address, query)]
        is_new = len(others) == len(self._settings_in_view)
        self._settings_in_view = [*others, (page.address, query)][-PAGES_IN_VIEW:]
        if is_new and query and page.controls and not page.has_every_setting:
            self._is_setting_awaited = True
            self.wake()

    def base(self) -> str:
        try:
            return self._project.work(lambda: base_of(self._project.config))
        except PlayfairError:
            return "/"

    def latest(self) -> Snapshot:
        self.is_ready.wait()
        return self.snapshot

    def start_again(self, clear_cache: bool) -> None:
        """For when the cache has lost something that the snapshot names."""
        self.is_ready.clear()
        self._restart = "with no cache" if clear_cache else "from the cache"
        self.wake()

    def follow(self) -> None:
        """Until interrupted."""
        while True:
            self._woken.clear()
            try:
                self._catch_up()
            except Cancelled:
                continue
            except (PlayfairError, OSError) as error:
                self._fail(error if isinstance(error, PlayfairError) else PlayfairError(str(error)))
            self._woken.wait(SECONDS_BETWEEN_LOOKS)

    def _catch_up(self) -> None:
        if self._restart:
            if self._restart == "with no cache":
                self._work(self._project.cache.clear)
            self._restart, self._built, self._is_complete = None, {}, False
        if self._is_setting_awaited or any(
            map(self._has_changed, (self._seen_in_view, self._seen))
        ):
            self._is_complete, self._is_setting_awaited, self._seen = False, False, {}
            self._seen_in_view = self._work(self._redo_pages_in_view)
            if self._woken.wait(SECONDS_FOR_THE_BROWSER):
                return
        if not self._is_complete:
            self._seen = self._work(self._redo_all)
            self._is_complete = True

    def _has_changed(self, seen: Dependencies) -> bool:
        return bool(seen and Probe(self._project.root, self._project.cache).changed(seen))

    def _work(self, task: Callable[[], None]) -> Dependencies:
        self._project.work(task)
        return self._dependencies()

    def _dependencies(self) -> Dependencies:
        """Without those that would rebuild in a loop: `cache: false`, or an analysis's own writes.

        What the author saved in the middle of a pass stays unsteady, and so counts as changed.
        """
        project = self._project
        seen = {n: state for n, state in project.probe.seen.items() if not n.startswith("always:")}
        return seen | {
            name: Probe(project.root, project.cache).state(name)
            for name, state in seen.items()
            if state == UNSTEADY and project.runner.may_have_changed(name)
        }

    def _redo_pages_in_view(self) -> None:
        project, problems, addresses = self._project, Problems(), set(self._in_view)
        files = {built.post.file for a in addresses if (built := self.snapshot.post_at(a))}
        posts: list[Post] = []
        for file in files:
            project.probe.state(f"file:{file}")
            try:
                posts.append(self._marked(project.load(file)))
            except (PlayfairError, OSError):
                return  # `_redo_all` will find out whether it is broken or deleted.
        builder = Builder(project, problems)
        made = builder.pages(posts, only=addresses)
        latest_of_each_page = list(dict(self._settings_in_view).items())
        made = builder.with_settings(made, only=latest_of_each_page)
        self._built |= {b.post.address: _completed(b, self._earlier(b)) for b in made}
        others = {f: e for f, e in self.snapshot.errors.items() if f and f not in files}
        shown = [built for built in self._built.values() if built.post.file in files]
        self._show(builder, problems, shown, others)

    def _earlier(self, built: BuiltPost) -> BuiltPost:
        return self._built.get(built.post.address, built)

    def _redo_all(self) -> None:
        project, problems = self._project, Problems()
        posts = list(map(self._marked, project.posts(problems)))
        # The default settings first, and those in view. A post that fails keeps its last good page
        # under the error.
        builder = Builder(project, problems, cancel=CancelToken(self._is_superseded))
        made = builder.pages(posts)
        first = builder.with_settings(made, only=self._settings_in_view)
        failing = {a: b for a, b in self._built.items() if b.post in problems}
        self._built = failing | {built.post.address: built for built in first}
        self._show(builder, problems, made)
        complete = builder.with_settings(made)
        self._built |= {built.post.address: built for built in complete}
        self._show(builder, problems, made)
        if error := self.snapshot.error_in_listing():
            file = error.file if any(post.file == error.file for post in posts) else WHOLE_PROJECT
            self._show(builder, problems, made, {file or WHOLE_PROJECT: [error]})
        project.runner.warm()
        project.drawer.warm()

    def _marked(self, post: Post) -> Post:
        """A post dated in the future is marked as a draft is."""
        return replace(post, draft=True) if self._project.why_held_back(post) else post

    def _is_superseded(self) -> bool:
        if self._is_setting_awaited or not self._woken.is_set():
            return self._is_setting_awaited
        self._woken.clear()
        # An analysis that writes a file wakes us too, and must not be started again for it.
        if self._has_changed(seen := self._dependencies()):
            self._seen = seen
        return self._seen is seen

    def _show(
        self,
        builder: Builder,
        problems: Problems,
        made: list[BuiltPost],
        other_errors: dict[str, list[PlayfairError]] | None = None,
    ) -> None:
        project = self._project
        problems = Problems({file: list(found) for file, found in problems.by_file.items()})
        add_false_claims(made, problems)
        errors = {
            file: Problems({file: found}).errors() for file, found in problems.by_file.items()
        }
        site = builder.site(list(self._built.values()))
        static_key = project.probe.state("tree:static")
        self._publish(Snapshot(project.cache, site, (other_errors or {}) | errors, static_key))

    def _fail(self, error: PlayfairError) -> None:
        self._seen, self._seen_in_view, self._is_complete = self._dependencies(), {}, True
        self._publish(dataclasses.replace(self.snapshot, errors={WHOLE_PROJECT: [error]}))

    def _publish(self, snapshot: Snapshot) -> None:
        known = {str(error) for errors in self.snapshot.errors.values() for error in errors}
        self.snapshot = snapshot
        if snapshot.base not in self.bases:
            self.bases.append(snapshot.base)
        if not self._restart:
            self.is_ready.set()
        self._on_change()
        for text in (str(error) for errors in snapshot.errors.values() for error in errors):
            if text not in known:
                self._project.report.write(text)


def _completed(partial: BuiltPost, earlier: BuiltPost) -> BuiltPost:
    """A post of which only some editions were redone, with the rest as they were."""
    redone = {page.address: page for page in partial.editions}
    editions = [redone.get(page.address, page) for page in earlier.editions]
    return replace(partial, editions=editions, retired=earlier.retired)

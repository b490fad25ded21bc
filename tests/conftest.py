"""Fixtures that drive the real thing: a project on disk, the command line and a browser."""

import functools
import http.server
import json
import os
import shutil
import signal
import threading

import pytest
from hypothesis import settings
from support import ROOT, Blog, require

from playfair.base.report import Report
from playfair.building.builder import Builder
from playfair.building.claims import add_false_claims
from playfair.building.open_project import OpenProject
from playfair.building.problems import Problems

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell starts background jobs with Ctrl-C ignored, which the commands run here would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def own_configuration_folder(tmp_path_factory):
    """Builds keep a record there, which must not land in the real one."""
    os.environ["XDG_CONFIG_HOME"] = str(tmp_path_factory.mktemp("configuration"))


@pytest.fixture
def blog(tmp_path):
    """An empty project."""
    return Blog(tmp_path / "blog")


@pytest.fixture
def render(blog):
    """A post's body as HTML, by the whole pipeline but in this process. Keywords are `params`."""
    with OpenProject(blog.root, Report()) as project:

        def article():
            problems = Problems()
            builder = Builder(project, problems)
            built_posts = builder.with_settings(builder.pages(project.posts(problems)))
            add_false_claims(built_posts, problems)
            problems.raise_any()
            return project.cache.read_json(built_posts[0].page.article.body, dict)["html"]

        def render(body, front="", analysis=None, **params):
            given = f"\nparams: {json.dumps(params, ensure_ascii=False)}" if params else ""
            post = blog.post("post", "", front + given, analysis)
            post.write_bytes(post.read_bytes() + body.encode())
            return project.work(article)

        yield render


@pytest.fixture
def in_root(monkeypatch):
    """Work in the repository's root, as the site's analyses do."""
    monkeypatch.chdir(ROOT)


@pytest.fixture(scope="session")
def browser():
    # The shell has no window to set up, and so opens a page in a third of the time.
    first = os.environ.get("CHROMIUM", "chromium-headless-shell")
    names = (first, "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    require(path, "Chromium is not on PATH, nor named in CHROMIUM")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)  # The machine may be very busy.

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="session")
def host():
    """`host(folder)` serves a folder on loopback, like a static host, and gives its address."""
    servers = []

    def start(folder):
        handler = functools.partial(QuietHandler, directory=folder)
        servers.append(http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=servers[-1].serve_forever, args=(0.02,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}/"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()

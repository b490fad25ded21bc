"""A small project on disk, driven through the command line."""

import ctypes
import html
import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from textwrap import dedent

import pytest

from playfair.website.deltas import TOKEN

ROOT = Path(__file__).parent.parent
PLAYFAIR = [sys.executable, "-m", "playfair"]
WINDOWS = os.name == "nt"
WINE = WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")
KILLED = 9 if WINDOWS else -9  # the exit status after `os.kill(pid, 9)`

needs_fork = pytest.mark.skipif(WINDOWS, reason="Windows has no fork")
sets_the_zone = pytest.mark.skipif(WINDOWS, reason="Windows does not take a zone from TZ")


def not_under_wine(reason):
    """For what Windows itself can do, and so still runs."""
    return pytest.mark.skipif(WINE, reason=f"Wine: {reason}")


def try_symlink(path, target):
    """Whether the link was made. Windows may refuse, and Wine only pretends."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(OSError if WINDOWS else ()):
        path.symlink_to(Path(target))
    return path.is_symlink()


def symlink(path, target):
    __tracebackhide__ = True
    if not try_symlink(path, target):
        pytest.skip("Wine: makes no symbolic links" if WINE else "links need Developer Mode")


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def require(found, reason):
    """Skip when a program is missing, except in CI, where that is a failure."""
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def intercept(page, pattern, handler, **options):
    """Route requests, and load the page again: one that is already loaded can miss a new route."""
    page.context.route(pattern, handler, **options)
    page.reload()


def text_of(markup):
    """What a reader sees of some HTML, on one line."""
    markup = re.sub(r"<(script|style)\b.*?</\1>", "", markup, flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


def settings_in(folder):
    """By position, the facts and markup of each setting that a page's folder ships."""
    files = {path.stem: json.loads(path.read_bytes()) for path in folder.glob("settings/*.json")}
    [page] = (file for file in files.values() if "texts" in file)
    found = {}
    for bundle in files.values():
        known = [token for text in page["texts"] for token in TOKEN.findall(text)]
        for position, deltas in bundle.get("settings", ()):
            facts, markup, *_ = (read_delta(delta, known) for delta in deltas)
            found[tuple(position)] = json.loads(facts) | {"html": markup}
    return found


def read_delta(delta, known):
    """Its text, whose tokens are added to those known."""
    start = len(known)
    for piece in delta:
        known += TOKEN.findall(piece) if isinstance(piece, str) else known[piece[0] : sum(piece)]
    return "".join(known[start:])


class Blog:
    def __init__(self, root):
        self.root = root
        self.site = root / "site"
        self.settings()

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode()
        path.write_bytes(data)
        return path

    def settings(self, more="", url="https://example.org/blog/"):
        head = f'[tool.playfair]\ntitle = "Test blog"\nurl = "{url}"\n'
        self.write("pyproject.toml", head + dedent(more))

    def post(self, slug, body, front="", analysis=None):
        """Write a post and, given its source, an analysis module of the same name."""
        keys = {"title": slug.title(), "date": "2024-01-15"}
        if analysis is not None:
            keys["analysis"] = slug.replace("-", "_")
            self.write(f"analyses/{keys['analysis']}.py", analysis)
        given = dedent(front).strip().splitlines()
        named = {line.split(":")[0] for line in given}
        lines = [f"{key}: {value}" for key, value in keys.items() if key not in named] + given
        text = "\n".join(["---", *lines, "---", dedent(body).lstrip("\n")])
        return self.write(f"posts/{slug}.md", text.encode())

    def run(self, *args, status=0, env=None, **options):
        """Run a command, check its exit status, and give all that it printed."""
        done = subprocess.run(
            [*PLAYFAIR, *args],
            **{"cwd": self.root, "timeout": 600, **options},
            env={**os.environ, **(env or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert done.returncode == status, done.stdout
        return done.stdout

    def build(self, *args, **options):
        return self.run("build", *args, **options)

    def html(self, address):
        return (self.site / address / "index.html").read_text(encoding="utf-8")

    def text(self, slug):
        return text_of(self.html(f"posts/{slug}"))

    def files(self, folder="site"):
        """Every file under a folder, with its bytes."""
        top = self.root / folder
        paths = (path for path in top.rglob("*") if path.is_file())
        return {path.relative_to(top).as_posix(): path.read_bytes() for path in paths}

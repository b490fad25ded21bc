"""A cache that is damaged, or removed while a build uses it."""

import shutil

import pytest

from playfair import PlayfairError
from playfair.base.cache import digest
from playfair.base.report import Report
from playfair.building.open_project import OpenProject


def test_damage_found_while_pagefind_runs_leaves_the_site_of_a_clean_build(blog):
    blog.write("posts/notes.txt", "notes")
    blog.post("one", "[Notes](notes.txt)")
    blog.build()
    (blog.root / ".playfair/entries" / digest(b"notes")).unlink()
    (blog.site / "posts/one/notes.txt").unlink()
    blog.post("two", "New words.")
    assert "the cache, which was damaged" in blog.build()

    mended = blog.files()
    for folder in (".playfair", "site"):
        shutil.rmtree(blog.root / folder)
    blog.build()
    assert mended == blog.files() and mended["posts/one/notes.txt"] == b"notes"


def test_a_cache_that_is_lost_again_and_again_is_an_error(blog):
    with (
        OpenProject(blog.root, Report()) as project,
        pytest.raises(PlayfairError, match=r"^\.playfair: .* while it is in use"),
    ):
        project.work(lambda: project.cache.read(digest(b"never stored")))

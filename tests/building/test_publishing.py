"""What a build does to site/, when all is well and when it is not."""

import json
import shutil
import subprocess

import pytest
from support import PLAYFAIR, try_symlink

CHARTED = """
    import altair as alt

    def analyze(top: int = 3):
        rows = [{"x": "a", "y": 1}, {"x": "b", "y": top}]
        return {"bars": alt.Chart(alt.Data(values=rows)).mark_bar().encode(x="x:N", y="y:Q")}
"""
FIGURE = '{{ figure(bars, alt="Two bars") }}'


def test_a_failing_build_lists_every_post_and_changes_nothing(blog):
    for slug in ("one", "two", "three"):
        blog.post(slug, "Fine.")
    blog.build()
    before = blog.files()
    blog.post("one", "{{ missing }}")
    blog.post("two", "Fine.", "darft: true")
    blog.post("three", "Changed.")

    printed = blog.build(status=1)

    assert "posts/one.md:5" in printed and "posts/two.md:4" in printed
    assert "Traceback" not in printed
    assert blog.files() == before


@pytest.mark.parametrize("cache_is_lost", [False, True])
def test_keep_going_keeps_the_earlier_page_with_its_assets(blog, cache_is_lost):
    blog.post("chart", FIGURE, analysis=CHARTED)
    blog.post("other", "Before.")
    blog.build()
    before = blog.files()
    blog.post("chart", "{% claim false %}No{% endclaim %}", analysis=CHARTED)
    blog.post("other", "After.")
    blog.write("templates/style.css", "p { color: teal }")
    if cache_is_lost:
        shutil.rmtree(blog.root / ".playfair")

    blog.build("--keep-going", status=1)

    after, page = blog.files(), before["posts/chart/index.html"]
    needed = [path for path in before if path.startswith("assets/") and path.encode() in page]
    assert after["posts/chart/index.html"] == page
    assert len(needed) >= 3 and all(after[path] == before[path] for path in needed)
    assert "After." in blog.text("other")
    assert ("posts/chart/" in blog.html("")) != cache_is_lost
    blog.build("--keep-going", status=1)


def test_undoing_the_edits_of_a_failed_build_takes_back_what_it_published(blog):
    def write(claim, other):
        blog.post("claim", f"{{% claim {claim} %}}So{{% endclaim %}}")
        blog.post("other", other)

    write("true", "Before.")
    blog.build()
    before = blog.files()
    write("false", "After.")
    blog.build("--keep-going", status=1)
    assert "After." in blog.text("other")
    write("true", "Before.")
    blog.build()
    assert blog.files() == before


def test_a_failing_post_is_listed_with_its_last_title_and_dates(blog):
    blog.write(
        "templates/home.html",
        "{% for it in posts %}{{ it.title }} {{ it.extra.due.year }}{% endfor %}",
    )
    blog.post("plan", "Fine.", "title: The plan\ndue: 2031-05-06")
    blog.build()
    blog.post("plan", "{{ nothing }}", "title: Another\ndue: 2040-01-01")
    blog.post("other", "New.", "due: 2035-01-01")
    blog.build("--keep-going", status=1)
    assert blog.html("") == "Other 2035The plan 2031"


def test_a_failing_post_whose_page_is_gone_is_not_listed(blog):
    blog.post("lost", "Fine.")
    blog.post("other", "Fine.")
    blog.build()
    blog.post("lost", "{{ nothing }}")
    shutil.rmtree(blog.site)
    blog.build("--keep-going", status=1)
    files = blog.files()
    assert "posts/other/index.html" in files
    assert [path for path, content in files.items() if b"posts/lost" in content] == []


@pytest.mark.parametrize("name", ["posts", "assets", "categories", "index"])
def test_a_failing_page_holds_back_nothing_else_below_its_address(blog, name):
    blog.write(f"pages/{name}.md", "---\ntitle: A page\n---\nFine.")
    blog.post("edited", "Before.")
    doomed = blog.post("deleted", "Before.")
    blog.build()
    before = blog.html(name)
    blog.post("edited", "After.")
    blog.post("added", "After.", "categories: [new]")
    blog.write("templates/style.css", "p { color: teal }")
    doomed.unlink()
    blog.write(f"pages/{name}.md", "---\ntitle: A page\n---\n{{ nothing }}")
    blog.build("--keep-going", status=1)
    files = blog.files()
    assert name == "index" or blog.html(name) == before

    blog.write(f"pages/{name}.md", "---\ntitle: A page\n---\nFine.")
    blog.build()
    mended, own = blog.files(), {f"{name}/index.html", ".playfair-files.json"}
    assert [path for path in mended.keys() - own if files.get(path) != mended[path]] == []
    assert [path for path in files.keys() - mended.keys() if not path.startswith("assets/")] == []


def test_deleted_posts_go_even_without_the_cache_and_strangers_stay(blog):
    blog.post("stays", "Here.")
    blog.build()
    without = blog.files()
    doomed = blog.post("goes", FIGURE, "categories: [rare]\naliases: [/old/]", CHARTED)
    blog.build()
    strangers = dict.fromkeys(("CNAME", ".git/HEAD", "posts/goes/notes.txt"), b"mine")
    for name, content in strangers.items():
        blog.write(f"site/{name}", content)
    doomed.unlink()
    shutil.rmtree(blog.root / ".playfair")

    blog.build()

    assert blog.files() == without | strangers


@pytest.mark.parametrize("front", ["draft: true", "date: 2999-01-01"])
def test_a_post_held_back_leaves_no_trace(blog, front):
    blog.post("public", "Here.")
    blog.build()
    without = blog.files()
    blog.post("secret", FIGURE, "categories: [merger]", CHARTED)
    blog.build()
    blog.post("secret", FIGURE, f"categories: [merger]\n{front}", CHARTED)

    assert "posts/secret.md" in blog.build()
    assert blog.files() == without
    assert "posts/secret.md" in blog.build()


def test_a_stranger_in_the_way_is_not_replaced(blog):
    blog.post("one", "Text.")
    blog.write("site/index.html", "my own page")
    assert "site/index.html: Playfair did not write this" in blog.build(status=1)
    assert blog.files() == {"index.html": b"my own page"}


def test_the_site_is_mended_when_its_files_are_changed_or_lost(blog):
    blog.post("one", "Text.")
    blog.build()
    before = blog.files()
    blog.write("site/posts/one/index.html", "scribble")
    (blog.site / "feed.xml").unlink()
    blog.build()
    assert blog.files() == before
    blog.write("site/.playfair-files.json", "<<<<<<< not JSON")
    blog.build()
    assert blog.files() == before


def test_a_doctored_list_cannot_remove_files_outside_the_site(blog):
    blog.post("one", "Text.")
    blog.build()
    try_symlink(blog.site / "link", blog.root / "posts")
    listing = blog.site / ".playfair-files.json"
    paths = ["../posts/one.md", "link/one.md", str(blog.root / "posts" / "one.md")]
    listing.write_text(json.dumps({"files": json.loads(listing.read_text())["files"] + paths}))
    blog.build()
    assert (blog.root / "posts" / "one.md").exists()


def test_two_things_at_one_address_are_an_error(blog):
    blog.post("one", "Text.", "aliases: [/posts/two/]")
    blog.post("two", "Text.")
    assert "posts/two/index.html" in blog.build(status=1)
    blog.post("one", "Text.")
    blog.write("posts/Two/index.md", (blog.root / "posts/two.md").read_text())
    printed = blog.build(status=1)
    assert "posts/two.md" in printed and "posts/Two/index.md" in printed


def test_two_builds_at_once_give_one_right_site(blog):
    blog.post("chart", FIGURE, analysis=CHARTED)
    builds = [subprocess.Popen([*PLAYFAIR, "build"], cwd=blog.root) for _ in range(2)]
    assert [build.wait() for build in builds] == [0, 0]
    together = blog.files()
    shutil.rmtree(blog.site)
    blog.build()
    assert blog.files() == together


def test_a_build_with_no_change_imports_next_to_nothing(blog):
    blog.post("chart", FIGURE, analysis=CHARTED)
    blog.build(env={"PYTHONPROFILEIMPORTTIME": "1"})
    heavy = ("numpy", "pandas", "altair", "pydantic", "vl_convert", "yaml", "click", "babel")

    unchanged = blog.build(env={"PYTHONPROFILEIMPORTTIME": "1"})
    blog.post("chart", f"More words.\n\n{FIGURE}", analysis=CHARTED)
    edited = blog.build(env={"PYTHONPROFILEIMPORTTIME": "1"})

    assert "0 pages written" in unchanged and "1 page written" in edited
    assert not [name for name in (*heavy, "jinja2") if f" {name}\n" in unchanged]
    assert not [name for name in heavy if f" {name}\n" in edited]


@pytest.mark.parametrize("ledger", ["kept", "deleted", "a folder"])
def test_the_cache_does_not_grow_without_bound(blog, ledger):
    blog.post("big", "[data](big.bin)")
    sizes = []
    for edit in range(8):
        blog.write("posts/big.bin", bytes([edit]) * 1_000_000)
        blog.build()
        if ledger != "kept" and (path := blog.root / ".playfair/sizes").is_file():
            path.unlink()
            path.mkdir() if ledger == "a folder" else None
        sizes.append(sum(map(len, blog.files(".playfair").values())))
    assert max(sizes) < 4_000_000
    assert (blog.site / "posts/big/big.bin").read_bytes()[0] == 7

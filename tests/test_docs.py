"""The manual's examples work as written, and its reference is complete."""

import re
import shlex
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from support import ROOT, Blog

from playfair.commands.app import app
from playfair.model.config import Config
from playfair.project.front_matter import READERS

FENCE = re.compile(r"^```(\w+)(?: file=(\S+)( append)?)?\n(.*?)^```", re.S | re.M)
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md"), *ROOT.glob("examples/*/README.md")]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def follow(page, blog):
    """Save or edit each file that a page gives, and run each command in its console blocks."""
    for language, file, append, content in FENCE.findall(read(page)):
        if language == "diff":
            old, new = (line[1:] for line in content.splitlines())
            text = (blog.root / file).read_text(encoding="utf-8")
            assert text.count(old) == 1
            blog.write(file, text.replace(old, new).encode())
        elif file:
            earlier = (blog.root / file).read_text(encoding="utf-8") + "\n" if append else ""
            blog.write(file, (earlier.rstrip("\n") + "\n" * bool(append) + content).encode())
        elif language == "console":
            for step in content.split("$ ")[1:]:
                run_step(blog, *step.splitlines())


def run_step(blog, command, *expected):
    program, *arguments = shlex.split(command, comments=True)
    if program == "cd":
        blog.root /= arguments[0]
        blog.site = blog.root / "site"
    elif program == "python":
        subprocess.run([sys.executable, *arguments], cwd=blog.root, check=True)
    else:
        printed = blog.run(*arguments, status=int("# fails" in command))
        assert all(line in printed for line in expected), printed


def test_the_tutorial(tmp_path):
    blog = Blog(tmp_path)
    (tmp_path / "pyproject.toml").unlink()
    follow("docs/tutorial.md", blog)
    assert "York took £8,400 last month. Sales are falling" in blog.text("sales/york")
    assert "York took £9,020" in blog.text("sales/york/revisions/1")


def test_the_monthly_report(tmp_path):
    blog = Blog(tmp_path)
    (tmp_path / "pyproject.toml").unlink()
    follow("docs/reports.md", blog)
    assert "The West fell by" in blog.text("sales")
    assert "No region fell by more than a tenth" in blog.text("sales/2025-12-01/west")
    assert "A late order" in blog.text("sales/2026-01-01")


@pytest.mark.parametrize(
    ("page", "address", "words"),
    [
        ("README.md", "offer", "the offer raised revenue"),
        ("docs/writing.md", "offer", "rests on many orders"),
        ("docs/freshness.md", "demand", "an order in week 20"),
        ("docs/parameters.md", "stores/south", "the offer made a difference"),
    ],
)
def test_example_posts(blog, page, address, words):
    n = np.arange(800)
    orders = {"region": np.where(n % 5, "North", "South"), "offer": n % 2, "week": n // 40}
    orders |= {"channel": np.where(n % 3, "web", "shop"), "revenue": 50 + 5 * (n % 2) + n % 7}
    blog.write("data/orders.csv", pd.DataFrame(orders).to_csv(index=False))
    follow(page, blog)
    blog.build()
    assert words in blog.text(address)


def test_the_table_of_formats(blog):
    rows = re.findall(r"^\| `(\{\{.*?\}\})` \| (.*?) \|", read("docs/writing.md"), re.M)
    blog.post("formats", " ; ".join(source.replace("\\|", "|") for source, _ in rows))
    blog.build()
    assert len(rows) > 10 and " ; ".join(result for _, result in rows) in blog.text("formats")


def test_the_reference_names_everything():
    commands = [f"`playfair {name}" for name in app.commands]
    keys = [f"`{key}`" for key in [*Config.__struct_fields__, *READERS]]
    assert {name for name in commands + keys if name not in read("docs/reference.md")} <= {
        "`authors`",
        "`catalogues`",  # These are files, and no setting.
    }


def prose(page):
    return re.sub(r"^(```+).*?^\1", "", page.read_text(encoding="utf-8"), flags=re.S | re.M)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_between_pages(page):
    text = re.sub(r"(`+).*?\1", "", prose(page), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    contents = read("README.md").partition("## Manual")[2]
    pages = {f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md")}
    assert set(re.findall(r"docs/[\w-]+\.md", contents)) == pages

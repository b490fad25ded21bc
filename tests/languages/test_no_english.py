"""A made-up language, in Greek letters, in which any Latin word is English that was left."""

import email
import email.policy
import json
import re
import shutil
import zipfile
from pathlib import Path

import feedparser
import pytest
from babel.messages.pofile import write_po
from selectolax.lexbor import LexborHTMLParser
from support import Blog, require

from playfair.wording.catalogues import forms_of
from playfair.wording.extracting import extracted

# One worker builds the site for all of these.
pytestmark = pytest.mark.xdist_group("made-up language")

GREEK = str.maketrans("abcdefghijklmnopqrstuvwxyz", "αβψδεφγηιξκλμνοπϙρστθωϝχυζ")
READ_ALOUD = ("alt", "title", "aria-label", "placeholder", "aria-valuetext")
# Names and symbols, which stand in any language.
NAMES = {
    "Playfair", "Python", "NumPy", "numpy", "pandas", "altair", "Altair", "CART", "Holm", "df",
}  # fmt: skip
ARTICLE = """
## Ένα

{{ kpi("α", total, 2, "Μάιος", trend=[1, 2, 3]) }}
{{ kpi("β", 0.5, 0.4, "Μάιος", format="percent") }}

Σύνολο {{ total }}, {{ true }}. {% claim total > 2 %}Μεγάλο{% endclaim %}.[^1]
{% if total > 50 %}Πολύ μεγάλο πράγματι.{% endif %} @fig-a, @tbl-a, @eq-a, @sec-b.

[^1]: Σημείωση.

{{ figure(chart, "λεζάντα", id="fig-a", source="πηγή", data=true, live=true, embed=true) }}

{{ table(rows, "λεζάντα", id="tbl-a", totals=["χ"], sortable=true, source="πηγή") }}

## Δύο {#sec-b}

$$ α = 1 $$ {#eq-a}

::: {.callout-warning}
Προσοχή.
:::

## Τρία

```
1 + 1
```
"""
ARTICLE_ANALYSIS = """
import altair as alt
import pandas as pd

def analyze(κ=1, ρ="α"):
    total = int(open("data/total.txt").read()) * κ
    rows = pd.DataFrame({"χ": range(total, total + 60), "γ": "α"})
    bars = alt.Chart(rows, description="ράβδοι").mark_bar()
    chart = bars.encode(x=alt.X("γ", title="letter"), y="count()")
    return {"total": total, "rows": rows, "chart": chart}
"""
TOOLKIT = """
{% for chart in drawn %}
{{ figure(chart) }}
{% endfor %}
{% for result in results %}{{ result }}. {% endfor %}
{% for test in tests %}{{ test.method }}. {% endfor %}
{% for each in tables %}
{{ table(each) }}
{% endfor %}
"""


def made_up(text):
    parts = re.split(r"(\{.*?\}|</?\w+>)", text)
    return "".join(p if at % 2 else p.lower().translate(GREEK) for at, p in enumerate(parts))


def latin_words(text):
    return set(re.findall(r"[A-Za-z]{2,}", re.sub(r"https?://\S+", "", text))) - NAMES


def english_in(markup):
    root = LexborHTMLParser(markup)
    tips = [json.dumps(json.loads(n.text()), ensure_ascii=False) for n in root.css(".chart-tips")]
    tips = [" ".join(re.findall(r'"(.*?)"', each)) for each in tips]
    root.strip_tags(["script", "style", "code", "annotation"])
    spoken = [node.attributes.get(name) or "" for node in root.css("*") for name in READ_ALOUD]
    return latin_words(" ".join([root.root.text(separator=" "), *spoken, *tips]))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The site is in English but for its title, so every word must follow its post's `lang`."""
    blog = Blog(tmp_path_factory.mktemp("made-up"))
    blog.write(
        "pyproject.toml",
        '[tool.playfair]\ntitle = "Ιστός"\nurl = "https://example.org/"\nlicense = "Άδεια"\n'
        'author = "Άννα"\nposts_per_page = 2',
    )
    catalogue = extracted()
    for message in catalogue:
        forms = [made_up(form) for form in forms_of(message.id)]
        message.string = forms if message.pluralizable else forms[0]
    catalogue.add("letter", "γράμμα", context="analysis")
    with blog.write("templates/languages/el.po", "").open("wb") as file:
        write_po(file, catalogue, omit_header=True)
    greek = "lang: el\ntitle: Τίτλος\ncategories: [Κ]\ntags: [Ε]\n"
    more = (
        "explore: {κ: [1, 2, 0]}\neditions: {ρ: [α, β]}\naliases: [/el/old/]\n"
        "corrections: [{date: 2024-02-01, text: Λάθος.}]"
    )
    blog.post("el-article", ARTICLE, greek + more, ARTICLE_ANALYSIS)
    blog.post(
        "el-toolkit", TOOLKIT, greek, Path(__file__).with_name("everything.py").read_text("utf-8")
    )
    series = 'series: {μ: [2024-01-01, 2024-02-01]}\ndate: "{{ params.μ }}"'
    blog.post("el-series", "Τεύχος.", greek + series)
    for total in ("7", "90"):
        blog.write("data/total.txt", total)
        blog.run("accept", "el-article", "-m", "Νέα")
    blog.build()
    return blog


def test_pages_charts_and_notices(site):
    files = {p: c.decode() for p, c in site.files().items() if p.endswith((".html", ".svg"))}
    pages = {p: c for p, c in files.items() if p.startswith(("el/", "posts/", "assets/charts/"))}
    assert len(pages) > 40 and "posts/el-article/revisions/1/index.html" in pages
    left = {
        path: words for path, page in pages.items() if (words := english_in(page) - {"English"})
    }
    assert not left


def test_the_authors_words_in_a_chart_follow_the_catalogue(site):
    assert "γράμμα" in site.html("posts/el-article") and "letter" not in site.text("el-article")


def test_a_frozen_post_keeps_its_translated_words(site):
    site.run("accept", "el-toolkit")
    post = site.root / "posts/el-toolkit.md"
    post.write_text(post.read_text("utf-8").replace("lang:", "frozen: true\nlang:"), "utf-8")
    site.build()
    assert made_up("Welch's t-test") in site.text("el-toolkit")
    assert english_in(site.html("posts/el-toolkit")) == {"English"}


def test_feeds(site):
    entries = feedparser.parse(site.site / "el/feed.xml").entries
    assert len(entries) == 4
    assert not english_in(" ".join(entry.content[0].value for entry in entries))


def test_email(site):
    site.run("export", "el-article", "--to", "email", "-o", "a.eml")
    message = email.message_from_bytes(
        (site.root / "a.eml").read_bytes(), policy=email.policy.default
    )
    assert not english_in(message.get_body(["html"]).get_content())
    assert not latin_words(message.get_body(["plain"]).get_content())


def test_word(site):
    require(shutil.which("quarto"), "Quarto is not on PATH")
    site.run("export", "el-article", "--to", "docx", "-o", "a.docx")
    text = zipfile.ZipFile(site.root / "a.docx").read("word/document.xml").decode()
    assert not latin_words(" ".join(re.findall(r"<w:t\b[^>]*>([^<]*)", text)))


def test_scripts(site, browser, host):
    page = browser.new_page()
    page.goto(host(site.site) + "posts/el-article/")
    page.locator("input[type=range]").first.press("Home")
    page.wait_for_selector(".claim-fails")
    page.locator("button.claim-tally").first.click()
    page.wait_for_selector("dialog.tally[open] table")
    page.keyboard.press("Escape")
    page.click(".search-open")
    page.fill("dialog.search input", "Σύνολο")
    page.wait_for_selector("dialog.search li")
    assert page.inner_text("dialog.search [role=status]")
    assert not english_in(page.content()) - {"English"}
    page.close()

"""One series as email, in a feed and as embedded figures. None of this needs Quarto."""

import email
import email.policy
import json
import os
from io import BytesIO
from pathlib import Path

import feedparser
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from support import Blog, require, text_of

from playfair.document.inline_images import style_of
from playfair.document.parts import parse
from playfair.document.shortening import longest_start

pytestmark = pytest.mark.xdist_group("delivery")
URL = "https://example.org/blog/"
ANALYSIS = """
import altair as alt

def analyze(month: str = "", region: str = "All", least: int = 1):
    sales = [3, 4, int(open("data/n.txt").read()) + int(month[-1])]
    rows = alt.Data(values=[{"x": x, "y": y} for x, y in enumerate(sales)])
    return {"sales": sales, "line": alt.Chart(rows).mark_line().encode(x="x:Q", y="y:Q")}
"""
FRONT = """
title: "Café {{ params.month }} {{ params.region }} =?utf-8?q?=0ABcc:_x?=\\nTo: y"
date: "{{ params.month }}"
series: {month: ["2024-01", "2024-02"]}
editions: {region: [North, South]}
explore: {least: [1, 2]}
"""
POST = r"""
We sold {{ sales[-1] }}, or $\bar x$.^[An aside.] Move the slider. See [more](/archive/).

$$\text{売上} = 1$$

{{ kpi("Sold", sales[-1], sales[0], "the start", trend=sales) }}

{{ figure(line, caption="By week", alt="A line.", source="Tills", id="fig-line", embed=true) }}

{{ figure("/photo.jpg", alt="A shop.", id="fig-photo", embed=true) }}

{{ table([{"a": 1, "b": -2}, {"a": 5, "b": 4}], shade="a", bars="b", totals=true) }}

> [!NOTE]
> - A `point`.

```python
print(1)
```
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    blog = Blog(tmp_path_factory.mktemp("shop"))
    Image.new("RGB", (40, 30), "red").save(blog.write("static/photo.jpg", b""))
    blog.settings('feed_images = "png"\nlogo = "static/photo.jpg"\ncolors = { accent = "teal" }')
    blog.post("sales", POST, FRONT, ANALYSIS)
    blog.write("data/n.txt", "10")
    blog.run("accept")
    blog.write("data/n.txt", "20")
    blog.run("accept", "sales", "-m", "Restated")
    blog.build()
    return blog


def opened(path):
    message = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
    assert not any(part.defects for part in message.walk())
    return (
        message,
        message.get_body(["html"]).get_content(),
        message.get_body(["plain"]).get_content(),
    )


@pytest.fixture(scope="module")
def mailed(shop):
    printed = shop.run("export", "sales", "--to", "email", "--all", "-o", "mail", env={"PATH": ""})
    assert "ran " not in printed
    return opened(shop.root / "mail/sales-2024-02.eml")


def test_a_message(shop, mailed):
    message, html, plain = mailed
    assert sorted(shop.files("mail")) == [f"sales-2024-02{e}.eml" for e in ("-north", "-south", "")]
    assert message["Subject"] == "Café 2024-02 All =?utf-8?q?=0ABcc:_x?= To: y"
    assert (message["X-Unsent"], message["To"], message["Bcc"]) == ("1", None, None)
    root = parse(html)
    assert not root.css("style, script, svg, math, [class]")
    attached = {f"cid:{p['Content-ID'][1:-1]}": p for p in message.walk() if p["Content-ID"]}
    assert {image.attrs["src"] for image in root.css("img")} == set(attached)
    kinds = {
        image.attributes["alt"]: Image.open(
            BytesIO(attached[image.attrs["src"]].get_content())
        ).format
        for image in root.css("img")
    }
    assert [kinds[alt] for alt in (r"\bar x", "3 to 22", "A line.")] == ["PNG"] * 3
    assert root.css('td[bgcolor="#99cccc"]') and r"\text{売上} = 1" in text_of(html)
    assert {link.attrs["href"] for link in root.css("a")} == {
        f"{URL}posts/sales/2024-02/",
        f"{URL}archive/",
    }
    assert (
        rf"We sold 22, or [\bar x]. [An aside.] Move the slider. See more <{URL}archive/>." in plain
    )
    assert all(words in plain for words in ("Sold | 22 |", "- A point.", "controls for trying"))
    assert "Embed" not in plain and "By week\n\nSource: Tills" in plain.replace("\r", "")


def test_a_message_fits_a_phone(mailed, browser):
    page = browser.new_page(viewport={"width": 320, "height": 600})
    page.set_content(mailed[1])
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.close()


def test_mail_programs_support_the_css(mailed):
    require(path := os.environ.get("CANIEMAIL"), "CANIEMAIL does not name Can I email's data")
    features = json.loads(Path(path).read_text(encoding="utf-8"))["data"]
    support = {feature["slug"].removeprefix("css-"): feature["stats"] for feature in features}
    used = {name for node in parse(mailed[1]).css("[style]") for name in style_of(node)}
    lacking = set()
    for name in used - {"color", "font-family"}:  # The tables take these two for granted.
        programs = support.get(name) or support[name.partition("-")[0]]
        for program in ("gmail", "outlook", "apple-mail", "yahoo"):
            for platform, versions in programs[program].items():
                if list(versions.values())[-1].startswith("n"):
                    lacking.add((name, "windows" if "windows" in platform else program))
    # Outlook for Windows is never on a phone, and no image that shrinks has a height of its own.
    harmless = {(name, "windows") for name in ("overflow", "white-space")}
    assert lacking <= harmless | {("height", "yahoo")}


def test_a_past_issue_and_a_past_revision(shop):
    shop.run("export", "sales/2024-01", "--to", "email", "-P", "region=South")
    plain = opened(shop.root / "sales-2024-01-south.eml")[2]
    assert "We sold 11," in plain and "Region: South" in plain and "controls" not in plain
    shop.run("export", "sales", "--to", "email", "--revision", "1")
    plain = opened(shop.root / "sales-2024-02-revision-1.eml")[2]
    assert all(words in plain for words in ("We sold 12,", "Superseded", "2024-02/revisions/1/"))
    refusal = shop.run("export", "sales", "--to", "email", "--revision", "3", status=1)
    assert "has no revision 3" in refusal and "It has 1, 2." in refusal


OWN_HTML = """
<div class="kpis"><div class="kpi">Made by hand</div></div>
<span class="sparkline"><svg width="50" height="9"><path d="M0,0 L50,9" stroke="red"/></svg></span>
<svg viewBox="0 0 9 9"><title>Not XML</title><rect inkscape:x="1" width="5" height="5"/></svg>

![Damaged](data:image/png;base64,A) ![Sized](/sized.svg) <video src="/film.mp4"></video>
"""


def test_an_authors_own_html_and_images(blog):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" {}><circle r="9"/></svg>'
    blog.write("static/sized.svg", svg.format('width="40" height="20"'))
    blog.write("static/boxed.svg", svg.format('viewBox="0,0,30,10"'))
    blog.settings('logo = "static/boxed.svg"')
    blog.post("a", OWN_HTML)
    blog.run("export", "a", "--to", "email")
    _, html, plain = opened(blog.root / "a.eml")
    expected = ("Made by hand", "Not XML", "Damaged", "[Sized]", "is on the web page")
    assert [words for words in expected if words not in plain] == []
    assert [image.attrs["width"] for image in parse(html).css("img")] == ["96", "50", "40"]


def test_a_long_message_ends_with_read_on(blog):
    rows = "{% for n in range(3000) %}\n| Строка {{ n }} | 5 |\n{% endfor %}"
    blog.post("long", f"First.\n\n| a | b |\n|---|---|\n{rows}\n\nLast.")
    blog.run("export", "long", "--to", "email")
    message, html, plain = opened(blog.root / "long.eml")
    assert 90_000 < len(message.get_body(["html"]).as_bytes()) < 100_000
    assert "Строка 200" in html and "Last." not in html
    assert plain.strip().endswith(f"Read on <{URL}posts/long/>")


@given(
    st.lists(st.sampled_from(["<p>a</p>", "<h2>b</h2>", "<ul><li>c</li><li>d</li></ul>"])),
    st.integers(0, 99),
)
def test_a_shortened_article_is_a_start_that_fits(blocks, limit):
    start = longest_start("".join(blocks), lambda markup: len(markup) <= limit)
    assert len(start) <= limit and not start.endswith("</h2>")
    assert text_of("".join(blocks)).startswith(text_of(start))


def test_a_feed_with_pngs(shop):
    latest, settled = (e.content[0].value for e in feedparser.parse(shop.site / "feed.xml").entries)
    assert "controls for trying others" in latest and "controls for" not in settled
    root = parse(latest)
    sources = [image.attrs["src"].removeprefix(URL) for image in root.css("img")]
    formats = [Image.open(shop.site / source).format for source in sources]
    assert formats == ["PNG"] * 3 + ["JPEG"] + ["PNG"] * 3
    assert "<math" not in latest and "Embed" not in latest and "#99cccc" in latest


def test_embedded_figures_keep_their_addresses(shop):
    def figure(page, suffix):
        return (shop.site / f"posts/sales/{page}figures/fig-line.{suffix}").read_bytes()

    for suffix in ("png", "svg"):
        assert figure("", suffix) == figure("2024-02/", suffix) != figure("2024-01/", suffix)
    assert Image.open(BytesIO(figure("2024-01/north/", "png"))).width > 1000
    assert "By week Source: Tills" in text_of(figure("", "html").decode())
    assert Image.open(shop.site / "posts/sales/figures/fig-photo.png").format == "PNG"
    [frame] = parse(parse(shop.html("posts/sales")).css(".figure-embed code")[0].text()).css(
        "iframe"
    )
    assert frame.attrs["src"] == f"{URL}posts/sales/figures/fig-line.html"
    shop.run("check")


def test_a_printout_says_where_the_controls_are(shop, browser):
    page = browser.new_page(java_script_enabled=False)
    page.goto((shop.site / "posts/sales/index.html").as_uri())
    note = page.get_by_text("has controls on its web page")
    assert not note.is_visible()
    page.emulate_media(media="print")
    assert note.is_visible() and f"{URL}posts/sales/" in note.inner_text()
    page.close()


def test_an_embed_needs_an_id(blog):
    blog.post("a", '{{ figure("https://example.org/a.png", embed=true) }}')
    assert "posts/a.md:5: embed=true needs an id" in blog.build(status=1)

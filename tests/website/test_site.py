"""The files of a built site."""

import json
import re
import shutil
from xml.etree import ElementTree

import feedparser
import pytest
from fontTools.ttLib import TTFont
from PIL import Image
from support import ROOT, settings_in, symlink, text_of

from playfair.base.cache import Cache
from playfair.website import font_subsets
from playfair.website.maths import maths_font

URL = "https://example.org/blog/"


def titles(html):
    return [text_of(title) for title in re.findall(r"<h2><a [^>]*>(.*?)</a>", html)]


def test_home_lists_each_post_once_over_several_pages(showcase):
    assert titles(showcase.html("")) == ["Score 200", "In Town 0", "Tabs"]
    assert titles(showcase.html("page/2")) == ["Tags <img src=x> & more"]
    assert 'src="posts/study/thumbnail.svg"' in showcase.html("")
    labels = ElementTree.parse(showcase.site / "posts/study/thumbnail.svg").iterfind(".//{*}text")
    assert {"x", "y"} <= {label.text for label in labels}
    assert (showcase.site / "posts/study/social.png").read_bytes().startswith(b"\x89PNG")


def test_categories_ignore_case_but_keep_different_names_apart(showcase):
    assert len(titles(showcase.html("categories/tests"))) == 3
    assert titles(showcase.html("categories/c")) == ["Tabs"]
    (other,) = showcase.site.glob("categories/c-*")
    assert titles(showcase.html(other)) == ["Score 200"]


def test_authors_and_the_archive(showcase):
    assert titles(showcase.html("authors/bo")) == ["Tabs"]
    assert len(titles(showcase.html("authors/ada"))) == 3
    month = text_of(showcase.html("archive/2024/02"))
    assert "In Town 0" in month and "Score 200" not in month
    assert "Score 200" in text_of(showcase.html("archive/2024"))


def test_previous_next_and_related(showcase):
    html = showcase.html("posts/places")
    assert 'rel="prev" href="../tabs/"' in html and 'rel="next" href="../study/"' in html
    related = showcase.html("posts/study").split('class="related"')[1].split("</nav>")[0]
    assert re.findall(r'href="(.*?)"', related) == ["../tabs/", "../odd/"]


def test_the_feed_has_full_text_absolute_links_and_charts_as_images(showcase):
    feed = feedparser.parse((showcase.site / "feed.xml").read_bytes(), sanitize_html=False)
    assert not feed.bozo and feed.version == "atom10"
    assert [entry.id for entry in feed.entries] == [
        f"{URL}posts/{slug}/" for slug in ("study", "places", "tabs", "odd")
    ]
    assert feed.entries[0].updated.startswith("2024-04-02")
    content = feed.entries[0].content[0].value
    assert all(link.startswith(URL) for link in re.findall(r'(?:href|src)="(.*?)"', content))
    (image,) = re.findall(r'<img [^>]*src="(.*?)"', content)
    assert (showcase.site / image.removeprefix(URL)).is_file()
    assert "A sign was wrong" in content and "[A remark in the margin.]" in text_of(content)
    assert not re.search("web-only|<input|<svg|Zeppelins", content)
    assert len(feedparser.parse(showcase.site / "categories/tests/feed.xml").entries) == 3


def test_the_sitemap_names_real_pages_and_editions(showcase):
    tree = ElementTree.parse(showcase.site / "sitemap.xml")
    addresses = [it.text.removeprefix(URL) for it in tree.iterfind(".//{*}loc")]
    assert {"", "about/", "posts/places/sao-paulo/"} <= set(addresses)
    assert all((showcase.site / address / "index.html").is_file() for address in addresses)


def test_a_post_describes_itself_to_machines(showcase):
    html = showcase.html("posts/study")
    facts = json.loads(re.search(r'ld\+json">(.*?)</script>', html)[1])
    assert (facts["headline"], facts["url"]) == ("Score 200", f"{URL}posts/study/")
    assert f'<link rel="canonical" href="{facts["url"]}">' in html
    assert f'<meta property="og:image" content="{facts["image"]}">' in html
    assert "<img src=x>" not in showcase.html("posts/odd")


def test_only_a_page_with_maths_has_a_font_and_it_covers_the_formulas(showcase):
    assert "assets/maths" not in showcase.html("posts/odd")
    name = re.search(r"assets/maths-\w+\.woff2", showcase.html("posts/study"))[0]
    font = TTFont(showcase.site / name)
    assert "MATH" in font and {ord("√"), ord("𝛼")} <= set(font.getBestCmap())


def test_settings_ship_what_differs_and_the_page_holds_only_the_default(showcase):
    assert len(settings_in(showcase.site / "posts/study")) == 12
    shipped = b"".join(showcase.files("site/posts/study/settings").values())
    assert shipped.count(b"A remark in the margin") == 1
    assert len(list(showcase.site.glob("assets/charts/*.svg"))) == 1
    assert "Zeppelins" not in showcase.html("posts/study")
    assert "“it is low” holds in 8 of 12 settings" in showcase.text("study")


def test_many_editions_share_one_list(showcase):
    assert "town-7" not in showcase.html("posts/places/town-1")
    assert 'href="town-7/"' in showcase.files()["posts/places/editions.html"].decode()


def test_source_is_shown_only_when_asked_for(showcase, blog):
    assert "def analyze" in showcase.text("places")
    blog.post(
        "a", "{{ n }}", "params: {k: 0.00012345}", "def analyze(k):\n    return {'n': 1}  # hunter2"
    )
    blog.build()
    assert "How this was computed" in blog.text("a") and "0.00012345" in blog.text("a")
    assert not any(b"hunter2" in content for content in blog.files().values())


def test_a_site_with_no_url_and_no_posts(blog):
    blog.write("pyproject.toml", '[tool.playfair]\ntitle = "Bare"')
    blog.build()
    assert "Nothing has been published yet" in blog.html("")
    blog.post("a", "Text.", "aliases: [b.html]")
    blog.build()
    assert not {"feed.xml", "sitemap.xml"} & set(blog.files())
    assert not re.search("canonical|feed.xml|og:url|None", blog.html("posts/a"))


def test_an_edit_gives_the_same_bytes_as_a_clean_build(blog):
    for n in range(5):
        blog.post(f"p{n}", f"Text {n}, $x_{n}$.", f"date: 2024-01-1{n}\ncategories: [k{n % 2}]")
    blog.build()
    blog.post("p2", "Other words, $y$.", "title: New\ndate: 2023-01-01\ncategories: [K1]")
    blog.write("pages/about.md", "---\ntitle: About\n---\nUs.")
    blog.build()
    blog.post("p3", "Yet more.", "title: Newer\ndate: 2024-01-13\ncategories: [k1]")
    blog.build()
    edited = blog.files()
    for folder in (blog.site, blog.root / ".playfair"):
        shutil.rmtree(folder)
    blog.build()
    assert blog.files() == edited


def test_settings_and_blocks_change_the_theme(blog):
    blog.settings(
        """
        navigation = {Shop = "https://example.org/shop", Old = "archive/"}
        colors = {accent = "#aa0000"}
        fonts = {body = '"Iowan Old Style", serif'}
        """
    )
    extends = '{%% extends "playfair/%s" %%}{%% block %s %%}%s{%% endblock %%}'
    blog.write("templates/post.html", extends % ("post.html", "comments", "On {{ post.slug }}"))
    blog.write("templates/base.html", extends % ("base.html", "analytics", "Counted"))
    blog.write("templates/style.css", "h1 { color: teal }")
    blog.post("a", "Text.")
    blog.build()
    assert "On a" in blog.text("a") and "Counted" in blog.text("a")
    assert '<a href="../../archive/">Old</a>' in blog.html("posts/a")
    (sheet,) = (path.read_text(encoding="utf-8") for path in blog.site.glob("assets/*.css"))
    assert all(it in sheet for it in ("light-dark(#aa0000,", '"Iowan Old Style"', "color: teal"))


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ('colors = {acent = "red"}', 'Did you mean "accent"?'),
        ('dark_colors = {text = "#12345"}', '"#12345" is not a colour'),
        ('fonts = {body = "a; b"}', "is not a font"),
    ],
)
def test_a_wrong_colour_or_font_is_an_error(blog, setting, message):
    blog.settings(setting)
    output = blog.build(status=1)
    assert "pyproject.toml" in output and message in output


def test_an_error_in_a_layout_names_its_line(blog):
    blog.write("templates/home.html", "<p>\n{{ nonesuch }}")
    assert "templates/home.html:2" in blog.build(status=1)


def test_static_files_are_copied_without_litter(blog):
    for name in (".well-known/a.txt", ".DS_Store", "notes.txt~"):
        blog.write(f"static/{name}", "x")
    blog.build()
    assert {name for name, content in blog.files().items() if content == b"x"} == {
        ".well-known/a.txt"
    }


@pytest.mark.parametrize("target", ["../../outside.txt", "..", "."])
def test_a_static_link_out_of_the_project_or_round_in_a_circle_is_refused(blog, target):
    blog.write("../outside.txt", "private")
    symlink(blog.write("static/a.txt", "x").with_name("link"), target)
    assert "static/link: this link leads" in blog.build(status=1)
    assert b"private" not in blog.files().values()


def test_our_home_page_is_a_reading_path(blog):
    shutil.copytree(ROOT / "templates", blog.root / "templates")
    blog.post("a", "Text.", "categories: [Causes]\norder: 2")
    blog.post("b", "Text.", "categories: [causes, Prediction]\norder: 1")
    blog.post("c", "Text.", "categories: [Prediction]\norder: 1")
    blog.post("d", "Text.")
    blog.build()
    headings = re.findall(r"<h[23].*?</h[23]>", blog.html(""))
    assert list(map(text_of, headings)) == [
        "Causes",
        "B",
        "A",
        "Prediction",
        "C",
        "More articles",
        "D",
    ]
    assert "Next → C" in blog.text("a") and "← Previous A" in blog.text("c")
    assert "Next →" not in blog.text("c")


def test_a_series_is_read_in_its_own_order(blog):
    for slug, order in (("a", 2), ("b", 3), ("c", 1)):
        blog.post(slug, "Text.", f"categories: [course]\norder: {order}")
    blog.post("apart", "Text.", "categories: [other]\norder: 2")
    blog.build()
    assert "← Previous C" in blog.text("a") and "Next → B" in blog.text("a")
    assert "Next →" not in blog.text("b") and "← Previous" not in blog.text("apart")


def test_the_switcher_marks_the_edition_that_the_post_itself_shows(blog):
    for slug, default in (("listed", "North"), ("overall", "All")):
        front = f"params: {{region: {default}}}\neditions: {{region: [North, South]}}"
        blog.post(slug, "In {{ params.region }}.", front)
    blog.build()
    assert 'href="north/" aria-current="page"' in blog.html("posts/listed")
    assert "Main article" not in blog.text("listed") and "Main article" in blog.text("overall")


def test_a_filter_on_a_constant_in_a_template_follows_the_settings(blog):
    filtered = '{{ "/a/" | absolute }} {{ 1234.5 | number(1) }} {{ (0.25 or x) | percent }}'
    blog.write("templates/404.html", filtered)
    blog.build()
    assert (blog.site / "404.html").read_text("utf-8").startswith("https://example.org/blog/a/ 1,2")
    blog.settings('language = "de"', url="https://example.net/")
    blog.build()
    found = (blog.site / "404.html").read_text("utf-8")
    assert found.split() == ["https://example.net/a/", "1.234,5", "25", "%"]


def test_a_mistyped_setting_in_a_template_is_named(blog):
    blog.write("templates/404.html", "{{ site.titel }}")
    printed = blog.build(status=1)
    assert 'templates/404.html:1: site has no "titel"' in printed and '"title"' in printed


@pytest.mark.parametrize(
    ("file", "content", "place"),
    [
        ("posts/b.md", "---\ntitle: B\ndate: 2024-01-01\naliases: [Archive]\n---", "posts/b.md:4"),
        ("pages/archive.md", "---\ntitle: B\n---", "pages/archive.md"),
        ("static/archive", "A file where a folder is wanted.", "static/archive"),
    ],
)
def test_two_things_at_one_address_name_the_one_to_change(blog, file, content, place):
    blog.write(file, content)
    assert f"{place}: two things would be published" in blog.build(status=1)


def test_an_image_in_svg_has_a_png_for_social_sites(blog):
    red = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1">'
    red += '<path d="M0 0h2v1H0" fill="red"/></svg>'
    blog.write("static/logo.svg", red)
    blog.write("posts/a.svg", red)
    blog.post("beside", "Text.", "image: a.svg")
    blog.post("shared", "Text.", "image: /logo.svg")
    blog.build()
    for slug in ("beside", "shared"):
        assert f'og:image" content="{URL}posts/{slug}/social.png"' in blog.html(f"posts/{slug}")
        image = Image.open(blog.site / f"posts/{slug}/social.png")
        assert image.size == (1200, 630) and image.getpixel((600, 315))[:3] == (255, 0, 0)
    assert 'src="logo.svg"' in blog.html("")


def test_check_knows_that_a_settings_downloads_travel_with_it(showcase):
    assert "is broken" not in showcase.run("check")


def test_a_font_that_other_code_cut_is_not_taken_from_the_cache(tmp_path, monkeypatch):
    cache = Cache(tmp_path)
    with monkeypatch.context() as older:
        (source := tmp_path / "font_subsets.py").write_text("# another release")
        older.setattr(font_subsets, "__file__", str(source))
        older.setattr(font_subsets, "_subset", lambda *_: b"cut another way")
        maths_font("x", cache).content()
    assert maths_font("x", cache).content().startswith(b"wOF2")


def test_a_template_that_prints_a_post_does_not_publish_its_source(blog):
    blog.post("plan", "{# not for readers #}Words.")
    blog.write("templates/post.html", "{{ post }} {{ page }}")
    blog.build()
    assert "plan.md" in blog.html("posts/plan") and "not for" not in blog.html("posts/plan")

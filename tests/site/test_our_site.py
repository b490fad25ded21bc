"""Statistics in Business, built from the repository and read in a real browser."""

import gzip
import re
import shutil
from statistics import median

import pytest
from axe_playwright_python.sync_playwright import Axe
from support import ROOT, Blog, text_of

# One worker builds the site for all of these.
pytestmark = pytest.mark.xdist_group("our site")

PARTS = ("posts", "pages", "analyses", "data", "templates", "history")
SMALLEST_CHART_TEXT = """() => Math.min(...[...document.querySelectorAll(".chart svg text")]
    .filter(text => text.getBoundingClientRect().width)
    .map(text => {
        const {a, b} = text.getScreenCTM();
        return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
    }), 99)"""
BLOCKS = """[...document.querySelectorAll(".prose > :not(.explorer, .controls-slot)")]
    .map(block => block.innerHTML).join()"""
KEY_THAT_CHANGES = """control => ({
    range: control.value == 0 ? "End" : "Home",
    "select-one": control.selectedIndex == 0 ? "End" : "Home",
    checkbox: "Space",
    radio: "ArrowDown",
})[control.type]"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    blog = Blog(tmp_path_factory.mktemp("ours"))
    shutil.copy(ROOT / "pyproject.toml", blog.root)
    for part in PARTS:
        shutil.copytree(ROOT / part, blog.root / part)
    blog.printed = blog.build(timeout=None)  # Without fork or V8, it can outlast the usual limit.
    sources = {path.stem: path.read_text("utf-8") for path in (ROOT / "posts").glob("[a-z]*.md")}
    blog.sources = {slug: text for slug, text in sources.items() if "\ntranslation_of:" not in text}
    blog.slugs = sorted(blog.sources)
    return blog


@pytest.fixture(scope="module")
def origin(site, host, tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    shutil.copytree(site.site, folder / "stats")
    return host(folder) + "stats/"


@pytest.fixture
def reader(browser, origin):
    """Opens a phone-sized tab. Errors, and requests that fail or leave the site, fail the test."""
    contexts, faults = [], []

    def open_tab(**options):
        contexts.append(browser.new_context(viewport={"width": 375, "height": 700}, **options))
        page = contexts[-1].new_page()
        page.on("request", lambda it: it.url.startswith(origin) or faults.append(it.url))
        page.on("response", lambda it: it.status < 400 or faults.append(it.url))
        page.on("pageerror", lambda error: faults.append((page.url, error)))
        page.on("console", lambda it: it.type == "error" and faults.append((page.url, it.text)))
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert not faults


def test_it_passes_its_own_check_and_matches_its_history(site):
    assert len(site.slugs) == 39
    assert not re.search(r"^(held|note) ", site.printed, re.M), site.printed
    assert "every build" not in site.printed and "not kept" not in site.printed
    site.run("check")


def test_every_article_has_its_parts(site):
    lengths = {}
    for slug, source in site.sources.items():
        page = site.html(f"posts/{slug}")
        body = re.search(r'data-region="body">(.*?)How this was computed</h2>', page, re.S)[1]
        prose, _, exercises = body.partition('id="exercises"')
        apart = r'<(figure|math|section|nav)\b.*?</\1>|<div class="explorer">.*?</dialog>'
        lengths[slug] = len(text_of(re.sub(apart, "", prose, flags=re.S)).split())
        assert 'class="chart"' in page and "\nbibliography:" in source, slug
        assert exercises.count("<details") in (2, 3), slug
        assert "{{" in source.partition("## Exercises")[2], slug
        if "\nseries:" not in source:
            assert "data-control=" in page and "data-claim=" in page, slug
            assert re.search(r"\]\((/posts/|[a-z-]+\.md)", source), slug
    # Lengths should vary, from a short report to a chapter that can be read at one sitting.
    assert 2 * min(lengths.values()) < max(lengths.values()) <= 1600, lengths


def test_twenty_articles_have_a_fine_slider(site):
    sliders = r'<input[^>]*type="range"[^>]*max="(\d+)"'
    last_stops = [map(int, re.findall(sliders, site.html(f"posts/{slug}"))) for slug in site.slugs]
    assert sum(max(stops, default=0) + 1 >= 36 for stops in last_stops) >= 20


def test_the_terms_plan_follows_the_reading_path_and_links_to_data_and_code(site):
    def articles(page):
        return list(dict.fromkeys(re.findall(r'href="[./]*posts/([a-z0-9-]+)/[^"]*"', page)))

    plan = site.html("teachers")
    assert articles(plan) == articles(site.html("").partition('id="part-1"')[2])
    assert sorted(articles(plan)) == site.slugs
    for slug in site.slugs:
        item = re.search(rf'<li><a href="[./]*posts/{slug}/">.*?</li>', plan, re.S)[0]
        code = (ROOT / "analyses" / f"{slug.replace('-', '_')}.py").read_text("utf-8")
        assert "#pf-computed" in item, slug
        assert all(name in item for name in re.findall(r'"data/([^"]+)"', code)), slug


def test_the_translation_is_linked_and_gives_the_same_numbers(site):
    english, german = (site.html(f"posts/comparing-coefficients{end}") for end in ("", "-de"))
    assert 'hreflang="de"' in english and '<html lang="de"' in german
    assert "p = 0.157" in " ".join(text_of(english).split())
    assert "p = 0,157" in " ".join(text_of(german).split())


@pytest.mark.parametrize(
    ("slug", "typed", "answer"),
    [
        ("poll-margin-of-error", {"answers": "965", "people": "10000"}, "±3.00 points"),
        ("poll-margin-of-error", {"people": "10"}, "Check your numbers"),
        # R's power.prop.test(p1=.5, p2=.75) gives 74% at n=50, and n=57.7 for 80%.
        ("ab-tests", {"before": "50", "after": "75", "cases": "50"}, "Power 74%; 80% needs 58"),
        ("odds-and-logit", {"rate": "90", "ratio": "2"}, "90% becomes 94.7%"),
    ],
)
def test_the_calculators_take_a_readers_numbers(origin, reader, slug, typed, answer):
    page = reader()
    page.goto(f"{origin}posts/{slug}/")
    figure = page.locator("#fig-calculator")
    figure.locator(".chart-start").press("Enter")
    for name, value in typed.items():
        figure.locator(f"input[name={name}_typed]").fill(value)
    figure.locator("svg:visible text", has_text=answer).wait_for()


def test_every_page_is_accessible_and_fits_a_phone(site, origin, reader):
    page, axe, faults = reader(), Axe(), []
    for path in sorted(site.site.rglob("index.html")):
        address = path.parent.relative_to(site.site).as_posix() + "/"
        # The series' issues share one template, so its latest and one other stand for them all.
        if re.match(r"posts/housing-monthly/(?!2015-01)\d", address):
            continue
        page.goto(origin + address)
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append((page.url, "scrolls sideways"))
        if (size := page.evaluate(SMALLEST_CHART_TEXT)) < 10.99:
            faults.append((page.url, f"chart text of {size} px"))
        # Only colours differ in the dark.
        for scheme, options in (
            ("light", {}),
            ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]}),
        ):
            page.emulate_media(color_scheme=scheme)
            found = axe.run(page, options={"resultTypes": ["violations"], **options}).response
            faults += [
                (page.url, scheme, v["id"], v["nodes"][0]["html"]) for v in found["violations"]
            ]
    assert not faults


def test_charts_show_without_javascript(site, origin, reader):
    page = reader(java_script_enabled=False)
    for slug in site.slugs:
        page.goto(f"{origin}posts/{slug}/")
        shown = page.locator(".chart:has(svg:visible)").count()
        assert shown == page.locator(".chart").count() >= 1


def test_articles_are_light_and_their_controls_work(site, origin, reader):
    page, weights, bodies = reader(), [], []
    page.route("**/*", lambda route: route.continue_())  # Routing turns the browser's cache off.
    page.on("response", bodies.append)
    for slug in site.slugs:
        page.goto("about:blank")  # The last article may still be fetching its other settings.
        bodies.clear()
        page.goto(f"{origin}posts/{slug}/", wait_until="networkidle")
        page.evaluate("document.fonts.ready")
        weights.append(sum(len(gzip.compress(response.body())) for response in list(bodies)))
        if "\nseries:" in site.sources[slug]:
            continue
        before = page.evaluate(BLOCKS)
        control = page.locator(
            ".controls :is(input:not([type=radio]), input:checked, select)"
        ).first
        control.press(control.evaluate(KEY_THAT_CHANGES))
        page.wait_for_function(f"old => {BLOCKS} !== old", arg=before)
    print(f"{median(weights):,} bytes at the median, and {max(weights):,} at most")
    assert median(weights) <= 60_000

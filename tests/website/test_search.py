"""Search, in a browser."""

import gzip
import re

import pytest
from playwright.sync_api import expect
from support import Blog, intercept, wait_until

TEXTS = {
    "ab-tests": "Run an A/B test on a table of blocks, and read about it.",
    "tests-galore": "Test after test after test, about this and that. One is an A/B test.",
    "p-values": "A tiny p-value may not matter.",
    "prices": "People put a price on value. Prices, people and products have value.",
    "lift": "Lift charts help with forecasting.",
    "paradox": "Simpson’s paradox, and a t test.",
} | {f"filler-{n}": "Padding." for n in range(10)}


@pytest.fixture(scope="module")
def home(host, tmp_path_factory):
    blog = Blog(tmp_path_factory.mktemp("search") / "blog")
    for slug, text in TEXTS.items():
        blog.post(slug, text, "title: A finding")
    blog.build()
    return host(blog.site)


@pytest.fixture
def page(browser, home):
    page = browser.new_page()
    page.goto(home)
    yield page
    page.close()


def find(page, query):
    page.get_by_role("searchbox").fill(query)
    expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text(f"“{query.strip()}”")
    links = page.locator(".search li a").evaluate_all("links => links.map(it => it.href)")
    return [link.split("/")[-2] for link in links]


def test_only_words_that_the_site_has_are_found_and_the_best_comes_first(page):
    page.keyboard.press("/")
    for query in ("ANOVA", "Tableau", "blockchain", "tableau test", "posts", "foreca ", "&"):
        assert find(page, query) == [], query
    for query, slug in {
        "A/B test": "ab-tests",
        "p value": "p-values",
        "p-val": "p-values",
        "t-test": "paradox",
        "tables": "ab-tests",
        "forecasti": "lift",
        "simpson": "paradox",
        '"have value"': "prices",
    }.items():
        assert find(page, query)[:1] == [slug], query


def test_enter_opens_the_best_for_what_was_typed_however_early(page, home):
    held = []
    intercept(page, "**/assets/search*", lambda route: held.append(route), times=1)
    page.keyboard.press("/")
    page.keyboard.type("lift\n")
    wait_until(lambda: page.wait_for_timeout(20) or held)
    held[0].continue_()
    expect(page).to_have_url(home + "posts/lift/")
    page.wait_for_load_state()
    page.keyboard.press("/")
    find(page, "lift")
    page.get_by_role("searchbox").evaluate(
        "it => { it.value = 'Simpson'; it.form.requestSubmit() }"
    )
    expect(page).to_have_url(home + "posts/paradox/")


@pytest.mark.parametrize("lost", ["assets/search", "pagefind/pagefind.js", "pagefind/index/"])
def test_a_failure_to_load_is_admitted_and_is_not_final(page, lost):
    intercept(page, re.compile(lost), lambda route: route.abort())
    page.keyboard.press("/")
    page.get_by_role("searchbox").fill("paradox")
    expect(page.get_by_role("dialog")).to_contain_text("Search could not be loaded")
    page.context.unroute_all()
    assert find(page, "Simpson") == ["paradox"]


def test_the_keyboard_moves_through_the_results_and_on_to_more(page):
    page.keyboard.press("/")
    find(page, "padding")
    links = page.locator(".search li a")
    for key in ("ArrowDown", "ArrowDown", "ArrowUp"):
        page.keyboard.press(key)
    expect(links.first).to_be_focused()
    page.get_by_role("button", name="More results").press("Enter")
    expect(links.nth(8)).to_be_focused()
    expect(links).to_have_count(10)


def test_the_index_follows_each_thing_that_it_holds(blog):
    def indexed():
        blog.build()
        fragments = blog.site.glob("pagefind/fragment/*")
        return b"".join(gzip.decompress(path.read_bytes()) for path in fragments).decode()

    body, front = "A text.", "title: A title"
    blog.post("one", body, front)
    assert "A text." in indexed()
    for line in ("description: Quokkas", "categories: [Wombats]", "author: Numbat"):
        blog.post("one", body, front := f"{front}\n{line}")
        assert re.findall(r"\w+", line)[1] in indexed()
    blog.post("one", "Bilbies.", front.replace("A title", "Dingoes"))
    assert {"Bilbies", "Dingoes"} <= set(re.findall(r"\w+", indexed()))
    blog.post("one", body, front)
    assert "Bilbies" not in indexed()


def test_a_large_site_has_several_indexes_that_are_searched_as_one(blog, browser, host):
    for n in range(260):
        blog.post(f"shop-{n}", f"The tables of branch{n}x.", "title: A shop")
    blog.post("lift", "Lift charts help with forecasting.", "title: A finding")
    blog.post("rivals", "Forests and foresight.", "title: A finding")
    blog.build()
    before = {path: path.read_bytes() for path in blog.site.glob("pagefind/**/*.pf_meta")}
    assert len(before) == 2

    page = browser.new_page()
    page.goto(home := host(blog.site))
    page.keyboard.press("/")
    for n in range(6):
        assert find(page, f"table branch{n}x") == [f"shop-{n}"]
        assert page.locator(".search li a").evaluate("it => it.href") == f"{home}posts/shop-{n}/"
    assert find(page, "forecasti") == ["lift"]
    assert find(page, "foresi") == ["rivals"]
    assert find(page, "tableau") == []
    page.close()

    blog.post("lift", "Gains charts.", "title: A finding")
    blog.build()
    assert sum(path.exists() for path in before) == 1

"""`playfair serve`, in a real browser."""

import os
import re
import signal
import subprocess
import time

import httpx
import pytest
from playwright.sync_api import expect
from support import PLAYFAIR, text_of

READS_A_FILE = """
    from pathlib import Path

    def analyze(factor: int = 1):
        return {"total": int(Path("data/total.txt").read_text()) * factor}
"""
LONG = "Total {{ total }}.\n\n" + "A paragraph.\n\n" * 200
SETTINGS = '[tool.playfair]\ntitle = "Test blog"\nurl = "https://example.org/blog/"\n'
ALIASED = "---\ntitle: A\ndate: 2024-01-01\nanalysis: sales\naliases: [archive]\n---\nTotal"


@pytest.fixture
def serve(blog):
    processes = []

    def start(port=0):
        command = [*PLAYFAIR, "serve", "--port", str(port)]
        processes.append(
            subprocess.Popen(command, cwd=blog.root, stdout=subprocess.PIPE, text=True)
        )
        return re.search(r"http://\S+", processes[-1].stdout.readline())[0]

    def stop():
        while processes:
            process = processes.pop()
            process.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
            process.communicate(timeout=30)
            assert process.returncode == 0 or os.name != "posix"

    start.stop = stop
    yield start
    stop()


@pytest.fixture
def page(browser):
    page = browser.new_page()
    yield page
    page.close()


def get(url, **options):
    return httpx.get(url, timeout=60, trust_env=False, **options)


def wait_for(url, text):
    for _ in range(600):
        if text in (body := get(url).text) or text in text_of(body):
            return
        time.sleep(0.1)
    pytest.fail(f"{text!r} never appeared in {body}")


def test_edits_reach_the_page_in_place(blog, serve, page):
    blog.write("data/total.txt", "41")
    blog.post("sales", LONG, analysis=READS_A_FILE)
    page.goto(serve() + "posts/sales/")
    page.evaluate("window.stayed = true; scrollTo({top: 1500, behavior: 'instant'})")
    body = page.locator("body")

    blog.post("sales", LONG.replace("Total", "Sum"), analysis=READS_A_FILE)
    expect(body).to_contain_text("Sum 41.")
    blog.write("data/total.txt", "42")
    expect(body).to_contain_text("Sum 42.")
    blog.write("analyses/sales.py", READS_A_FILE.replace("* factor", "* factor + 1"))
    expect(body).to_contain_text("Sum 43.")
    blog.write("pyproject.toml", (blog.root / "pyproject.toml").read_text().replace("Test", "New"))
    expect(body).to_contain_text("New blog")

    assert page.evaluate("[window.stayed, scrollY]") == [True, 1500]
    assert not blog.site.exists()


@pytest.mark.parametrize(
    ("file", "broken", "message"),
    [
        ("data/total.txt", "many", "analyses/sales.py:4"),
        ("data/total.txt", "-5", "this claim is no longer true"),
        ("posts/sales.md", "---\ntitle: [\ndate: [\n---\n", "not valid YAML"),
        ("pyproject.toml", "[tool.playfair]\ntitle = <b>\n", "not valid TOML"),
        ("templates/post.html", "{{ <img src=x> }}", "templates/post.html:1"),
        ("pyproject.toml", SETTINGS + 'colors = {accent = "#12"}', "is not a colour"),
        ("posts/sales.md", ALIASED, "posts/sales.md:5: two things"),
    ],
)
def test_an_error_shows_over_the_page_and_clears(blog, serve, page, file, broken, message):
    blog.write("data/total.txt", "41")
    blog.write("templates/post.html", '{% extends "playfair/post.html" %}')
    blog.post(
        "sales", "{% claim total > 0 %}Total{% endclaim %} {{ total }}", analysis=READS_A_FILE
    )
    page.goto(serve() + "posts/sales/")
    sound = (blog.root / file).read_bytes()

    blog.write(file, broken)
    expect(page.locator("#pf-errors")).to_contain_text(message)
    assert not page.locator("#pf-errors img").count()
    page.reload()
    expect(page.locator(".prose")).to_contain_text("Total")
    expect(page.locator(".site-header")).to_have_css("display", "flex")
    blog.write(file, sound)
    expect(page.locator("#pf-errors")).to_have_count(0)
    expect(page.locator("body")).to_contain_text("Total 41")


def test_only_the_site_is_served_with_its_drafts_under_its_real_path(blog, serve):
    blog.write("data/total.txt", "41")
    blog.post("plan", "Not yet {{ total }}", "draft: true", READS_A_FILE)
    url = serve()
    origin = url.removesuffix("/blog/")

    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/blog/", url)
    assert get(origin + "/").headers["location"] == "/blog/"
    assert get(url + "posts/plan").headers["location"] == "/blog/posts/plan/"
    assert "Not yet 41" in get(url + "posts/plan/").text
    for path in ("pyproject.toml", "data/total.txt", "posts/plan.md", "%2e%2e/pyproject.toml"):
        assert get(url + path).status_code == get(f"{origin}/{path}").status_code == 404
    assert get(url, headers={"Host": "elsewhere.example"}).status_code == 400


def test_new_posts_and_files_outside_the_project_are_followed(blog, serve, tmp_path):
    outside = tmp_path / "total.txt"
    outside.write_text("7")
    url = serve()
    analysis = READS_A_FILE.replace("data/total.txt", outside.as_posix())
    post = blog.post("late", "Total {{ total }}.", analysis=analysis)
    wait_for(url + "posts/late/", "Total 7.")
    outside.write_text("8")
    wait_for(url + "posts/late/", "Total 8.")
    post.unlink()
    wait_for(url + "posts/late/", "not found")


def test_a_build_or_a_lost_cache_does_not_disturb_the_preview(blog, serve):
    blog.write("data/total.txt", "41")
    blog.post("sales", "Total {{ total }}.", analysis=READS_A_FILE)
    blog.post("plan", "Secret plan", "draft: true")
    url = serve()
    wait_for(url + "posts/sales/", "Total 41.")

    blog.build()
    assert "Total 41." in blog.text("sales")
    assert not any(b"Secret plan" in content for content in blog.files().values())
    for entry in (blog.root / ".playfair" / "entries").iterdir():
        entry.write_bytes(b"damaged")
    assert "Secret plan" in get(url + "posts/plan/").text


def test_the_default_setting_comes_first_and_the_others_follow(blog, serve, page):
    waits = READS_A_FILE.replace(
        "        return",
        "        while factor > 1 and not os.access(GATE, os.F_OK):\n"
        "            time.sleep(0.05)\n        return",
    )
    gate = blog.root.parent / "gate"
    blog.write("data/total.txt", "41")
    analysis = f"\n    import os, time\n    GATE = {gate.as_posix()!r}" + waits
    blog.post("sales", "Total {{ total }}.", "explore: {factor: [1, 2]}", analysis)
    page.goto(serve() + "posts/sales/")
    expect(page.locator("body")).to_contain_text("Total 41.")

    page.locator("input[type=range]").first.press("ArrowRight")
    gate.touch()
    expect(page.locator("body")).to_contain_text("Total 82.")


def test_data_saved_while_settings_are_computed_is_not_missed(blog, serve):
    analysis = """
        import pathlib, time

        def analyze(factor: int = 1):
            while (total := pathlib.Path("data/total.txt").read_text()) != "42" and factor == 2:
                time.sleep(0.05)
            return {"total": int(total) * factor}
    """
    blog.write("data/total.txt", "41")
    blog.post("sales", "Total {{ total }}.", "explore: {factor: [1, 2]}", analysis)
    url = serve()
    wait_for(url, "Sales")
    blog.write("data/total.txt", "42")
    wait_for(url + "posts/sales/", "Total 42.")


def test_search_finds_a_word_as_soon_as_it_is_saved(blog, serve, page):
    blog.post("zoo", "A zebra.")
    page.goto(serve() + "posts/zoo/")
    for word in ("zebra", "giraffe", "okapi"):
        blog.post("zoo", f"A {word}.")
        expect(page.locator(".prose")).to_contain_text(word)
        page.locator(".search-open").click()
        page.get_by_role("searchbox").fill(word)
        expect(page.get_by_role("dialog").get_by_role("status")).to_have_text(
            f"1 result for “{word}”"
        )
        page.get_by_role("button", name="Close").click()


def test_the_setting_in_view_comes_first_and_no_other_shows_under_it(blog, serve, page):
    analysis = """
        import os, time

        def analyze(factor: int = 1):
            while factor == 2 and not os.access(GATE, os.F_OK):
                time.sleep(0.05)
            return {"total": 41 * factor}
    """.replace("GATE", repr((blog.root.parent / "gate").as_posix()))
    front = "explore: {factor: {from: 1, to: 30}}"
    blog.post("sales", "Total {{ total }}.", front, analysis)
    held = []
    page.route("**/settings/*", lambda route: held.append(route))
    page.goto(serve() + "posts/sales/?factor=20")
    expect(page.locator(".controls")).to_have_attribute("aria-busy", "true")
    expect(page.get_by_text("Total 41.")).to_be_hidden()
    page.unroute("**/settings/*")
    expect(page.get_by_text("Total 820.")).to_be_visible()
    page.evaluate(
        """() => {
            window.seen = new Set();
            const look = () => seen.add(document.querySelector(".prose > p").textContent);
            new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
        }"""
    )
    blog.post(
        "sales",
        "Total {{ total }}.",
        front,
        analysis.replace("* factor", "* factor + (factor > 1)"),
    )
    (blog.root.parent / "gate").touch()
    expect(page.get_by_text("Total 821.")).to_be_visible()
    assert set(page.evaluate("[...seen]")) <= {"Total 820.", "Total 821."}

    # A setting that fails does not hold up its neighbours.
    blog.post("sales", "Total {{ total // (params.factor - 20) }}.", front, analysis)
    expect(page.locator("#pf-errors")).to_contain_text("factor=20")
    page.locator("input[type=range]").first.press("ArrowRight")
    expect(page.get_by_text("Total 861.")).to_be_visible()
    # The keyboard stays on the slider, though each of these brings a new body.
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text("Total −5.")).to_be_visible()


def test_a_tab_keeps_its_place_through_a_save_a_new_url_and_a_restart(blog, serve, page):
    tabs = "::: panel-tabset\n## One\nFirst.\n\n## Two\nSecond.\n:::"
    blog.settings(url="https://example.org/")
    blog.post("tabs", tabs)
    url = serve()
    page.goto(url + "posts/tabs/?from=mail")
    page.get_by_role("tab", name="Two").click()
    blog.post("tabs", tabs.replace("Second", "Other"))
    expect(page.get_by_role("tabpanel")).to_contain_text("Other.")

    for path in ("stats/", ""):
        blog.settings(url=f"https://example.org/{path}")
        expect(page).to_have_url(f"{url}{path}posts/tabs/?from=mail")
    expect(page.get_by_role("tab")).to_have_count(2)

    serve.stop()
    expect(page.get_by_role("alert")).to_contain_text("The preview has stopped")
    blog.post("tabs", "Written meanwhile.")
    serve(httpx.URL(url).port)
    expect(page.locator(".prose")).to_contain_text("Written meanwhile.")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_series_and_what_quotes_it_follow_the_data(blog, serve):
    blog.write("data/total.txt", "41")
    front = 'date: "{{ 2023 if params.factor < 3 else 2999 }}-01-01"\nseries: {factor: [1, 2, 3]}'
    body = "Total {{ total }}{% if previous %}, after {{ previous.total }}{% endif %}."
    blog.post("sales", body, front, READS_A_FILE)
    blog.post("cites", 'Quoted {{ results("sales/2").total }}.')
    home = '{% extends "base.html" %}{% block main %}Home {{ results("sales/2").total }}.'
    blog.write("templates/home.html", home + "{% endblock %}")
    blog.run("accept", "sales/1")
    url = serve()
    for total in (41, 50):
        blog.write("data/total.txt", str(total))
        wait_for(url + "posts/sales/2/", f"Total {2 * total}, after 41.")
        wait_for(url + "posts/sales/", f"Total {3 * total}, after {2 * total}.")
        wait_for(url + "posts/cites/", f"Quoted {2 * total}.")
        wait_for(url, f"Home {2 * total}.")
    assert "Draft." in text_of(get(url + "posts/sales/3/").text)

"""Controls and claims, in a browser."""

import re
from xml.etree import ElementTree

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from support import intercept

STUDY = "posts/study/"


def slider(page, within=".controls"):
    return page.locator(within).get_by_role("slider", name="Cutoff")


def shows(page, score):
    expect(page.locator("h1")).to_have_text(f"Score {score}")
    expect(page.locator(".prose > p").first).to_contain_text(f"The score is {score},")


def test_a_change_swaps_everything_that_depends_on_it(visit):
    page = visit(STUDY)
    assert not any("settings/" in url or "assets/charts/" in url for url in page.requested)
    chart = page.locator(".chart").text_content()
    slider(page).press("ArrowRight")
    shows(page, 300)
    expect(page.locator(".prose > p").first.locator(".changed").first).to_have_text("300,")
    expect(page.locator("#method + p .changed")).to_have_count(0)
    expect(page).to_have_title("Score 300 · Test blog")
    expect(page.locator(".lede")).to_have_text("At cutoff 3.")
    expect(page.locator(".contents")).to_contain_text("Only at three")
    expect(page.locator(".facts dd").first).to_contain_text("3")
    expect(page.locator("figure.table tbody tr").nth(1)).to_have_text("13")
    assert page.locator(".chart").text_content() != chart
    expect(page.locator(".claim-fails").first).to_contain_text("does not hold at this setting")
    expect(page.locator(".controls-status")).to_contain_text("Showing Cutoff: 3, Test: mean")
    expect(slider(page)).to_be_focused()
    expect(slider(page, ".controls-slot")).to_have_attribute("aria-valuetext", "3")


def test_the_address_back_reload_and_reset(visit, address):
    page = visit(STUDY + "?from=mail")
    page.get_by_role("radio", name="<b>rank").check()
    shows(page, 210)
    page.get_by_role("switch").check()
    shows(page, 211)
    page.reload()
    shows(page, 211)
    expect(page.get_by_role("switch")).to_be_checked()
    page.go_back()
    shows(page, 210)
    expect(page.get_by_role("switch")).not_to_be_checked()
    page.get_by_role("button", name="Reset").click()
    shows(page, 200)
    expect(page).to_have_url(f"{address}{STUDY}?from=mail")


def test_a_value_that_was_not_computed_gives_the_default_and_says_so(visit):
    page = visit(STUDY + "?cutoff=99&trim=true")
    shows(page, 201)
    expect(page.locator(".controls-status.failed")).to_contain_text("“99”, which is not a value")
    expect(slider(page)).to_have_attribute("aria-valuetext", "2")


@pytest.mark.parametrize("width", [375, 1280])
@pytest.mark.parametrize(("within", "watched"), [(".controls", "#rows"), (".controls-slot",) * 2])
def test_nothing_jumps_when_a_section_appears_above(visit, width, within, watched):
    page = visit(STUDY, width)
    page.locator(watched).evaluate("it => scrollBy(0, it.getBoundingClientRect().top - 200)")
    expect(page.locator(".controls")).to_be_in_viewport(ratio=1)
    top = page.locator(watched).bounding_box()["y"]
    slider(page, within).focus()
    for key, score in (("ArrowRight", 300), ("ArrowLeft", 200)):
        page.keyboard.press(key)
        shows(page, score)
        assert page.locator(watched).bounding_box()["y"] == pytest.approx(top, abs=1.5)


def test_a_drag_is_one_step_in_the_history_and_folds_stay_open(visit):
    page = visit(STUDY + "?cutoff=1")
    shows(page, 100)
    page.locator(".table-fold").evaluate("it => it.open = true")
    slider(page, ".controls-slot").hover(position={"x": 6, "y": 16})
    box = slider(page, ".controls-slot").bounding_box()
    page.mouse.down()
    for share, score in ((0.5, 200), (1, 300)):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + 16)
        shows(page, score)
    page.mouse.up()
    expect(page.locator("figure.table tbody tr:visible")).to_have_count(40)
    page.go_back()
    shows(page, 100)


def test_a_table_stays_sorted(visit):
    page = visit(STUDY)
    page.locator("figure.table .sort").last.click()
    slider(page).press("ArrowRight")
    expect(page.locator("figure.table tbody td").nth(1)).to_have_text("117")


def test_a_claim_tells_where_it_holds_and_leads_there(visit):
    page = visit(STUDY, 375)
    page.get_by_role("button", name="holds in 8 of 12 settings").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("button", name=re.compile("^Holds at Cutoff: [12]"))).to_have_count(8)
    assert not Axe().run(page).response["violations"]
    dialog.get_by_role("button", name="Does not hold at Cutoff: 3, Test: <b>rank").last.click()
    shows(page, 311)
    page.get_by_role("button", name="holds in 1 of 6 settings, and is not made in 4").click()
    expect(dialog.get_by_role("button", name="Not made")).to_have_count(4)


def test_a_slow_answer_is_announced_and_cannot_replace_a_later_one(visit, fine):
    page, held = visit(fine), []
    intercept(page, re.compile(r"settings/\w+-3-"), lambda route: held.append(route))
    size(page).press("End")
    expect(page.locator(".controls-status.waiting")).to_contain_text("still shows the setting")
    size(page).press("Home")
    expect(page.locator(".prose")).to_contain_text("With 100 customers")
    for route in held:
        route.continue_()
    page.wait_for_load_state("networkidle")
    expect(page.locator(".prose")).to_contain_text("With 100 customers")
    expect(page.locator(".controls-status.waiting")).to_have_count(0)


def test_a_request_that_fails_once_is_made_again(visit):
    page = visit(STUDY, errors=True)
    intercept(page, "**/settings/*", lambda route: route.fulfill(status=503), times=2)
    slider(page).press("ArrowLeft")
    shows(page, 100)


@pytest.mark.parametrize("answer", [lambda route: route.fulfill(status=404), lambda route: None])
def test_a_lost_or_hung_setting_is_admitted_and_leaves_the_history_alone(visit, address, answer):
    page = visit("", errors=True)
    page.add_init_script(
        "const wait = setTimeout; setTimeout = (f, t, ...a) => wait(f, t / 20, ...a)"
    )
    page.route("**/settings/*", answer)
    page.goto(shared := f"{address}{STUDY}?cutoff=1")
    failure = page.locator(".controls-status.failed")
    expect(failure).to_contain_text("could not be loaded")
    slider(page).press("End")
    expect(slider(page)).to_have_value("1")
    expect(failure).to_contain_text("could not be loaded")
    shows(page, 200)
    expect(page).to_have_url(shared)
    page.go_back()
    expect(page).to_have_url(address)


def size(page):
    return page.get_by_role("slider", name="N", exact=True)


def test_touching_a_control_fetches_all_that_it_can_reach(visit, fine):
    page = visit(fine, errors=True)
    assert not any("settings/" in url for url in page.requested)
    size(page).focus()
    page.wait_for_function(
        "performance.getEntries().filter(it => /settings/.test(it.name)).length > 4"
    )
    page.wait_for_timeout(200)
    page.context.set_offline(True)
    for key, n in (("End", "5,000"), ("Home", "100")):
        size(page).press(key)
        expect(page.locator(".prose")).to_contain_text(f"With {n} customers")


def test_a_control_plays_to_its_end_as_one_step_in_the_history(visit, fine):
    page = visit(fine + "?n=4500")
    expect(page.locator(".prose")).to_contain_text("With 4,500 customers")
    page.evaluate("window.seen = []")
    page.evaluate("document.addEventListener('playfair:swapped', () => seen.push(document.title))")
    play = page.get_by_role("button", name="Play").first
    play.click()
    expect(page).to_have_url(re.compile("n=5000$"))
    assert page.evaluate("seen.length") == 5
    play.click()
    expect(play).to_have_attribute("aria-pressed", "true")
    play.click()
    expect(page).to_have_url(re.compile(r"n=\d00$"))
    page.go_back()
    page.go_back()
    expect(page.locator(".prose")).to_contain_text("With 4,500 customers")


def test_many_settings_are_summed_up_as_stretches_and_as_a_map(visit, fine):
    page = visit(fine, 375)
    expect(page.locator(".appendix")).to_contain_text("holds from 400 to 5,000 (N)")
    expect(page.locator(".appendix")).to_contain_text(
        "holds from 100 to 200, at 1,000 and at 5,000"
    )
    page.get_by_role("button", name="holds in 129 of 150 settings").click()
    plot = page.get_by_role("application")
    plot.hover(position={"x": 2, "y": 2})
    expect(page.locator(".tally-readout")).to_have_text("Does not hold at N: 100, Share: 1")
    assert not Axe().run(page).response["violations"]
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        plot.press(key)
    expect(page).to_have_url(re.compile(r"\?n=200&share=0.75$"))


def test_another_edition_opens_at_the_same_setting(visit, fine):
    page = visit(fine + "?n=2000.0")
    expect(page.locator(".prose")).to_contain_text("With 2,000 customers")
    page.get_by_role("link", name="South").click()
    expect(page.locator(".prose")).to_contain_text("in the South")
    expect(page.locator(".prose")).to_contain_text("With 2,000 customers")


def test_the_article_opens_with_its_words(visit):
    page = visit(STUDY)
    top = [page.locator(it).first.bounding_box()["y"] for it in (".prose > p", ".controls", "h2")]
    assert top == sorted(top)


def test_a_saved_image_is_that_of_the_setting(visit):
    page, images = visit(STUDY), []
    for key, score in (("End", 300), ("Home", 100), ("ArrowRight", 200)):
        slider(page).press(key)
        shows(page, score)
        with page.expect_download() as download:
            page.get_by_role("link", name="Save image").click()
        labels = ElementTree.parse(download.value.path()).iterfind(".//{*}text")
        images.append(max(float(label.text) for label in labels if label.text.isdigit()))
    assert images == [12, 4, 8]


def test_the_scripts_survive_a_new_body(visit):
    page = visit(STUDY + "?cutoff=1")
    shows(page, 100)
    page.evaluate(
        """async () => {
            const html = await (await fetch(location)).text();
            const { body } = new DOMParser().parseFromString(html, "text/html");
            document.body.replaceChildren(...body.childNodes);
            document.dispatchEvent(new CustomEvent("playfair:swapped"));
        }"""
    )
    shows(page, 100)
    slider(page, ".controls-slot").press("End")
    shows(page, 300)
    expect(page.locator(".prose .copy")).to_have_count(1)

import gzip
import io
import re
from xml.etree.ElementTree import fromstring

import altair as alt
import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from scipy import stats

from playfair import charts, palette
from playfair.drawing.writing.picture import for_a_phone
from playfair.errors import PlayfairError


def test_an_authors_choices_win_over_the_theme(draw, orders):
    chart = alt.Chart(orders).mark_point().encode(x="visits", y="revenue")
    assert palette.BLUE in draw(chart).file("image")
    own = chart.configure_mark(color="teal").configure_axis(grid=True, gridColor="plum")
    drawn = draw(own.properties(width=300, title=alt.Title("Sales", color="navy")))
    assert palette.BLUE not in drawn.file("image")
    assert drawn.file("image").count('stroke="plum"') == 2
    assert 'fill="navy"' in drawn.file("image")
    assert 300 < drawn.width("wide") < 360
    assert drawn.width("narrow") == 288


def test_a_chart_can_differ_on_a_phone(draw, orders):
    chart = alt.Chart(orders, height=100, usermeta={"narrow": {"height": 300}})
    drawn = draw(chart.mark_point().encode(x="visits", y="revenue"))
    wide, narrow = (int(svg.get("viewBox").split()[3]) for svg in (drawn.wide, drawn.narrow))
    assert narrow - wide == pytest.approx(200, abs=6)


def test_a_category_may_have_a_name_that_javascript_keeps_for_itself(draw):
    names = ["constructor", "__proto__", "out"]
    rows = pd.DataFrame({"job": names, "constructor": names, "wins": [3, 2, 1]})
    chart = alt.Chart(rows).mark_bar().encode(x="job", y="wins")
    drawn = draw(chart.transform_filter("datum.constructor != 'out'"), data=True)
    assert {"constructor", "__proto__"} <= set(drawn.texts()) and "out" not in drawn.texts()
    assert "constructor,3" in drawn.file("csv")


def test_panels_are_reflowed_to_fit(draw, orders):
    panel = alt.Chart(orders).mark_point().encode(x="visits", y="revenue")
    repeated = panel.encode(x=alt.X(alt.repeat("column"), type="quantitative"))
    for chart in (
        panel.encode(column="region"),
        panel.facet("region", columns=4),
        panel.properties(width=500) | panel | panel,
        repeated.repeat(column=["visits", "revenue"]),
    ):
        drawn = draw(chart)
        assert 550 < drawn.width("wide") <= 630
        assert 250 < drawn.width("narrow") <= 288
        assert len(drawn.narrow.findall(".//circle")) == len(drawn.wide.findall(".//circle")) >= 40


def test_numbers_and_dates_follow_the_language(draw):
    days = pd.DataFrame({"Tag": pd.to_datetime(["2024-03-01", "2024-12-01"]), "n": [0.5, 25000]})
    drawn = draw(alt.Chart(days).mark_line().encode(x="Tag", y="n"), language="de")
    assert {"20.000", "Okt."} <= set(drawn.texts())
    assert drawn.tooltips == [
        {"Tag": "01.03.2024", "n": "0,5"},
        {"Tag": "01.12.2024", "n": "25.000"},
    ]


def test_a_format_may_name_any_currency(draw):
    sales = {"York": 1500, "Leeds": 2500}
    drawn = draw(charts.bars(sales, format="£,.0f"))
    assert "£2,500" in drawn.texts() and "£2,500" in drawn["description"]
    assert "£1,500" in drawn.tooltips[1].values()
    shops = pd.DataFrame({"shop": list(sales), "sales": sales.values()})
    tiles = draw(charts.treemap(shops, ["shop"], "sales", format="€,.0f"), language="de")
    assert "2.500 €" in tiles.html.replace("\xa0", " ") and "$" not in tiles.html


@pytest.mark.parametrize(
    ("across", "up", "problem"),
    [("$,d", "€,d", "several currencies"), ("%b %Y", "{:,.0f}", '"{:,.0f}", which is not a')],
)
def test_formats_that_cannot_be_drawn_are_named(draw, across, up, problem):
    chart = alt.Chart(pd.DataFrame({"a": [1], "b": [2]})).mark_point()
    with pytest.raises(PlayfairError, match=problem):
        draw(chart.encode(alt.X("a").axis(format=across), alt.Y("b").axis(format=up)))


def test_years_have_no_comma(draw):
    years = pd.DataFrame({"year": [1990, 2020], "n": [0, 4000]})
    assert {"2000", "2,000"} <= set(
        draw(alt.Chart(years).mark_line().encode(x="year", y="n")).texts()
    )


def test_an_interval_is_students(draw, orders):
    drawn = draw(alt.Chart(orders).mark_rule().encode(x="ci0(revenue)", x2="ci1(revenue)"))
    expected = stats.ttest_1samp(orders.revenue, 0).confidence_interval()
    assert [float(end) for end in drawn.tooltips[0].values()] == pytest.approx(expected, abs=0.01)


def test_layers_that_share_an_aggregate_are_drawn_in_each_panel(draw, orders):
    bars = alt.Chart().mark_bar().encode(y="mean(revenue)")
    errors = alt.Chart().mark_errorbar(extent="ci").encode(y="revenue:Q")
    assert {"0", "50"} <= set(draw(alt.layer(bars, errors, data=orders).facet("region")).texts())


def test_rounding_noise_keeps_the_fingerprint_and_a_real_change_does_not(draw, orders):
    def fingerprint(factor):
        chart = alt.Chart(orders.assign(revenue=orders.revenue * factor)).mark_bar()
        return draw(chart.encode(x="region", y="mean(revenue)"), data=True)["fingerprint"]

    assert fingerprint(1) == fingerprint(1 - 1e-15) != fingerprint(1.001)


def test_a_hundred_thousand_points_are_light_and_keep_their_outlier(draw):
    x, y = np.random.default_rng(0).normal(size=(2, 100_000))
    y[123] = 9
    drawn = draw(alt.Chart(pd.DataFrame({"x": x, "y": y})).mark_circle().encode(x="x", y="y"))
    assert len(gzip.compress(drawn.html.encode())) < 30_000
    assert len(list(drawn.parts.iter())) < 500
    assert "9" in {tip["y"] for tip in drawn.tooltips}


def test_a_long_line_keeps_its_spike_and_its_table_keeps_every_row(draw):
    series = pd.DataFrame({"t": range(12_000), "v": np.random.default_rng(0).random(12_000)})
    series.loc[7777, "v"] = 5
    drawn = draw(alt.Chart(series).mark_line().encode(x="t", y="v"), data=True)
    assert {"t": "7777", "v": "5"} in drawn.tooltips
    assert len(drawn.tooltips) < 2000
    assert drawn.file("csv").count("\n") == 12_001


def test_clipping_and_colour_bars_need_no_ids(draw, orders):
    chart = alt.Chart(orders).mark_circle().encode(x="visits", y="revenue", color="revenue")
    drawn = draw(chart.interactive())
    assert drawn.wide.find(".//svg") is not None
    assert not re.search(r" id=|url\(", drawn.html)


@pytest.mark.parametrize("mark", ["bar", "line", "point", "arc", "boxplot"])
def test_an_empty_chart_keeps_its_size(draw, orders, mark):
    drawn = draw(alt.Chart(orders[:0], mark=mark).encode(x="region:N", y="revenue:Q"))
    assert (drawn.width("wide"), drawn.width("narrow")) == (630, 288)


def test_pictures(draw, studio, orders):
    drawer, cache = studio
    drawn = draw(alt.Chart(orders, title="Sales").mark_bar().encode(x="region", y="sum(visits)"))
    assert drawn["title"] == "Sales"
    assert ">Sales<" in drawn.file("image") and "var(" not in drawn.file("image")
    sizes = {"social": (1200, 630), "print": (drawn["width"] * 3, drawn["height"] * 3)}
    for kind, size in sizes.items():
        png = cache.read(drawer.png(drawn["files"][drawn["image"]], kind).result())
        pixels = imread(io.BytesIO(png))
        assert pixels.shape[1::-1] == size
        assert ((pixels[..., :3] * 255).round() == list(bytes.fromhex(palette.BLUE[1:]))).all(
            axis=2
        ).mean() > 0.1


def test_a_picture_for_a_phone_has_the_narrow_layout_and_literal_colours(draw, orders):
    chart = alt.Chart(orders, title=["R&D <b>", "by region"]).mark_bar()
    drawn = draw(chart.encode(x="region", y="sum(visits)"))
    svg, width, _ = for_a_phone(drawn.html)
    assert width == 316 and "var(" not in svg and palette.BLUE in svg
    texts = [" ".join(text.itertext()) for text in fromstring(svg).iterfind(".//{*}text")]
    assert texts == ["R&D <b>", "by region", *drawn.texts("narrow")]


ONE = pd.DataFrame({"revenue": [1], "a.b": [2], "logo": ["logo.png"]})


@pytest.mark.parametrize(
    ("chart", "words"),
    [
        (alt.Chart("data/orders.csv").mark_point(), "reads its data from data/orders.csv"),
        (alt.Chart(ONE).mark_image().encode(url="logo"), "image from a file or an address"),
        (alt.Chart(ONE).mark_point().encode(x="revenu:Q"), 'Did you mean "revenue"'),
        (alt.Chart(ONE).mark_point().encode(x="a.b:Q"), "Rename the column"),
        (alt.Chart(ONE).mark_point().transform_filter("now() > 0"), "would go stale"),
        (alt.Chart(ONE).mark_point().transform_filter("datum.revenue >"), "cannot be drawn"),
        (alt.Chart(ONE).mark_point().transform_filter("nope(1)"), "nope"),
        (
            alt.Chart(pd.DataFrame({"n": range(50_001)})).mark_rule().encode(x="n"),
            "50,001 marks, and the limit is 50,000",
        ),
        (
            alt.Chart(pd.DataFrame({"n": range(10_001)})).mark_point().encode(x="n:N"),
            "10,001 labels or categories",
        ),
    ],
)
def test_errors_say_what_is_wrong(draw, chart, words):
    with pytest.raises(PlayfairError, match=re.escape(words)) as raised:
        draw(chart)
    assert "Traceback" not in str(raised.value)


@pytest.mark.parametrize(
    "mark, count, is_smooth",
    [
        ({"type": "circle"}, 600, False),
        ({"type": "circle"}, 400, True),
        ({"type": "circle", "size": 6}, 600, True),
        ({"type": "point"}, 600, True),
    ],
)
def test_only_a_crowd_of_large_solid_dots_has_hard_edges_in_a_social_image(
    draw, studio, mark, count, is_smooth
):
    drawer, cache = studio
    grid = pd.DataFrame([divmod(n, 20) for n in range(count)], columns=["x", "y"])
    chart = alt.Chart(grid, mark=mark).encode(alt.X("x", axis=None), alt.Y("y", axis=None))
    drawn = draw(chart)
    png = cache.read(drawer.png(drawn["files"][drawn["image"]], "social").result())
    colours = {tuple(pixel) for pixel in imread(io.BytesIO(png))[200:260].reshape(-1, 4)}
    assert len(colours) > 5 if is_smooth else len(colours) == 2

import json
import os
import select
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import altair as alt
import pytest

from playfair.base.cache import Cache, CacheDamaged
from playfair.building.open_project import DRAWING_CODE
from playfair.drawing import Drawer, DrawRequest
from playfair.drawing.processes import REHEARSALS, _Worker
from playfair.errors import PlayfairError

SMALL = {"data": {"values": [{"n": 1}]}, "mark": "tick", "encoding": {"x": {"field": "n"}}}
ENDLESS = {
    "data": {"sequence": {"start": 0, "stop": 900_000}},
    "mark": {"type": "text", "text": "a"},
}

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="looks for processes in /proc")


def workers_of(root):
    def is_worker(process):
        try:
            return f"drawing.worker\0{root}\0".encode() in (process / "cmdline").read_bytes()
        except OSError:
            return False

    return [int(process.name) for process in Path("/proc").glob("[0-9]*") if is_worker(process)]


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_importing_loads_nothing_heavy():
    code = "import sys, playfair.drawing; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert not {"vl_convert", "py_mini_racer", "altair", "pandas", "multiprocessing"} & set(loaded)


@on_linux
def test_charts_are_the_same_where_v8_cannot_start(blog):
    import resource

    def little_address_space():
        resource.setrlimit(resource.RLIMIT_AS, (6 * 2**30,) * 2)

    analysis = """
        import altair as alt
        def analyze():
            rows = [{"month": f"2024-{n:02}", "sales": n * 1234.5} for n in range(1, 13)]
            return {"it": alt.Chart({"values": rows}).mark_line().encode(x="month:T", y="sales:Q")}
    """
    blog.post("a", '{{ figure(it, alt="Sales", data=true) }}', analysis=analysis)
    blog.build()
    with_v8 = blog.files()
    shutil.rmtree(blog.root / ".playfair")
    shutil.rmtree(blog.site)
    start_v8 = [sys.executable, "-c", "import py_mini_racer as it; it.MiniRacer()"]
    assert subprocess.run(start_v8, preexec_fn=little_address_space, capture_output=True).returncode
    blog.build(preexec_fn=little_address_space)
    assert blog.files() == with_v8


@on_linux
def test_work_is_shared_and_remembered_and_a_dead_worker_is_replaced(tmp_path):
    cache = Cache(tmp_path)
    request = DrawRequest(cache.add_json(SMALL))
    with Drawer(tmp_path, cache, 2, "1", 300) as drawer:
        drawer.draw(DrawRequest(cache.add_json(SMALL | {"mark": "point"}))).result()
        doomed = drawer.draw(DrawRequest(cache.add_json(ENDLESS)))
        first = drawer.draw(request)
        assert drawer.draw(request) is first
        eventually(lambda: workers_of(tmp_path))
        time.sleep(0.2)
        os.kill(*workers_of(tmp_path), signal.SIGKILL)
        with pytest.raises(PlayfairError, match="engine stopped"):
            doomed.result()
        drawing = first.result()
    assert not workers_of(tmp_path)
    with Drawer(tmp_path, cache, 2, "1", 300) as drawer:
        assert drawer.draw(request).result(timeout=0) == drawing
        assert not workers_of(tmp_path)


def test_a_drawing_that_takes_too_long_is_stopped(tmp_path):
    cache = Cache(tmp_path)
    with Drawer(tmp_path, cache, 1, "1", 0.3) as drawer:
        error = drawer.draw(DrawRequest(cache.add_json(ENDLESS))).exception()
    assert "took over 0.3 s" in str(error)


@on_linux
def test_a_busy_worker_dies_with_its_parent(tmp_path):
    code = f"""
import os, pathlib, sys, time
from playfair.base.cache import Cache
from playfair.drawing import Drawer, DrawRequest
cache = Cache(root := pathlib.Path(sys.argv[1]))
drawer = Drawer(root, cache, 1, "1", 300)
drawer.draw(DrawRequest(cache.add_json({SMALL}))).result()
drawer.draw(DrawRequest(cache.add_json({ENDLESS})))
time.sleep(0.3)
os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", code, tmp_path]).returncode == -9
    eventually(lambda: not workers_of(tmp_path))


@on_linux
def test_news_of_input_during_a_job_is_not_taken_for_the_parents_death(tmp_path):
    """On a busy machine, the news of the job's own line can come this late."""
    worker = _Worker(tmp_path, 300)
    assert worker.has_v8()
    process = worker.start()
    job = {"task": "rehearse", "arguments": {"mark": "circle", "rows": 600}}
    os.write(process.stdin.fileno(), json.dumps(job).encode() + b"\n")
    while not select.select([process.stdout], [], [], 0.005)[0]:
        os.write(process.stdin.fileno(), b" ")
    reply = process.stdout.readline()
    worker.stop()
    assert "error" not in json.loads(reply)


def test_a_rehearsal_succeeds_and_changes_no_drawing(draw, store, tmp_path):
    cache = Cache(tmp_path)
    with Drawer(tmp_path, cache, 1, "test", 60) as drawer:
        for mark, rows in REHEARSALS:
            job = {"task": "rehearse", "arguments": {"mark": mark, "rows": rows}}
            drawer._processes.submit(job).result()
        drawing = drawer.draw(DrawRequest(store(cache, SMALL))).result()
    assert drawing["html"] == draw(SMALL)["html"]


@on_linux
def test_a_png_does_not_wait_for_a_busy_engine_nor_start_one(tmp_path):
    cache = Cache(tmp_path)
    svgs = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {n} 9"/>' for n in (7, 8, 9)]
    with Drawer(tmp_path, cache, 2, "1", 300) as drawer:
        endless = drawer.draw(DrawRequest(cache.add_json(ENDLESS)))
        pngs = [drawer.png(cache.add(svg.encode()), "print") for svg in svgs]
        assert all(cache.read(png.result(60)).startswith(b"\x89PNG") for png in pngs)
        assert not endless.done()
        loaded = [Path(f"/proc/{pid}/maps").read_text() for pid in workers_of(tmp_path)]
        assert len(loaded) == 2 and not all("mini_racer" in each for each in loaded)


@on_linux
def test_a_few_slow_charts_get_another_engine(tmp_path):
    cache = Cache(tmp_path)
    with Drawer(tmp_path, cache, 2, "1", 1) as drawer:
        slow = [DrawRequest(cache.add_json(ENDLESS | {"title": title})) for title in "abc"]
        first, *_ = map(drawer.draw, slow)
        assert "took over 1 s" in str(first.exception())
        eventually(lambda: len(workers_of(tmp_path)) == 2)


def test_a_lost_specification_is_damage(studio):
    assert isinstance(studio[0].draw(DrawRequest("0" * 32)).exception(), CacheDamaged)


def test_chance_and_time_zones_change_no_byte(draw, store, orders, tmp_path, monkeypatch):
    base = alt.Chart(orders.assign(day=orders.day.dt.strftime("%Y-%m-%d")), height=60)
    jittered = base.mark_point().encode(x="day:T", y="j:Q").transform_sample(20)
    chart = alt.vconcat(
        jittered.transform_calculate(j="random() + sampleNormal()"),
        base.mark_point(y=alt.expr("random() * 60")).encode(x="visits"),
        base.mark_errorbar(extent="ci").encode(x="revenue"),
    )
    drawn = draw(chart)
    assert len({circle.get("cy") for circle in drawn.wide.iter("circle")}) > 45
    monkeypatch.setenv("TZ", "America/Los_Angeles")
    cache = Cache(tmp_path)
    with Drawer(tmp_path, cache, 1, "test", 300) as drawer:
        assert drawer.draw(DrawRequest(store(cache, chart))).result() == drawn.drawing


def test_a_change_to_any_code_that_draws_makes_drawings_stale():
    code = "import sys, playfair.drawing.worker; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    parts = {name.split(".")[1] for name in modules if name.startswith("playfair.")}
    assert "palette" in parts and parts <= set(DRAWING_CODE)

"""`build --cluster`, with a real scheduler and workers on loopback."""

import json
import os
import shutil
import subprocess
import sys

import psutil
import pytest
from support import PLAYFAIR, Blog, not_under_wine, wait_until

STORES = """
    import os, pathlib, time
    import altair as alt

    def analyze(store: int = 0):
        print("ran", store)
        if store == 3 and os.path.exists("../stall"):
            os.remove("../stall")
            pathlib.Path("../pid.new").write_text(str(os.getpid()))
            os.replace("../pid.new", "../pid")
            time.sleep(600)
        sales = int(pathlib.Path("data/sales.txt").read_text()) * store
        chart = alt.Chart(alt.Data(values=[{"sales": sales}])).mark_bar().encode(x="sales:Q")
        return {"sales": sales, "chart": chart, "unit": os.environ.get("UNIT")}
"""
VARIABLES = """
    import os, pathlib
    from playfair import step

    @step
    def till():
        return os.environ.get("SHOP_TILL", "none")

    def analyze(way: str = "file"):
        if way == "file":
            pathlib.Path(f"static/{os.environ['SHOP_NAME']}.txt").touch()
            os.environ["SHOP_OWN"] = "own"
            return {"found": os.environ["SHOP_OWN"]}
        if way == "listed":
            is_sent = "a secret" in dict(os.environ).values()
            return {"found": f"{is_sent} {os.environ['SHOP_TOWN']}"}
        return {"found": till()}
"""
SHOP = {"SHOP_NAME": "ours", "SHOP_OWN": "given", "SHOP_TOWN": "York", "SHOP_TILL": "4"}


@pytest.fixture
def start(tmp_path):
    """`start("worker")` starts a part of Dask, and gives its process."""
    processes = []

    def start(part, *args, **variables):
        place = ["--host", "127.0.0.1", "--scheduler-file", tmp_path / "scheduler.json"]
        quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", f"distributed.cli.dask_{part}", *place, *quiet, *args]
        env = os.environ | variables
        processes.append(
            subprocess.Popen(command, cwd=tmp_path, env=env, stderr=subprocess.DEVNULL)
        )
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


@not_under_wine("Dask never starts, as it waits for the coarse ticks of Windows' clock")
def test_a_cluster_builds_the_same_site_and_survives_a_lost_worker(blog, start, tmp_path):
    from distributed import Client

    scheduler = start("scheduler", "--port", "0")
    alone = "--no-nanny", "--nthreads", "1"
    theirs = dict.fromkeys(("UNIT", "SHOP_NAME", "TOKEN"), "theirs") | {"SHOP_OWN": "own"}
    workers = [start("worker", *alone, **theirs) for _ in range(2)]
    blog.write("data/sales.txt", "7")
    body = 'Sold {{ sales }} {{ unit }}.\n\n{{ figure(chart, alt="A bar") }}'
    blog.post("stores", body, "editions: {store: [1, 2, 3, 4, 5]}", STORES)
    local = Blog(shutil.copytree(blog.root, tmp_path / "local"))
    local.build(env={"UNIT": "boxes"})

    with Client(scheduler_file=str(tmp_path / "scheduler.json"), timeout=120) as client:
        client.wait_for_workers(2, timeout=120)
        address = json.loads((tmp_path / "scheduler.json").read_text())["address"]
        (tmp_path / "stall").touch()
        command, env = [*PLAYFAIR, "build", "--cluster", address], os.environ | {"UNIT": "boxes"}
        with subprocess.Popen(command, cwd=blog.root, env=env, stdout=subprocess.PIPE) as build:
            wait_until(lambda: (tmp_path / "pid").exists() or build.poll() is not None)
            run = psutil.Process(int((tmp_path / "pid").read_text()))
            parents = {parent.pid for parent in run.parents()}
            next(worker for worker in workers if worker.pid in parents).kill()
            said = build.communicate(timeout=300)[0].decode()
        assert build.returncode == 0, said
        assert [said.count(f"| ran {store}") for store in range(6)] == [1] * 6
        assert "Sold 21 boxes" in blog.text("stores/3")
        assert blog.files() == local.files()
        wait_until(lambda: not run.is_running() or run.status() == psutil.STATUS_ZOMBIE)

        # What the workers read was tracked, and their results are this machine's too.
        assert "ran" not in blog.build(env={"UNIT": "boxes"})
        blog.write("data/sales.txt", "many")
        said = blog.build("--cluster", address, status=1)
        assert "data/sales.txt changed" in said and "analyses/stores.py:11: ValueError" in said

        # A build that is killed leaves no run behind.
        (tmp_path / "pid").unlink()
        (tmp_path / "stall").touch()
        with subprocess.Popen(command, cwd=blog.root, stdout=subprocess.DEVNULL) as build:
            wait_until(lambda: (tmp_path / "pid").exists() or build.poll() is not None)
            run = psutil.Process(int((tmp_path / "pid").read_text()))
            build.kill()
        wait_until(lambda: not run.is_running() or run.status() == psutil.STATUS_ZOMBIE)

        # A variable that is read by name never has the worker's value, and no other is sent.
        (blog.root / "posts/stores.md").unlink()
        blog.write("static/other.txt", "")
        blog.post("shop", "Found {{ found }}", "editions: {way: [listed, step]}", VARIABLES)
        without_till = {name: value for name, value in SHOP.items() if name != "SHOP_TILL"}
        blog.build(env=without_till)  # This keeps the step as a worker would compute it.
        blog.build("--cluster", address, env=SHOP | {"TOKEN": "a secret"})
        assert not (blog.site / "theirs.txt").exists()
        found = {"": "own", "/listed": "False York", "/step": "4"}
        for edition, expected in found.items():
            assert f"Found {expected}" in blog.text(f"shop{edition}")

        said = blog.build("--cluster", address, "--force", env={"PYTHONPATH": "lib"}, status=1)
        assert "is refused: PYTHONPATH is" in said

        (tmp_path / "older" / "pandas-0.1.dist-info").mkdir(parents=True)
        older = start("worker", *alone, PYTHONPATH=str(tmp_path / "older"))
        client.wait_for_workers(2, timeout=120)
        assert "pandas is 0.1 there" in blog.build("--cluster", address, status=1)
        older.kill()
        wait_until(lambda: len(client.nthreads()) == 1)

    (tmp_path / "pid").unlink()
    (tmp_path / "stall").touch()
    (blog.root / "posts/shop.md").unlink()
    blog.post("stores", body, "params: {store: 3}", STORES)
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=blog.root, **streams) as build:
        wait_until(lambda: (tmp_path / "pid").exists() or build.poll() is not None)
        scheduler.kill()
        said = build.communicate(timeout=300)[0]
    assert f"the scheduler at {address} was lost" in said and "Traceback" not in said

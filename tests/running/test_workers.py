"""Each run starts clean, fails clearly, and leaves no process behind."""

import os
import signal
import subprocess
import sys

import psutil
import pytest
from support import PLAYFAIR, needs_fork, wait_until

from playfair.freshness import Probe
from playfair.running import Job

MESSY = """
import random
import altair as alt, numpy as np, pandas as pd
def analyze(n):
    seen = [random.random(), np.random.rand(), pd.options.display.precision, list({"a", "b", "c"})]
    pd.options.display.precision = 1
    new = [np.random.default_rng, np.random.default_rng, np.random.RandomState, random.Random]
    seen += [generator().random() for generator in new]
    assert len(set(seen[-4:])) == 4
    points = alt.Chart(pd.DataFrame({"a": [1]})).mark_point().encode(x="a")
    return {"x": seen, "chart": points.interactive() | points.add_params(alt.selection_point())}
"""


def test_runs_start_clean_and_agree_whether_forked_or_spawned(lab, own_lab, monkeypatch):
    for each in (lab, own_lab):
        each.write("analyses/study.py", MESSY)
    forked = lab.outcomes(*(Job("study", {"n": n}) for n in range(3)))
    monkeypatch.setenv("PLAYFAIR_START_METHOD", "spawn")
    spawned = own_lab.outcome(n=0)
    assert [lab.result(each)["outputs"] for each in forked] == [
        own_lab.result(spawned)["outputs"]
    ] * 3
    assert spawned.result in [each.result for each in forked]


def test_an_exception_shows_the_authors_frames_only(lab):
    lab.write("analyses/helper.py", "import json\n\ndef load():\n    return json.loads('{')")
    lab.analysis("return load()", "from analyses.helper import load")
    error = lab.outcome().error
    assert (error.file, error.line) == ("analyses/helper.py", 4)
    assert error.message.startswith("JSONDecodeError: Expecting")
    places = [detail.splitlines()[0] for detail in error.details]
    assert places == ["analyses/study.py:3, in analyze", "analyses/helper.py:4, in load"]


@pytest.mark.parametrize(
    ("source", "start"),
    [
        ("\ndef analyze(:", "analyses/study.py:1: SyntaxError"),
        ("import absent_library", "analyses/study.py:1: ModuleNotFoundError"),
        ("def analyse(): pass", 'analyses/study.py: there is no function "analyze"'),
        (
            "def analyze():\n    return {'x': 1j}",
            'analyses/study.py:2: output "x" is of type complex',
        ),
        ("import sys\nsys.exit(3)", "analyses/study.py:2: the analysis called exit(3)"),
        (
            "import os\nos._exit(0)",
            "analyses/study.py: the analysis's process died (exit status 0)",
        ),
        ("import os\nos.kill(os.getpid(), 9)", "analyses/study.py: the analysis's process died"),
    ],
)
def test_failures(lab, source, start):
    lab.write("analyses/study.py", source)
    assert str(lab.outcome().error).startswith(start)
    assert "file:analyses/study.py" in lab.probe.seen


def test_a_missing_analysis_suggests_the_nearest(lab):
    lab.analysis("return {}")
    assert lab.outcome("stduy").error.hint == 'Did you mean "study"?'


def test_what_is_printed_is_kept_apart(lab):
    body = "print('é'); os.write(2, b'native\\n'); warnings.warn('careful')\nreturn {}"
    lab.analysis(body, "import os, warnings")
    warning = f"analyses{os.sep}study.py:3: UserWarning: careful"
    assert lab.outcome().printed.startswith(f"é\nnative\n{warning}")


def test_remember_false_leaves_no_record(lab):
    lab.analysis("return {'x': 1}")
    lab.outcomes(Job("study"), remember=False)
    assert lab.value() == (1, "first run")
    assert [each.reason for each in lab.outcomes(Job("study"), Job("study"), force=True)] == [
        "forced"
    ]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


SLEEPER = """
import os, pathlib, subprocess, sys, time
def analyze():
    child = subprocess.Popen([sys.executable, "-Sc", "import time; time.sleep(600)"])
    pathlib.Path("pid.new").write_text(str(child.pid))
    os.replace("pid.new", "pid")
    time.sleep(100)
"""


def sleeping_child(root):
    wait_until((root / "pid").exists)
    return psutil.Process(int((root / "pid").read_text()))


def test_the_time_limit_stops_one_run_and_not_the_next(lab):
    lab.write("analyses/study.py", SLEEPER)
    lab.analysis("return {'x': 1}", name="quick")
    lab.runner.time_limit = 0.2
    assert "passed the time limit of 0.2 s" in lab.outcome().error.message
    lab.runner.time_limit = 60
    assert lab.value("quick") == (1, "first run")


def test_workers_go_on_between_outcomes_and_stop_when_abandoned(lab):
    lab.write("analyses/study.py", SLEEPER)
    lab.analysis("return {}", name="quick", signature="n")
    jobs = [*(Job("quick", {"n": n}) for n in range(4)), Job("study")]
    outcomes = lab.runner.run(jobs, Probe(lab.root, lab.cache))
    next(outcomes)
    child = sleeping_child(lab.root)
    outcomes.close()
    wait_until(lambda: is_gone(child))


@pytest.mark.parametrize(
    ("method", "stop"),
    [
        pytest.param("fork", signal.SIGINT, marks=needs_fork),
        pytest.param("fork", 9, marks=needs_fork),
        ("spawn", 9),
    ],
)
def test_a_stopped_build_leaves_no_process(blog, method, stop):
    blog.post("study", "Text", analysis=SLEEPER)
    with subprocess.Popen(
        [*PLAYFAIR, "build"],
        cwd=blog.root,
        env={**os.environ, "PLAYFAIR_START_METHOD": method},
    ) as build:
        sleeping_child(blog.root)
        started = psutil.Process(build.pid).children(recursive=True)
        os.kill(build.pid, stop)
    wait_until(lambda: all(map(is_gone, started)))


def test_a_process_that_outlives_its_run_is_ended(blog):
    ending = "while os.path.exists('pid'): time.sleep(0.02)\n    return {}"
    blog.post("study", "Text", analysis=SLEEPER.removesuffix("time.sleep(100)\n") + ending)
    with subprocess.Popen([*PLAYFAIR, "build"], cwd=blog.root):
        child = sleeping_child(blog.root)
        (blog.root / "pid").unlink()
    wait_until(lambda: is_gone(child))


def test_the_debugger_opens_at_the_authors_frame(blog):
    blog.post("study", "Text", analysis="def analyze():\n    secret = 6 * 7\n    1 / 0")
    assert "42" in blog.run("run", "study", "--pdb", status=1, input="p secret\nq\n")


def test_importing_the_runner_is_light():
    code = "import sys, playfair.running; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pydantic", "multiprocessing", "subprocess", "socket"} & set(loaded)


def test_a_warm_runner_sees_edits_and_outlives_its_server(own_lab):
    own_lab.analysis("return {'x': os.getppid()}", "import os")
    own_lab.runner.warm()
    server, _ = own_lab.value()
    own_lab.analysis("return {'x': -os.getppid()}", "import os")
    assert own_lab.value() == (-server, "analyses/study.py changed")
    if server != os.getpid():
        process = psutil.Process(server)
        process.kill()
        wait_until(lambda: is_gone(process))
        own_lab.analysis("return {'x': 1}")
        assert own_lab.value()[0] == 1


def test_a_warning_from_the_compiler_is_shown_at_every_run(lab):
    lab.analysis('return {"x": n is 1}', signature="n")
    for outcome in lab.outcomes(Job("study", {"n": 1}), Job("study", {"n": 2})):
        assert 'SyntaxWarning: "is" with' in outcome.printed


def test_jobs_are_equal_by_what_they_compute():
    assert Job("study", post="one") == Job("study", post="two")
    assert [Job("study") != Job(name) for name in ("study", "other")] == [False, True]

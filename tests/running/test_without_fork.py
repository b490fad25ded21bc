"""One post's runs take turns in a process, and none can tell."""

import pytest

from playfair.running import Job

MESSY = """
import atexit, builtins, collections, decimal, functools, json, logging, mimetypes, os, random
import string, sys, time, warnings
import numpy as np, pandas as pd
from playfair import step
from . import helper

@step
def double(n):
    return 2 * n

@functools.cache
def rate():
    return open("data/rate.txt").read()

def analyze(n):
    helper.calls.append(double(n))
    seen = [
        rate(), len(helper.calls), random.random(), np.random.rand(), np.geterr(),
        np.random.default_rng().random(), pd.options.display.precision,
        str(np.array([1 / 3])), decimal.getcontext().prec,
        os.environ.get("LEFT"), os.path.basename(os.getcwd()), hasattr(builtins, "left"),
        hasattr(pd.DataFrame, "left"), hasattr(np, "left"), len(sys.path),
        ("ignore", None, Warning, None, 0) in warnings.filters,
        logging.root.level, json.dumps({"a": 1}), string.digits, len(collections.UserList([1])),
        mimetypes.guess_type("a.left")[0], time.tzname, hasattr(json.loads, "left"), sys.argv[0],
    ]
    pd.options.display.precision = 1
    np.seterr(all="raise"), np.set_printoptions(precision=2), np.random.seed(n), random.seed(n)
    decimal.getcontext().prec = 3
    os.environ.update(LEFT="1", TZ="Asia/Tokyo"), getattr(time, "tzset", tuple)()
    builtins.left = pd.DataFrame.left = np.left = json.loads.left = sys.argv[0] = "left"
    sys.path.append("left"), warnings.simplefilter("ignore"), logging.root.setLevel(1)
    json._default_encoder.indent, collections.UserList.__len__ = None, lambda self: 9
    del string.digits
    mimetypes.add_type("text/left", ".left")
    atexit.register(print, "leaving", n)
    only = open(f"data/{n}.txt").read()
    os.chdir("data")
    return {"x": seen, "only": only, "pid": os.getpid()}
"""


@pytest.fixture
def spawning(own_lab, monkeypatch):
    monkeypatch.setenv("PLAYFAIR_START_METHOD", "spawn")
    own_lab.runner._size = 1
    return own_lab


def outputs_of(lab, jobs):
    outcomes = {outcome.job: outcome for outcome in lab.outcomes(*jobs)}
    return [lab.result(outcomes[job])["outputs"] for job in jobs], outcomes


def test_no_setting_sees_anothers_state_or_reads(lab, spawning, monkeypatch):
    for each in (lab, spawning):
        each.write("analyses/study.py", MESSY)
        each.write("analyses/helper.py", "calls = []")
        for name in ("rate", *range(6)):
            each.write(f"data/{name}.txt", str(name))
    jobs = [Job("study", {"n": n}, post="a" if n < 5 else "b") for n in range(6)]
    outputs, outcomes = outputs_of(spawning, jobs)
    pids = [each["pid"] for each in outputs]
    assert len(set(pids[1:5])) == 1 and pids[5] not in pids[:5]
    for n, job in enumerate(jobs):
        assert list(outcomes[job].data_files) == [f"data/{n}.txt", "data/rate.txt"]
        assert outcomes[job].printed == f"leaving {n}\n"

    spawning.write("data/3.txt", "new")
    spawning.write("analyses/unused.py", "")
    assert [o.job for o in spawning.outcomes(*jobs) if o.reason] == [jobs[3]]
    monkeypatch.delenv("PLAYFAIR_START_METHOD")
    (alone,), _ = outputs_of(lab, jobs[:1])
    for each in outputs:
        assert each["x"] == alone["x"]


@pytest.mark.parametrize(
    "mark",
    [
        "sys.setrecursionlimit(5000)",
        "sys.addaudithook(lambda *_: None)",
        "threading.Thread(target=time.sleep, args=[9], daemon=True).start()",
        "os.getenv.__defaults__ = ('left',)",
        "decimal.DefaultContext.prec = 3",
        "np.random.set_bit_generator(np.random.PCG64(1))",
        "import brotli",
        "os._exit(3)",
    ],
)
def test_a_mark_that_cannot_be_undone_ends_the_process(spawning, mark):
    body = f"print(os.getpid())\nif n == 1:\n    {mark}\nreturn {{}}"
    spawning.analysis(body, "import decimal, os, sys, threading, time, numpy as np", signature="n")
    outcomes = spawning.outcomes(*(Job("study", {"n": n}, post="a") for n in range(3)))
    first, marked, last = (o.printed for o in sorted(outcomes, key=lambda o: o.job.params["n"]))
    assert first == marked != last

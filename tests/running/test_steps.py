"""A step is computed once, and again only when something that it used has changed."""

import os
import re

import pytest
from support import WINDOWS

from playfair import step
from playfair.running import Job

TOP = "import functools, os, random, time\nfrom playfair import step\n"
LOAD = f"""{TOP}
from analyses.helper import scale
RATE = 1
def unused(): return 1
@step
def load(name): return int(open(name).read()) * RATE
@step
def total(name="a"): return scale(load(name))
"""


def ran(lab, name="study", **params):
    """The output `x`, and the steps that were computed."""
    outcome = lab.outcome(name, **params)
    return lab.result(outcome)["outputs"]["x"], {s.name[5:]: s.reason for s in outcome.steps}


def test_outside_playfair_it_is_a_plain_function():
    calls = []
    twice = step(lambda n: calls.append(n) or 2 * n)
    assert (twice(1), twice(1), calls) == (2, 2, [1, 1])


@pytest.mark.parametrize(
    ("module", "setting", "expression"),
    [
        ("decimal", "it.getcontext().prec = n", "len(str(it.Decimal(1) / 3)) - 2"),
        (
            "pandas",
            "it.set_option('display.precision', n)",
            "len(it.Series(1 / 3).to_string()) - 7",
        ),
        ("numpy", "it.set_printoptions(precision=n)", "len(str(it.array([1 / 3]))) - 4"),
        ("matplotlib", "it.rc('lines', linewidth=n)", "it.rcParams['lines.linewidth']"),
        ("sklearn", "it.set_config(working_memory=n)", "it.get_config()['working_memory']"),
        ("polars", "it.Config.set_tbl_rows(n)", "str(it.Series(range(9))).count('\\t') - 1"),
        ("polars", "it.Config.set_float_precision(n)", "str(it.Series([1 / 3])).count('3')"),
        ("plotly.express", "it.defaults.height = 10 * n", "it.bar().layout.height // 10"),
        (
            "plotly.io",
            "it.templates['plotly'].layout.font.size = n",
            "it.templates['plotly'].layout.font.size",
        ),
        (
            "altair",
            "it.theme.register('own', enable=True)(lambda: {'height': n})",
            "it.theme.get()()['height']",
        ),
        ("os", "it.environ['RATE'] = str(n)", "int(it.environ['RATE'])"),
    ],
)
def test_a_step_follows_the_settings_that_its_caller_made(lab, module, setting, expression):
    top = f"{TOP}import {module} as it\n@step\ndef value(): return {expression}"
    lab.analysis(f"{setting}\nreturn {{'x': value()}}", top, signature="n, other=0")
    assert [ran(lab, n=n)[0] for n in (2, 4)] == [2, 4]
    assert ran(lab, n=2, other=1) == (2, {})


ROUNDING = """
class Context: digits = 0
context = Context()
def set_digits(n):
    context.digits = n
    return context
def get_context(): return context
def tune(n): context.digits = n
def manual_seed(n): pass
def digits(): return context.digits
"""


@pytest.fixture
def library_lab(own_lab, tmp_path, monkeypatch):
    """With a library that Playfair has never heard of."""
    folder = tmp_path / "site-packages"
    folder.mkdir()
    (folder / "rounding.py").write_text(ROUNDING)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    return own_lab


def test_a_step_follows_whatever_its_caller_does_to_a_library(library_lab):
    lab = library_lab
    top = f"""{TOP}import calendar, rounding, string
from rounding import *
from unittest import mock
from .helper import Tuned, prepare as get_ready
alias = rounding.context
@step
def value(): return rounding.digits() or calendar.firstweekday() or string.limit
@step
def outer(n):
    rounding.tune(n)
    return value()"""
    helper = "def prepare(n):\n import rounding as r\n r.tune(n)\n"
    lab.write("analyses/helper.py", f"{helper}class Tuned:\n def __init__(_, n): prepare(n)")
    for body in (
        "rounding.context.digits = n\nx = value()",
        "rounding.tune(n)\nx = value()",
        "before = rounding.set_digits(n)\nx = value()",
        "context.digits = n\nx = value()",
        "alias.digits = n\nx = value()",
        "found = rounding.get_context()\nfound.digits = n\nx = value()",
        "get_ready(n)\nx = value()",
        "it = Tuned(n)\nx = value()",
        "x = outer(n)",
        "tune(9)\nvalue()\ntune(n)\nx = value()",
        "calendar.setfirstweekday(n)\nx = value()",
        "setattr(string, 'limit', n)\nx = value()",
        "with mock.patch('rounding.digits', lambda: n): x = value()",
    ):
        lab.analysis(f"{body}\nreturn {{'x': x}}", top, signature="n")
        assert [ran(lab, n=n)[0] for n in (2, 4)] == [2, 4], body
    assert "may change with `mock.patch`, so it is not kept" in ran(lab, n=5)[1]["value()"]


@pytest.mark.parametrize(
    ("imports", "change"),
    [
        ("from .common import rounding", "rounding.tune({})"),
        ("from .common import *", "tune({})"),
        ("from analyses.common import context as it", "it.digits = {}"),
        ("from . import common", "common.rounding.tune({})"),
        ("import analyses.common as shared", "shared.context.digits = {}"),
        ("from .again import r as it", "it.tune({})"),
        ("from outside import *", "rounding.tune({})"),
        ("import outside", "outside.rounding.tune({})"),
    ],
)
def test_a_step_follows_a_library_that_came_through_another_module(library_lab, imports, change):
    lab = library_lab
    common = "import rounding\nfrom rounding import tune\ncontext = rounding.context"
    lab.write("analyses/common.py", common)
    lab.write("analyses/again.py", "from .common import rounding as r")
    lab.write("outside.py", "import rounding")
    lab.write(
        "analyses/work.py", f"{TOP}import rounding\n@step\ndef value(): return rounding.digits()"
    )
    top, body = f"from .work import value\n{imports}", "return {'x': value()}"
    lab.analysis(body, top, signature="n")
    assert [ran(lab, n=n) for n in (1, 2)] == [(0, {"value()": "first run"}), (0, {})]
    lab.analysis(f"{change.format('n')}\n{body}", top, signature="n")
    assert [ran(lab, n=n)[0] for n in (2, 4)] == [2, 4]
    for n in (5, 6):
        lab.analysis(body, f"{top}\n{change.format(n)}")
        assert ran(lab)[0] == n


@pytest.mark.parametrize(
    ("change", "expression"),
    [
        ("rounding.context.digits = n", "rounding.digits()"),
        ("rounding.set_digits(n)", "rounding.digits()"),
        ("prepare(n)", "rounding.digits()"),
        ("calendar.setfirstweekday(n)", "calendar.firstweekday()"),
        ("rounding.set_digits(n)", "later()"),
    ],
)
def test_what_a_step_sets_in_a_library_holds_after_every_call(library_lab, change, expression):
    top = f"""{TOP}import calendar, rounding
def prepare(n): rounding.set_digits(n)
@step
def first(n): {change}
@step
def later(): return rounding.digits()"""
    library_lab.analysis(f"first(n)\nreturn {{'x': {expression}}}", top, signature="n, other=0")
    found = [ran(library_lab, n=n, other=other)[0] for n, other in ((2, 0), (2, 1), (4, 0))]
    assert found == [2, 2, 4]


def test_a_step_is_kept_if_no_caller_changes_a_library_that_it_could_feel(library_lab):
    lab = library_lab
    top = f"""{TOP}import json, rounding, matplotlib.pyplot as plt, numpy as np, altair as alt
from unittest import mock
@step
def own():
    rounding.tune(3)
    rounding.manual_seed(0)
    with mock.patch("json.dumps"): return rounding.digits()
@step
def plain(): return np.int64(3).item()
def never_called(): rounding.tune(1)"""
    quiet = (
        "time.sleep(0); np.random.seed(n); np.fill_diagonal(np.eye(2), n); plt.plot([n])\n"
        "table = np.eye(2).T; table[0] = n; empty = json.JSONEncoder(); empty.indent = n\n"
        "alt.data_transformers.disable_max_rows(); json.dumps(rounding.digits())\nx = own()"
    )
    for body in (quiet, "rounding.tune(n)\nx = plain()"):
        lab.analysis(f"{body}\nreturn {{'x': x}}", top, signature="n")
        assert ran(lab, n=1)[0] == 3
        assert ran(lab, n=2) == (3, {}), body


def test_a_step_called_during_an_import_follows_the_statements_before_it(lab):
    top = f"""{TOP}import string
@step
def value(): return string.limit
string.limit = 1
X = [value()]
string.limit = 2
X += [value()]
for string.limit in (3, 4): X += [value()]"""
    lab.analysis("return {'x': X}", top)
    assert lab.value()[0] == [1, 2, 3, 4]


def test_a_step_follows_a_file_that_was_read_between_two_calls(lab):
    top = f"""{TOP}import functools
@functools.cache
def load(name): return int(open(f"data/{{name}}.txt").read())
@step
def value(name): return load(name)"""
    lab.analysis("return {'x': [load(name) * 0 + value(name) for name in 'ab']}", top)
    lab.write("data/a.txt", "1")
    for number in (2, 3):
        lab.write("data/b.txt", str(number))
        assert lab.value()[0] == [1, number]


def test_importing_a_library_changes_no_setting(lab):
    top = f"{TOP}@step\ndef value(): return 1"
    lab.analysis("return {'x': value()}", top)
    assert ran(lab) == (1, {"value()": "first run"})
    libraries = (
        "altair, matplotlib.pyplot, pandas, plotly.express, polars, seaborn, statsmodels.api"
    )
    lab.analysis("return {'x': value()}", f"import {libraries}, sklearn.cluster\n{top}")
    assert ran(lab) == (1, {})


@pytest.mark.parametrize(
    ("setting", "expression"),
    [
        ("pd.set_option('display.width', 7)", "pd.options.display.width"),
        ("os.environ['WIDTH'] = '7'", "int(os.environ['WIDTH'])"),
    ],
)
def test_a_step_that_changes_a_setting_does_so_for_every_caller(lab, setting, expression):
    top = f"{TOP}import pandas as pd\n@step\ndef narrow(): {setting}"
    lab.analysis(f"narrow()\nreturn {{'x': {expression}}}", top, signature="n")
    assert [ran(lab, n=n)[0] for n in (1, 2)] == [7, 7]


def test_a_step_follows_the_order_of_imports_and_may_be_called_during_one(lab):
    for n in (1, 2):
        lab.write(f"analyses/m{n}.py", f"import string\nstring.limit = {n}")
    define = f"{TOP}import string\n@step\ndef value(): return string.limit\n"
    for first, last in ((1, 2), (2, 1)):
        lab.analysis("return {'x': value()}", f"from . import m{first}, m{last}\n{define}")
        assert lab.value()[0] == last
    lab.analysis("return {'x': X}", f"{define}string.limit = open('a').read()\nX = value()")
    for text in "34":
        lab.write("a", text)
        assert lab.value()[0] == text


def test_a_step_follows_the_variables_of_code_that_a_library_calls(lab):
    top = f"""{TOP}import pandas as pd
RATES = {{}}
pd.Series.rate = lambda _: RATES["now"]
@step
def value(): return pd.Series().rate()"""
    lab.analysis("RATES['now'] = n\nreturn {'x': value()}", top, signature="n")
    assert [ran(lab, n=n)[0] for n in (1, 2)] == [1, 2]


@pytest.mark.parametrize(
    "harmless",
    [
        "import warnings\nwarnings.filterwarnings('ignore')\nNOW = time.time()",
        "try:\n    import absent\nexcept ImportError:\n    absent = None",
        "LABELS = {}\nLABELS['a'] = 'Alpha'\nassert LABELS\nprint(LABELS)",
        "with open('a') as file:\n    TEXT = file.read()",
        "def load():\n rows = []\n rows.append(open('a').read())\n return rows\nROWS = load()",
        "def timed(function): return function\n@timed\ndef other(): pass",
        "import numpy as np, logging\nnp.random.seed(3)\nlogging.basicConfig()",
        "if __name__ == '__main__':\n    os.chdir('..')",
    ],
)
def test_code_that_changes_no_library_does_not_make_a_step_run_again(lab, harmless):
    lab.write("a", "1")
    top = f"{TOP}@step\ndef value(): return 1\n"
    lab.analysis("return {'x': value()}", top)
    assert ran(lab) == (1, {"value()": "first run"})
    lab.analysis("return {'x': -value()}", top + harmless)
    assert ran(lab) == (-1, {})


def test_posts_with_the_same_effects_and_other_definitions_share_a_step(lab):
    lab.write("analyses/shared.py", f"{TOP}@step\ndef value(): return 1")
    lab.write("analyses/style.py", "import csv\ndef use(): csv.field_size_limit(9)")
    for name in "ab":
        lab.write(name, name)
        top = f"from . import shared, style\nstyle.use()\nOWN, MORE = '{name}', dict()"
        lab.analysis("return {'x': len(open(OWN).read()) * shared.value()}", top, name)
    assert [len(ran(lab, name)[1]) for name in "ab"] == [1, 0]
    lab.write("a", "longer")
    assert ran(lab, "a") == (6, {})


def test_what_makes_a_step_run_again(lab):
    lab.write("a", "1")
    lab.write("b", "0")
    lab.write("analyses/helper.py", "def scale(n): return n")
    lab.analysis("return {'x': total()}", LOAD)
    assert ran(lab) == (1, {"load(a)": "first run", "total(a)": "first run"})
    body = "return {'x': int(open('b').read()) + total(name='a') + 10}"
    lab.analysis(body, "\n\n# Moved\n" + LOAD.replace("return 1", "return 2"))
    assert ran(lab) == (11, {})
    assert list(lab.outcome().data_files) == ["a", "b"]
    lab.write("b", "10")
    assert ran(lab) == (21, {})
    lab.write("a", "2")
    assert ran(lab) == (22, {"load(a)": "a changed", "total(a)": "a changed"})
    lab.write("analyses/helper.py", "def scale(n): return 2 * n")
    assert ran(lab) == (24, {"total(a)": "its code, or a value that it uses, changed"})
    lab.analysis(body, LOAD.replace("RATE = 1", "RATE = 2"))
    assert list(ran(lab)[1]) == ["load(a)", "total(a)"]
    (forced,) = lab.outcomes(Job("study"), force=True)
    assert [each.reason for each in forced.steps] == ["forced", "forced"]


@pytest.mark.parametrize(
    ("top", "expression"),
    [
        ("N = int(open('a').read())", "N"),
        ("@functools.cache\ndef get(): return int(open('a').read())\nget()", "get()"),
        ("class Model:\n    def n(self): return {N}", "Model().n()"),
        ("import dataclasses\n@dataclasses.dataclass\nclass P:\n    n: int = {N}", "P().n"),
        ("import pydantic\nclass P(pydantic.BaseModel):\n    n: int = {N}", "P().n"),
        ("import analyses.helper", "analyses.helper.N"),
        ("import analyses.helper as h", "getattr(h, chr(78))"),
        ("import analyses.helper\ndef get():\n    from .helper import N\n    return N", "get()"),
        ("def make(n): return lambda: n\nget = make({N})", "get()"),
        ("LIMIT = {N}", "globals()['LIM' + 'it'.upper()]"),
        ("import pandas as pd\nLIMIT = {N}", "pd.DataFrame(dict(a=[0])).eval('a + @LIMIT')[0]"),
        ("import pandas as pd\npd.set_option('display.width', {N})", "pd.options.display.width"),
        ("import polars as pl\nROWS = pl.scan_csv('a', has_header=False)", "ROWS.collect().item()"),
        ("import string\nLIMIT = {N}\nstring.limit = LIMIT", "string.limit"),
        ("import string\ndef set_up(): string.limit = {N}\nset_up()", "string.limit"),
        ("import string\nfrom .helper import N\nstring.limit = N", "string.limit"),
        ("import string\nstring.limit = int(open('a').read())", "string.limit"),
        ("import string\nfrom analyses import patch", "string.limit"),
        ("import string\ndef set_up(): string.limit = {N}\nDONE = set_up()", "string.limit"),
        ("import string\nfrom .helper import set_up as go\nDONE = go()", "string.limit"),
        ("import string\nalias = string\nif __name__ != '__main__': alias.n = {N}", "string.n"),
        ("import pandas as pd\ndef n(_): return {N}\npd.Series.n = n", "pd.Series().n()"),
        (
            "import pandas as pd\n@pd.api.extensions.register_series_accessor('own')\n"
            "class Own:\n    n = {N}\n    def __init__(self, _): pass",
            "pd.Series().own.n",
        ),
        (
            "import matplotlib.style\n_ = matplotlib.style.use('./house.mplstyle')",
            "matplotlib.rcParams['lines.linewidth']",
        ),
        ("_ = os.environ.update(RATE=open('a').read())", "int(os.environ['RATE'])"),
        ("class Model: pass\nclass Naive(Model): n = {N}", "Model.__subclasses__()[0].n"),
        ("import sys\nLIMIT = {N}", "getattr(sys.modules[__name__], 'LIM' + 'it'.upper())"),
        ("FILE = open('a')", "int(FILE.read())"),
        (
            "import duckdb\nduckdb.sql('create table t as select {N}')",
            "duckdb.sql('from t').fetchall()[0][0]",
        ),
    ],
)
def test_however_a_value_reaches_a_step_the_step_follows_it(lab, top, expression):
    for n in (1, 2):
        lab.write("a", str(n))
        lab.write(
            "analyses/helper.py", f"N = {n}\ndef set_up():\n import string\n string.limit = N"
        )
        lab.write("analyses/patch.py", f"import string\nstring.limit = {n}")
        lab.write("house.mplstyle", f"lines.linewidth: {n}")
        code = f"{TOP}{top.replace('{N}', str(n))}\n@step\ndef value(): return {expression}"
        lab.analysis("return {'x': value()}", code)
        assert lab.value()[0] == n
    lab.analysis("return {'x': -value()}", code)
    x, steps = ran(lab)
    assert x == -2
    is_kept = not re.search("FILE|duckdb|__subclasses__|sys.modules", expression)
    assert not steps if is_kept else "not kept" in steps["value()"]


MODEL = f"""{TOP}
import numpy as np, pandas as pd, statsmodels.formula.api as smf
SHARED = np.random.default_rng(1)
@step
def fit(frame, rng):
    time.sleep(0.1)
    frame["y"] = np.log(frame.x) + rng.normal() + SHARED.normal() + np.random.rand(len(frame))
    noise = [random.random(), np.random.default_rng().random()]
    return smf.ols("y ~ np.log(x)", frame).fit(), frame, noise
"""


def test_many_workers_compute_it_once_and_all_get_the_same(lab):
    body = """
        frame = pd.DataFrame({"x": [1.0, 2, 3, 5], "g": list("abab")})
        rng = np.random.default_rng(2)
        model, filled, noise = fit(frame, rng)
        filled.loc[0, "x"] = 9
        later = [random.random(), np.random.rand(), np.random.default_rng().random()]
        later += [rng.random(), SHARED.random()]
        return {"x": [list(frame), model.predict(frame)[0], filled.x[0], noise, later]}
    """
    lab.analysis(body, MODEL, signature="n")
    outcomes = lab.outcomes(*(Job("study", {"n": n}) for n in range(4)))
    assert sum(len(outcome.steps) for outcome in outcomes) == 1
    first, *others = [lab.result(outcome)["outputs"]["x"] for outcome in outcomes]
    assert others == [first] * 3
    assert first[0] == ["x", "g"]


def test_the_callers_random_numbers_are_not_among_its_arguments(lab):
    top = f"{TOP}from scipy.stats import norm\n@step\ndef draw(d): return norm.rvs() + d.rvs()"
    lab.analysis("norm.rvs(size=n)\nreturn {'x': draw(norm(3))}", top, signature="n")
    x, _ = ran(lab, n=1)
    assert ran(lab, n=2) == (x, {})


def test_each_caller_gets_its_own_copy_of_a_large_value(lab):
    top = f"{TOP}import numpy as np\n@step\ndef zeros(): return np.zeros(1_000_000)"
    lab.analysis("zeros()[:] = 1\nzeros()[:] = 1\nreturn {'x': zeros().sum()}", top)
    assert ran(lab) == (0, {"zeros()": "first run"})
    (file,) = (path for path in lab.root.glob(".playfair/steps/*/*") if not path.suffix)
    file.write_bytes(file.read_bytes()[:-9] + b"\1" * 9)
    lab.analysis("return {'x': zeros().sum()}", top)
    assert ran(lab)[0] == 0


def test_a_worker_killed_in_a_step_blocks_nobody(lab, tmp_path):
    top = f"""{TOP}import contextlib
@step
def slow():
    with contextlib.suppress(FileExistsError):
        os.mkdir({str(tmp_path / "first")!r})
        os.kill(os.getpid(), 9)
    return 1"""
    lab.analysis("return {'x': slow()}", top, signature="n")
    outcomes = lab.outcomes(Job("study", {"n": 1}), Job("study", {"n": 0}))
    assert sorted(bool(outcome.error) for outcome in outcomes) == [False, True]


def test_a_step_that_asks_the_date_runs_once_in_each_build(lab):
    lab.analysis("return {'x': now()}", f"{TOP}@step\ndef now(): return time.time()", signature="n")
    for _ in range(2):
        outcomes = lab.outcomes(*(Job("study", {"n": n}) for n in range(3)))
        assert sum(len(outcome.steps) for outcome in outcomes) == 1
        assert {outcome.cause for outcome in outcomes} == {"always"}


def test_what_a_steps_own_processes_read_counts(lab):
    method = "spawn" if WINDOWS else "fork"
    top = f"""{TOP}import multiprocessing
def read(): return open("a").read()
@step
def load(): return multiprocessing.get_context("{method}").Pool(1).apply(read)"""
    lab.analysis("return {'x': read() and load()}", top)
    for text in "12":
        lab.write("a", text)
        assert lab.value()[0] == text


def test_a_value_that_cannot_be_pickled(lab):
    lab.analysis("return {'x': lazy()}", f"{TOP}@step\ndef lazy(): return (n for n in [1])")
    assert "study.py:6: the step lazy() returned something that cannot be pickled" in str(
        lab.outcome().error
    )


def test_the_build_names_the_steps_that_ran_and_prunes_the_unused(blog):
    code = f"{TOP}@step\ndef fit(n): return n\ndef analyze(n=1): return {{'x': fit(n)}}"
    blog.post("a", "{{ x }}", analysis=code)
    assert "ran step fit(1) first run" in " ".join(blog.build().split())
    blog.post("a", "{{ x }}", "params: {n: 2}", code)
    assert "ran step fit(2) new arguments" in " ".join(blog.build().split())
    assert len(blog.files(".playfair/steps")) == 1


def test_notebooks_share_steps_with_analyses_and_keep_their_own(blog):
    blog.write("analyses/shared.py", f"{TOP}@step\ndef double(n): return 2 * n")
    blog.post(
        "a", "{{ x }}", analysis="from .shared import *\ndef analyze(): return {'x': double(4)}"
    )
    blog.write("posts/n.txt", "3")
    notebook = """
        ---
        title: B
        date: 2024-01-01
        ---

        ```{python}
        from analyses.shared import double, step
        class Count:
            def __init__(self): self.n = int(open("n.txt").read())
        @step
        def count():
            print("counting")
            return Count()
        print("total", double(4) + count().n + MORE)
        ```
    """
    blog.write("posts/b.qmd", notebook.replace("MORE", "0"))
    assert blog.build().count("step double(4)") == 1
    blog.write("posts/b.qmd", notebook.replace("MORE", "10"))
    assert "step" not in blog.build()
    assert "counting total 21" in blog.text("b")
    blog.write("posts/n.txt", "4")
    assert "posts/n.txt changed" in blog.build()
    assert "counting total 22" in blog.text("b")


def test_a_notebooks_step_follows_the_cells_that_change_a_library(blog):
    def notebook(first, shown):
        cells = [
            "#| tags: [parameters]\nday, other = 0, 0",
            f"import calendar, string, numpy as np\nfrom playfair import step\n{first}",
            f"np.fill_diagonal(np.eye(2), other + {shown})\ncalendar.setfirstweekday(day)",
            "@step\ndef value(): return string.limit * 10 + calendar.firstweekday()",
            "a = value()\nstring.limit = 7\nprint('got', a, value())",
            "%%time\nstring.limit = 8\nb = value()\nstring.limit = 9\nprint('then', b, value())",
        ]
        code = "\n".join(f"```{{python}}\n{cell}\n```\n" for cell in cells)
        about = "title: B\ndate: 2024-01-01\neditions: {day: [0, 3]}"
        blog.write("posts/b.qmd", f"---\n{about}\n---\n\n{code}")
        return blog.build()

    notebook("string.limit = 1", 1)
    assert "got 10 70" in blog.text("b") and "then 80 90" in blog.text("b")
    assert "got 13 73" in blog.text("b/3")
    notebook("string.limit = 2", 1)
    assert "got 20 70" in blog.text("b")
    printed = notebook("string.limit = 2", 2)
    assert printed.count("step value()") == printed.count("not kept")  # those under %%time

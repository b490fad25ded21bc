"""The private parts of libraries that running/ relies on, where no other test would notice."""

import atexit
import inspect
import subprocess
import sys

import altair as alt
from altair.utils import schemapi
from joblib.externals.loky import reusable_executor

from playfair.running.steps.fingerprint import Fingerprint


def test_altair_still_builds_its_index_of_classes_there():
    assert list(inspect.signature(schemapi._FromDict).parameters) == ["wrapper_classes"]
    assert alt.X in alt.VegaLiteSchema._default_wrapper_classes()


def test_joblib_still_keeps_its_pool_there():
    assert hasattr(reusable_executor, "_executor")


def test_python_still_runs_exit_functions_on_request():
    assert callable(atexit._run_exitfuncs)


def test_a_fast_pickle_still_ignores_which_parts_are_shared():
    part = [1]
    assert Fingerprint([part, part]).digest == Fingerprint([[1], [1]]).digest
    part.append(part)
    assert Fingerprint(part).digest


SCIPY = """
import hashlib, sys
from pathlib import Path
if sys.argv[1] == "with shortcuts":
    from playfair.base.cache import Cache
    from playfair.running.preloading import Preloader
    Cache.of_installation = lambda cache: cache
    calls = []
    sys.setprofile(lambda at, *_: at.f_code.co_name == "_parse_param_list" and calls.append(1))
    Preloader(Path.cwd()).load(["scipy.special"])
    sys.setprofile(None)
    print("parsed" if calls else "remembered", "numpy.f2py" in sys.modules, file=sys.stderr)
import numpy, scipy.special as special
print(dir(numpy.f2py))
docs = [getattr(special, name).__doc__ for name in special.__all__]
print(hashlib.sha256(repr(docs).encode()).hexdigest(), numpy.f2py.get_include())
"""


def test_scipy_is_the_same_after_the_shortcuts_in_its_import(tmp_path):
    def run(how):
        command = [sys.executable, "-c", SCIPY, how]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)

    plain, first, second = map(run, ["plainly", "with shortcuts", "with shortcuts"])
    assert plain.stdout == first.stdout == second.stdout
    assert (first.stderr, second.stderr) == ("parsed False\n", "remembered False\n")

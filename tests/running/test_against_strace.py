"""Every data file that the system sees a run open is among the run's dependencies.

strace is the oracle. It shares nothing with the tracker, and the test asks only what a build asks:
whether a run is still fresh after the file has changed.
"""

import gzip
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support import Blog, require

from playfair.base.cache import Cache
from playfair.freshness import Probe
from playfair.running import Job
from playfair.running.records import CachedRuns

# Imports, and then an expression in which F is the folder of data. No path is spelled out.
WAYS = [
    ("import csv", "list(csv.reader(open(F + 'a.csv')))"),
    ("import shelve", "shelve.open(F + 'shelf', 'r')['n']"),
    ("import sqlite3", "sqlite3.connect(F + 'a.db').execute('select n from t').fetchall()"),
    ("import sqlite3", "sqlite3.connect('').execute('attach ? as a', [F + 'a.db'])"),
    ("import numpy as np", "np.load(F + 'a.npy', mmap_mode='r')[0]"),
    ("import numpy as np", "np.fromfile(F + 'a.csv', 'u1')"),
    ("import pandas as pd", "pd.read_csv(F + 'a.csv.gz')"),
    ("import pandas as pd", "pd.read_csv(F + 'a.csv', engine='pyarrow')"),
    ("import pandas as pd", "pd.read_parquet(F + 'parts')"),
    ("import pandas as pd", "pd.read_excel(F + 'a.xlsx', engine='calamine')"),
    ("import pandas as pd", "pd.read_excel(F + 'a.xlsx', engine='openpyxl')"),
    ("import pandas as pd", "pd.read_xml(F + 'b.xml', xpath='/r')"),
    ("import playfair", "playfair.read_table(F + 'a.xlsx')"),
    ("import pyarrow.dataset as ds", "ds.dataset(F + 'parts').to_table()"),
    ("import pyarrow as pa", "pa.memory_map(F + 'a.csv').read()"),
    ("from pyarrow import fs", "fs.LocalFileSystem().open_input_file(F + 'a.csv').read()"),
    ("import polars as pl", "pl.scan_parquet(F + 'parts/*.parquet').collect()"),
    ("import polars as pl", "pl.sql(f\"from read_csv('{F}a.csv') select n\").collect()"),
    ("import duckdb", "duckdb.sql(f\"-- it's\\nselect '', n from '{F}a.csv'\").fetchall()"),
    ("import duckdb", "duckdb.execute('from read_parquet(?)', [F + '*/*.parquet']).fetchall()"),
    ("import duckdb", "duckdb.connect(F + 'a.duckdb', True).sql('from v').fetchall()"),
    ("from lxml import etree", "etree.parse(F + 'a.xml').xinclude()"),
    ("import scipy.io", "scipy.io.mmread(F + 'a.mtx')"),
    ("from PIL import Image", "Image.open(F + 'a.png').load()"),
    ("from PIL import ImageFont", "ImageFont.truetype(F + 'a.ttf')"),
    ("import joblib", "joblib.Memory('.kept').cache(lambda: open(F + 'a.csv').read())()"),
    ("from playfair import step", "step(lambda: open(F + 'a.csv').read())()"),
]
RUN_ALL = """
import sys
from pathlib import Path
from playfair.base.cache import Cache
from playfair.freshness import Probe
from playfair.running import Job, Runner
root = Path.cwd()
with Runner(root, Cache(root), 1, 120) as runner:
    jobs = [Job(f"way{at}") for at in range(int(sys.argv[1]))]
    for outcome in runner.run(jobs, Probe(root, Cache(root))):
        assert outcome.error is None, outcome.error
"""


def write_data(folder):
    import shelve

    import duckdb
    import matplotlib
    import numpy as np
    import pandas as pd
    from PIL import Image

    (folder / "parts").mkdir(parents=True)
    frame = pd.DataFrame({"n": [1]})
    frame.to_csv(folder / "a.csv", index=False)
    frame.to_excel(folder / "a.xlsx", index=False)
    for name in "ab":
        frame.to_parquet(folder / f"parts/{name}.parquet")
    (folder / "a.csv.gz").write_bytes(gzip.compress(b"n\n1\n"))
    (folder / "a.mtx").write_text("%%MatrixMarket matrix array integer general\n1 1\n1\n")
    (folder / "a.xml").write_text(
        '<r><include xmlns="http://www.w3.org/2001/XInclude" href="b.xml"/></r>'
    )
    (folder / "b.xml").write_text("<r><n>1</n></r>")
    np.save(folder / "a.npy", [1])
    Image.new("L", (1, 1)).save(folder / "a.png")
    shutil.copy(Path(matplotlib.get_data_path(), "fonts/ttf/cmr10.ttf"), folder / "a.ttf")
    with shelve.open(str(folder / "shelf")) as shelf:
        shelf["n"] = 1
    with closing(sqlite3.connect(folder / "a.db")) as database:
        frame.to_sql("t", database)
    with duckdb.connect(folder / "a.duckdb") as database:
        database.execute(f"create view v as from '{folder}/a.csv'")


def opened_by_each_way(log, folder):
    """Runs go one at a time. Each marks where its reading begins and ends, by a missing file."""
    opened, way, builder = {}, None, log.split()[0]
    for pid, path in re.findall(r'^(\d+) +open\w*\([^"]*"([^"]*)"', log, re.M):
        if pid == builder:  # It hashes the last run's files meanwhile.
            continue
        if path.startswith("mark-"):
            way = int(path[5:]) if path != "mark-end" else None
        elif way is not None and Path(path).is_file() and folder in Path(path).resolve().parents:
            opened.setdefault(way, set()).add(Path(path).resolve())
    return opened


@pytest.mark.skipif(sys.platform != "linux", reason="strace is for Linux")
def test_a_change_in_any_file_that_a_run_opened_makes_it_stale(tmp_path, monkeypatch):
    require(shutil.which("strace"), "strace is not on PATH")
    blog = Blog(tmp_path.resolve() / "blog")
    monkeypatch.chdir(blog.root)
    places = ["inputs/", "../shared/"]
    for place in places:
        write_data((blog.root / place).resolve())
    ways = [(*way, place) for at, way in enumerate(WAYS) for place in places]
    for at, (imports, expression, place) in enumerate(ways):
        blog.write(f"where{at}.txt", place)
        source = f"""
            {imports}
            F = open("where{at}.txt").read()
            def mark(name):
                try: open(f"mark-{{name}}")
                except FileNotFoundError: pass
            def analyze():
                mark({at}); {expression}; mark("end")
                return {{}}
        """
        blog.write(f"analyses/way{at}.py", source)
    log = tmp_path / "strace.log"
    trace = ["strace", "-f", "--seccomp-bpf", "-e", "trace=open,openat,openat2", "-s", "999"]
    subprocess.run([*trace, "-o", log, sys.executable, "-c", RUN_ALL, str(len(ways))], check=True)

    opened = opened_by_each_way(log.read_text(), tmp_path.resolve())
    cache = Cache(blog.root)
    runs = [CachedRuns(cache).get(Job(f"way{at}")) for at in range(len(ways))]
    data = {at: {p for p in opened[at] if {"inputs", "shared"} & {*p.parts}} for at in opened}
    assert [at for at in data if data[at]] == list(range(len(ways)))

    def stale_after_a_change_in(path):
        """Taking the states anew means that only this file's change can show."""
        before = Probe(blog.root, cache)
        states = [{name: before.state(name) for name in run.dependencies} for run in runs]
        with path.open("ab") as file:
            file.write(os.urandom(1))
        after = Probe(blog.root, cache)
        return {at for at, each in enumerate(states) if after.changed(each)}

    assert not [name for run in runs for name in run.dependencies if name.startswith("always:")]
    for path in sorted(set().union(*data.values())):
        missed = {at for at in data if path in data[at]} - stale_after_a_change_in(path)
        assert not missed, (path, [ways[at] for at in missed])

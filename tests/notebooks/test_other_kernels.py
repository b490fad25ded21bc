"""Notebooks that only Quarto can run: with real R, and with the Bash kernel for Jupyter."""

import shutil
from pathlib import Path

import pytest
from support import require

PROGRAMS = Path(shutil.which("Rscript") or "").parent.parent  # .ci/run puts both kernels here
R_PROSE = """
```{r first, echo=TRUE, fig.cap=paste("Sales in", params$region), fig.width=4}
knitr::opts_chunk$set(collapse = TRUE, comment = "#>")
sales <- read.csv(file.path("..", "..", "data", paste0("sales", ".csv")))
total <- sum(sales$sales) * params$rate
plot(sales$sales)
warning("careful")
```

```{r}
#| label: tbl-sales
#| tbl-cap: The rows
knitr::kable(sales)
```

```{r}
#| eval: !expr total > 0
print("printed")
```

In `{r} params$region` we sold `r total`, [a *lot*]{.claim if="total > 500000"} (@tbl-sales).
"""
# Now and then Jupyter prints a long traceback of its own as it shuts down.
LATE_NOISE = """
import atexit, os, sys
atexit.register(lambda: sys.argv[0].endswith("jupyter.py") and os.write(2, b"late noise\\n" * 100))
"""


@pytest.fixture
def blog(blog):
    require(shutil.which("quarto"), "Quarto is not on PATH")
    blog.settings('quarto = "quarto"')
    return blog


def test_r_runs_with_knitr(blog):
    require((PROGRAMS / "lib/R/library/rmarkdown").exists(), "R is not on PATH, with rmarkdown")
    blog.write("data/sales.csv", "shop,sales\nnorth,100000\nsouth,200000\n")
    front = 'params: {region: "*S* `r stop()`", rate: {value: 2, label: Rate}}'
    blog.qmd("note", front=front, prose=R_PROSE)
    assert "careful" in blog.build()
    text = blog.text("note")
    assert "In *S* `r stop()` we sold 600000, a lot (Table 1)." in text
    for words in ("read.csv", "Figure 1. Sales in", "Table 1. The rows", '[1] "printed"', "R 4."):
        assert words in text
    assert "careful" not in text.replace('warning("careful")', "") and "kable" not in text

    blog.qmd("note", front=front, prose=R_PROSE.replace("we sold", "they sold"))
    assert "ran " not in blog.build()
    blog.write("data/sales.csv", "shop,sales\nnorth,1\n")
    printed = blog.build(status=1)
    assert "data/sales.csv changed" in printed and "total > 500000, but total = 2" in printed
    assert 'no parameter "rat"' in blog.run("run", "note", "-P", "rat=1", status=1)


def test_another_kernel_runs_with_jupyter(blog):
    kernels = PROGRAMS / "share" / "jupyter"
    require((kernels / "kernels" / "bash").exists(), "bash_kernel is not beside R")
    cells = "#| tags: [parameters]\nword=north", 'echo "$word $(cat count.txt)"'
    prose = '[It is `{bash} $word`]{.claim if="[ -f count.txt ]"}.'
    front = 'jupyter: bash\nparams: {word: "south; east"}'
    blog.write("posts/note/count.txt", "3")
    blog.qmd("note", *cells, front=front, prose=prose, language="bash")
    blog.qmd("fails", "true", "echo oh no; false", front="jupyter: bash", language="bash")
    blog.write("../startup/sitecustomize.py", LATE_NOISE)
    variables = {"JUPYTER_PATH": str(kernels), "PYTHONPATH": str(blog.root.parent / "startup")}
    printed = blog.build(status=1, env=variables)
    assert "posts/fails/index.qmd:12: Bash stopped" in printed and "oh no" in printed
    assert "Starting bash kernel" not in printed and 0 < printed.count("late noise") < 100
    shutil.rmtree(blog.root / "posts/fails")
    assert "ran " not in blog.build(env=variables)
    assert "south; east 3 It is south; east." in blog.text("note")

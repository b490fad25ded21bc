"""On a cluster, a run waits for the builder's value of an environment variable before reading it.

The run leaves a question in its journal's folder, and the Dask worker that started it answers.
"""

import json
import os
import time
from collections.abc import Callable
from pathlib import Path

from playfair.base.files import write_whole
from playfair.running.tracking.journal import Journal

# The worker's value and the builder's. None means that it is not set.
Values = tuple[str | None, str | None]


def fetch_variable(journal: Journal, name: str) -> None:
    conditions = journal.conditions
    # Every step depends on PYTHONPATH, which is the same on every worker.
    if not conditions.is_remote or name in conditions.variables or name == "PYTHONPATH":
        return
    question = Path(journal.folder, f"{os.urandom(8).hex()}.question")
    write_whole(question, json.dumps(name).encode())
    while question.exists():
        time.sleep(0.002)
    answer = question.with_suffix(".answer")
    workers, builders = json.loads(answer.read_bytes())
    answer.unlink()
    if os.environ.get(name) == workers:  # or else the run has set it itself
        os.environ.pop(name, None) if builders is None else os.environ.update({name: builders})


def answer_questions(journal: Journal, values_of: Callable[[str], Values | None]) -> None:
    """Those to which `values_of` gives None stay open."""
    for question in Path(journal.folder).glob("*.question"):
        if values := values_of(json.loads(question.read_bytes())):
            question.with_suffix(".answer").write_bytes(json.dumps(values).encode())
            question.unlink()

"""The drawing process: reads a job on each line of its input, and answers with a line."""

import contextlib
import faulthandler
import gc
import json
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from playfair.base.cache import Cache
from playfair.base.memory import keep_freed_memory
from playfair.base.processes import die_when_closed
from playfair.base.replies import reply_from
from playfair.drawing.draw import draw
from playfair.drawing.engine.vega import Engine, invalid_chart
from playfair.drawing.rehearsal import rehearse
from playfair.drawing.writing.picture import png


def main(root: Path, time_limit: float, runtime: str, lifeline: int) -> None:
    die_when_closed(lifeline, os.getpid())
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C ends
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)  # so that nothing a library prints is taken for a reply
    tasks: dict[str, Callable[..., object]] = {"png": png}
    engine = None
    gc.set_threshold(50_000)
    keep_freed_memory()
    for line in sys.stdin.buffer:
        job = json.loads(line)
        if job["task"] == "start":  # A process that makes only PNGs is spared this.
            engine = Engine(root, runtime)
            tasks |= {"draw": partial(draw, engine), "rehearse": partial(rehearse, engine)}
            gc.freeze()
            print("ready", file=replies, flush=True)
            continue
        with _watched(time_limit):
            reply = _answer(partial(tasks[job["task"]], Cache(root), **job["arguments"]))
        is_worn = engine is not None and engine.is_worn
        print(json.dumps({**reply, "worn": is_worn}), file=replies, flush=True)


def _answer(task: Callable[[], object]) -> dict[str, object]:
    try:
        return reply_from(task)
    except Exception:
        details = traceback.format_exc(limit=-2).splitlines()
        return {"error": invalid_chart(details).as_dict()}


@contextlib.contextmanager
def _watched(time_limit: float) -> Iterator[None]:
    """End this process when time runs out, even deep inside the engine."""
    faulthandler.dump_traceback_later(min(time_limit, 1e6), exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), float(sys.argv[2]), sys.argv[3], int(sys.argv[4]))
    except Exception:  # such as a broken pipe, once the build has been killed
        traceback.print_exc()
    os._exit(0)  # Leaving in the usual way would wait for V8's threads for ever.

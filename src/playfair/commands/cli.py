"""Where the program starts. The commands are in app.py."""

import atexit
import gc
import io
import os
import sys

from playfair.base.memory import keep_freed_memory
from playfair.base.report import Report
from playfair.errors import PlayfairError

OBJECTS_BETWEEN_COLLECTIONS = 250_000


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys._xoptions:
        # File names become addresses, which must not depend on the locale.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Most objects are made by imports and live to the end, so collecting often is waste.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    keep_freed_memory()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or a pipe in its old code page.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        _run_command()
    except KeyboardInterrupt:
        sys.exit("\nAborted!")
    except BrokenPipeError:  # Python would complain as it flushed the closed pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (PlayfairError, OSError) as error:
        Report(sys.stderr).write(str(error))
        sys.exit(1)
    finally:
        gc.freeze()  # Nor is there need to collect on the way out.


def _run_command() -> None:
    if sys.argv[1:] == ["build"]:  # Loading Click would be a quarter of a build with no change.
        _build()
    else:
        from playfair.commands.app import app

        app(prog_name="playfair")


def _build() -> None:
    atexit.register(_exit_at_once)  # First, so that it runs after every other handler.
    try:
        from playfair.commands.build import build

        build()
    except BaseException:
        atexit.unregister(_exit_at_once)
        raise


def _exit_at_once() -> None:
    """Taking 400 modules apart would be a twentieth of a prose edit."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    os._exit(0)

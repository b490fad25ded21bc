"""Reading text and replacing files whole."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from playfair.errors import PlayfairError

T = TypeVar("T")
PREVIOUS = "data/.previous"  # where `refresh` keeps what it replaced
WAITS_FOR_A_FILE = [0.005 * 1.5**n for n in range(16)] if os.name == "nt" else []  # 6 s in all


def read_text(root: Path, name: str) -> str:
    try:
        return (root / name).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise PlayfairError(
            "this file is not UTF-8 text", file=name, line=line, hint="Save it as UTF-8."
        ) from None
    except OSError as error:
        raise PlayfairError(f"cannot read this file: {error.strerror}", file=name) from None


def write_whole(path: Path | str, data: bytes, *, durable: bool = False) -> None:
    """Replace a file so that a reader, or a crash, finds either the old bytes or the new.

    `durable` also waits for the disk, for files that cannot be made again.
    """
    folder = os.path.dirname(path)
    if not os.path.isdir(folder or "."):
        os.makedirs(folder, exist_ok=True)
    partial = os.path.join(folder, f".{os.urandom(6).hex()}.partial")
    try:
        with open(partial, "wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        move_over(partial, path)
    except BaseException:
        with suppress(FileNotFoundError):
            os.unlink(partial)
        raise


def move_over(source: Path | str, target: Path | str) -> None:
    when_free(lambda: os.replace(source, target))


def when_free(action: Callable[[], T]) -> T:
    """Windows refuses a file while another process, a virus scanner or Dropbox has it, so wait."""
    for seconds in WAITS_FOR_A_FILE:
        with suppress(PermissionError):
            return action()
        time.sleep(seconds)
    return action()


def image_size(image: Path | BinaryIO) -> tuple[float, float]:
    """Width and height in pixels, or zeros if the image does not say."""
    import imagesize

    try:
        width, height = imagesize.get(image)
    except ValueError:  # such as an SVG that has only a viewBox
        return 0, 0
    return max(0, width), max(0, height)


def file_of(error: OSError, root: Path) -> str | None:
    """The file that the system refused, from the project's root if it is inside."""
    if not (name := error.filename2 or error.filename):
        return None
    path = Path(str(name))
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def is_inside(path: Path, folder: Path) -> bool:
    """Whether a path stays in a folder once its symlinks and `..` are followed."""
    inner = _as_folder(os.path.realpath(path))
    # The folder seldom has links of its own, and looking for them is slow.
    return inner.startswith(_as_folder(folder)) or inner.startswith(
        _as_folder(os.path.realpath(folder))
    )


def _as_folder(path: Path | str) -> str:
    return os.path.join(os.path.normcase(path), "")


def require_inside(root: Path, name: str, hint: str | None = None) -> None:
    if not is_inside(root / name, root):
        raise PlayfairError("this link leads outside the project", file=name, hint=hint)


def is_litter(name: str) -> bool:
    """Whether a file name is one that editors and operating systems leave behind."""
    return (
        name.startswith(("#", ".#", "._", "~$"))
        or name.endswith(("~", ".swp", ".swo", ".swx", ".tmp", ".partial"))
        or name in (".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__", ".ipynb_checkpoints")
    )

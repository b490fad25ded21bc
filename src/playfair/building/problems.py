"""The errors of one build, gathered so that they are reported together."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct

from playfair.base.report import first_few
from playfair.errors import ManyErrors, PlayfairError
from playfair.model.post import Post

MOST_ERRORS_FOR_A_POST = 8


class Problems(Struct):
    """Errors by the file of the post that they stop."""

    by_file: dict[str, list[PlayfairError]] = {}

    def add(self, file: str, error: PlayfairError) -> None:
        self.by_file.setdefault(file, []).append(error)

    @contextmanager
    def collecting(self, file: str) -> Iterator[None]:
        """Catch an error in the block, and add it to this post's."""
        try:
            yield
        except PlayfairError as error:
            self.add(file, error if error.file else error.at(file, None))

    def __contains__(self, post: Post) -> bool:
        return post.file in self.by_file

    def raise_any(self) -> None:
        if self.by_file:
            raise ManyErrors(self.errors())

    def errors(self) -> list[PlayfairError]:
        listed = []
        for file, errors in sorted(self.by_file.items()):
            distinct = sorted(_merged(errors), key=_place)
            listed += distinct[:MOST_ERRORS_FOR_A_POST]
            if (more := len(distinct) - MOST_ERRORS_FOR_A_POST) > 0:
                listed.append(PlayfairError(f"and {more:,} more errors", file=file))
        return listed


def _merged(errors: list[PlayfairError]) -> Iterator[PlayfairError]:
    """A mistake in a post recurs in each of its editions and settings, and is told once."""
    groups: dict[str, list[PlayfairError]] = {}
    for error in errors:
        groups.setdefault(str(error.at(error.file, error.line)), []).append(error)
    for group in groups.values():
        settings = sorted({error.setting for error in group})
        merged = group[0].at(group[0].file, group[0].line)
        if any(settings):
            merged.setting = first_few([setting or "its defaults" for setting in settings], 4)
        yield merged


def _place(error: PlayfairError) -> tuple[str, int, str]:
    return error.file or "", error.line or 0, str(error)

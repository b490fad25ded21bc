"""Texts written as their differences from earlier ones. `settings.js` reads them back."""

import re
from collections.abc import Iterable
from copy import copy
from itertools import count
from typing import Self

# A word or a tag. Copies count these, since JavaScript counts characters differently.
TOKEN = re.compile(r"[ <][^ <]*|[^ <]+")
# Shorter repeats are left to gzip, which writes them in fewer bytes.
SHORTEST_COPY = 24

# New text, or a copy: the place of its first token among all earlier texts, and its length.
Delta = list[str | tuple[int, int]]


class DeltaWriter:
    def __init__(self, known_texts: Iterable[str]) -> None:
        self._tokens: list[str] = []
        self._places: dict[tuple[str, ...], int] = {}  # where each three tokens were last seen
        for text in known_texts:
            tokens = TOKEN.findall(text)
            self._learn(tokens, [range(len(tokens))])

    def fork(self) -> Self:
        other = copy(self)
        other._tokens, other._places = self._tokens.copy(), self._places.copy()
        return other

    def write(self, text: str) -> Delta:
        """Later texts may copy from this one too."""
        tokens: list[str] = TOKEN.findall(text)
        delta: Delta = []
        new: list[range] = []
        at = written = offset = 0
        while at < len(tokens):
            seen = self._places.get(tuple(tokens[at : at + 3]))
            if seen is None:
                at += 1
                continue
            # After a changed number, the text mostly goes on as it did before.
            length, start = max((self._shared(tokens, at, p), p) for p in {seen, at + offset})
            if length >= SHORTEST_COPY:
                delta += ["".join(tokens[written:at]), (start, length)]
                new.append(range(max(0, written - 2), at + 1))
                written, offset = at + length, start - at
            at += length
        # Only new text is indexed, since copied text is indexed at its source.
        self._learn(tokens, [*new, range(max(0, written - 2), len(tokens))])
        return [piece for piece in (*delta, "".join(tokens[written:])) if piece]

    def _shared(self, tokens: list[str], at: int, start: int) -> int:
        known, length = self._tokens, 0
        most = min(len(tokens) - at, len(known) - start)
        while length < most and tokens[at + length] == known[start + length]:
            length += 1
        return length

    def _learn(self, tokens: list[str], parts: list[range]) -> None:
        """Take in a text, and note each three tokens that start in these parts of it."""
        first = len(self._tokens)
        for part in parts:
            words = tokens[part.start : part.stop + 2]
            triples = zip(words, words[1:], words[2:], strict=False)
            self._places.update(zip(triples, count(first + part.start), strict=False))
        self._tokens += tokens

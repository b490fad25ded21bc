"""The claims that one post's template makes, with what each rested on and how it was worded."""

from collections.abc import Callable

from markupsafe import Markup
from msgspec import Struct

from playfair.base.cache import key_of
from playfair.model.article import Claim, Grounds
from playfair.model.result import Verdict
from playfair.rendering import tokens
from playfair.rendering.templating.frames import Frame, Series
from playfair.rendering.templating.handles import SCALARS, contents


class _OpenClaim(Struct):
    index: int
    evidence: str
    wording: list[str] = []


class ClaimLog:
    def __init__(self) -> None:
        self.all: list[Claim] = []
        self.grounds: dict[str, Grounds] = {}
        self._named: dict[str, tuple[object, bool]] = {}
        self._evidence: list[object] = []
        self._open: list[_OpenClaim] = []

    def witness(self, expression: str | None, value: object, is_private: bool = False) -> object:
        """Record a value that the next claim's condition reads. Only a named one is reported."""
        self._evidence.append(_roughly(value))
        if expression and isinstance(value, SCALARS):
            self._named[expression] = value, is_private
        return value

    def open(self, id: str, place: tuple[str, int], condition: str, holds: bool) -> Markup:
        """Start a claim. One that holds is stored in revisions, so it names no private value."""
        values = ", ".join(
            f"{expression} = {_reported(value)}"
            for expression, (value, is_private) in self._named.items()
            if not (holds and is_private)
        )
        verdict = Verdict(holds=holds, values=values, evidence=key_of(self._evidence)[:12])
        self._named, self._evidence = {}, []
        return self.open_judged(id, place, condition, verdict)

    def open_judged(
        self, id: str, place: tuple[str, int], condition: str, verdict: Verdict
    ) -> Markup:
        self._open.append(_OpenClaim(len(self.all), verdict["evidence"]))
        file, line = place
        self.all.append(
            Claim(
                id=id,
                file=file,
                line=line,
                words="",
                condition=condition,
                values=verdict["values"],
                holds=verdict["holds"],
            )
        )
        return tokens.claim_token(len(self.all) - 1)

    def note_wording(self, words: str) -> None:
        """Note words that the data chose for the claims that are open."""
        for claim in self._open:
            claim.wording.append(words)

    def close(self) -> Markup:
        claim = self._open.pop()
        grounds = Grounds(evidence=claim.evidence, wording=key_of(claim.wording)[:12])
        self.grounds[self.all[claim.index]["id"]] = grounds
        return tokens.claim_token(claim.index, closes=True)

    def note_words(self, written: str, as_text: Callable[[str], str]) -> None:
        """Give each claim in some text the words that it encloses, over all its paragraphs."""
        starts: dict[str, int] = {}
        words_of: dict[int, str] = {}
        for token in tokens.CLAIM.finditer(written):
            if not token[1]:
                starts[token[2]] = token.end()
            elif token[2] in starts:
                index, words = int(token[2]), as_text(written[starts.pop(token[2]) : token.start()])
                earlier = words_of.get(index, "")
                words_of[index] = words if words == earlier else f"{earlier} {words}".strip()
        for index, words in words_of.items():
            self.all[index]["words"] = words


def _roughly(value: object) -> object:
    """The value with its floats rounded, since their last digits differ from run to run."""
    value = contents(value)
    if isinstance(value, float):
        return f"{value:.9g}"
    if isinstance(value, dict):
        return [[str(key), _roughly(item)] for key, item in value.items()]
    if isinstance(value, Frame):
        return [_roughly(column) for column in value._cells]
    if isinstance(value, list | tuple | Series):
        return [_roughly(item) for item in value]
    return str(value) if isinstance(value, SCALARS) else None


def _reported(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if 1e6 <= abs(value) < 1e15 else f"{value:.6g}"
    return f'"{value}"' if isinstance(value, str) else str(value)

"""An article's sentences, as typed words and printed values."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from playfair.document.numerals import NUMERAL, could_show
from playfair.document.parts import find, html_of, part, remove
from playfair.document.printed import NO_MARKS, marked_html, take_marks
from playfair.document.sentence_ends import SENTENCE_END, follows_abbreviation
from playfair.document.text import paragraphs_in, parse_prose
from playfair.history.changes import number_in
from playfair.model.article import Body, in_other_languages

WORD = re.compile(rf"{NUMERAL.pattern}|[^\W\d]+(?:['’][^\W\d]+)*|\s+|.")
YEAR = re.compile(r"(19|20)\d\d([-/]\d\d?){0,2}")
LONGEST_VALUE = 40  # A longer one, such as a test's result, is compared word by word.
ALIKE_CHARACTERS = str.maketrans("−\xa0\u202f", "-  ")
ANY_VALUE = "\0"
WHOLE = "\ufde5"  # starts a paragraph that is one sentence, whatever full stops it holds
CURRENCY = re.compile(r"(?:\b[A-Z]{1,2})?[$€£¥]$")

Span = tuple[int, int]


class Word(NamedTuple):
    text: str
    is_value: bool = False  # a number, or all that one `{{ }}` printed
    is_printed: bool = False
    numbers: frozenset[float] = frozenset()  # those that the page printed as this text
    expressions: frozenset[str] = frozenset()  # and where they came from
    follows_language: bool = False  # compare only its digits: the two sides' languages differ

    @property
    def key(self) -> str:
        if self.follows_language:
            return " ".join(sorted(digits.lstrip("0") for digits in re.findall(r"\d+", self.text)))
        return self.text.translate(ALIKE_CHARACTERS)


class Sentence(Struct, frozen=True, dict=True):
    words: list[Word]
    branch_words: frozenset[str]  # those that an `if` chose, which name nothing

    @cached_property
    def text(self) -> str:
        return "".join(word.text for word in self.words)

    @cached_property
    def shape(self) -> tuple[str, ...]:
        """The same whatever the values are."""
        return tuple(ANY_VALUE if word.is_value else word.key for word in self.words)

    @cached_property
    def values(self) -> list[Word]:
        return [word for word in self.words if word.is_value]

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The values that say what it is about: names, years and dates, or the 12 of "Week 12"."""
        names = [v.key for v in self.values if _is_name(v) and v.text not in self.branch_words]
        is_counted = len(self.values) > 1 and self.shape[2:3] == (ANY_VALUE,)
        if not names and is_counted and self.values[0].text.isdecimal():
            return (self.values[0].text,)
        return tuple(names)


def _is_name(value: Word) -> bool:
    is_text = not value.numbers and not NUMERAL.fullmatch(value.text)
    return is_text or bool(YEAR.fullmatch(value.text))


def sentences_of(body: Body, other: Body, titles: tuple[str, ...] = ()) -> list[Sentence]:
    """Split a body as `other` can be split: format 1 does not record what was printed."""
    is_exact = body["printed_at"] is not None and other["printed_at"] is not None
    cutter = _Cutter(body, in_other_languages(body, other))
    found = [cutter.sentence(title, [(0, len(title))], whole_values=False) for title in titles]
    for paragraph in _paragraphs(body):
        text, spans = take_marks(paragraph.removeprefix(WHOLE))
        is_whole = paragraph.startswith(WHOLE)
        for start, end in [(0, len(text))] if is_whole else _bounds(text, spans * is_exact):
            near = spans[max(bisect_left(spans, (start, 0)) - 1, 0) : bisect_left(spans, (end, 0))]
            inside = [(max(a, start), min(b, end)) for a, b in near if b > start]
            shifted = [(a - start, b - start) for a, b in inside]
            found.append(cutter.sentence(text[start:end], shifted, whole_values=is_exact))
    return [each for each in found if each.words]


def _paragraphs(body: Body) -> list[str]:
    """The body's paragraphs. A KPI becomes one: "Revenue: $500, +5% against May"."""
    figure_number = f"figcaption :is({part('number')})"
    root = remove(parse_prose(marked_html(body)), part("kpi-verdict", "kpi-trend"), figure_number)
    for kpi in find(root, part("kpi")):
        labels, lines = find(kpi, part("kpi-label")), find(kpi, part("kpi-value", "kpi-change"))
        if labels and lines:
            label = html_of(labels[0]).translate(NO_MARKS).rstrip(": ")
            kpi.inner_html = f"{WHOLE}{label}: {', '.join(map(html_of, lines))}"
    return paragraphs_in(root)


def _bounds(text: str, spans: list[Span]) -> Iterator[Span]:
    """Where each sentence starts and ends. A full stop in a printed value ends none."""
    masked = list(text)
    for start, end in spans:
        masked[start:end] = "Z" + "z" * (end - start - 1)
    typed, start, values = "".join(masked), 0, set(spans)
    for stop in SENTENCE_END.finditer(typed):
        is_value = (stop.start() - 2, stop.start() - 1) in values
        if is_value or not follows_abbreviation(typed, stop.start()):
            yield start, stop.start()
            start = stop.end()
    yield start, len(text)


class _Cutter:
    def __init__(self, body: Body, is_translated: bool) -> None:
        self._is_translated = is_translated
        data = (*body["values"].values(), *(each["value"] for each in body["parameters"].values()))
        self._texts = {value for value in data if isinstance(value, str)}
        self._branch_words = frozenset(branch["words"] for branch in body["branches"])
        self._printed: dict[str, set[tuple[float, str]]] = {}
        for printed in body["printed"]:
            if (number := number_in(printed["value"])) is not None:
                self._printed.setdefault(printed["text"], set()).add(
                    (number, printed["expression"])
                )
        self._shares = {
            each for text in self._printed if "%" in text for each in self._printed[text]
        }

    def sentence(self, text: str, spans: list[Span], whole_values: bool) -> Sentence:
        words, done = list[Word](), 0
        for start, end in spans if whole_values else ():
            if done <= start and end - start <= LONGEST_VALUE and _is_one_value(text[start:end]):
                first, last = _with_units(text, done, start, end)
                words += self._words(text, (done, first), spans)
                words.append(self._value(text[first:last], text[start:end]))
                done = last
        words += self._words(text, (done, len(text)), spans)
        return Sentence(words, self._branch_words)

    def _words(self, text: str, within: Span, spans: list[Span]) -> Iterator[Word]:
        for word in WORD.finditer(text, *within):
            start, end = spans[max(bisect_left(spans, (word.end(), 0)) - 1, 0)] if spans else (0, 0)
            is_printed = start < word.end() and word.start() < end
            if not word["digits"]:
                yield Word(word[0], is_printed=is_printed and not self._is_translated)
            elif is_printed:
                yield self._value(word[0], text[max(start, word.start()) : min(end, word.end())])
            else:
                yield Word(word[0], is_value=True)

    def _value(self, text: str, printed: str) -> Word:
        # A percentage that was given its neighbours' decimals.
        if printed not in self._printed and "%" in printed:
            self._printed[printed] = {each for each in self._shares if could_show(printed, each[0])}
        sources = self._printed.get(printed, set())
        numbers, expressions = frozenset(s[0] for s in sources), frozenset(s[1] for s in sources)
        is_worded = not (numbers or printed in self._texts or NUMERAL.fullmatch(text))
        return Word(text, True, True, numbers, expressions, self._is_translated and is_worded)


def _with_units(text: str, earliest: int, start: int, end: int) -> Span:
    """A printed number with the $ that is typed before it, or the % after."""
    before = text[start].isdecimal() and CURRENCY.search(text, max(earliest, start - 3), start)
    has_percent = text[end - 1].isdecimal() and text[end : end + 1] == "%"
    return before.start() if before else start, end + has_percent


def _is_one_value(text: str) -> bool:
    """As "$1,200", "North Wales" and "May 5, 2024" are, and "3 to 5%" is not."""
    numerals = [numeral[0] for numeral in NUMERAL.finditer(text)]
    return len(numerals) <= 1 or (len(numerals) <= 3 and any(map(YEAR.fullmatch, numerals)))

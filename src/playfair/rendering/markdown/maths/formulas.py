"""One post's formulas: their macros, their numbers, and the references between them."""

import re
from collections.abc import Callable
from typing import Any

from markupsafe import Markup
from msgspec import Struct

from playfair.rendering import tokens
from playfair.rendering.markdown.maths.adapting import escape_text, to_mathml
from playfair.rendering.markdown.maths.finding import REFERENCE
from playfair.rendering.markdown.maths.macros import Macros
from playfair.rendering.markdown.maths.reader import Reader, Tex, TexError, join, split, split_at
from playfair.rendering.markdown.references import References

NUMBER = re.compile(r"[-−+]?\d[\d.,\xa0\u202f]*%?")
DOUBLED = re.compile(
    r"\\\\(?:frac|sum|prod|sqrt|left|begin|alpha|beta|gamma|delta|theta|lambda|sigma|text|math|cdot"
    r"|times|(?:in|mu|pi|hat|bar|sim|log|leq|geq)\b)"
)
SINGLE = re.compile(r"(?<!\\)\\[A-Za-z]")
NUMBERED_BY_ROW = ("align", "alignat", "flalign", "eqnarray", "gather")
NUMBERED_ONCE = ("equation", "multline")
AS_ROWS = {"aligned": "align*", "split": "align*", "gathered": "gather*"}
UNNUMBERED = (r"\nonumber", r"\notag")
ABOUT_NUMBERS = {r"\tag", r"\label", r"\begin"}


class Formula(Struct):
    typed: str
    is_display: bool
    id: str = ""
    tex: str = ""  # with no macros or labels
    number: str = ""  # of the whole, where its rows have none
    labels: list[str] = []
    problem: str = ""


class Formulas:
    def __init__(
        self,
        marks: Any,
        prose: Callable[[], Any],
        references: References,
        note: Callable[[str], None],
    ) -> None:
        self._prose = prose
        self._marks, self._references, self._note = marks, references, note
        self._macros = Macros()
        self._labels: dict[str, tuple[str, Formula]] = {}  # the number, and where it is

    def read(self, typed: str, is_display: bool, id: str = "") -> Formula:
        """Call it in the order of the text, and before `write`, since references point ahead."""
        formula = Formula(typed, is_display, id)
        if id:
            formula.number = self._references.number("Equation", id)
        source = tokens.restore(tokens.CLAIM.sub("", typed), _as_tex).strip()
        if is_doubled(source):
            formula.problem = "its backslashes are doubled"
        try:
            tex = self._macros.expand(split(source))
            is_plain = ABOUT_NUMBERS.isdisjoint(tex)
            formula.tex = join(tex if is_plain else self._numbered(tex, formula)).strip()
        except (TexError, RecursionError) as error:
            formula.problem = str(error)
        if formula.labels and not id:
            formula.id = self._references.unused_id(re.sub(r"[^\w:.-]", "-", formula.labels[0]))
            self._references.define(formula.id, "")
        return formula

    def write(self, formula: Formula) -> str:
        try:
            markup = self._markup(formula)
        except (TexError, RecursionError) as error:
            typed = " ".join(formula.typed.split())
            shown = tokens.as_text(typed)
            self._note(f"this maths cannot be read, and is shown as typed: {error}: {shown:.80}")
            markup = self._prose().unread_maths(typed)
        if formula.is_display and (markup or formula.id):
            return str(self._marks.equation(Markup(markup), formula.id, formula.number))
        return str(markup)

    def _markup(self, formula: Formula) -> str:
        if formula.problem:
            raise TexError(formula.problem)
        if REFERENCE.fullmatch(formula.tex):
            number, target = self._target(formula.tex)
            return str(self._marks.reference(target.id, number))
        tex = REFERENCE.sub(lambda to: rf"\text{{{self._target(to[0])[0]}}}", formula.tex)
        return to_mathml(tex, formula.is_display) if tex else ""

    def _target(self, reference: str) -> tuple[str, Formula]:
        command, _, label = reference[:-1].partition("{")
        if label.strip() not in self._labels:
            raise TexError(f'no formula has the label "{label}"')
        number, formula = self._labels[label.strip()]
        return f"({number})" if command == r"\eqref" else number, formula

    def _numbered(self, tex: Tex, formula: Formula) -> Tex:
        """Number equations as LaTeX does, sharing one counter with `{#eq-id}`."""
        name, body = _sole_environment(tex)
        if tex.count(r"\tag") > 1:
            name = AS_ROWS.get(name, name)
        is_counted = formula.is_display and not formula.id
        if name.rstrip("*") not in NUMBERED_BY_ROW:
            whole = body if name.rstrip("*") == "equation" else tex
            whole, tag = self._take_number(whole, formula, is_counted and name in NUMBERED_ONCE)
            if formula.is_display and not formula.number and not re.search(r"[\\$]", tag):
                formula.number = tag
            elif tag and tag != formula.number:
                whole += split(rf"\qquad\text{{({tag})}}")
            return whole
        rows = []
        for row in split_at(body, r"\\"):
            if "".join(row).strip():
                row, tag = self._take_number(row, formula, is_counted and name in NUMBERED_BY_ROW)
                rows.append(join(row) + (rf"\tag{{{tag.replace('$', '')}}}" if tag else ""))
        name, lines = name.rstrip("*") + "*", r"\\".join(rows)
        return split(rf"\begin{{{name}}}{lines}\end{{{name}}}")

    def _take_number(self, row: Tex, formula: Formula, is_counted: bool) -> tuple[Tex, str]:
        reader, kept, tag, labels = Reader(row), Tex(), "", []
        while reader:
            if (token := reader.next()) == r"\tag":
                reader.take("*")
                tag = join(reader.argument()).strip("{} ")
            elif token == r"\label":
                labels.append(reader.word())
            elif token in UNNUMBERED:
                is_counted = False
            else:
                kept.append(token)
        if not tag and (is_counted or (labels and not formula.number)):
            tag = self._references.number("Equation", None)
        formula.labels += labels
        self._labels |= dict.fromkeys(labels, (tag or formula.number, formula))
        return kept, tag


def is_doubled(tex: str) -> bool:
    return bool(DOUBLED.search(tex)) and not SINGLE.search(tex)


def _sole_environment(tex: Tex) -> tuple[str, Tex]:
    """The name and body of the environment that is the whole formula, if one is."""
    reader = Reader(tex)
    name, body = reader.environment() if reader.take(r"\begin") else ("", tex)
    return ("", tex) if reader.peek() else (name, body)


def _as_tex(value: str) -> str:
    if not NUMBER.fullmatch(value):
        return rf"{{\text{{{escape_text(value)}}}}}"
    if re.search(r"[,\s]", value):  # One run of text, or a comma would be spaced as punctuation.
        return rf"{{\text{{{escape_text(value).replace('-', '−')}}}}}"
    return f"{{{escape_text(value).replace('−', '-')}}}"

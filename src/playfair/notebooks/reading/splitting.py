"""Splitting a notebook into parts, and turning Quarto's Markdown into Playfair's.

The Markdown may be what Quarto made by running a notebook, with `::: {.cell-output}` blocks.
"""

import re
from textwrap import dedent
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from playfair.errors import PlayfairError
from playfair.notebooks.parts import LAYOUTS, JupyterOutput, Part
from playfair.notebooks.reading.attributes import Attributes, read_attributes
from playfair.notebooks.reading.cell_options import switched, take_options
from playfair.notebooks.reading.includes import Includes, unescaped
from playfair.project.posts import FRONT_MATTER

_BRACKETED = r"(?:`[^`]*+`|\\.|\[[^\[\]]*+\]|[^\[\]`\\])"
_IN_BRACES = r"""(?:"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|[^{}"'])"""
PIECE = re.compile(
    r"(?P<fence>^(?P<indent>[ \t]*)(?P<ticks>`{3,}+|~{3,}+)"
    r"(?P<info>[ \t]*\{[^\n]*\}[ \t]*|[^\n`]*)\n"
    r"(?P<code>.*?)(?:^[ \t]*(?P=ticks)[`~]*[ \t]*$|\Z))"
    r"|(?P<comment><!--(?P<commented>.*?)(?:-->|\Z))"
    r"|(?P<division>^(?P<margin>[ \t]*):{3,}+(?P<attributes>[^\n]*))"
    r"|(?P<value>`(?:\{(?P<language>\w+)\}|r)[ \t]+(?P<expression>[^`]+)`)"
    r"|(?P<literal>\\[`<$\[]|(?P<quotes>`++)(?:(?!\n[ \t]*\n).)*?(?<!`)(?P=quotes)(?!`)"
    r"|\{\{\{<[^<>\n]*>\}\}\})"
    r"|(?P<shortcode>(?<!\{)\{\{<[ \t]*(?P<command>[\w-]+)(?P<arguments>[^<>\n]*)>\}\})"
    r"|(?P<figure>(?:(?<![^\n])(?<![^\n]\n)|(?<=\}\n))"
    r"(?P<image>!\[(?P<caption>(?:[^\[\]\n]|\[[^\[\]\n]*+\])++)\]\([^()\n]+\))"
    r"(?:\{(?P<settings>[^{}\n]*)\})?[ \t]*(?=\n\n|\n:::|\n?\Z))"
    rf"|(?P<claim>\[(?P<claimed>{_BRACKETED}*+)\]"
    rf"\{{(?={_IN_BRACES}*?\.claim[\s}}])(?P<terms>{_IN_BRACES}*+)\}})"
    r"|(?P<broken_claim>\{\s*\.claim[\s}])"
    r"|(?P<span>(?<!!)\[(?P<words>[^\[\]\n]*)\](?P<target>\([^()\n]*\))?"
    r"\{(?P<marks>\s*(?:[.#][^\W\d]|[\w-]+=[\"'\w])[^{}\n]*)\})",
    re.S | re.M,
)
EXECUTABLE = re.compile(r"\{(?P<language>[^\W\d]\w*)(?:[ ,](?P<header>.*))?\}")
SHOWN_CELL = re.compile(r"^([ \t]*`{3,})\{(\{[^\W\d][^\n]*\})\}[ \t]*$", re.M)  # ```{{r}}
NOTE = re.compile(r"\[\^[^\[\]\s]+\]|\^\[[^\[\]]*\]")
CONDITION = re.compile(r"(when|unless)-(format|profile|meta)")
KEEPS_BLANK_LINES = re.compile(r"<(pre|textarea)\b", re.I)
NOTE = re.compile(r"\[\^[^\]]*\]|\^\[[^\]]*\]")
SAVED = {"include": True, "output": True, "tags": []}  # whatever the notebook's defaults are


class _Division(Struct):
    """The first two fields also hold if they do of a division around this one."""

    is_hidden: bool = False
    stream: str = ""  # in a saved output: stdout, stderr, error or display
    ending: str | None = None  # what stands in for its closing line


class Splitter:
    def __init__(
        self, metadata: dict[str, Any], includes: Includes, language: str, text: str = ""
    ) -> None:
        """`language` is that of inline values, and `text` is the whole notebook."""
        self.parts: list[Part] = []
        self.has_saved = False
        self._metadata, self._includes, self._language = metadata, includes, language
        self._open: list[_Division] = []
        self._text, self._ids = text, set[str]()

    @property
    def _inside(self) -> _Division:
        return self._open[-1] if self._open else _Division()

    def add_markdown(self, at: Part) -> None:
        done, line = 0, at.line
        for piece in PIECE.finditer(at.source):
            self._say(at.source[done : piece.start()], replace(at, line=line))
            line += at.source.count("\n", done, piece.start())
            # Each of PIECE's outer groups has a method of its name.
            getattr(self, f"_{piece.lastgroup}")(piece, replace(at, line=line))
            done, line = piece.end(), line + piece[0].count("\n")
        self._say(at.source[done:], replace(at, line=line))

    def add_code(self, cell: Part) -> None:
        take_options(cell)
        if self._inside.is_hidden:
            cell.options["include"] = False
        if (label := cell.options.get("label")) and self._is_needless_repeat(str(label)):
            del cell.options["label"]
        self.has_saved |= bool(cell.saved)
        self.parts.append(cell)

    def _add(self, part: Part) -> None:
        if not self._inside.is_hidden:
            self.parts.append(part)

    def _say(self, text: str, at: Part) -> None:
        if text:
            self._add(Part("prose", text, at.file, at.line))

    def _literal(self, piece: re.Match[str], at: Part) -> None:
        self._say(unescaped(piece[0]), at)

    def _fence(self, piece: re.Match[str], at: Part) -> None:
        info, indent = piece["info"].strip(), piece["indent"]
        inside = Part("code", piece["code"], at.file, at.line + 1, indent=indent)
        attributes, executable = read_attributes(info), EXECUTABLE.fullmatch(info)
        if self._inside.stream:
            self._saved_output(info, inside)
        elif "cell-code" in attributes.classes:
            self._saved_code(attributes, inside)
        elif info.startswith("{="):
            self._say(f"\n{_as_one_block(inside.source)}\n" if info == "{=html}" else "", at)
        elif executable and not (at.cell and executable["language"] == "python"):
            inside.source = dedent(self._includes.in_code(inside.source, at))
            inside.language = executable["language"].lower()
            inside.header = executable["header"] or ""
            inside.options = {"eval": False} if at.cell else {}  # Jupyter runs only code cells.
            self.add_code(inside)
        else:
            self._shown_code(piece, at, attributes.pairs.get("shortcodes") != "false")

    def _shown_code(self, piece: re.Match[str], at: Part, has_shortcodes: bool) -> None:
        code = self._includes.in_code(piece["code"], at) if has_shortcodes else piece["code"]
        if code == piece["code"] and "{{" not in piece[0]:
            return self._say(piece[0], at)
        code, mark = SHOWN_CELL.sub(r"\1\2", code), piece["ticks"][0]
        fence = mark * max(
            [len(piece["ticks"]), *(len(n) + 1 for n in re.findall(f"{mark}+", code))]
        )
        info = re.sub(r"^\{\{(\w+)\}\}", r"\1", piece["info"])
        self._say(f"{piece['indent']}{fence}{info}\n{code}{piece['indent']}{fence}", at)

    def _saved_code(self, attributes: Attributes, cell: Part) -> None:
        cell.language = attributes.classes[0].removeprefix("cell-code")
        cell.source = SHOWN_CELL.sub(r"\1\2", dedent(cell.source)).rstrip()
        shown = {"is_saved": True, "eval": False, "echo": "hidden" not in attributes.classes}
        cell.options = switched(attributes.pairs) | SAVED | shown
        self._add(cell)

    def _saved_output(self, info: str, at: Part) -> None:
        text, stream = dedent(at.source), self._inside.stream
        output: JupyterOutput = {"output_type": "stream", "name": "stdout", "text": text}
        if info.startswith("{="):
            data = {"text/html": text} if info == "{=html}" else {}
            output = {"output_type": "display_data", "data": data}
        options = SAVED | {"stream": stream}
        self._add(replace(at, kind="output", source="", options=options, saved=[output]))

    def _comment(self, piece: re.Match[str], at: Part) -> None:
        """Quarto runs a cell even inside a comment, so later cells may rely on it."""
        outside, self._open = self._open, [_Division(is_hidden=True)]
        for fence in PIECE.finditer(piece["commented"]):
            cell = EXECUTABLE.fullmatch(fence["info"] or "")
            if cell and cell["language"] == self._language:
                line = at.line + piece["commented"].count("\n", 0, fence.start())
                self._fence(fence, replace(at, line=line))
        self._open = outside
        self._say("<!---->", at)

    def _division(self, piece: re.Match[str], at: Part) -> None:
        if piece.string[max(0, piece.start() - 20) : piece.start()].rstrip().endswith(">"):
            self._say("\n", at)  # Or Markdown would take this line for more of the HTML.
        if not (written := piece["attributes"].strip(": \t")):
            ending = self._inside.ending
            self._say(piece[0] if ending is None else ending, at)
            del self._open[-1:]
            return
        attributes = read_attributes(written)
        if "claim" in attributes.classes:
            self._broken_claim(piece, at)
        is_hidden = self._inside.is_hidden or self._is_hidden(attributes)
        self._open.append(_Division(is_hidden, self._inside.stream))
        if any(name == "cell" or name.startswith("cell-output") for name in attributes.classes):
            self._saved_division(attributes, piece["margin"], at)
        elif attributes.classes == ["ansi-escaped-output"]:
            self._open[-1].ending = ""
        else:
            self._say(piece[0], at)

    def _saved_division(self, attributes: Attributes, margin: str, at: Part) -> None:
        """Quarto's wrapping goes, unless it names, captions or lays out figures or tables."""
        division, self.has_saved = self._open[-1], True
        streams = [name for name in attributes.classes if name.startswith("cell-output")]
        division.stream = streams[-1].rpartition("-")[2] if streams else division.stream
        caption = attributes.pairs.get("tbl-cap", "")
        layout = "".join(f' {k}="{v}"' for k, v in attributes.pairs.items() if k in LAYOUTS)
        if caption or attributes.id.startswith(("fig-", "tbl-")):
            name = attributes.id if attributes.id[:4] in ("fig-", "tbl-") else f"tbl-line-{at.line}"
            self._say(f"\n{margin}::: {{#{name}{layout}}}\n", at)
            division.ending = f"\n{margin}{caption}\n\n{margin}:::"
        elif layout:
            self._say(f"\n{margin}::: {{{layout}}}\n", at)
            division.ending = f"\n{margin}:::"
        else:
            division.ending = ""

    def _is_hidden(self, attributes: Attributes) -> bool:
        applies = all(
            self._holds(condition[2], subject) == (condition[1] == "when")
            for key, subject in attributes.pairs.items()
            if (condition := CONDITION.fullmatch(key))
        )
        conditional = "content-hidden" if applies else "content-visible"
        return "hidden" in attributes.classes or conditional in attributes.classes

    def _holds(self, kind: str, subject: str) -> bool:
        if kind == "meta":
            return bool(self._meta(subject))
        return kind == "format" and subject.startswith("html")

    def _meta(self, path: str) -> Any:
        value: Any = self._metadata
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def _value(self, piece: re.Match[str], at: Part) -> None:
        if (piece["language"] or "r") != self._language:
            return self._say(piece[0], at)
        expression = piece["expression"].strip()
        saved = [output for output in at.saved if output["expression"].strip() == expression]
        options = {} if piece["language"] else {"output": "asis"}  # knitr's `r x` is Markdown
        self._add(self._inline("value", expression, at, saved=saved[:1], options=options))

    def _inline(self, kind: Any, source: str, at: Part, **more: Any) -> Part:
        return Part(kind, source, at.file, at.line, at.cell, language=self._language, **more)

    def _claim(self, piece: re.Match[str], at: Part) -> None:
        attributes = read_attributes(piece["terms"])
        condition = " ".join(map(str.strip, attributes.pairs.get("if", "").splitlines())).strip()
        if not condition or attributes.classes != ["claim"] or len(attributes.pairs) > 1:
            self._broken_claim(piece, at)  # Such as if=low > 0, of which only `low` would count.
        self._add(self._inline("claim", condition, at))
        self.add_markdown(replace(at, source=piece["claimed"]))
        self._add(self._inline("claim_end", condition, at))

    def _broken_claim(self, piece: re.Match[str], at: Part) -> None:
        hint = 'Write it as [words]{.claim if="low > 0"}, with no double quote in the condition.'
        raise PlayfairError("this claim cannot be read", file=at.file, line=at.line, hint=hint)

    def _shortcode(self, piece: re.Match[str], at: Part) -> None:
        command, argument = piece["command"], piece["arguments"].strip().strip("\"'")
        if command == "include":
            self._include(argument, at)
        elif command == "meta" and self._meta(argument) is not None:
            self._say(str(self._meta(argument)), at)
        elif command == "video" and argument:
            self._say(f"[Watch the video](<{argument.split()[0]}>)", at)
        elif command != "pagebreak":
            self._say(piece[0], at)

    def _include(self, name: str, at: Part) -> None:
        with self._includes.opened(name, at) as (file, text):
            front_matter = match[0] if (match := FRONT_MATTER.match(text)) else ""
            line = front_matter.count("\n") + 1
            self.add_markdown(Part("prose", text.removeprefix(front_matter), file, line))

    def _figure(self, piece: re.Match[str], at: Part) -> None:
        """An image alone in its paragraph is a figure, and its words are the caption."""
        settings, alt = piece["settings"] or "", NOTE.sub("", piece["caption"]).replace('"', "”")
        if (id := read_attributes(settings).id) and self._is_needless_repeat(id):
            settings = settings.replace(f"#{id}", "", 1)
        if "fig-alt=" not in settings:
            settings += ' fig-alt=""' if "{" in alt else f' fig-alt="{alt}"'
        self._say("![", at)
        self.add_markdown(replace(at, source=NOTE.sub("", piece["image"][2:])))
        self._say(f"{{{settings.strip()}}}", at)
        if notes := "".join(NOTE.findall(piece["caption"])):  # A caption cannot hold one.
            self.add_markdown(replace(at, source=f"\n\n{notes}"))

    def _is_needless_repeat(self, id: str) -> bool:
        """An id that is used twice matters only if something refers to it."""
        is_repeat = id in self._ids
        self._ids.add(id)
        return is_repeat and not re.search(rf"@{re.escape(id)}(?![\w-])", self._text, re.I)

    def _span(self, piece: re.Match[str], at: Part) -> None:
        attributes = read_attributes(piece["marks"])
        if "claim" in attributes.classes or "if" in attributes.pairs:
            self._broken_claim(piece, at)
        if not self._is_hidden(attributes):
            text = f"[{piece['words']}]{piece['target']}" if piece["target"] else piece["words"]
            self.add_markdown(replace(at, source=text))


def _as_one_block(html: str) -> str:
    """After a blank line, Markdown would take what follows for prose, or for code."""
    if KEEPS_BLANK_LINES.search(html):
        return html
    return "".join(line for line in html.splitlines(keepends=True) if line.strip())

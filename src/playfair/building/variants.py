"""The sets of parameters at which a post is published: its own, its editions, its settings."""

import datetime as dt
import itertools
import math
from contextlib import suppress
from typing import Literal, cast

from msgspec import Struct
from msgspec.structs import replace

from playfair.base.slugs import slugify
from playfair.errors import PlayfairError
from playfair.model.plain import Plain, from_plain, is_plain_number, kind_of
from playfair.model.post import Post
from playfair.model.site import label_of
from playfair.notebooks.program import program_of
from playfair.running import Job

MOST_RUNS = 50_000
MOST_EDITIONS = 5000


class Variant(Struct, frozen=True, eq=False):
    post: Post
    address: str
    params: dict[str, Plain]
    edition: dict[str, str] = {}
    position: tuple[int, ...] | None = None  # set for a setting other than the default
    text_params: frozenset[str] = frozenset()  # those typed after -P
    previous: str = ""  # in a series, the key of the Body of this page in the issue before

    @property
    def job(self) -> Job | None:
        analysis = self.post.file if self.post.is_notebook else self.post.analysis
        if not analysis or self.post.frozen:
            return None
        return Job(
            analysis,
            self.params,
            cache=self.post.cache,
            text_params=self.text_params,
            program=program_of(self.post),
            post=self.post.file,
        )

    @property
    def setting(self) -> str:
        """The parameters that set it apart from the post's own page: "region=North, alpha=0.1"."""
        issue = [self.post.issue.parameter] if self.post.issue else []
        names = [*issue, *self.edition, *(self.post.explore if self.position is not None else ())]
        return ", ".join(f"{name}={as_typed(self.params[name])}" for name in names)

    @property
    def below(self) -> str:
        """Its address below the post's own: "" or "north/"."""
        return self.address.removeprefix(self.post.address)

    @property
    def label(self) -> str:
        return label_of(self.address)


def own_variant(post: Post, typed: dict[str, str] | None = None) -> Variant:
    """`typed` has parameters from the command line, which are still text."""
    return Variant(
        post, post.address, post.params | (typed or {}), text_params=frozenset(typed or ())
    )


def as_typed(value: Plain) -> str:
    if isinstance(value, list):
        return ", ".join(map(as_typed, value))
    if isinstance(value, bool) or value is None:
        return str(value).lower()
    native = from_plain(value)
    return (
        native.isoformat().removesuffix("T00:00:00") if isinstance(native, dt.date) else str(native)
    )


def edition_variants(post: Post, values: dict[str, list[Plain]]) -> list[Variant]:
    if (count := math.prod(map(len, values.values()))) > MOST_EDITIONS:
        message = f"this makes {count:,} editions, and the limit is {MOST_EDITIONS:,}"
        raise PlayfairError(message, file=post.file, line=post.lines.get("editions"))
    if (runs := count * math.prod(map(len, post.explore.values()))) > MOST_RUNS:
        message = f"{count:,} editions with explore make {runs:,} runs"
        message += f", and the limit is {MOST_RUNS:,}"
        raise PlayfairError(message, file=post.file, line=post.lines.get("explore"))
    levels = [by_slug(post, "editions", name, options).items() for name, options in values.items()]
    variants = []
    for combination in itertools.product(*levels) if levels else ():
        chosen = {name: value for name, (_, value) in zip(values, combination, strict=True)}
        address = post.address + "".join(f"{slug}/" for slug, _ in combination)
        labels = {name: as_typed(value) for name, value in chosen.items()}
        variants.append(Variant(post, address, post.params | chosen, labels))
    return variants


def by_slug(post: Post, key: str, name: str, values: list[Plain]) -> dict[str, Plain]:
    """The values of one parameter under `editions` or `series`, by their part of the address."""
    found: dict[str, Plain] = {}
    for value in values:
        is_negative = isinstance(value, int | float) and value < 0
        slug = slugify(f"minus {as_typed(value)}" if is_negative else as_typed(value))
        if slug == "revisions":  # That folder holds the post's revisions.
            slug += "-edition"
        if found.setdefault(slug, value) != value:
            raise PlayfairError(
                f'the {"issues" if key == "series" else key} "{as_typed(found[slug])}" and '
                f'"{as_typed(value)}" would have one address, {post.address}{slug}/',
                file=post.file,
                line=post.lines.get(f"{key}.{name}"),
                hint="Merge or rename them.",
            )
    return found


def check_combinations(post: Post, most: int) -> None:
    if (count := math.prod(map(len, post.explore.values()))) > most:
        raise PlayfairError(
            f"explore asks for {count:,} combinations, and the limit is {most:,}",
            file=post.file,
            line=post.lines.get("explore"),
            hint="Use fewer values, or raise max_combinations under [tool.playfair].",
        )


class Axis(Struct, frozen=True):
    """The values of one explored parameter. The published value is always among them."""

    name: str
    values: list[Plain]
    default: int

    @property
    def kind(self) -> Literal["number", "boolean", "choice"]:
        kinds = set(map(type, self.values))
        if kinds == {bool} and len(self.values) == 2:
            return "boolean"
        return "number" if kinds <= {int, float} else "choice"

    def index_in(self, query: dict[str, str]) -> int:
        texts = [as_typed(value) for value in self.values]
        if (text := query.get(self.name, "")) in texts:
            return texts.index(text)
        with suppress(ValueError):  # "2" for 2.0
            return self.values.index(float(text))
        return self.default


def axis(name: str, listed: list[Plain], published: Plain) -> Axis:
    if all(map(is_plain_number, listed)) and (number := _as_number(published)) is not None:
        return _number_axis(name, cast(list[float], listed), number)

    def is_published(value: Plain) -> bool:
        return bool(value == published or as_typed(value) == as_typed(published))

    values = list({as_typed(value): value for value in listed}.values())
    if not any(map(is_published, values)):
        values.insert(0, published)
    if set(map(type, values)) <= {int, float} or set(map(type, values)) == {bool}:
        values.sort(key=from_plain)
    return Axis(name, values, [*map(is_published, values)].index(True))


def _as_number(value: Plain) -> float | None:
    if kind_of(value) == "decimal" and from_plain(value).is_finite():
        return float(from_plain(value))
    return value if is_plain_number(value) else None


def _number_axis(name: str, listed: list[float], published: float) -> Axis:
    # YAML reads 1e3 as a float, which a parameter that counts could not use.
    if type(published) is int and all(value == int(value) for value in listed):
        listed = [*map(int, listed)]
    # A default of 0.1 + 0.2 is the stop at 0.3.
    noise = abs(published) * 1e-14 if type(published) is float else 0
    stop = next((value for value in listed if abs(value - published) <= noise), published)
    values = sorted({*listed, stop})
    return Axis(name, [*values], values.index(stop))


def setting_variants(
    page: Variant, axes: list[Axis], queries: list[dict[str, str]] | None = None
) -> list[Variant]:
    """Every combination, or those that the queries name. The default is the page itself."""
    default = tuple(axis.default for axis in axes)
    every = itertools.product(*(range(len(axis.values)) for axis in axes))
    named = {tuple(axis.index_in(query) for axis in axes) for query in queries or ()}
    return [
        replace(page, params=page.params | _at(axes, position), position=position)
        for position in (every if queries is None else sorted(named))
        if position != default
    ]


def _at(axes: list[Axis], position: tuple[int, ...]) -> dict[str, Plain]:
    return {axis.name: axis.values[at] for axis, at in zip(axes, position, strict=True)}

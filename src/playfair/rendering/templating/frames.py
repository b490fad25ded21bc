"""Series and frames as a template meets them: a small part of pandas' interface, over lists."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

from msgspec import Struct

from playfair.errors import PlayfairError
from playfair.wording.rounding import is_missing

R = TypeVar("R", bound="Rows")


class Indexer(Struct, frozen=True):
    _find: Callable[[Any], Any]

    def __getitem__(self, key: Any) -> Any:
        return self._find(key)


class Rows:
    """What a series and a frame share: rows with labels."""

    is_renumbered = False  # pandas knows these rows by other numbers than their positions

    def __init__(self, labels: list[Any] | None, index_names: list[Any], size: int) -> None:
        self._labels, self._index_names, self._size = labels, index_names, size

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError

    def __reversed__(self) -> Iterator[Any]:
        return iter([*self][::-1])

    @property
    def index(self) -> list[Any]:
        if self.is_renumbered:
            raise PlayfairError(
                "these rows are labelled by numbers with no name, which a post does not keep",
                hint='Choose rows with .iloc, or keep the labels with .rename_axis("year") in the '
                "analysis.",
            )
        return list(range(self._size)) if self._labels is None else self._labels

    @property
    def empty(self) -> bool:
        return not self._size

    def head(self, n: int = 5) -> Any:
        return self._slice(slice(n))

    def tail(self, n: int = 5) -> Any:
        return self._slice(slice(-n, None) if n else slice(0))

    def _slice(self, rows: slice) -> Any:
        return self._taken(range(self._size)[rows])

    def _taken(self, rows: Sequence[int]) -> Any:
        raise NotImplementedError

    def _labels_at(self, rows: Sequence[int]) -> list[Any] | None:
        return self._labels and [self._labels[at] for at in rows]

    def _numbered_alike(self, part: R, rows: Sequence[int] = ()) -> R:
        """Set `is_renumbered` on a part that was taken from these rows."""
        has_moved = any(at != position for position, at in enumerate(rows))
        part.is_renumbered = self.is_renumbered or (self._labels is None and has_moved)
        return part

    @cached_property
    def _positions(self) -> dict[Any, int | None]:
        positions: dict[Any, int | None] = {}
        for position, label in enumerate(self.index):
            positions[label] = None if label in positions else position
        return positions

    def _position(self, label: Any) -> int:
        if self._labels is None and not isinstance(label, int | float):
            raise KeyError(label)
        position = self._positions[label]
        if position is None:
            raise ValueError(f"several rows are labelled {label!r}; choose one with .iloc")
        return position

    def _between(self, labels: slice) -> Any:
        """As in pandas, a slice of labels includes its end."""
        if labels.step is not None:
            raise ValueError("in a post, a slice of labels takes no step")
        start = None if labels.start is None else self._position(labels.start)
        stop = None if labels.stop is None else self._position(labels.stop) + 1
        return self._slice(slice(start, stop))


class Series(Rows):
    def __init__(
        self, values: list[Any], labels: list[Any] | None, index_names: list[Any], name: Any
    ) -> None:
        super().__init__(labels, index_names, len(values))
        self.values, self.name = values, name

    def __getitem__(self, label: Any) -> Any:
        if isinstance(label, list):
            return Series([self[one] for one in label], label, self._index_names, self.name)
        return (
            self._slice(label) if isinstance(label, slice) else self.values[self._position(label)]
        )

    def __iter__(self) -> Iterator[Any]:
        return iter(self.values)

    def __contains__(self, label: Any) -> bool:
        return label in self._positions

    @property
    def loc(self) -> Indexer:
        return Indexer(lambda key: self._between(key) if isinstance(key, slice) else self[key])

    @property
    def iloc(self) -> Indexer:
        def find(at: Any) -> Any:
            if isinstance(at, list):
                return self._taken(at)
            return self._slice(at) if isinstance(at, slice) else self.values[at]

        return Indexer(find)

    def keys(self) -> list[Any]:
        return self.index

    def items(self) -> list[tuple[Any, Any]]:
        return list(zip(self.index, self.values, strict=True))

    def tolist(self) -> list[Any]:
        return self.values

    def sum(self) -> Any:
        return self._summary(sum) if self.values else 0

    def mean(self) -> Any:
        from statistics import fmean

        return self._summary(fmean)

    def median(self) -> Any:
        from statistics import median

        return self._summary(median)

    def min(self) -> Any:
        return self._summary(min)

    def max(self) -> Any:
        return self._summary(max)

    def idxmin(self) -> Any:
        return self._summary(lambda present: self.index[self.values.index(min(present))])

    def idxmax(self) -> Any:
        return self._summary(lambda present: self.index[self.values.index(max(present))])

    def dropna(self) -> "Series":
        return self._taken([at for at, value in enumerate(self.values) if not is_missing(value)])

    def to_frame(self) -> "Frame":
        name = "" if self.name is None else self.name
        return self._numbered_alike(Frame([self.values], [name], self._labels, self._index_names))

    def _summary(self, summarise: Callable[[list[Any]], Any]) -> Any:
        """Skips missing cells, as pandas does. None if every cell is missing."""
        present = [value for value in self.values if not is_missing(value)]
        return summarise(present) if present else None

    def _taken(self, rows: Sequence[int]) -> "Series":
        values = [self.values[at] for at in rows]
        part = Series(values, self._labels_at(rows), self._index_names, self.name)
        return self._numbered_alike(part, rows)


class Frame(Rows):
    """Unlike pandas, looping over one gives its rows."""

    def __init__(
        self,
        cells: list[list[Any]],
        columns: list[Any],
        labels: list[Any] | None = None,
        index_names: Sequence[Any] = (None,),
        column_names: Sequence[Any] = (None,),
    ) -> None:
        super().__init__(labels, list(index_names), len(cells[0] if cells else labels or ()))
        self._cells, self.columns, self._column_names = cells, columns, list(column_names)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return self._slice(key)
        if isinstance(key, list):
            cells = [self[name].values for name in key]
            return self._numbered_alike(self._with(cells, key, self._labels))
        if key not in self.columns:
            raise KeyError(key)
        return self._column(self.columns.index(key))

    def __iter__(self) -> Iterator[Series]:
        return map(self._row, range(len(self)))

    def __contains__(self, column: Any) -> bool:
        return column in self.columns

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self.columns)

    @property
    def loc(self) -> Indexer:
        def find(key: Any) -> Any:
            if isinstance(key, slice):
                return self._between(key)
            if isinstance(key, list):
                return self._taken([self._position(label) for label in key])
            if not isinstance(key, tuple) or (_is_label(key) and key in self._positions):
                return self._row(self._position(key))
            rows, columns = key
            if isinstance(columns, slice):
                names = Series(self.columns, self.columns, [None], None)
                columns = names.loc[columns].values
            return self[columns].loc[rows]

        return Indexer(find)

    at = loc

    @property
    def iloc(self) -> Indexer:
        def find(key: Any) -> Any:
            if isinstance(key, tuple):
                names = Series(self.columns, None, [None], None).iloc[key[1]]
                if isinstance(names, Series):
                    return self[names.values].iloc[key[0]]
                return self._column(key[1]).iloc[key[0]]
            if isinstance(key, list):
                return self._taken(key)
            return self._slice(key) if isinstance(key, slice) else self._row(key)

        return Indexer(find)

    def keys(self) -> list[Any]:
        return self.columns

    def iterrows(self) -> list[tuple[Any, Series]]:
        return list(zip(self.index, self, strict=True))

    def itertuples(self) -> list[dict[Any, Any]]:
        return [{"Index": row.name, **dict(row.items())} for row in self]

    def to_dict(self, orient: str = "dict") -> Any:
        if orient == "records":
            return [dict(row.items()) for row in self]
        if orient == "dict":
            return {column: dict(self[column].items()) for column in self.columns}
        raise ValueError('in a post, to_dict() takes "dict" or "records"')

    def _row(self, position: int) -> Series:
        values = [column[position] for column in self._cells]
        label = self._labels[position] if self._labels else position % len(self)
        name = None if self.is_renumbered else label
        return Series(values, self.columns, self._column_names, name)

    def _column(self, at: int) -> Series:
        column = Series(self._cells[at], self._labels, self._index_names, self.columns[at])
        return self._numbered_alike(column)

    def _taken(self, rows: Sequence[int]) -> "Frame":
        cells = [[column[at] for at in rows] for column in self._cells]
        part = self._with(cells, self.columns, self._labels_at(rows))
        return self._numbered_alike(part, rows)

    def _with(self, cells: list[list[Any]], columns: list[Any], labels: Any) -> "Frame":
        return Frame(cells, columns, labels, self._index_names, self._column_names)


def _is_label(key: tuple[Any, ...]) -> bool:
    return not any(isinstance(part, slice | list) for part in key)

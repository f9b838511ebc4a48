"""Exact statistics of a set of values, which merge and pickle."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _native
from ._types import DType, Shape

_PICKLE_VERSION = 1


class Statistics:
    """The statistics of a set of values, held exactly.

    Each float is the exact value rounded once, and `std` and `l2_norm` are within 1 ulp. Of integers, the sums and
    extrema are ints. Of an empty set the sums are 0, the indices None, and all the rest is NaN.

    Parts merge with `merge`, `+` or the built-in `sum` to the very bits that the whole would give, in any order. They
    pickle, and neither merging nor unpickling needs a device.
    """

    __slots__ = ("_dtype", "_max_index", "_min_index", "_totals")

    _totals: _native.Totals
    _dtype: DType
    _min_index: Shape | None
    _max_index: Shape | None

    def __init__(self) -> None:
        raise TypeError("Statistics come from clstat.statistics()")

    @property
    def count(self) -> int:
        """How many values were selected."""
        return self._totals.count()

    @property
    def nonzero(self) -> int:
        """How many of those are not 0. NaN counts."""
        return self._totals.nonzero()

    @property
    def sum(self) -> float:
        totals = self._totals
        if self._dtype.kind == "f":
            return totals.sum()
        return totals.integer_sum() if totals.is_integer() else self._integer(0)

    @property
    def abs_sum(self) -> float:
        return self._totals.abs_sum() if self._dtype.kind == "f" else self._integer(1)

    @property
    def sqr_sum(self) -> float:
        return self._totals.sqr_sum() if self._dtype.kind == "f" else self._integer(2)

    @property
    def l2_norm(self) -> float:
        """The root of `sqr_sum`, even where that overflows."""
        return self._totals.l2_norm()

    @property
    def mean(self) -> float:
        return self._totals.mean()

    @property
    def var(self) -> float:
        """With the `ddof` that `statistics` was given; NaN unless the count is greater."""
        return self._totals.var()

    @property
    def std(self) -> float:
        """The root of `var`, even where that overflows."""
        return self._totals.std()

    @property
    def min(self) -> float:
        return self._element(self._totals.min())

    @property
    def max(self) -> float:
        return self._element(self._totals.max())

    @property
    def min_index(self) -> Shape | None:
        """Where the minimum first occurs in C order, so that `a[min_index]` is it."""
        return self._min_index

    @property
    def max_index(self) -> Shape | None:
        """Likewise for the maximum."""
        return self._max_index

    def merge(self, other: Statistics) -> Statistics:
        """The statistics of both sets. Their `ddof` must be the same."""
        if not isinstance(other, Statistics):
            raise TypeError(f"Statistics merge only with Statistics, not with a {type(other).__name__}")
        totals = self._totals.merged(other._totals)
        dtype = self._dtype
        if other._dtype != dtype:
            dtype = np.dtype(float if "f" in (dtype.kind, other._dtype.kind) else int)

        def first(name: str) -> Shape | None:
            parts = [part for part in (self, other) if getattr(part, f"_{name}_index") is not None]
            best = getattr(totals, name)() if parts else None
            tied = (part for part in parts if getattr(part, name) == best or math.isnan(getattr(part, name)))
            return min((getattr(part, f"_{name}_index") for part in tied), default=None)

        return statistics_from(totals, dtype, first("min"), first("max"))

    def shifted(self, origin: Sequence[int]) -> Statistics:
        """The statistics of a part that starts at `origin` in the whole, with its indices counted in the whole.

        If the origin is longer than the indices, its first numbers are put before them: the frame's, for example.
        """

        def moved(index: Shape | None) -> Shape | None:
            if index is None:
                return None
            if len(origin) < len(index):
                raise ValueError(f"the origin is {tuple(origin)}; it needs a number for each of {len(index)} axes")
            return tuple(int(start) + at for start, at in zip(origin, (0,) * (len(origin) - len(index)) + index))

        return statistics_from(self._totals, self._dtype, moved(self._min_index), moved(self._max_index))

    def __add__(self, other: Statistics) -> Statistics:
        return self.merge(other) if isinstance(other, Statistics) else NotImplemented

    def __radd__(self, other: int) -> Statistics:
        """For the built-in `sum`, which starts from 0."""
        return self if type(other) is int and other == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        """Whether every result has the same bits."""
        return self._bits() == other._bits() if isinstance(other, Statistics) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._bits())

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={getattr(self, name)}" for name in ("count", "sum", "mean", "std", "min", "max"))
        return f"Statistics({shown})"

    def __getstate__(self) -> tuple[Any, ...]:
        return _PICKLE_VERSION, self._totals.to_bytes(), self._dtype.name, self._min_index, self._max_index

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[0] != _PICKLE_VERSION:
            raise ValueError(f"the statistics are of format version {state[0]}; this clstat reads {_PICKLE_VERSION}")
        _, totals, dtype, self._min_index, self._max_index = state
        self._totals, self._dtype = _native.Totals.from_bytes(totals), np.dtype(dtype)

    def _bits(self) -> tuple[str, ...]:
        names = "count nonzero sum abs_sum sqr_sum l2_norm mean var std min max min_index max_index"
        return tuple(repr(getattr(self, name)) for name in names.split())

    def _element(self, value: float) -> float:
        if self._dtype.kind == "f" or math.isnan(value):
            return value
        return bool(value) if self._dtype.kind == "b" else int(value)

    def _integer(self, place: int) -> int:
        """The plain, the absolute or the squared sum, unrounded."""
        digits, _, power = self._totals.exact_sum(place).partition("p")
        return int(digits, 16) << max(int(power), 0) >> max(-int(power), 0)


def statistics_from(
    totals: _native.Totals, dtype: DType, min_index: Shape | None = None, max_index: Shape | None = None
) -> Statistics:
    statistics = Statistics.__new__(Statistics)
    statistics._totals, statistics._dtype = totals, dtype
    statistics._min_index, statistics._max_index = min_index, max_index
    return statistics

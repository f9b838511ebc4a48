"""Counts, sums, moments, extrema and norms of Dask arrays, from partial results that merge."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import Any

import dask
import dask.array as da
import numpy as np

from .. import _native
from .._exact import Statistics
from .._inputs import inputs_of, shape_of
from .._layout import Reduction, reduction_of
from .._plans import options_for
from .._reductions import reduce, result_type
from .._summaries import (
    Names,
    array_of,
    check_sums,
    exact,
    exact_difference,
    for_lines,
    leaves_channels,
    norm_from,
    squared,
    summarize,
)
from .._types import Array, DType, Options, Shape
from .grids import Lazy, Place, alike, each_chunk, line_results, merged, starts_of, unboxed, whole_result

Starts = Sequence[Sequence[int]]


def _origin(starts: Starts, place: Place) -> list[int]:
    return [along[number] for along, number in zip(starts, place)]


def _exact_chunk(
    chosen: Options, names: Names, options: Options, starts: Starts | None, place: Place, a: Any, where: Any
) -> Statistics:
    found = exact(inputs_of(a, where, chosen), names, options)
    return found if starts is None else found.shifted(_origin(starts, place))


def _exact_grid(a: Lazy, where: Lazy | None, chosen: Options, names: Names, options: Options = ()) -> Lazy:
    """A grid of the whole array's Statistics."""
    starts = starts_of(a) if names == ("all",) else None
    return merged(each_chunk(partial(_exact_chunk, chosen, names, options, starts), [a, where]))


def statistics_lazily(a: Lazy, where: Any, chosen: Options, options: Options) -> Any:
    grid = _exact_grid(a, alike(a, where, "where"), chosen, ("all",), options)
    return dask.delayed(unboxed, pure=True)(grid.to_delayed().item())


def _whole_value(name: str, shape: Shape, dtype: DType, found: Statistics) -> Array:
    value = getattr(found, name)
    if name.endswith("index"):
        value = -1 if value is None else np.ravel_multi_index(value, shape)
    return array_of(name, [value], dtype)


@dataclass
class Lines:
    """A part of each line of a block, whose results have this shape."""

    moments: _native.LineMoments
    shape: Shape

    def __add__(self, other: Lines) -> Lines:
        return Lines(self.moments + other.moments, self.shape)


def _part_of_lines(
    chosen: Options, names: Names, axes: Shape, shape: Shape, starts: Starts, place: Place, a: Any, where: Any
) -> Lines:
    inputs, reduction = inputs_of(a, where, chosen), reduction_of(a.shape, axes, True)
    check_sums(names, inputs)
    names, options = for_lines(names, (("with_indices", bool(starts)),))
    moments = reduce("line_moments", inputs, reduction, (), (("wanted", names), *options))[0]
    if starts:
        moments = moments.placed([(starts[axis][place[axis]], a.shape[axis], shape[axis]) for axis in axes[::-1]])
    return Lines(moments, reduction.shape)


def _finished(name: str, dtype: DType, ddof: int, lines: Lines) -> Array:
    if name == "sum" and dtype.kind != "f":
        values = np.frombuffer(lines.moments.integer_sums(dtype.kind == "u"), dtype)
    elif name in ("count", "nonzero", "min_index", "max_index"):
        values = np.frombuffer(lines.moments.values("count" if name == "nonzero" else name, ddof), dtype)
    elif name == "var":
        values = squared(np.frombuffer(lines.moments.values("std", ddof)))
    else:
        values = np.frombuffer(lines.moments.values(name, ddof))
    with np.errstate(over="ignore"):
        return (values if dtype.kind == "f" else np.nan_to_num(values)).astype(dtype).reshape(lines.shape)


def _whole_lines(
    chosen: Options, names: Names, axes: Shape, options: Options, place: Place, a: Any, where: Any
) -> list[Any]:
    return summarize(inputs_of(a, where, chosen), names, reduction_of(a.shape, axes, True), options)


def summarize_lazily(
    a: Lazy, where: Any, chosen: Options, names: Names, reduction: Reduction, options: Options
) -> list[Lazy]:
    where = alike(a, where, "where")
    dtype = a.dtype.newbyteorder("=")
    has_indices = any(name.endswith("index") for name in names)
    if reduction.is_whole:
        grid = _exact_grid(a, where, chosen, ("all",) if has_indices else names, options)
        # The exact results keep all their bits.
        wide = np.dtype(float) if dtype.kind == "f" else dtype
        return [
            whole_result(grid, partial(_whole_value, name, a.shape, wide), result_type(name, wide), reduction.shape)
            for name in names
        ]

    axes, types = reduction.axes, [result_type(name, dtype) for name in names]
    if all(a.numblocks[axis] == 1 for axis in axes):
        grid = each_chunk(partial(_whole_lines, chosen, names, axes, options), [a, where])
        return [line_results(grid, itemgetter(i), one, a, reduction) for i, one in enumerate(types)]

    if leaves_channels(a.shape, reduction):
        whole = reduction_of(a.shape[:-1], None, False)
        channels = [
            summarize_lazily(a[..., i], None if where is None else where[..., i], chosen, names, whole, options)
            for i in range(a.shape[-1])
        ]
        return [da.stack(values).astype(one).reshape(reduction.shape) for values, one in zip(zip(*channels), types)]

    ddof = options_for(options).get("ddof", 0)
    if ddof < 0:
        raise ValueError(f"ddof is {ddof}; it must not be negative")
    part = partial(_part_of_lines, chosen, names, axes, a.shape, starts_of(a) if has_indices else ())
    grid = merged(each_chunk(part, [a, where]), axes, fan_in=4)
    return [
        line_results(grid, partial(_finished, name, one, ddof), one, a, reduction) for name, one in zip(names, types)
    ]


@dataclass
class Difference:
    size: Statistics
    reference: Statistics | None

    def __add__(self, other: Difference) -> Difference:
        reference = self.reference and other.reference and self.reference + other.reference
        return Difference(self.size + other.size, reference)


def _difference_chunk(
    chosen: Options, names: Names, is_relative: bool, place: Place, a: Any, other: Any, where: Any
) -> Difference:
    return Difference(*exact_difference(a, other, where, chosen, names, is_relative))


def _norm_of_difference(names: Names, found: Difference) -> float:
    return norm_from(names, found.size, found.reference)


def norm_lazily(
    a: Lazy, other: Any, where: Any, chosen: Options, names: Names, reduction: Reduction, is_relative: bool
) -> Lazy:
    where = alike(a, where, "where")
    if other is None:
        return whole_result(_exact_grid(a, where, chosen, names), partial(norm_from, names), float, reduction.shape)
    if shape_of(other) != a.shape:
        raise ValueError(f"other has the shape {shape_of(other)}, but the data {a.shape}; they must be equal")
    grid = merged(
        each_chunk(partial(_difference_chunk, chosen, names, is_relative), [a, alike(a, other, "other"), where])
    )
    return whole_result(grid, partial(_norm_of_difference, names), float, reduction.shape)

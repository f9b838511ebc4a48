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

from .._exact import Statistics
from .._inputs import inputs_of, shape_of
from .._layout import Reduction, reduction_of
from .._line_moments import Lines, ddof_in, finished, has_indices, part_of_lines
from .._reductions import result_type
from .._summaries import array_of, exact, exact_difference, flat_value, leaves_channels, norm_from, summarize
from .._types import Array, DType, Names, Options, Shape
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
    return array_of(name, [flat_value(found, name, shape)], dtype)


def _part_of_lines(
    chosen: Options, names: Names, axes: Shape, shape: Shape, starts: Starts, place: Place, a: Any, where: Any
) -> Lines:
    return part_of_lines(inputs_of(a, where, chosen), names, axes, _origin(starts, place), shape)


def _whole_lines(
    chosen: Options, names: Names, axes: Shape, options: Options, place: Place, a: Any, where: Any
) -> list[Any]:
    return summarize(inputs_of(a, where, chosen), names, reduction_of(a.shape, axes, True), options)


def summarize_lazily(
    a: Lazy, where: Any, chosen: Options, names: Names, reduction: Reduction, options: Options
) -> list[Lazy]:
    where = alike(a, where, "where")
    dtype = a.dtype.newbyteorder("=")
    if reduction.is_whole:
        grid = _exact_grid(a, where, chosen, ("all",) if has_indices(names) else names, options)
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

    ddof = ddof_in(options)
    part = partial(_part_of_lines, chosen, names, axes, a.shape, starts_of(a) if has_indices(names) else ())
    grid = merged(each_chunk(part, [a, where]), axes, fan_in=4)
    return [
        line_results(grid, partial(finished, name, one, ddof), one, a, reduction) for name, one in zip(names, types)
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

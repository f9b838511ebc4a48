"""Counts, sums, moments and extrema of arrays in memory."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ._containers import by_name
from ._exact import Statistics, statistics_from
from ._inputs import Inputs, context_of, inputs_from, storable, unpack
from ._layout import MAX_CHANNELS, NeedsCopy, Reduction, reduction_of
from ._line_moments import ddof_in, finished, for_lines, has_indices, part_of_lines
from ._lines import Place, by_whole_lines, run_lines
from ._operands import on_host, resident, stored_type
from ._pieces import can_cut, origin_of, pieces_of
from ._reductions import check_sums, reduce, reduce_in_place, result_type, shaped, squared
from ._types import Array, Names, Options, Shape


def _position(location: tuple[int, int, int], tensor: Shape) -> int:
    """From the library's (image, y, x) to a count of values in C order; -1 for none."""
    image, y, x = location
    return -1 if x < 0 else (image * (tensor[-2] if len(tensor) > 1 else 1) + y) * tensor[-1] + x


def _index(position: int, shape: Shape) -> Shape | None:
    if position < 0:
        return None
    index: Shape = ()
    for size in shape[::-1]:
        index = (position % size, *index)
        position //= size
    return index


def exact(inputs: Inputs, names: Names, options: Options = ()) -> Statistics:
    """Of the whole array. Only the named statistics can be read, unless the name is "all"."""
    shape = inputs.data.shape
    try:
        whole = reduction_of(shape, None, False)
        (totals,), _, plan = reduce("statistics", inputs, whole, (), (("wanted", names), *options))
    except MemoryError:
        if not can_cut(inputs):
            raise
        parts = (exact(piece, names, options).shifted(origin_of(box)) for box, piece in pieces_of(inputs))
        return sum(parts, next(parts))
    if names[0] != "all" and not has_indices(names):
        return statistics_from(totals, inputs.dtype)
    least = _position(totals.min_location(), plan.shape) if {"all", "min_index"} & {*names} else -1
    greatest = _position(totals.max_location(), plan.shape) if {"all", "max_index"} & {*names} else -1
    return statistics_from(totals, inputs.dtype, _index(least, shape), _index(greatest, shape))


def inputs_of_pair(a: Any, b: Any, where: Any, selection: Options) -> Inputs:
    """In one type, and with a mask that leaves out what either has masked."""
    (data, excluded), (other, also_excluded) = unpack(a), unpack(by_name(b, a, "other"))
    if data.shape != other.shape:
        raise ValueError(f"other has the shape {other.shape}, but the data {data.shape}; they must be equal")
    if also_excluded is not None:
        excluded = also_excluded if excluded is None else (on_host(excluded) != 0) | (on_host(also_excluded) != 0)
    where = by_name(where, a, "where")
    first, second = inputs_from(data, excluded, where), inputs_from(other, excluded, where)
    context = context_of(first.data, first.mask, second.data)
    data, other = first.data, second.data
    if stored_type(data) != stored_type(other):
        # Every type on the device converts to float64 exactly.
        common = np.result_type(stored_type(data), stored_type(other))
        common = np.dtype(float) if common.itemsize == 8 else common
        data, other = (storable(on_host(one).astype(common, copy=False)) for one in (data, other))

    dtype = np.dtype(float if "f" in (first.dtype.kind, second.dtype.kind) else int)
    return Inputs(context, data, dtype, first.mask, first.is_inverted, selection, other)


def alone(pair: Inputs, values: Any) -> Inputs:
    """One of a pair, with its mask."""
    return Inputs(pair.context, values, pair.dtype, pair.mask, pair.is_inverted)


def exact_difference(
    a: Any, b: Any, where: Any, selection: Options, names: Names, is_relative: bool
) -> tuple[Statistics, Statistics | None]:
    """Of `|a - b|`, and for a relative norm of b over the same values."""
    pair = inputs_of_pair(a, b, where, selection)
    return exact(pair, names), exact(alone(pair, pair.other), names) if is_relative else None


def norm_from(names: Names, values: Statistics, reference: Statistics | None = None) -> float:
    """The norm in Statistics that hold these names, over that of the reference if there is one."""
    if reference is not None:
        size, scale = np.float64(norm_from(names, values)), np.float64(norm_from(names, reference))
        with np.errstate(all="ignore"):
            return 0.0 if size == scale == 0 else float(size / scale)
    if len(names) == 1:
        return float(getattr(values._totals, names[0])())
    return max(abs(float(values.min)), abs(float(values.max))) if values.count else 0.0


def leaves_channels(shape: Shape, reduction: Reduction) -> bool:
    """Whether only a few channels, on the last axis, are left. Each then counts as a whole array."""
    return len(shape) > 1 and 1 <= shape[-1] <= MAX_CHANNELS and reduction.axes == tuple(range(len(shape) - 1))


def whole_values(inputs: Inputs, names: Names, options: Options) -> list[Any]:
    """The named results of the whole array, with indices as positions in C order."""
    if not has_indices(names):
        found = exact(inputs, names, options)
        return [getattr(found, name) for name in names]
    found = exact(inputs, names, options)
    return [flat_value(found, name, inputs.data.shape) for name in names]


def flat_value(found: Statistics, name: str, shape: Shape) -> Any:
    value = getattr(found, name)
    if not name.endswith("index"):
        return value
    return -1 if value is None else sum(at * math.prod(shape[axis + 1 :]) for axis, at in enumerate(value))


def by_channel(inputs: Inputs, names: Names, options: Options) -> list[list[Any]]:
    """The exact values for each channel, the last axis. A few that are adjacent and share a mask take one pass."""
    shape = inputs.data.shape
    if 1 < shape[-1] <= MAX_CHANNELS:
        lines = reduction_of(shape, tuple(range(len(shape) - 1)), False)
        with suppress(NeedsCopy, MemoryError):
            channels, _, plan = reduce_in_place("statistics", inputs, lines, (), (("wanted", names), *options))
            return [_values(statistics_from(totals, inputs.dtype), names, plan.shape) for totals in channels]
    held = inputs.each(partial(resident, inputs.context))
    boxes = ((*[slice(None)] * (len(shape) - 1), slice(i, i + 1)) for i in range(shape[-1]))
    return [whole_values(held.part(box), names, options) for box in boxes]


def _values(statistics: Statistics, names: Names, tensor: Shape) -> list[Any]:
    values = []
    for name in names:
        if name == "min_index":
            values.append(_position(statistics._totals.min_location(), tensor))
        elif name == "max_index":
            values.append(_position(statistics._totals.max_location(), tensor))
        else:
            values.append(getattr(statistics, name))
    return values


def array_of(name: str, values: list[Any], dtype: Any) -> Array:
    """Exact values in the type that they have along axes. There the extrema of no integers are 0."""
    wanted = result_type(name, dtype)
    if name == "sum" and wanted.kind != "f" and max(map(abs, values)) > np.iinfo(wanted).max:
        raise OverflowError(f"a sum is {max(values, key=abs)}, which an array of {wanted} cannot hold")
    with np.errstate(over="ignore"):
        return np.array(values if wanted.kind == "f" else [0 if math.isnan(v) else v for v in values], wanted)


def _lines_in_pieces(inputs: Inputs, names: Names, reduction: Reduction, options: Options) -> list[Any]:
    if math.prod(reduction.shape) > reduction.length:
        return by_whole_lines(
            inputs, reduction, names, lambda piece, lines: _along(piece, names, lines, options, "host")
        )
    axes, ddof = reduction.axes, ddof_in(options)
    parts = (part_of_lines(p, names, axes, origin_of(box), inputs.data.shape) for box, p in pieces_of(inputs, axes))
    lines = sum(parts, next(parts))
    return [finished(name, result_type(name, inputs.dtype), ddof, lines).reshape(reduction.shape) for name in names]


def _along(inputs: Inputs, names: Names, reduction: Reduction, options: Options, place: Place) -> list[Any]:
    asked, given = for_lines(names, options)
    # A variance is squared before it comes to the host.
    is_late = names == ("var",) and place == "host"
    try:
        results = run_lines("axis_statistics", inputs, reduction, asked, asked, given, "either" if is_late else place)
    except MemoryError:
        if not can_cut(inputs):
            raise
        return _lines_in_pieces(inputs, names, reduction, options)
    results = [squared(results[0])] if names == ("var",) else results
    return [on_host(results[0])] if is_late else results


def summarize(inputs: Inputs, names: Names, reduction: Reduction, options: Options, place: Place = "host") -> list[Any]:
    """The named results, in that order."""
    if reduction.is_whole:
        values = whole_values(inputs, names, options)
        return [shaped(value, reduction) for value in values] if reduction.shape else values

    shares_mask = inputs.mask is None or inputs.mask.shape[-1:] in ((), (1,))
    if shares_mask and leaves_channels(inputs.data.shape, reduction):
        columns = zip(*by_channel(inputs, names, options))
        return [array_of(n, list(c), inputs.dtype).reshape(reduction.shape) for n, c in zip(names, columns)]
    check_sums(names, inputs)
    return _along(inputs, names, reduction, options, place)

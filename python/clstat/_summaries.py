"""Counts, sums, moments and extrema of arrays in memory."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ._containers import by_name
from ._exact import Statistics, statistics_from
from ._inputs import Inputs, context_of, inputs_from, on_host, storable, stored_type, unpack
from ._layout import MAX_CHANNELS, NeedsCopy, Reduction, reduction_of
from ._reductions import converted, reduce, reduce_in_place, result_type, shaped
from ._types import Array, Options, Shape

Names = tuple[str, ...]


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
    """Of the whole array. Only the named statistics can be read, and the indices only with "all"."""
    shape = inputs.data.shape
    (totals,), _, plan = reduce(
        "statistics", inputs, reduction_of(shape, None, False), (), (("wanted", names), *options)
    )
    if names[0] != "all":
        return statistics_from(totals, inputs.dtype)
    least, greatest = _position(totals.min_location(), plan.shape), _position(totals.max_location(), plan.shape)
    return statistics_from(totals, inputs.dtype, _index(least, shape), _index(greatest, shape))


def exact_difference(
    a: Any, b: Any, where: Any, selection: Options, names: Names, is_relative: bool
) -> tuple[Statistics, Statistics | None]:
    """Of `|a - b|`, and for a relative norm of b over the same values."""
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
    inputs = Inputs(context, data, dtype, first.mask, first.is_inverted, selection)
    request = reduction_of(data.shape, None, False), (("wanted", names),)
    try:
        (totals,), _, _ = reduce_in_place("statistics", inputs, *request, other)
    except NeedsCopy:
        (totals,), _, _ = reduce_in_place("statistics", inputs.dense(), *request, on_host(other))
    reference = exact(Inputs(context, other, dtype, first.mask, first.is_inverted), names) if is_relative else None
    return statistics_from(totals, dtype), reference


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


def by_channel(inputs: Inputs, names: Names, options: Options) -> list[list[Any]]:
    """The exact values for each of up to four channels, the last axis. Raises NeedsCopy unless they share a mask."""
    shape = inputs.data.shape
    axes = None if shape[-1] == 1 else tuple(range(len(shape) - 1))
    channels, _, plan = reduce_in_place(
        "statistics", inputs, reduction_of(shape, axes, False), (("wanted", names), *options)
    )
    return [_values(statistics_from(totals, inputs.dtype), names, plan.shape) for totals in channels]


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


def check_sums(names: Names, inputs: Inputs) -> None:
    """Along axes and by region."""
    if "sum" in names and inputs.dtype.kind != "f" and stored_type(inputs.data).kind == "f":
        raise OverflowError(
            "sums along axes or by region are exact only for integers that fit 32 bits; "
            "accept rounding with astype(float)"
        )


def for_lines(names: Names, options: Options) -> tuple[Names, Options]:
    """What to ask of lines, which have no statistics "nonzero" and "var"."""
    if names == ("var",):
        return ("std",), options
    return (("count",), (*options, ("ignore_value", 0))) if names == ("nonzero",) else (names, options)


def squared(deviations: Array) -> Any:
    with np.errstate(over="ignore", under="ignore"):
        return np.square(deviations)


def summarize(inputs: Inputs, names: Names, reduction: Reduction, options: Options) -> list[Any]:
    """The named results, in that order."""
    if reduction.is_whole:
        (totals,), _, plan = reduce("statistics", inputs, reduction, (), (("wanted", names), *options))
        values = _values(statistics_from(totals, inputs.dtype), names, plan.shape)
        return [shaped(value, reduction) for value in values] if reduction.shape else values

    if leaves_channels(inputs.data.shape, reduction):
        try:
            columns = zip(*by_channel(inputs, names, options))
            return [array_of(n, list(c), inputs.dtype).reshape(reduction.shape) for n, c in zip(names, columns)]
        except NeedsCopy:
            pass
    check_sums(names, inputs)
    asked, options = for_lines(names, options)
    _, arrays, plan = reduce("axis_statistics", inputs, reduction, asked, options)
    results = converted(asked, arrays, plan, inputs.dtype)
    return [squared(results[0])] if names == ("var",) else results

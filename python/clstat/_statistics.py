"""Counts, sums, moments, extrema and norms."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from ._deferred import deferred
from ._inputs import inputs_of, is_lazy, shape_of
from ._layout import reduction_of
from ._lines import Place
from ._messages import brief
from ._operands import kept_on_device
from ._reductions import shaped
from ._selection import selection
from ._summaries import exact, exact_difference, norm_from, summarize
from ._types import Axis, Data, Names, NanPolicy, Options, Range, Result, named
from ._xarray import takes_data_arrays


class AxisStatistics(NamedTuple):
    """Statistics along axes: an array of each. An index counts a line's values in C order, and is -1 if it has none."""

    count: Result
    sum: Result
    mean: Result
    std: Result
    min: Result
    max: Result
    min_index: Result
    max_index: Result


def _summary(
    a: Any,
    where: Any,
    chosen: Options,
    names: Names,
    axis: Axis,
    keepdims: bool,
    on_device: bool,
    options: Options = (),
    otherwise: Place = "host",
) -> list[Any]:
    if is_lazy(a, on_device):
        from ._lazy.summaries import summarize_lazily

        return summarize_lazily(a, where, chosen, names, reduction_of(a.shape, axis, keepdims), options)
    inputs = inputs_of(a, where, chosen)
    reduction = reduction_of(inputs.data.shape, axis, keepdims)
    results = summarize(inputs, names, reduction, options, "device" if on_device else otherwise)
    return [kept_on_device(inputs.context, values) for values in results] if on_device else results


@takes_data_arrays
def statistics(
    a: Data,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    ddof: int = 0,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    nan_policy: NanPolicy = "propagate",
    on_device: bool = False,
) -> Result:
    """Count, sums, mean, deviation, and extrema with their indices, in one pass.

    Args:
        a: An array, or anything that NumPy makes one of; a masked, Dask or PyOpenCL array; a DeviceArray; or a
            tensor, on the CPU or in CUDA.
        axis: The axis or axes to reduce; by default all. Of an xarray.DataArray, their names will do.
        keepdims: Whether the reduced axes stay in the results, with size 1.
        ddof: The deviation divides by `count - ddof`.
        where: Selects the values to use. It broadcasts to `a`.
        ignore_value: Values that equal this one are left out.
        valid_range: Values outside (lowest, highest) are left out, and so is NaN.
        nan_policy: With "omit", NaN and infinities are left out.
        on_device: Whether arrays of results stay on the device, as DeviceArrays. Numbers come to the host anyway.

    Returns:
        Exact `Statistics`, or a `dask.delayed` of them. With `axis` or `keepdims`, `AxisStatistics`.
    """
    chosen, options = selection(ignore_value, valid_range, nan_policy), (("ddof", ddof),)
    if axis is not None or keepdims:
        results = _summary(a, where, chosen, AxisStatistics._fields, axis, keepdims, on_device, options, "either")
        return named(AxisStatistics, results) if on_device else deferred(AxisStatistics, results)
    if is_lazy(a, on_device):
        from ._lazy.summaries import statistics_lazily

        return statistics_lazily(a, where, chosen, options)
    return exact(inputs_of(a, where, chosen), ("all",), options)


@takes_data_arrays
def sum(
    a: Data,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    nan_policy: NanPolicy = "propagate",
    on_device: bool = False,
) -> Result:
    """The sum. Of a whole array it is exact: an int of any size, or a float that was rounded once.

    Along axes, sums of integers are exact too. The arguments are those of `statistics`.
    """
    return _summary(a, where, selection(ignore_value, valid_range, nan_policy), ("sum",), axis, keepdims, on_device)[0]


@takes_data_arrays
def mean(
    a: Data,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    nan_policy: NanPolicy = "propagate",
    on_device: bool = False,
) -> Result:
    """The mean, or NaN of nothing. Of a whole array it is rounded once. The arguments are those of `statistics`."""
    return _summary(a, where, selection(ignore_value, valid_range, nan_policy), ("mean",), axis, keepdims, on_device)[0]


@takes_data_arrays
def std(
    a: Data,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    ddof: int = 0,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    nan_policy: NanPolicy = "propagate",
    on_device: bool = False,
) -> Result:
    """The standard deviation: within 1 ulp of a whole array, and within 1e-6 of itself along axes.

    It is NaN unless there are more than `ddof` values. The arguments are those of `statistics`.
    """
    chosen, options = selection(ignore_value, valid_range, nan_policy), (("ddof", ddof),)
    return _summary(a, where, chosen, ("std",), axis, keepdims, on_device, options)[0]


@takes_data_arrays
def var(
    a: Data,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    ddof: int = 0,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    nan_policy: NanPolicy = "propagate",
    on_device: bool = False,
) -> Result:
    """The variance: rounded once of a whole array, and the square of `std` along axes.

    It is NaN unless there are more than `ddof` values. The arguments are those of `statistics`.
    """
    chosen, options = selection(ignore_value, valid_range, nan_policy), (("ddof", ddof),)
    return _summary(a, where, chosen, ("var",), axis, keepdims, on_device, options)[0]


@takes_data_arrays
def mean_std(
    a: Data,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    ddof: int = 0,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    nan_policy: NanPolicy = "propagate",
    on_device: bool = False,
) -> tuple[Result, Result]:
    """`mean` and `std` in one pass. The arguments are those of `statistics`."""
    chosen, options = selection(ignore_value, valid_range, nan_policy), (("ddof", ddof),)
    centre, spread = _summary(a, where, chosen, ("mean", "std"), axis, keepdims, on_device, options)
    return centre, spread


@takes_data_arrays
def min_max(
    a: Data,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    nan_policy: NanPolicy = "propagate",
    on_device: bool = False,
) -> tuple[Result, Result]:
    """The minimum and the maximum. Of nothing they are NaN, or 0 in an array of integers.

    The arguments are those of `statistics`, which also gives their indices.
    """
    chosen = selection(ignore_value, valid_range, nan_policy)
    least, greatest = _summary(a, where, chosen, ("min", "max"), axis, keepdims, on_device)
    return least, greatest


@takes_data_arrays
def min(
    a: Data,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    nan_policy: NanPolicy = "propagate",
    on_device: bool = False,
) -> Result:
    """The minimum, as `min_max` gives it."""
    return _summary(a, where, selection(ignore_value, valid_range, nan_policy), ("min",), axis, keepdims, on_device)[0]


@takes_data_arrays
def max(
    a: Data,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    nan_policy: NanPolicy = "propagate",
    on_device: bool = False,
) -> Result:
    """The maximum, as `min_max` gives it."""
    return _summary(a, where, selection(ignore_value, valid_range, nan_policy), ("max",), axis, keepdims, on_device)[0]


@takes_data_arrays
def argmin(
    a: Data,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    nan_policy: NanPolicy = "propagate",
    on_device: bool = False,
) -> Result:
    """Where the minimum, or NaN, first occurs among the reduced values in C order; -1 of nothing.

    Values that are left out keep their places. The arguments are those of `statistics`.
    """
    return _summary(
        a, where, selection(ignore_value, valid_range, nan_policy), ("min_index",), axis, keepdims, on_device
    )[0]


@takes_data_arrays
def argmax(
    a: Data,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    nan_policy: NanPolicy = "propagate",
    on_device: bool = False,
) -> Result:
    """As `argmin`, for the maximum."""
    return _summary(
        a, where, selection(ignore_value, valid_range, nan_policy), ("max_index",), axis, keepdims, on_device
    )[0]


@takes_data_arrays
def count_nonzero(
    a: Data,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    where: Data | None = None,
    valid_range: Range = None,
    nan_policy: NanPolicy = "propagate",
    on_device: bool = False,
) -> Result:
    """How many values are not 0. NaN counts, and -0 does not. The arguments are those of `statistics`."""
    return _summary(a, where, selection(None, valid_range, nan_policy), ("nonzero",), axis, keepdims, on_device)[0]


_NORM_NAMES = {1: ("abs_sum",), 2: ("l2_norm",), math.inf: ("min", "max")}


def _norm_along(a: Any, where: Any, ord: float, axis: Axis, keepdims: bool, nan_policy: NanPolicy) -> Any:
    def summary(names: Names, valid_range: Range = None) -> list[Any]:
        return _summary(a, where, selection(None, valid_range, nan_policy), names, axis, keepdims, False)

    count, centre, spread, least, greatest = summary(("count", "mean", "std", "min", "max"))
    real = centre.dtype
    with np.errstate(over="ignore", invalid="ignore"):
        size = largest = np.maximum(abs(least.astype(real)), abs(greatest.astype(real)))
        if ord == 1:
            (above,), (below,) = summary(("sum",), (0, math.inf)), summary(("sum",), (-math.inf, 0))
            size = above.astype(real) - below.astype(real)
        elif ord == 2:
            size = (np.sqrt(count) * np.hypot(centre.astype(float), spread)).astype(real)
        return np.where(count == 0, real.type(0), np.where(np.isfinite(largest), size, largest))


@takes_data_arrays
def norm(
    a: Data,
    ord: float = 2,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    other: Data | None = None,
    relative: bool = False,
    where: Data | None = None,
    nan_policy: NanPolicy = "propagate",
    on_device: bool = False,
) -> Result:
    """The norm of the values as one vector, whatever the array's shape. That of nothing is 0.

    Args:
        ord: 1, 2 or `numpy.inf`.
        other: Take the norm of `a - other`, without rounding or wrapping the difference. Not along axes.
        relative: Divide that by the norm of `other`. 0/0 is 0.

    The other arguments are those of `statistics`.
    """
    if ord not in _NORM_NAMES:
        raise ValueError(f"ord is {brief(ord)}; it must be 1, 2 or numpy.inf")
    if relative and (other is None or nan_policy != "propagate"):
        raise ValueError("a relative norm needs other, and chooses its values by where alone")
    names, chosen = _NORM_NAMES[ord], selection(None, None, nan_policy)
    reduction = reduction_of(shape_of(a), axis, keepdims)
    if not reduction.is_whole and other is not None:
        raise ValueError("the norm of a difference is of the whole arrays; it takes no axis")
    if is_lazy(a, on_device) and reduction.is_whole:
        from ._lazy.summaries import norm_lazily

        return norm_lazily(a, other, where, chosen, names, reduction, relative)
    if not reduction.is_whole:
        sizes = _norm_along(a, where, ord, axis, keepdims, nan_policy)
    elif other is None:
        sizes = shaped(norm_from(names, exact(inputs_of(a, where, chosen), names)), reduction)
    else:
        sizes = shaped(norm_from(names, *exact_difference(a, other, where, chosen, names, relative)), reduction)
    return kept_on_device(inputs_of(a, where).context, sizes) if on_device and reduction.shape else sizes

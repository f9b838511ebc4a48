"""Histograms, medians and quantiles."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import inputs_of, is_lazy
from ._layout import reduction_of
from ._lines import line_quantiles, order_statistic
from ._messages import brief
from ._reductions import reduce, shaped
from ._selection import selection
from ._types import Axis, Data, NanPolicy, Options, Range, Result
from ._xarray import is_data_array, takes_data_arrays, without_names

Method = Literal["linear", "lower", "higher", "nearest"]


def _equal_bins(bins: Any, range: Range) -> tuple[int, Range]:
    if isinstance(bins, (int, np.integer)):
        if range is not None and len(range) == 2 and range[0] == range[1]:
            return int(bins), (range[0] - 0.5, range[1] + 0.5)
        return int(bins), range
    edges = np.asarray(bins)
    if (
        edges.ndim == 1
        and edges.size > 1
        and np.array_equal(edges, np.linspace(float(edges[0]), float(edges[-1]), edges.size))
    ):
        return edges.size - 1, (float(edges[0]), float(edges[-1]))
    raise ValueError(f"bins is {brief(bins)}; it must be a number of bins, or edges that are those of numpy.linspace")


def histogram(
    a: Data,
    bins: int | ArrayLike = 10,
    range: Range = None,
    *,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
) -> tuple[Result, Result]:
    """The counts and the edges of equal bins: exactly those of `numpy.histogram` on the values as float64.

    Args:
        bins: How many, up to 65,536; or their edges, if those are evenly spaced.
        range: The first and the last edge. By default, the least and the greatest finite value that is selected.

    NaN and values outside the range are not counted. The other arguments are those of `statistics`.
    """
    count, ends = _equal_bins(bins, range)
    chosen, options = selection(ignore_value, valid_range, "propagate"), (("bins", count), ("range", ends))
    if is_data_array(a):
        a, where = without_names(a, where)
    if is_lazy(a):
        from ._lazy.order import histogram_lazily

        return histogram_lazily(a, where, chosen, options)
    inputs = inputs_of(a, where, chosen)
    ((counts, edges),), _, _ = reduce("histogram", inputs, reduction_of(inputs.data.shape, None, False), (), options)
    return np.frombuffer(counts, np.int64).copy(), np.frombuffer(edges).copy()


def _quantiles(a: Any, where: Any, chosen: Options, axis: Axis, keepdims: bool, options: Options = ()) -> Any:
    """The median or the MAD. With the option "q", an array whose first axis is its, or a list of numbers."""
    if is_lazy(a):
        from ._lazy.order import quantiles_lazily

        return quantiles_lazily(a, where, chosen, reduction_of(a.shape, axis, keepdims), options)
    inputs = inputs_of(a, where, chosen)
    reduction = reduction_of(inputs.data.shape, axis, keepdims)
    if not reduction.is_whole:
        return line_quantiles(inputs, reduction, options)
    (values,), _, _ = reduce("quantiles", inputs, reduction, (), options)
    if order_statistic(options) != "quantiles":
        return shaped(values[0], reduction)
    return np.array(values).reshape(-1, *reduction.shape) if reduction.shape else values


@takes_data_arrays
def median(
    a: Data,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    nan_policy: NanPolicy = "propagate",
) -> Result:
    """The exact median, found without sorting; NaN of nothing. The arguments are those of `statistics`."""
    return _quantiles(a, where, selection(ignore_value, valid_range, nan_policy), axis, keepdims)


@takes_data_arrays
def mad(
    a: Data,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    nan_policy: NanPolicy = "propagate",
) -> Result:
    """The median absolute deviation from the median; NaN of nothing. The arguments are those of `statistics`.

    It has no factor. Times 1.4826, it estimates the standard deviation of normal values.
    """
    chosen = selection(ignore_value, valid_range, nan_policy)
    return _quantiles(a, where, chosen, axis, keepdims, (("with_mad", True),))


@takes_data_arrays
def quantile(
    a: Data,
    q: ArrayLike,
    axis: Axis = None,
    *,
    method: Method = "linear",
    keepdims: bool = False,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    nan_policy: NanPolicy = "propagate",
) -> Result:
    """Quantiles, as `numpy.quantile` has them; NaN of nothing. Infinities sort as numbers.

    Args:
        q: One or more, each from 0 to 1. Their axes come first in the result.
        method: What a quantile is between two values. Along axes, all but "linear" keep the data's type, in which a
            line of no integers gives 0.

    The other arguments are those of `statistics`.
    """
    levels = np.asarray(q, float)
    wanted = tuple(levels.ravel().tolist())
    if not wanted or not all(0 <= level <= 1 for level in wanted):
        raise ValueError(f"q is {brief(q)}; it must be one or more numbers from 0 to 1")
    chosen = selection(ignore_value, valid_range, nan_policy)
    values = _quantiles(a, where, chosen, axis, keepdims, (("q", wanted), ("method", method)))
    if levels.ndim == 0:
        return values[0]
    if isinstance(values, list):
        return np.array(values).reshape(levels.shape)
    return values.reshape(*levels.shape, *values.shape[1:])


def percentile(
    a: Data,
    q: ArrayLike,
    axis: Axis = None,
    *,
    method: Method = "linear",
    keepdims: bool = False,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    nan_policy: NanPolicy = "propagate",
) -> Result:
    """`quantile`, with each `q` from 0 to 100."""
    percents = np.asarray(q, float)
    if not percents.size or not ((percents >= 0) & (percents <= 100)).all():
        raise ValueError(f"q is {brief(q)}; it must be one or more numbers from 0 to 100")
    chosen: dict[str, Any] = {"ignore_value": ignore_value, "valid_range": valid_range, "nan_policy": nan_policy}
    return quantile(a, percents / 100, axis, method=method, keepdims=keepdims, where=where, **chosen)

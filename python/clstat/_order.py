"""Histograms, medians and quantiles."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._camera import luma_of
from ._device_array import DeviceArray, view_of
from ._inputs import Inputs, inputs_of, is_lazy
from ._layout import dense_strides, reduction_of
from ._lines import line_quantiles, order_statistic
from ._messages import brief
from ._operands import kept_on_device
from ._pieces import search_whole
from ._selection import selection
from ._summaries import exact
from ._types import Array, Axis, Data, NanPolicy, Options, Range, Result, Shape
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


def _counted(inputs: Inputs, bins: int, ends: Range, step: float = 1) -> tuple[Array, Array]:
    """Of values in steps of a power of two."""
    in_steps = ends if step == 1 or ends is None else tuple(end / step for end in ends)
    (counts, edges), _ = search_whole("histogram", inputs, (("bins", bins), ("range", in_steps)))
    return np.frombuffer(counts, np.int64).copy(), np.frombuffer(edges) * step


def _range_of(inputs: Inputs, step: float) -> Range:
    found = exact(inputs, ("min", "max"))
    return _equal_bins(1, (found.min * step, found.max * step))[1] if found.count else (0, 1)


def histogram(
    a: Data,
    bins: int | ArrayLike = 10,
    range: Range = None,
    *,
    channel_weights: ArrayLike | None = None,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    on_device: bool = False,
) -> tuple[Result, Result]:
    """The counts and the edges of equal bins: exactly those of `numpy.histogram` on the values as float64.

    Args:
        bins: How many, up to 65,536; or their edges, if those are evenly spaced.
        range: The first and the last edge. By default, the least and the greatest finite value that is selected.
        channel_weights: Count each pixel's weighted sum of its channels, the last axis, such as its luma. The data must
            be uint8 or uint16, and all of a pixel's channels selected. Weights are rounded to multiples of 2**-16.

    NaN and values outside the range are not counted. The other arguments are those of `statistics`.
    """
    count, ends = _equal_bins(bins, range)
    chosen, options = selection(ignore_value, valid_range, "propagate"), (("bins", count), ("range", ends))
    if is_data_array(a):
        a, where = without_names(a, where)
    if channel_weights is None and is_lazy(a, on_device):
        from ._lazy.order import histogram_lazily

        return histogram_lazily(a, where, chosen, options)
    if channel_weights is None:
        inputs = inputs_of(a, where, chosen)
        arrays = _counted(inputs, count, ends)
    else:
        inputs, step = luma_of(a, where, chosen, channel_weights)
        arrays = _counted(inputs, count, _range_of(inputs, step) if ends is None else ends, step)
    return (
        (kept_on_device(inputs.context, arrays[0]), kept_on_device(inputs.context, arrays[1])) if on_device else arrays
    )


def _with_levels(values: Any, levels: Shape) -> Any:
    """With these axes in place of the first."""
    if not isinstance(values, DeviceArray):
        return values.reshape(levels + values.shape[1:])
    strides = dense_strides(levels, values._strides[0]) + values._strides[1:]
    return view_of(values, levels + values._shape[1:], strides, values._offset)


def _quantiles(
    a: Any,
    where: Any,
    chosen: Options,
    axis: Axis,
    keepdims: bool,
    on_device: bool,
    options: Options = (),
    levels: Shape = (),
) -> Any:
    """The median, the MAD, or the quantiles of the option "q", which had the shape `levels`."""
    has_levels = order_statistic(options) == "quantiles"
    if is_lazy(a, on_device):
        from ._lazy.order import quantiles_lazily

        values = quantiles_lazily(a, where, chosen, reduction_of(a.shape, axis, keepdims), options)
        return (_with_levels(values, levels) if levels else values[0]) if has_levels else values
    inputs = inputs_of(a, where, chosen)
    reduction = reduction_of(inputs.data.shape, axis, keepdims)
    if reduction.is_whole:
        numbers, _ = search_whole("quantiles", inputs, options)
        values = np.reshape(numbers, levels + reduction.shape) if levels or reduction.shape else numbers[0]
    else:
        values = line_quantiles(inputs, reduction, options, "device" if on_device else "host")
        values = _with_levels(values, levels) if has_levels else values
    return kept_on_device(inputs.context, values) if on_device else values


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
    on_device: bool = False,
) -> Result:
    """The exact median, found without sorting; NaN of nothing. The arguments are those of `statistics`."""
    return _quantiles(a, where, selection(ignore_value, valid_range, nan_policy), axis, keepdims, on_device)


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
    on_device: bool = False,
) -> Result:
    """The median absolute deviation from the median; NaN of nothing. The arguments are those of `statistics`.

    It has no factor. Times 1.4826, it estimates the standard deviation of normal values.
    """
    chosen = selection(ignore_value, valid_range, nan_policy)
    return _quantiles(a, where, chosen, axis, keepdims, on_device, (("with_mad", True),))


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
    on_device: bool = False,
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
    return _quantiles(a, where, chosen, axis, keepdims, on_device, (("q", wanted), ("method", method)), levels.shape)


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
    on_device: bool = False,
) -> Result:
    """`quantile`, with each `q` from 0 to 100."""
    percents = np.asarray(q, float)
    if not percents.size or not ((percents >= 0) & (percents <= 100)).all():
        raise ValueError(f"q is {brief(q)}; it must be one or more numbers from 0 to 100")
    chosen: dict[str, Any] = {"ignore_value": ignore_value, "valid_range": valid_range, "nan_policy": nan_policy}
    return quantile(
        a, percents / 100, axis, method=method, keepdims=keepdims, where=where, on_device=on_device, **chosen
    )

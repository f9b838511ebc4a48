"""Histograms, medians and quantiles."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Inputs, inputs_of, is_lazy, resident, stored_type
from ._layout import Reduction, reduction_of
from ._plans import Plan
from ._reductions import converted, reduce, selection, shaped
from ._types import Array, Axis, Data, NanPolicy, Options, Range, Result

Method = Literal["linear", "lower", "higher", "nearest"]


def count_bins(inputs: Inputs, bins: int, range: Range, options: Options) -> tuple[Array, Array]:
    whole = reduction_of(inputs.data.shape, None, False)
    ((counts, edges),), _, _ = reduce("histogram", inputs, whole, (), (("bins", bins), ("range", range), *options))
    return np.frombuffer(counts, np.int64).copy(), np.frombuffer(edges).copy()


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
    raise ValueError(f"bins is {bins!r}; it must be a number of bins, or edges that are those of numpy.linspace")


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
    options = selection(ignore_value, valid_range, "propagate")
    if is_lazy(a):
        from ._lazy.order import histogram_lazily

        return histogram_lazily(a, where, count, ends, options)
    return count_bins(inputs_of(a, where), count, ends, options)


def whole_quantiles(inputs: Inputs, options: Options) -> tuple[int, list[float]]:
    """The count, and the quantiles in the option "q". Without that, the median."""
    ((count, values),), _, _ = reduce("quantiles", inputs, reduction_of(inputs.data.shape, None, False), (), options)
    return count, values


def line_quantiles(
    inputs: Inputs, q: tuple[float, ...] | None, method: str, reduction: Reduction, options: Options
) -> Any:
    """An array whose first axis is the quantiles'; or, without any, the medians."""

    def ranked(source: Inputs, wanted: tuple[float, ...], how: str, *outputs: str) -> tuple[list[Any], Plan]:
        return reduce("axis_quantiles", source, reduction, outputs, (("q", wanted), ("method", how), *options))[1:]

    stored = stored_type(inputs.data)
    if method != "linear":
        return converted(("min",), *ranked(inputs, q or (), method, "quantiles"), inputs.dtype)[0]
    if inputs.dtype.kind == "f" or (q is None and stored.itemsize < 4):
        return converted(
            ("median",), *ranked(inputs, q or (0.5,), method, "quantiles" if q else "median"), inputs.dtype
        )[0]

    # NumPy interpolates integers in float64. The device would in float32, or round wide ones differently.
    wanted = q or (0.5,)
    held = Inputs(inputs.context, resident(inputs.context, inputs.data), inputs.dtype, inputs.mask, inputs.is_inverted)
    lower, count = ranked(held, wanted, "lower", "quantiles", "count")[0]
    gap = ranked(held, wanted, "higher", "quantiles")[0][0] - lower.astype(float)
    weight = np.multiply.outer(wanted, np.where(count, count - 1.0, np.nan)) % 1
    values = np.where(weight < 0.5, lower + gap * weight, lower + gap - gap * (1 - weight))
    return values if q else values[0]


def _quantiles(
    a: Any, where: Any, q: tuple[float, ...] | None, method: str, axis: Axis, keepdims: bool, options: Options
) -> Any:
    """Without `q`, the median. Else an array whose first axis is the quantiles', or a list if they are numbers."""
    if is_lazy(a):
        from ._lazy.order import quantiles_lazily

        return quantiles_lazily(a, where, q, method, reduction_of(a.shape, axis, keepdims), options)
    inputs = inputs_of(a, where)
    reduction = reduction_of(inputs.data.shape, axis, keepdims)
    if not reduction.is_whole:
        return line_quantiles(inputs, q, method, reduction, options)
    if q is None:
        return shaped(whole_quantiles(inputs, options)[1][0], reduction)
    values = whole_quantiles(inputs, (("q", q), ("method", method), *options))[1]
    return np.array(values).reshape(-1, *reduction.shape) if reduction.shape else values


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
    return _quantiles(a, where, None, "linear", axis, keepdims, selection(ignore_value, valid_range, nan_policy))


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
        raise ValueError(f"q is {q!r}; it must be one or more numbers from 0 to 1")
    values = _quantiles(a, where, wanted, method, axis, keepdims, selection(ignore_value, valid_range, nan_policy))
    if levels.ndim == 0:
        return values[0]
    if isinstance(values, list):
        return np.array(values).reshape(levels.shape)
    return values.reshape(*levels.shape, *values.shape[1:])

"""Sigma clipping."""

from __future__ import annotations

import math
import warnings
from numbers import Real
from typing import Any, Literal, NamedTuple, Union

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Inputs, inputs_of, is_lazy, shape_of
from ._layout import Reduction, reduction_of
from ._lines import clip_lines
from ._reductions import reduce, shaped
from ._regions import Regions, by_region
from ._selection import selection
from ._summaries import Names
from ._types import Axis, Data, Options, Range, Result, named
from ._xarray import takes_data_arrays

PerFrame = Union[ArrayLike, Literal["median"], None]


class Clipped(NamedTuple):
    """What sigma clipping left. Where that is nothing, the count is 0, and mean, median and deviation are NaN."""

    mean: Result
    median: Result
    """None without `with_median`."""
    std: Result
    count: Result
    lower: Result
    """The last iteration's bounds."""
    upper: Result
    rejected: Result = None
    """With `with_rejected`: True for each value that clipping removed; not for those that were left out anyway."""


_WITH_MEDIAN: Names = Clipped._fields[:-1]
_WITHOUT_MEDIAN: Names = ("mean", "std", "count", "lower", "upper")


def clip_whole(
    inputs: Inputs, reduction: Reduction, options: Options, with_median: bool, with_rejected: bool
) -> Clipped:
    options += (("with_median", with_median),)
    (values,), arrays, _ = reduce("clip", inputs, reduction, ("rejected",) if with_rejected else (), options)
    if reduction.shape:
        values = [shaped(value, reduction) for value in values]
    return named(Clipped, (*values, arrays[0].view(bool) if with_rejected else None))


def _warn_of_short_lines(length: float, sigma: float) -> None:
    if 1 < length <= sigma * sigma + 1 < math.inf:
        warnings.warn(
            f"none of {length} values can lie more than {sigma} deviations from their mean, so nothing is rejected; "
            "use center='median' and spread='mad'",
            RuntimeWarning,
            stacklevel=4,
        )


def _for_each(numbers: Any, frames: int) -> Any:
    is_one = isinstance(numbers, Real) or (isinstance(numbers, np.ndarray) and numbers.ndim == 0)
    return (float(numbers),) * frames if is_one else numbers


@takes_data_arrays
def sigma_clip(
    a: Data,
    sigma: float = 3.0,
    *,
    axis: Axis = None,
    keepdims: bool = False,
    labels: Regions | Data | None = None,
    sigma_lower: float | None = None,
    sigma_upper: float | None = None,
    max_iterations: int | None = 5,
    center: Literal["mean", "median"] = "mean",
    spread: Literal["std", "mad"] = "std",
    final_mask: Literal["cumulative", "last_bounds"] = "cumulative",
    ddof: int = 0,
    with_median: bool = True,
    with_rejected: bool = False,
    offset: PerFrame = None,
    scale: PerFrame = None,
    weights: PerFrame = None,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
) -> Clipped:
    """Rejects outliers again and again, and describes what is left. NaN and infinities are always left out.

    Args:
        sigma: Values more than this many spreads from the centre are rejected.
        labels: Clip each of these regions, as in `region_statistics`, and not along axes.
        sigma_lower, sigma_upper: In place of `sigma` on one side.
        max_iterations: None goes on until nothing changes.
        center: What the bounds lie around.
        spread: The population's deviation, or the median absolute deviation times 1.4826. With 10 values or fewer,
            only that and the median can reject anything at 3 sigma.
        final_mask: Whether a rejected value stays rejected, or the last bounds judge all values anew.
        ddof: For the deviation among the results, not for the bounds.
        with_median: Whether to find the median of what is left, which takes time.
        with_rejected: Whether to return the mask of the rejected values.
        offset, scale: Along an axis: each value becomes `(value - offset) / scale` first. Give a number for each
            frame, one for all, or "median" for each frame's own if the axis is 0.
        weights: Likewise; they weigh the mean among the results.

    The other arguments are those of `statistics`.
    """
    below = sigma if sigma_lower is None else sigma_lower
    above = sigma if sigma_upper is None else sigma_upper
    options: Options = (
        ("sigma_lower", below),
        ("sigma_upper", above),
        ("max_iterations", max_iterations),
        ("center", center),
        ("spread", spread),
        ("final_mask", final_mask),
        ("ddof", ddof),
    )
    chosen = selection(ignore_value, valid_range, "propagate")
    is_corrected = offset is not None or scale is not None or weights is not None
    if is_corrected and axis is None:
        raise ValueError("offset, scale and weights have a number for each frame, so they need an axis")
    names = _WITH_MEDIAN if with_median else _WITHOUT_MEDIAN
    if with_rejected:
        names += ("rejected",)

    if labels is not None:
        if axis is not None or keepdims:
            raise ValueError("labels take the place of axis and keepdims; give one or the other")
        results = by_region(a, where, chosen, labels, names, options)
    else:
        reduction = reduction_of(shape_of(a), axis, keepdims)
        if is_corrected:
            corrections = {"offset": offset, "scale": scale, "weights": weights}
            options += tuple((name, _for_each(numbers, reduction.length)) for name, numbers in corrections.items())
        if center == "mean" and spread == "std":
            _warn_of_short_lines(reduction.length, above if above < below else below)
        if is_lazy(a):
            from ._lazy.clipping import clip_lazily

            results = clip_lazily(a, where, chosen, names, reduction, options)
        elif reduction.is_whole and not is_corrected:
            return clip_whole(inputs_of(a, where, chosen), reduction, options, bool(with_median), with_rejected)
        else:
            results = clip_lines(inputs_of(a, where, chosen), names, reduction, options)
    if not with_median:
        results.insert(1, None)
    return named(Clipped, results if with_rejected else (*results, None))

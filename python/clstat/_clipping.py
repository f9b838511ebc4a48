"""Sigma clipping."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from numbers import Real
from typing import Any, Literal, NamedTuple, Union

import numpy as np
from numpy.typing import ArrayLike

from ._deferred import deferred
from ._inputs import Inputs, inputs_of, is_lazy, shape_of
from ._layout import Reduction, reduction_of
from ._lines import CLIPPED, clip_lines
from ._messages import brief
from ._operands import kept_on_device
from ._pieces import search_whole
from ._reductions import retyped, shaped
from ._regions import Regions, by_region
from ._selection import selection
from ._types import Axis, Data, Names, Options, Range, Result, named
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


_WITHOUT_MEDIAN: Names = ("mean", "std", "count", "lower", "upper")


def _wanted(only: Any, with_median: bool, with_rejected: bool) -> Names:
    if only is None:
        return (CLIPPED if with_median else _WITHOUT_MEDIAN) + (("rejected",) if with_rejected else ())
    given = list(only) if np.iterable(only) and not isinstance(only, str) else [only]
    if not given or not all(isinstance(name, str) and name in Clipped._fields for name in given):
        raise ValueError(f"only is {brief(only)}; it must be one or more of {', '.join(Clipped._fields)}")
    return tuple(name for name in Clipped._fields if name in given or (with_rejected and name == "rejected"))


def clip_whole(
    inputs: Inputs, names: Names, reduction: Reduction, options: Options, on_device: bool = False
) -> list[Any]:
    """The named results, in that order."""
    outputs = ("rejected",) if "rejected" in names else ()
    values, arrays = search_whole("clip", inputs, (*options, ("with_median", "median" in names)), outputs, on_device)
    found = dict(zip(CLIPPED, values))
    return [
        retyped(arrays[0], np.dtype(bool)) if name == "rejected" else shaped(found[name], reduction) for name in names
    ]


def _warn_of_short_lines(length: float, sigma: float) -> None:
    if 1 < length <= sigma * sigma + 1 < math.inf:
        warnings.warn(
            f"none of {length} values can lie more than {sigma} deviations from their mean, so nothing is rejected; "
            "clstat.combine rejects outliers from as few as 3 frames",
            RuntimeWarning,
            stacklevel=4,
        )


def for_each_frame(numbers: Any, frames: int) -> Any:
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
    only: str | Sequence[str] | None = None,
    offset: PerFrame = None,
    scale: PerFrame = None,
    weights: PerFrame = None,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    on_device: bool = False,
) -> Clipped:
    """Rejects outliers again and again, and describes what is left. NaN and infinities are always left out.

    Args:
        sigma: Values more than this many spreads from the centre are rejected.
        labels: Clip each of these regions, as in `region_statistics`, and not along axes.
        sigma_lower, sigma_upper: In place of `sigma` on one side.
        max_iterations: None goes on until nothing changes.
        center: What the bounds lie around.
        spread: The population's deviation, or the median absolute deviation times 1.4826. With 10 values or fewer,
            the first rejects nothing at 3 sigma and the second too much; `combine` serves for so few frames.
        final_mask: Whether a rejected value stays rejected, or the last bounds judge all values anew.
        ddof: For the deviation among the results, not for the bounds.
        with_median: Whether to find the median of what is left, which takes time.
        with_rejected: Whether to return the mask of the rejected values.
        only: The names of the results to compute, such as "mean". The others are then None.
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
    names = _wanted(only, with_median, with_rejected)

    if labels is not None:
        if axis is not None or keepdims:
            raise ValueError("labels take the place of axis and keepdims; give one or the other")
        results = by_region(a, where, chosen, labels, names, options, on_device)
    else:
        reduction = reduction_of(shape_of(a), axis, keepdims)
        if is_corrected:
            corrections = {"offset": offset, "scale": scale, "weights": weights}
            options += tuple((name, for_each_frame(numbers, reduction.length)) for name, numbers in corrections.items())
        if center == "mean" and spread == "std":
            _warn_of_short_lines(reduction.length, above if above < below else below)
        if is_lazy(a, on_device):
            from ._lazy.clipping import clip_lazily

            results = clip_lazily(a, where, chosen, names, reduction, options)
        else:
            inputs = inputs_of(a, where, chosen)
            if reduction.is_whole and not is_corrected:
                results = clip_whole(inputs, names, reduction, options, on_device)
            else:
                results = clip_lines(inputs, names, reduction, options, "device" if on_device else "either")
            if on_device:
                results = [kept_on_device(inputs.context, values) for values in results]
    fields = list(map(dict(zip(names, results)).get, Clipped._fields))
    return named(Clipped, fields) if on_device else deferred(Clipped, fields)

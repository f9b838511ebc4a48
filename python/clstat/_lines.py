"""Results along axes, of arrays in memory."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from . import _native
from ._device_array import POOLED_BYTES, DeviceArray
from ._inputs import Inputs
from ._layout import Reduction, reduction_of
from ._pieces import by_blocks, can_cut, search_whole
from ._plans import options_for
from ._reductions import check_median_axes, converted, reduce, result_type, uses_medians
from ._types import Names, Options

Place = Literal["host", "device", "either"]
"""Where the caller wants the arrays of results. With "either", large ones stay on a discrete GPU."""

CLIPPED: Names = ("mean", "median", "std", "count", "lower", "upper")
"""What the clipping of a whole array gives, in its order."""


def run_lines(
    kind: str, inputs: Inputs, reduction: Reduction, names: Names, like: Names, options: Options, place: Place
) -> list[Any]:
    """The named outputs, in the types of the results that they are like."""
    # From a discrete GPU, results are best converted before they come.
    is_large = 4 * math.prod(reduction.shape) >= POOLED_BYTES and not inputs.context.shares_memory
    _, outputs, plan = reduce(kind, inputs, reduction, names, options, is_large or place == "device")
    results = converted(like, outputs, plan, inputs.dtype)
    return [values.get() for values in results] if is_large and place == "host" else results


def by_whole_lines(
    inputs: Inputs, reduction: Reduction, names: Names, work: Callable[[Inputs, Reduction], list[Any]]
) -> list[Any]:
    """Joins the named results of the work on pieces that hold whole lines."""
    kept = [axis for axis in range(inputs.data.ndim) if axis not in reduction.axes]
    leading = [int(name == "quantiles") for name in names]
    parts = by_blocks(inputs, kept, lambda p: work(p, reduction_of(p.data.shape, reduction.axes, True)), leading)
    return [
        values if name == "rejected" else values.reshape(values.shape[:extra] + reduction.shape)
        for name, extra, values in zip(names, leading, parts)
    ]


def _of_one_line(name: str, values: Any, inputs: Inputs, shape: tuple[int, ...]) -> Any:
    """A whole array's result, as that of a line."""
    dtype = result_type(name, inputs.dtype)
    with np.errstate(over="ignore"):
        return np.asarray(values if dtype.kind == "f" else np.nan_to_num(values)).astype(dtype).reshape(shape)


def order_statistic(options: Options) -> str:
    """The output that these options ask for."""
    given = dict(options)
    if "q" in given:
        return "quantiles"
    return "mad" if "with_mad" in given else "median"


def kind_of_quantiles(options: Options) -> str:
    """The result whose type they have."""
    return "median" if dict(options).get("method", "linear") == "linear" else "min"


def line_quantiles(inputs: Inputs, reduction: Reduction, options: Options, place: Place = "host") -> Any:
    """An array whose first axis is that of the option "q"; or, without that, the medians or the MADs."""
    name, like = order_statistic(options), kind_of_quantiles(options)
    try:
        return run_lines("axis_quantiles", inputs, reduction, (name,), (like,), options, place)[0]
    except MemoryError:
        if not can_cut(inputs):
            raise
    if math.prod(reduction.shape) > 1:
        return by_whole_lines(inputs, reduction, (name,), lambda p, lines: [line_quantiles(p, lines, options)])[0]
    values, _ = search_whole("quantiles", inputs, options)
    return _of_one_line(like, values, inputs, (-1,) * (name == "quantiles") + reduction.shape)


def frame_medians(inputs: Inputs) -> list[float]:
    frames = (inputs.part((slice(frame, frame + 1),)) for frame in range(len(inputs.data)))
    return [search_whole("quantiles", frame, (("nan_policy", "omit"),))[0][0] for frame in frames]


def listed_corrections(options: Options, medians: list[float]) -> Options:
    """The offsets, scales and weights as numbers, for parts of frames."""
    return tuple(_native.with_medians(options_for(options), medians).items())


def _clip_in_pieces(inputs: Inputs, names: Names, reduction: Reduction, options: Options) -> list[Any]:
    if math.prod(reduction.shape) > 1:
        if uses_medians(dict(options)):
            check_median_axes(reduction)
            options += listed_corrections(options, frame_medians(inputs))
        return by_whole_lines(inputs, reduction, names, lambda piece, lines: clip_lines(piece, names, lines, options))
    outputs = ("rejected",) if "rejected" in names else ()
    values, arrays = search_whole("clip", inputs, (*options, ("with_median", "median" in names)), outputs)
    found = dict(zip(CLIPPED, values))
    return [
        arrays[0].view(bool) if name == "rejected" else _of_one_line(name, found[name], inputs, reduction.shape)
        for name in names
    ]


def clip_lines(
    inputs: Inputs, names: Names, reduction: Reduction, options: Options, place: Place = "host"
) -> list[Any]:
    """The named results, in that order. Only here may the options correct the frames."""
    try:
        arrays = run_lines("axis_clip", inputs, reduction, names, names, options, place)
    except MemoryError:
        if not can_cut(inputs) or (math.prod(reduction.shape) == 1 and "offset" in dict(options)):
            raise
        arrays = []
    arrays = arrays or _clip_in_pieces(inputs, names, reduction, options)
    if reduction.shape:
        return arrays
    return [(values.get() if isinstance(values, DeviceArray) and not values.shape else values)[()] for values in arrays]

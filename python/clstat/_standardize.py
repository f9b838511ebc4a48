"""Images as a network's input."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _native
from ._containers import by_name
from ._images import as_frames, by_pixel, ends_in_channels, with_adjacent_channels
from ._inputs import Operand, inputs_of, on_host, shape_of, storable
from ._layout import Layout, dense_strides
from ._plans import Plan, execute, options_for, pixels_of, strides_of, tensor_of
from ._selection import selection
from ._types import Data, DType, NanPolicy, Options, Range, Result, Shape


def _plan(
    context: _native.Context, operands: Mapping[str, Operand], shape: Shape, dtype: DType, options: Options
) -> Plan:
    data = operands["data"]
    given = options_for(options)
    layouts = {"data": pixels_of(context, data)}
    if "mask" in operands:
        mask = operands["mask"]
        layouts["mask"] = tensor_of(context, mask, data.shape[:3], strides_of(mask, data.shape)[:3])
    frames, height, width, channels = data.shape
    sizes, adjacent = ((frames, channels, height, width), 1) if given["channels_first"] else (data.shape[:3], channels)
    output = Layout(dtype.name, adjacent, sizes, dense_strides(sizes, adjacent * dtype.itemsize), 0)
    return Plan(context, "standardize", layouts, {"output": shape}, given, output)


def standardize(
    a: Data,
    mean: ArrayLike | None = None,
    std: ArrayLike | None = None,
    *,
    dtype: DTypeLike = np.float32,
    channels_first: bool = False,
    has_channels: bool | None = None,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    nan_policy: NanPolicy = "propagate",
    on_device: bool = False,
) -> Result:
    """`(a - mean) / std` for each channel of each image. A deviation of 0 gives zeros.

    Args:
        a: [frames,] height, width [, channels], with up to 4 channels.
        mean, std: One for each channel, or one for all. By default each image's own, over the selected values.
        dtype: float32 or float16.
        channels_first: Whether the result has its channels before height and width.
        has_channels: Whether the last of three axes is channels. By default it is if it has at most 4.
        where: Selects whole pixels for the statistics; one that lacks a channel is left out. All pixels are written.
        on_device: Whether the result stays on the device, as a DeviceArray.

    The other arguments are those of `statistics`.
    """
    result_type = np.dtype(dtype)
    if result_type not in (np.float32, np.float16):
        raise ValueError(f"dtype is {result_type}; it must be float32 or float16")
    shape = shape_of(a)
    has_channels = ends_in_channels(shape, has_channels)
    pixels = by_pixel(by_name(where, a, "where"), shape[-3:-1], has_channels)
    inputs = inputs_of(a, pixels, selection(ignore_value, valid_range, nan_policy), keeps_all=True)
    context = inputs.context
    operands = {"data": with_adjacent_channels(as_frames(inputs.data, has_channels))}
    if inputs.mask is not None and (mean is None or where is not None):
        mask = as_frames(inputs.mask, has_channels)
        if mask.shape[-1] != 1:
            mask = storable((np.any if inputs.is_inverted else np.all)(on_host(mask), axis=-1, keepdims=True))
        operands["mask"] = mask

    options: list[tuple[str, Any]] = [("channels_first", channels_first), ("invert_mask", inputs.is_inverted)]
    options += [(name, tuple(np.ravel(v).tolist())) for name, v in (("mean", mean), ("std", std)) if v is not None]
    options += inputs.selection
    if channels_first:
        shape = (*shape[:-3], shape[-1], *shape[-3:-1]) if has_channels else (*shape[:-2], 1, *shape[-2:])
    return execute(_plan, context, operands, (shape, result_type, tuple(options)), on_device=on_device)[1][0]

"""Images as a network's input."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _native
from ._containers import by_name
from ._device_array import DeviceArray
from ._images import as_frames, by_pixel, ends_in_channels, with_adjacent_channels
from ._inputs import Inputs, inputs_of, shape_of, storable
from ._layout import Layout, dense_strides
from ._operands import Operand, fits, kept_on_device, on_host
from ._pieces import can_cut, pieces_of
from ._plans import Plan, execute, options_for, pixels_of, strides_of, tensor_of
from ._selection import selection
from ._summaries import by_channel
from ._types import Array, Data, DType, NanPolicy, Options, Range, Result, Shape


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


def _run(images: Inputs, shape: Shape, dtype: DType, options: Options, on_device: bool = False) -> Any:
    operands = images.operands()
    if isinstance(images.data, DeviceArray) or fits(images.context, images.data.nbytes):
        operands["data"] = with_adjacent_channels(images.data)
    request = shape, dtype, (*options, ("invert_mask", images.is_inverted), *images.selection)
    return execute(_plan, images.context, operands, request, on_device=on_device)[1][0]


def _fill_in_pieces(result: Array, images: Inputs, given: Options) -> None:
    """By frames. Of a single one, the statistics come first, and then the rows."""
    is_undefined = np.zeros(result.shape[-1], bool)
    if len(result) == 1 and not given:
        moments = np.array(by_channel(images, ("mean", "std"), ()), float)
        is_undefined = ~np.isfinite(moments).all(axis=1)
        mean, std = np.where(is_undefined, 0.0, moments.T).tolist()
        given = ("mean", tuple(mean)), ("std", tuple(std))
        images = Inputs(images.context, images.data, images.dtype, None, False)
    for box, piece in pieces_of(images, (0, 1, 2) if given else (0,)):
        piece.mask = None if piece.mask is None else piece.mask[..., :1]
        try:
            result[box] = _run(piece, piece.data.shape, result.dtype, (("channels_first", False), *given))
        except MemoryError:
            if not can_cut(piece):
                raise
            _fill_in_pieces(result[box], piece, given)
    result[..., is_undefined] = np.nan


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
    mask = None
    if inputs.mask is not None and (mean is None or where is not None):
        mask = as_frames(inputs.mask, has_channels)
        if mask.shape[-1] != 1:
            mask = storable((np.any if inputs.is_inverted else np.all)(on_host(mask), axis=-1, keepdims=True))
    inputs.data, inputs.mask = as_frames(inputs.data, has_channels), mask

    given = tuple((name, tuple(np.ravel(v).tolist())) for name, v in (("mean", mean), ("std", std)) if v is not None)
    if channels_first:
        shape = (*shape[:-3], shape[-1], *shape[-3:-1]) if has_channels else (*shape[:-2], 1, *shape[-2:])
    try:
        return _run(inputs, shape, result_type, (("channels_first", channels_first), *given), on_device)
    except MemoryError:
        if not can_cut(inputs):
            raise
    result = np.empty(shape, result_type)
    frames, height, width, channels = inputs.data.shape
    planes = result.reshape(frames, channels, height, width).transpose(0, 2, 3, 1)
    _fill_in_pieces(planes if channels_first else result.reshape(inputs.data.shape), inputs, given)
    return kept_on_device(inputs.context, result) if on_device else result

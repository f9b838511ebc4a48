"""What a camera's loops measure: Bayer frames, weighted channels and sharpness."""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._bayer import Bayer, Order
from ._images import as_frames, unmasked, with_adjacent_channels
from ._inputs import Inputs, context_of, inputs_of, of_whole_pixels, unpack
from ._layout import MAX_CHANNELS, Layout, dense_strides
from ._messages import brief
from ._operands import Operand, resident
from ._plans import Plan, execute, pixels_of
from ._types import Data, Options, Result

_UNIT_WEIGHT = 1 << 16


class Sharpness(NamedTuple):
    """Numbers, or arrays with the axes [rows and columns of tiles] [, channels]."""

    laplacian_variance: Result
    """Of the sum of the four neighbours less four times the pixel."""
    sobel_energy: Result
    """The mean of the squares of both 3x3 Sobel gradients, added."""


def bayer(a: Data, order: Order) -> Bayer:
    """A sensor's frame as the channels R, Gr, Gb and B, for any function. A quad counts only if all four are selected.

    Args:
        a: [frames...,] height, width, with a sample in each element.
        order: The colours of the first two samples in each of the first two rows.
    """
    return Bayer(*unpack(a), order)


def _plan(context: _native.Context, operands: Mapping[str, Operand], has_luma: bool, options: Options) -> Plan:
    image = operands["data"]
    layout = Layout("uint32", 1, image.shape[:2], dense_strides(image.shape[:2], 4), 0)
    outputs = {"luma": image.shape[:2]} if has_luma else {}
    return Plan(context, "camera", {"data": pixels_of(context, image)}, outputs, dict(options), layout)


def _check_samples(dtype: np.dtype[Any], purpose: str) -> None:
    if dtype.kind != "u" or dtype.itemsize > 2:
        raise TypeError(f"the data is {dtype}; {purpose} exact, so it must be uint8 or uint16")


def luma_of(a: Data, where: Data | None, chosen: Options, weights: ArrayLike) -> tuple[Inputs, float]:
    """The weighted sums of the pixels whose channels are all selected, in whole steps, and the size of a step."""
    inputs = inputs_of(a, where, chosen)
    shape, numbers = inputs.data.shape, np.asarray(weights, float)
    if len(shape) < 3 or numbers.shape != shape[-1:] or shape[-1] > MAX_CHANNELS or 0 in shape:
        raise ValueError(
            f"channel_weights is {brief(weights)} and the data has the shape {shape}; there must be one weight for "
            "each of up to 4 channels, in images of height, width and channels"
        )
    if not (np.isfinite(numbers).all() and numbers.min() >= 0):
        raise ValueError(f"channel_weights is {brief(weights)}; each must be a number, and not negative")
    _check_samples(inputs.dtype, "weighted channels are")
    inputs = of_whole_pixels(inputs)
    # The sums have 32 bits.
    scale = 2.0 ** max(math.ceil(math.log2(max(numbers.sum() - 2**-18, 1))) + 8 * inputs.dtype.itemsize - 16, 0)
    request = True, (("weights", tuple((numbers / scale).tolist())),)

    def run(image: Operand, on_device: bool) -> Any:
        operands = {"data": with_adjacent_channels(image)}
        return execute(_plan, inputs.context, operands, request, on_device=on_device)[1][0]

    if len(shape) == 3:
        luma = run(inputs.data, True)
    else:
        luma = np.stack([run(inputs.data[frame], False) for frame in np.ndindex(shape[:-3])]).reshape(shape[:-1])
    mask = None if inputs.mask is None else inputs.mask[..., 0]
    return Inputs(inputs.context, luma, np.dtype(np.uint32), mask, False), scale / _UNIT_WEIGHT


def sharpness(a: Data, grid: int | tuple[int, int] | None = None) -> Sharpness:
    """Two measures of focus, each rounded once from exact sums. The image mirrors at its edges, as in OpenCV.

    Args:
        a: Height, width [, up to 4 channels] of uint8 or uint16, or a `bayer` frame.
        grid: (rows, columns) of tiles, or as many of each, as in `Regions.tiles`. By default the whole image.
    """
    image = unmasked(a, "the image", "a pixel's neighbours cannot be left out")
    if image.ndim not in (2, 3):
        raise ValueError(f"the image has the shape {image.shape}; it must be height, width [, channels]")
    _check_samples(image.dtype, "sharpness is")
    tiles = () if grid is None else tuple(map(operator.index, np.broadcast_to(grid, 2)))
    if min(tiles, default=1) < 1:
        raise ValueError(f"grid is {brief(grid)}; it must have at least 1 tile each way")
    context = context_of(image)
    pixels = resident(context, with_adjacent_channels(as_frames(image, image.ndim == 3))[0])
    rows, columns = tiles or (1, 1)
    found = [
        execute(_plan, context, {"data": pixels}, (False, (("grid", (columns, rows)), ("channel", channel))))[0]
        for channel in range(pixels.shape[-1])
    ]
    measures = np.transpose(found).reshape(2, *tiles, *image.shape[2:])
    return Sharpness(*(measures if measures.ndim > 1 else measures.tolist()))

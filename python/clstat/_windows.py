"""Statistics of each pixel's surroundings."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _native
from ._images import as_frames, ends_in_channels, for_any_values, unmasked, with_adjacent_channels
from ._inputs import context_of
from ._operands import Operand
from ._plans import Plan, execute, options_for, pixels_of
from ._types import Data, Options, Result, Shape

_SSIM_MARGIN = 10


def _plan(
    context: _native.Context,
    operands: Mapping[str, Operand],
    kind: str,
    outputs: tuple[str, ...],
    shape: Shape,
    options: Options,
) -> Plan:
    inputs = {name: pixels_of(context, operand) for name, operand in operands.items()}
    return Plan(context, kind, inputs, dict.fromkeys(outputs, shape), options_for(options))


def _image(a: Data, name: str = "the image") -> Operand:
    return unmasked(a, name, "windows cannot leave them out")


def _frames(image: Operand, has_channels: bool) -> Operand:
    return with_adjacent_channels(as_frames(for_any_values(image), has_channels))


def local_mean_std(
    a: Data, window: int, *, has_channels: bool | None = None, on_device: bool = False
) -> tuple[Result, Result]:
    """The mean and the deviation of the square around each pixel. Edges mirror without repeating the last pixel.

    Both are float32, or float64 for float64 and integers of over 16 bits. A window with NaN or an infinity gives NaN.

    Args:
        a: [frames,] height, width [, up to 4 channels].
        window: The side of the square, which is odd and at most 511.
        has_channels: Whether the last of three axes is channels. By default it is if it has at most 4.
        on_device: Whether the results stay on the device.
    """
    image = _image(a)
    operands = {"data": _frames(image, ends_in_channels(image.shape, has_channels))}
    request = "local_mean_std", ("mean", "std"), image.shape, (("window", window),)
    mean, std = execute(_plan, context_of(image), operands, request, on_device=on_device)[1]
    return mean, std


def ssim(
    a: Data,
    other: Data,
    data_range: float | None = None,
    *,
    full: bool = False,
    has_channels: bool | None = None,
    on_device: bool = False,
) -> Any:
    """The structural similarity of Wang et al., as a mean over all 11x11 Gaussian windows, channels and frames.

    Args:
        a, other: Of one shape and type, as in `local_mean_std`.
        data_range: The distance from black to white. Only integers of up to 16 bits have a default, their type's range.
        full: Whether to return the map too, which is 10 pixels narrower and lower.
        on_device: Whether that stays on the device.
    """
    first, second = _image(a), _image(other, "the other image")
    if (first.shape, first.dtype.name) != (second.shape, second.dtype.name):
        raise ValueError(
            f"the images are {first.dtype.name} {first.shape} and {second.dtype.name} {second.shape}; "
            "they must have one type and shape"
        )
    has_channels = ends_in_channels(first.shape, has_channels)
    sides = first.ndim - has_channels - 2, first.ndim - has_channels - 1
    shape = tuple(size - _SSIM_MARGIN * (axis in sides) for axis, size in enumerate(first.shape))
    operands = {"data": _frames(first, has_channels), "other": _frames(second, has_channels)}
    request = "ssim", ("map",) if full else (), shape, (("data_range", data_range),)
    mean, maps, _ = execute(_plan, context_of(first, second), operands, request, on_device=on_device)
    return (mean, *maps) if full else mean


def clahe(a: Data, clip_limit: float = 40, grid: int | tuple[int, int] = 8, *, on_device: bool = False) -> Result:
    """A uint8 image equalised by tiles, within one level of OpenCV's CLAHE.

    Args:
        clip_limit: No level counts for more than this many times the mean count of its tile. 0 means no limit.
        grid: (rows, columns) of tiles, or as many of each, up to 256.
    """
    image = _image(a)
    if image.ndim != 2 or image.dtype != np.uint8:
        raise ValueError(f"the image is {image.dtype} {image.shape}; it must be uint8 of height and width")
    options = ("clip_limit", clip_limit), ("grid", tuple(np.broadcast_to(grid, 2).tolist()))
    request = "clahe", ("output",), image.shape, options
    result: Result = execute(_plan, context_of(image), {"data": _frames(image, False)}, request, on_device=on_device)[
        1
    ][0]
    return result

"""Gathering matched patches, and denoising."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from . import _native
from ._device_array import DeviceArray
from ._images import (
    as_frames,
    ends_in_channels,
    for_any_values,
    holds_integers,
    readable,
    unmasked,
    with_adjacent_channels,
)
from ._inputs import context_of, storable
from ._layout import Layout, dense_strides
from ._matching import DEFAULTS, Matches, check_video_shape, in_reach
from ._operands import Operand, fits, kept_on_device, on_host, resident, stored_type
from ._plans import Plan, execute, pixels_of
from ._reductions import retyped
from ._types import Array, Data, Options, Result, Shape

_MOST_DEFAULT_FRAMES = 3
"""That the denoiser looks at on either side, with any preset."""


def _plan_gather(context: _native.Context, operands: Mapping[str, Operand], options: Options) -> Plan:
    given = dict(options)
    rows, columns, neighbours, _ = operands["positions"].shape
    # Only the number of queries matters, so any search that has as many will do.
    reach = given["patch"] - 1
    given |= {"region": (0, 0, rows + reach, columns + reach), "past": neighbours - 1, "future": 0}
    features = neighbours * given["width"] ** 2 * operands["video"].shape[-1]
    shape = (features, rows, columns) if given["channels_first"] else (rows, columns, features)
    layouts = {name: pixels_of(context, operand) for name, operand in operands.items()}
    return Plan(context, "gather", layouts, {"output": shape}, given)


def _frames_matched(video: Array, positions: Array) -> tuple[Array, Array]:
    """The part of the video that has the matches, and their positions in it."""
    frames = positions[..., 0]
    is_there = (frames >= 0) & (frames < len(video))
    first = int(frames.min(initial=len(video) - 1, where=is_there))
    moved = positions.copy()
    moved[..., 0] = np.where(is_there, frames - first, -1)
    return video[first : int(frames.max(initial=first, where=is_there)) + 1], moved


def gather_patches(
    video: Data,
    positions: Matches | Data,
    *,
    patch: int = DEFAULTS["patch"],
    width: int = 1,
    fill_value: float = 0,
    channels_first: bool = False,
    on_device: bool = False,
) -> Result:
    """Copies the patches that `patch_search` matched, as a network's features.

    Args:
        video: Frames, height, width [, channels], of the size that was searched but of any type and channels.
        positions: The matches of one frame, or their positions, or any block of those.
        patch: The width of the patches that were searched.
        width: That of the patches to copy, which have the same centres. Pixels beyond the frame repeat its edge.
        fill_value: What a missing match gives.
        channels_first: Whether the result has its features before rows and columns.
        on_device: Whether the result stays on the device, as a DeviceArray.

    Returns:
        [rows, columns, neighbours * width * width * channels], of the video's type.
    """
    values = unmasked(video, "the video")
    check_video_shape(values.shape)
    places = unmasked(positions.positions if isinstance(positions, Matches) else positions, "positions")
    if places.ndim != 4 or places.shape[-1] != 3 or places.dtype.kind not in "iu" or places.size == 0:
        raise ValueError(
            f"positions is {places.dtype} of the shape {places.shape}; "
            "it must be integers [rows, columns, neighbours, 3]"
        )
    context = context_of(values, places)
    if isinstance(places, np.ndarray) or stored_type(places) != np.int32:
        places = on_host(places)
        if places.dtype != np.int32 and not -(2**31) <= int(places.min()) <= int(places.max()) < 2**31:
            raise OverflowError("a position does not fit int32, so it cannot be one that patch_search gave")
        places = storable(places.astype(np.int32, copy=False))
    if isinstance(values, np.ndarray) and not fits(context, values.nbytes):
        values, places = _frames_matched(values, on_host(places))
    frames = as_frames(for_any_values(values) if fill_value else readable(values), values.ndim == 4)
    operands = {"video": with_adjacent_channels(frames), "positions": with_adjacent_channels(places)}
    options = ("patch", patch), ("width", width), ("fill_value", fill_value), ("channels_first", channels_first)
    features = execute(_plan_gather, context, operands, (options,), on_device=on_device)[1][0]
    return retyped(features, values.dtype.newbyteorder("="))


def _plan_denoise(
    context: _native.Context, operands: Mapping[str, Operand], frames: int, shape: Shape, options: Options
) -> Plan:
    video = pixels_of(context, operands["video"])
    sizes = (frames, *video.shape[1:])
    output = Layout(
        video.type, video.channels, sizes, dense_strides(sizes, video.channels * np.dtype(video.type).itemsize), 0
    )
    return Plan(context, "denoise", {"video": video}, {"output": shape}, dict(options), output)


def denoise(
    video: Data,
    sigma: float | None = None,
    *,
    strength: float = 1.0,
    light: bool = False,
    patch: int | None = None,
    window: int | None = None,
    past: int | None = None,
    future: int | None = None,
    step: int | None = None,
    best: int | None = None,
    has_channels: bool | None = None,
    on_device: bool = False,
) -> Result:
    """Non-local means of a video or an image. The result has its shape and type.

    Args:
        video: [frames,] height, width [, channels], with up to 4 channels.
        sigma: The deviation of the noise, which is taken to be white. By default each frame's is estimated.
        strength: Above 1, less similar patches count too, which removes more noise and more detail.
        light: Whether to take the sizes for live video on a small GPU, which need no future frames.
        patch, window, past, future, step, best: As in `patch_search`. The step is at most the patch. By default they
            are 12, 21, 2, 2, 4 and 32, or with `light` 16, 8, 3, 0, 8 and 16. A smaller patch lowers the default
            step to half of it.
        has_channels: Whether the last of three axes is channels. By default it is if it has at most 4.
        on_device: Whether the result stays on the device, as a DeviceArray.
    """
    values = unmasked(video, "the video")
    shape, dtype = values.shape, values.dtype.newbyteorder("=")
    context = context_of(values)
    frames = as_frames(readable(values), ends_in_channels(shape, has_channels))
    operands = {"video": resident(context, with_adjacent_channels(frames))}
    sizes = {"patch": patch, "window": window, "past": past, "future": future, "step": step, "best": best}
    given = {name: size for name, size in sizes.items() if size is not None} | {"light": light}
    options = ("sigma", sigma), ("strength", strength), ("holds_integers", holds_integers(values)), *given.items()
    held = operands["video"]
    is_whole = isinstance(held, DeviceArray) or fits(context, held.nbytes)
    if (on_device and is_whole) or len(frames) <= 1:
        request = len(frames), shape, options
        return retyped(execute(_plan_denoise, context, operands, request, on_device=on_device)[1][0], dtype)
    # Frame by frame, Ctrl-C leaves little behind for the device to finish.
    clean = np.empty(shape, dtype)
    sides = {"past": _MOST_DEFAULT_FRAMES, "future": _MOST_DEFAULT_FRAMES} | given
    for frame in range(len(frames)):
        reach = slice(0, None) if is_whole else in_reach(frame, frame, sides)
        request = 1, shape[1:], options
        clean[frame] = execute(_plan_denoise, context, {"video": held[reach]}, request, frame - reach.start)[1][0]
    return kept_on_device(context, clean) if on_device else clean

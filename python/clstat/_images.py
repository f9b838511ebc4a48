"""What the functions on images and videos share: which axes are which, and how values are stored."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._device_array import DeviceArray, view_of
from ._inputs import is_lazy, shape_of, storable, unpack
from ._layout import MAX_CHANNELS
from ._operands import Operand, dense, on_host, own_strides, stored_type
from ._types import Shape


def ends_in_channels(shape: Shape, has_channels: bool | None) -> bool:
    """Three dimensions are an image with channels if the last is small enough, and else frames."""
    if len(shape) not in (2, 3, 4) or (has_channels is not None and len(shape) == (2 if has_channels else 4)):
        raise ValueError(
            f"the data has the shape {shape}; it must be [frames,] height, width [, channels]"
            + ("" if has_channels is None else f", and has_channels is {has_channels}")
        )
    if has_channels is None:
        return len(shape) == 4 or (len(shape) == 3 and shape[-1] <= MAX_CHANNELS)
    return has_channels


def as_frames(operand: Operand, has_channels: bool) -> Operand:
    """With the axes frames, height, width and channels."""
    shape = operand.shape
    before, after = (1,) * (3 + has_channels - len(shape)), () if has_channels else (1,)
    if not isinstance(operand, DeviceArray):
        return operand.reshape(before + shape + after)
    strides = (0,) * len(before) + operand._strides + (0,) * len(after)
    return view_of(operand, before + shape + after, strides, operand._offset)


def with_adjacent_channels(operand: Operand) -> Operand:
    is_apart = operand.shape[-1] > 1 and own_strides(operand)[-1] != stored_type(operand).itemsize
    return dense(operand) if is_apart else operand


def unmasked(a: Any, name: str, reason: str = "patches cannot leave them out") -> Operand:
    values, excluded = unpack(a)
    if excluded is not None and on_host(excluded).any():
        raise ValueError(f"{name} has masked values, but {reason}; fill them first")
    return values


def readable(operand: Operand) -> Operand:
    return operand if isinstance(operand, DeviceArray) else storable(operand)


def for_any_values(operand: Operand) -> Operand:
    """As `readable`, but 64-bit integers are stored alike whatever their values, so that others can join them."""
    if operand.dtype.itemsize < 8 or stored_type(operand) == np.float64:
        return readable(operand)
    return storable(on_host(operand)).astype(np.float64, copy=False)


def holds_integers(operand: Operand) -> bool:
    """The library cannot tell by itself, where it is given 64-bit integers as float64."""
    return operand.dtype.kind != "f"


def by_pixel(where: Any, size: Shape, has_channels: bool) -> Any:
    """A mask of an image's size, as one that broadcasts over its channels."""
    if where is None or not has_channels or shape_of(where)[-len(size) :] != size:
        return where
    if is_lazy(where):
        return where[..., None]
    values, excluded = unpack(where, is_mask=True)
    return (values if excluded is None else np.ma.MaskedArray(on_host(values), on_host(excluded)))[..., None]

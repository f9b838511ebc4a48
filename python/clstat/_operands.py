"""What is done alike to arrays on the host and on a device, and how the former get to the latter."""

from __future__ import annotations

from typing import Any, Union

import numpy as np

from . import _native
from ._device_array import DeviceArray, copied, device_array, download, view_of
from ._layout import span_of
from ._types import Array, DType, Shape
from ._waiting import copying

Operand = Union[Array, DeviceArray]

_MOST_SPAN = 8
"""A device of its own gets a view with all its gaps, up to this many times its size. NumPy is slower to close them."""


def contiguous(array: Array) -> Array:
    return np.asarray(array, array.dtype.newbyteorder("="), order="C")


def is_dense(operand: Operand) -> bool:
    return operand._is_dense if isinstance(operand, DeviceArray) else operand.flags.c_contiguous


def dense(operand: Operand) -> Operand:
    """In C order, where it is."""
    if isinstance(operand, DeviceArray):
        return operand if operand._is_dense else copied(operand)
    return contiguous(operand)


def own_strides(operand: Operand) -> Shape:
    return operand._strides if isinstance(operand, DeviceArray) else operand.strides


def memory_order(operand: Operand) -> list[int]:
    """The axes, from the one with the longest steps to the one with the shortest."""
    steps = [abs(stride) if size > 1 else 0 for size, stride in zip(operand.shape, own_strides(operand))]
    return sorted(range(operand.ndim), key=lambda axis: (steps[axis] != 0, -steps[axis]))


def broadcast(operand: Operand, shape: Shape) -> Operand:
    if operand.shape == shape:
        return operand
    if not isinstance(operand, DeviceArray):
        return np.broadcast_to(operand, shape)
    strides = tuple(stride if size > 1 else 0 for size, stride in zip(operand._shape, operand._strides))
    return view_of(operand, shape, strides, operand._offset)


def on_host(operand: Operand) -> Array:
    return download(operand) if isinstance(operand, DeviceArray) else operand


def stored_type(operand: Operand) -> DType:
    if isinstance(operand, DeviceArray):
        return operand._stored
    return operand.dtype if operand.dtype.isnative else operand.dtype.newbyteorder("=")


def transposed(operand: Operand, order: Shape) -> Operand:
    if not isinstance(operand, DeviceArray):
        return operand.transpose(order)
    shape, strides = (tuple(values[axis] for axis in order) for values in (operand._shape, operand._strides))
    return view_of(operand, shape, strides, operand._offset)


def _too_large(context: _native.Context, size: int) -> MemoryError:
    return MemoryError(
        f"an array of {size} bytes must be on {context.describe()['name']} in one piece, "
        f"but its largest has {context.max_array_bytes}"
    )


def fits(context: _native.Context, size: int) -> bool:
    """One that is read in place may need a few bytes before it."""
    return size + 128 <= context.max_array_bytes


def placed(context: _native.Context, array: Array) -> Array:
    """The array, if the device can take it as it lies, and else a copy that it can. Raises MemoryError without one."""
    is_contiguous = array.flags.c_contiguous
    span = array.nbytes if is_contiguous else span_of(array.shape, array.strides, array.itemsize)[1]
    is_compact = is_contiguous or span <= _MOST_SPAN * array.nbytes
    if array.dtype.isnative and fits(context, span) and (is_compact or context.shares_memory):
        return array
    if not fits(context, array.nbytes):
        raise _too_large(context, array.nbytes)
    return contiguous(array)


def _upload_as_it_lies(context: _native.Context, values: Array, dtype: DType | None = None) -> DeviceArray:
    buffer = copying(values.nbytes, lambda: context.upload(values))
    if values.flags.c_contiguous:
        return device_array(context, buffer, values.shape, values.dtype, dtype)
    before, _ = span_of(values.shape, values.strides, values.itemsize)
    return device_array(context, buffer, values.shape, values.dtype, dtype, values.strides, before)


def upload(context: _native.Context, values: Array, dtype: DType | None = None) -> DeviceArray:
    """In C order."""
    if values.nbytes > context.max_array_bytes:
        raise _too_large(context, values.nbytes)
    return _upload_as_it_lies(context, contiguous(values), dtype)


def resident(context: _native.Context, operand: Operand) -> Operand:
    """The operand where several runs can read it without a copy each, if it fits there."""
    if isinstance(operand, DeviceArray) or not fits(context, operand.nbytes):
        return operand
    values = placed(context, operand)
    return values if context.shares_memory else _upload_as_it_lies(context, values)


def kept_on_device(context: _native.Context, result: Any) -> Any:
    """An array of results that was put together on the host, on the device. Anything else stays as it is."""
    if not isinstance(result, np.ndarray):
        return result
    return upload(context, result.view(np.uint8) if result.dtype == bool else result, result.dtype)

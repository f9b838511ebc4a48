"""Arrays in a device's memory."""

from __future__ import annotations

import math
import operator
from functools import lru_cache
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._devices import Device, device_of
from ._layout import dense_strides
from ._messages import brief
from ._types import Array, DType, Shape
from ._waiting import copying


class DeviceArray:
    """An array that stays on a device between calls. `to_device` makes one, and every function takes it.

    No function changes it. Integers and slices with positive steps give views of it, and `get()` or `numpy.asarray`
    a copy on the host. One that was made of a masked array keeps the mask.
    """

    __slots__ = ("_buffer", "_context", "_dtype", "_excluded", "_key", "_offset", "_shape", "_stored", "_strides")

    _buffer: _native.Buffer
    _context: _native.Context
    _dtype: DType
    _stored: DType
    """The type on the device, which has neither bool nor 64-bit integers."""
    _shape: Shape
    _strides: Shape
    _offset: int
    _excluded: DeviceArray | None
    _key: str
    """The layout, for the cache of plans. A string keeps its hash."""

    def __init__(self) -> None:
        raise TypeError("a DeviceArray comes from clstat.to_device()")

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def dtype(self) -> DType:
        return self._dtype

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        return math.prod(self._shape)

    @property
    def device(self) -> Device:
        return device_of(self._context)

    def get(self) -> Array:
        """A copy on the host: a masked array, if it was made of one."""
        values = download(self).astype(self._dtype, copy=False)
        return values if self._excluded is None else np.ma.MaskedArray(values, self._excluded.get())

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("a DeviceArray cannot reach the host without a copy")
        return np.asanyarray(self.get(), dtype)

    def __len__(self) -> int:
        if not self._shape:
            raise TypeError("an array of 0 dimensions has no length")
        return self._shape[0]

    def __getitem__(self, index: Any) -> DeviceArray:
        parts = list(index) if isinstance(index, tuple) else [index]
        spare = self.ndim - sum(part is not None and part is not Ellipsis for part in parts)
        dots = [place for place, part in enumerate(parts) if part is Ellipsis] or [len(parts)]
        if spare < 0 or len(dots) > 1:
            raise IndexError(f"too many indices for an array of shape {self._shape}")
        parts[dots[0] : dots[0] + 1] = [slice(None)] * spare

        axes = zip(self._shape, self._strides)
        kept: list[tuple[int, int]] = []
        offset = self._offset
        for part in parts:
            size, stride = (1, 0) if part is None else next(axes)
            if part is None or (isinstance(part, slice) and (part.step is None or part.step > 0)):
                chosen = range(size)[part or slice(None)]
                kept.append((len(chosen), stride * chosen.step))
                offset += stride * chosen.start
            elif isinstance(part, (int, np.integer)) and not isinstance(part, bool):
                if not -size <= operator.index(part) < size:
                    raise IndexError(f"index {part} is out of bounds for an axis of size {size}")
                offset += stride * (operator.index(part) % size)
            else:
                raise IndexError(f"a DeviceArray takes integers and slices with positive steps, not {brief(part)}")
        view = view_of(self, tuple(size for size, _ in kept), tuple(stride for _, stride in kept), offset)
        view._excluded = None if self._excluded is None else self._excluded[index]
        return view

    def __reduce__(self) -> NoReturn:
        raise TypeError("a DeviceArray belongs to its process and cannot be pickled; send its get() instead")

    def __repr__(self) -> str:
        return f"<DeviceArray {self._dtype} {self._shape} on {self.device.name}>"


@lru_cache(maxsize=256)
def _strides_and_key(shape: Shape, stored: DType, strides: Shape | None, offset: int) -> tuple[Shape, str]:
    strides = dense_strides(shape, stored.itemsize) if strides is None else strides
    return strides, f"{stored.char}{shape}{strides}{offset}"


def device_array(
    context: _native.Context,
    buffer: _native.Buffer,
    shape: Shape,
    stored: DType,
    dtype: DType | None = None,
    strides: Shape | None = None,
    offset: int = 0,
) -> DeviceArray:
    array = object.__new__(DeviceArray)
    array._context, array._buffer = context, buffer
    array._shape, array._offset = shape, offset
    array._stored, array._dtype = stored, stored if dtype is None else dtype
    array._strides, array._key = _strides_and_key(shape, stored, strides, offset)
    array._excluded = None
    return array


def view_of(array: DeviceArray, shape: Shape, strides: Shape, offset: int) -> DeviceArray:
    return device_array(array._context, array._buffer, shape, array._stored, array._dtype, strides, offset)


def download(array: DeviceArray) -> Array:
    """The stored values, in C order."""
    if array.size == 0:
        return np.empty(array._shape, array._stored)
    reaches = [(size - 1) * stride for size, stride in zip(array._shape, array._strides)]
    before = -sum(reach for reach in reaches if reach < 0)
    span = np.empty(sum(map(abs, reaches)) + array._stored.itemsize, np.uint8)
    copying(span.size, lambda: array._context.download(array._buffer, array._offset - before, span))
    return np.asarray(np.ndarray(array._shape, array._stored, span, before, array._strides), order="C")

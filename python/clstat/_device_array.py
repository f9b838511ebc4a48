"""Arrays in a device's memory."""

from __future__ import annotations

import math
import operator
from functools import lru_cache
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._cuda import DLPACK_CPU, DLPACK_CUDA, DLPACK_OPENCL, link_of
from ._devices import Device, device_of
from ._layout import dense_strides, fold, span_of
from ._messages import brief
from ._types import Array, DType, Shape
from ._waiting import copying

POOLED_BYTES = 1 << 18
"""Results from this size up come to the host in pooled memory. Smaller ones are not given fresh pages anyway."""
_MAX_COPIED_DIMENSIONS = 8


class DeviceArray:
    """An array that stays on a device between calls. `to_device` makes one, and every function takes it.

    No function changes it. Integers and slices give views of it, and `get()` or `numpy.asarray` a copy on the host. On
    an NVIDIA GPU, the `from_dlpack` of PyTorch, CuPy or JAX takes it. One made of a masked array keeps the mask.
    """

    __slots__ = (
        "_buffer",
        "_context",
        "_dtype",
        "_excluded",
        "_is_dense",
        "_key",
        "_offset",
        "_shape",
        "_stored",
        "_strides",
        "_was_bfloat16",
    )

    _buffer: _native.Buffer
    _context: _native.Context
    _dtype: DType
    _stored: DType
    """The type in memory. Functions read neither bool nor 64-bit integers, and write counts in 32 bits."""
    _shape: Shape
    _strides: Shape
    _offset: int
    _is_dense: bool
    _was_bfloat16: bool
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
        is_widened = self._stored.kind in "iu" and self._dtype.itemsize > self._stored.itemsize and _is_large(self)
        values = typed(download(copied(self, self._dtype) if is_widened else self), self._dtype)
        return values if self._excluded is None else np.ma.MaskedArray(values, self._excluded.get())

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("a DeviceArray cannot reach the host without a copy")
        return np.asanyarray(self.get(), dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        link = link_of(self._context)
        return (DLPACK_OPENCL, self._context.device_index() or 0) if link is None else (DLPACK_CUDA, link.ordinal)

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """The array's work has ended, so no stream needs to wait."""
        if self._excluded is not None:
            raise BufferError("the array has a mask, which a tensor would lose; use its get()")
        if dl_device is not None and dl_device[0] == DLPACK_CPU and copy is not False:
            return self.get().__dlpack__()
        link = link_of(self._context)
        if link is None or (dl_device is not None and tuple(dl_device) != (DLPACK_CUDA, link.ordinal)):
            raise BufferError(
                f"the array is on {self.device.name}, and only CUDA on the same GPU can take it in place; use its get()"
            )
        item = self._dtype.itemsize
        is_ready = item == self._stored.itemsize and self._dtype.kind in (self._stored.kind, "b")
        is_ready = is_ready and all(stride >= 0 and stride % item == 0 for stride in self._strides)
        if copy is False and not (is_ready and self._buffer.is_shared_with_cuda):
            raise BufferError("CUDA cannot take this array without a copy on the device")
        array = self if is_ready and not copy else copied(self, self._dtype)
        strides, span = [stride // item for stride in array._strides], span_of(array._shape, array._strides, item)[1]
        tensor = self._context.to_cuda(
            link.ordinal, array._buffer, self._dtype.name, array._shape, strides, array._offset if span else 0, span
        )
        return tensor.__dlpack__(max_version=max_version)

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
            if part is None or isinstance(part, slice):
                chosen = range(size)[part or slice(None)]
                kept.append((len(chosen), stride * chosen.step))
                offset += stride * chosen.start if chosen else 0
            elif isinstance(part, (int, np.integer)) and not isinstance(part, bool):
                if not -size <= operator.index(part) < size:
                    raise IndexError(f"index {part} is out of bounds for an axis of size {size}")
                offset += stride * (operator.index(part) % size)
            else:
                raise IndexError(f"a DeviceArray takes integers and slices, not {brief(part)}")
        view = view_of(self, tuple(size for size, _ in kept), tuple(stride for _, stride in kept), offset)
        view._excluded = None if self._excluded is None else self._excluded[index]
        return view

    def __reduce__(self) -> NoReturn:
        raise TypeError("a DeviceArray belongs to its process and cannot be pickled; send its get() instead")

    def __repr__(self) -> str:
        return f"<DeviceArray {self._dtype} {self._shape} on {self.device.name}>"


@lru_cache(maxsize=256)
def _described(shape: Shape, stored: DType, strides: Shape | None, offset: int) -> tuple[Shape, bool, str]:
    dense = dense_strides(shape, stored.itemsize)
    strides = dense if strides is None else strides
    is_dense = 0 in shape or all(size == 1 or a == b for size, a, b in zip(shape, strides, dense))
    return strides, is_dense, f"{stored.char}{shape}{strides}{offset}"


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
    array._strides, array._is_dense, array._key = _described(shape, stored, strides, offset)
    array._excluded, array._was_bfloat16 = None, False
    return array


def view_of(array: DeviceArray, shape: Shape, strides: Shape, offset: int) -> DeviceArray:
    view = device_array(array._context, array._buffer, shape, array._stored, array._dtype, strides, offset)
    view._was_bfloat16 = array._was_bfloat16
    return view


def typed(values: Array, dtype: DType) -> Array:
    """Stored values in the type that the caller knows them by."""
    return values.view(bool) if dtype.kind == "b" and values.itemsize == 1 else values.astype(dtype, copy=False)


def _is_large(array: DeviceArray) -> bool:
    """Whether a discrete GPU would rearrange it sooner than the host."""
    return array.size * array._stored.itemsize >= POOLED_BYTES and not array._context.shares_memory


def copied(
    array: DeviceArray, dtype: DType | None = None, stored_as: str | None = None, squares: bool = False
) -> DeviceArray:
    """A copy on the device, in C order. With a type, it is stored in that."""
    stored = array._stored if dtype is None or dtype.kind == "b" else dtype
    axes = fold(array._shape, (), [array._strides])
    if len(axes) > _MAX_COPIED_DIMENSIONS:
        raise ValueError(f"the array has {len(axes)} strided axes; a device takes up to {_MAX_COPIED_DIMENSIONS}")
    sizes, strides = [axis.size for axis in axes] or [1], [axis.strides[0] for axis in axes] or [0]
    source = array._buffer, stored_as or array._stored.name, sizes, strides, array._offset
    buffer = array._context.dense_copy(*source, stored.name, squares)
    return device_array(array._context, buffer, array._shape, stored, array._dtype if dtype is None else dtype)


def download(array: DeviceArray) -> Array:
    """The stored values, in C order."""
    if array.size == 0:
        return np.empty(array._shape, array._stored)
    if not array._is_dense and _is_large(array):
        array = copied(array)
    context, buffer = array._context, array._buffer
    before, size = span_of(array._shape, array._strides, array._stored.itemsize)
    start = array._offset - before
    if size >= POOLED_BYTES:
        span = copying(size, lambda: context.read(buffer, start, size))
    else:
        span = np.empty(size, np.uint8)
        copying(size, lambda: context.download(buffer, start, span))
    return np.asarray(np.ndarray(array._shape, array._stored, span, before, array._strides), order="C")

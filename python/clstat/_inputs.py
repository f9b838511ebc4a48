"""Turns what users have into arrays that the device can read."""

from __future__ import annotations

import sys
import weakref
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from . import _native
from ._bayer import Bayer, whole_pixels
from ._containers import by_name, holds_arrays, is_container, stacked
from ._device_array import DeviceArray, device_array, download
from ._devices import Device, context_for
from ._operands import Operand, broadcast, dense, on_host, stored_type, transposed, upload
from ._selection import for_bfloat16, judges_values, selected_by_value
from ._tensors import from_dlpack, is_bfloat16
from ._types import Array, Data, DType, Options, Shape

ELEMENT_TYPES = frozenset(map(np.dtype, ["u1", "i1", "u2", "i2", "u4", "i4", "f2", "f4", "f8"]))


class Inputs:
    """Data, and perhaps a mask that broadcasts to it. They are of the device's types, but for the byte order."""

    __slots__ = ("context", "data", "dtype", "is_inverted", "mask", "other", "selection")

    def __init__(
        self,
        context: _native.Context,
        data: Operand,
        dtype: DType,
        mask: Operand | None,
        is_inverted: bool,
        selection: Options = (),
        other: Operand | None = None,
    ) -> None:
        self.context = context
        self.data = data
        self.dtype = dtype
        """The caller's, which results follow."""
        self.mask = mask
        self.is_inverted = is_inverted
        """Whether the mask marks what to leave out."""
        self.selection = selection
        """The rules that the library has yet to apply. Values that had to be converted were judged before that."""
        self.other = other
        """To be subtracted from the data."""

    def operands(self) -> dict[str, Operand]:
        operands = {"data": self.data} if self.mask is None else {"data": self.data, "mask": self.mask}
        return operands if self.other is None else operands | {"other": self.other}

    def each(self, change: Callable[[Operand], Operand]) -> Inputs:
        """With every array changed alike. The mask is given all the data's axes first."""
        mask = None if self.mask is None else change(self.mask[(None,) * (self.data.ndim - self.mask.ndim) + (...,)])
        other = None if self.other is None else change(self.other)
        return Inputs(self.context, change(self.data), self.dtype, mask, self.is_inverted, self.selection, other)

    def transposed(self, order: Shape) -> Inputs:
        return self.each(lambda operand: transposed(operand, order))

    def part(self, box: tuple[slice, ...]) -> Inputs:
        index: Any = (*box, ...)
        return self.each(lambda operand: broadcast(operand, self.data.shape)[index])

    def dense(self) -> Inputs:
        """A copy, with a mask of the full shape: any of its axes can be joined."""
        return self.each(lambda operand: dense(broadcast(operand, self.data.shape)))


def is_lazy(a: object, on_device: bool = False) -> bool:
    """Whether it is a Dask array, whose results cannot stay on a device."""
    if "dask.array" not in sys.modules or not isinstance(a, getattr(sys.modules["dask.array"], "Array", ())):
        return False
    if on_device:
        raise ValueError("on_device needs an array in memory; the results of a Dask array are Dask arrays")
    return True


@lru_cache(maxsize=8)
def _context_within(context: Any, device: Any) -> _native.Context:
    return _native.Context.adopt(context.int_ptr, device.int_ptr)


_pyopencl_views: dict[int, tuple[Any, DeviceArray]] = {}
"""The memory and the view of each PyOpenCL array that is alive, by its id. Making one takes longer than a call."""


def _view_of_pyopencl(array: Any) -> DeviceArray:
    memory, view = _pyopencl_views.get(id(array), (None, None))
    if view is None:
        weakref.finalize(array, _pyopencl_views.pop, id(array), None)
    elif memory is array.base_data and view._shape == array.shape:
        return view
    buffer = _native.Buffer.adopt(array.base_data.int_ptr, array.base_data)
    context = _context_within(array.context, array.context.devices[0] if array.queue is None else array.queue.device)
    stored = np.dtype(np.uint8) if array.dtype == bool else array.dtype
    view = device_array(context, buffer, array.shape, stored, array.dtype, array.strides, array.offset)
    _pyopencl_views[id(array)] = array.base_data, view
    return view


def _from_pyopencl(array: Any, is_mask: bool) -> Operand:
    if not hasattr(array.base_data, "int_ptr"):
        # It is empty, or in shared virtual memory.
        return np.empty(array.shape, array.dtype) if array.size == 0 else np.asarray(array.get())
    view = _view_of_pyopencl(array)
    array.finish()
    if array.queue is not None:
        array.queue.finish()
    if view._stored not in ELEMENT_TYPES:
        return view.get()
    if view._dtype.kind == "b" and not is_mask and (stored := download(view)).max(initial=0) > 1:
        return upload(view._context, storable(stored.view(bool)), view._dtype)
    return view


def _unpack_item(item: Any) -> tuple[Array, Array | None]:
    values, excluded = unpack(item.compute() if is_lazy(item) else item)
    return on_host(values).astype(values.dtype, copy=False), None if excluded is None else on_host(excluded)


def unpack(a: Any, is_mask: bool = False) -> tuple[Operand, Operand | None]:
    """An array's values, and its mask of those to leave out if it has one."""
    if type(a) is np.ndarray:
        # JAX gives NumPy that type.
        return a.astype(np.float32) if a.dtype.kind == "V" and is_bfloat16(a) else a, None
    if isinstance(a, DeviceArray):
        return (a, a._excluded) if a._stored in ELEMENT_TYPES else (a.get(), None)
    if isinstance(a, Bayer):
        return a._unpacked()
    if isinstance(a, np.ma.MaskedArray):
        return np.asarray(a.data), None if a.mask is np.ma.nomask else np.asarray(a.mask)
    if isinstance(a, np.ndarray):
        # astropy has a masked array of its own.
        masked: Any = a
        return (np.asarray(masked.unmasked), masked.mask) if hasattr(a, "unmasked") else (np.asarray(a), None)
    if isinstance(a, getattr(sys.modules.get("pyopencl.array"), "Array", ())):
        return _from_pyopencl(a, is_mask), None
    if is_lazy(a):
        raise TypeError("a Dask array is not taken here; compute() it first, or call the function in map_blocks()")
    if hasattr(a, "__dlpack_device__"):
        return unpack(from_dlpack(a))
    if is_container(a) and holds_arrays(a):
        return stacked(a, _unpack_item)
    array = np.asanyarray(a)
    if array.dtype == object and array.ndim == 0 and not isinstance(a, int):
        raise TypeError(f"NumPy cannot make an array of numbers from a {type(a).__name__}")
    return unpack(array)


def shape_of(a: Any) -> Shape:
    if type(a) is DeviceArray:
        return a._shape
    shape = getattr(a, "shape", None)
    return unpack(a)[0].shape if shape is None else tuple(shape)


def _ends(values: Array, where: Array | bool) -> tuple[int, int]:
    return int(values.min(initial=0, where=where)), int(values.max(initial=0, where=where))


def _in_32_bits(values: Array, where: Array | bool) -> Array | None:
    """64-bit integers in 32 bits, if those hold all the selected ones."""
    low, high = _ends(values, where)
    if values.dtype.kind == "i" and low >= -(2**31) and high < 2**31:
        return values.astype(np.int32, order="C")
    return values.astype(np.uint32, order="C") if low >= 0 and high < 2**32 else None


def _in_float64(values: Array, where: Array | bool) -> Array:
    low, high = _ends(values, where)
    if max(-low, high) > 2**53:
        raise OverflowError(
            f"the data holds {low if -low > high else high}, but 64-bit integers must lie within +-2**53 to be exact; "
            "subtract an offset, or accept rounding with astype(float)"
        )
    return values.astype(np.float64, order="C")


def is_wide(dtype: DType) -> bool:
    """Whether it is an integer type that the device lacks."""
    return dtype.itemsize == 8 and dtype.kind in "iu"


def _selected(mask: Operand | None, is_inverted: bool) -> Array | bool:
    return True if mask is None else np.asarray((on_host(mask) != 0) != is_inverted)


def storable(values: Array, mask: Operand | None = None, is_inverted: bool = False, keeps_all: bool = False) -> Array:
    """In a type of the device's that holds the selected values exactly; and with `keeps_all`, the others roughly."""
    dtype = values.dtype
    if dtype in ELEMENT_TYPES or dtype.newbyteorder("=") in ELEMENT_TYPES:
        return values
    if dtype.kind == "b":
        # Any byte but 0 is True. Pillow's are 255.
        stored = values.view(np.uint8)
        return stored if stored.max(initial=0) <= 1 else np.asarray(stored != 0).view(np.uint8)
    if is_wide(dtype):
        selected = _selected(mask, is_inverted)
        narrow = _in_32_bits(values, keeps_all or selected)
        return _in_float64(values, selected) if narrow is None else narrow
    raise TypeError(f"the data is {dtype}; it must be bool, integers of up to 64 bits, or floats of 16 to 64 bits")


def _check_not_weights(mask: Array) -> None:
    if mask.dtype.kind == "f" and (fractions := mask[np.floor(mask) < mask]).size:
        raise ValueError(
            f"where holds {fractions[0]}, but it only selects values and cannot give them weights; "
            "give `where > 0` to select by it, or use sigma_clip's weights for a weighted mean along an axis"
        )


def _mask_of(where: Any, shape: Shape) -> Operand:
    mask, excluded = unpack(where, is_mask=True)
    own = mask.shape
    if own != shape and (len(own) > len(shape) or any(m not in (1, n) for m, n in zip(own[::-1], shape[::-1]))):
        raise ValueError(f"where has the shape {own}, which does not broadcast to the data's {shape}")
    if excluded is not None:
        mask = np.where(on_host(excluded), np.zeros((), stored_type(mask)), on_host(mask))
    if isinstance(mask, DeviceArray):
        if mask._stored.itemsize == 1:
            return mask
        mask = download(mask)
    if mask.dtype.kind not in "biuf":
        raise TypeError(f"where is {mask.dtype}; it must be bool, or numbers that select unless they are 0")
    if 0 in mask.strides:
        mask = mask[tuple(slice(1 if stride == 0 else None) for stride in mask.strides)]
    _check_not_weights(mask)
    return np.asarray(mask if mask.itemsize == 1 else mask != 0).view(np.uint8)


def context_of(*operands: Operand | None) -> _native.Context:
    """That of the operands on a device, or else the current one."""
    context = None
    for operand in operands:
        if isinstance(operand, DeviceArray):
            if context is not None and operand._context is not context:
                raise ValueError("the arrays are on different devices, or in different OpenCL contexts")
            context = operand._context
    return context or context_for()


def inputs_of(a: Any, where: Any = None, selection: Options = (), keeps_all: bool = False) -> Inputs:
    """With `keeps_all`, values that are left out must reach the device too."""
    if selection and is_bfloat16(a[0] if is_container(a) and len(a) else a):
        selection = for_bfloat16(selection)
    if type(a) is DeviceArray and where is None and a._stored in ELEMENT_TYPES:
        return Inputs(a._context, a, a._dtype, a._excluded, a._excluded is not None, selection)
    where = by_name(where, a, "where")
    if selection and is_container(a) and judges_values(selection) and len({getattr(i, "dtype", None) for i in a}) > 1:
        # Stacking would widen some of the items.
        def judged(item: Any) -> tuple[Array, Array]:
            values, excluded = _unpack_item(item)
            return values, ~(selected_by_value(values, selection) & _selected(excluded, True))

        return inputs_from(*stacked(a, judged), where, selection[-1:], keeps_all)
    inputs = inputs_from(*unpack(a), where, selection, keeps_all)
    return of_whole_pixels(inputs) if isinstance(a, Bayer) else inputs


def of_whole_pixels(inputs: Inputs) -> Inputs:
    """With a mask in place of the selection, which takes a pixel only if it takes all its channels."""
    mask = whole_pixels(inputs.data, _selected(inputs.mask, inputs.is_inverted), inputs.selection)
    # The library still judges the NaN policy's name.
    rest = tuple(rule for rule in inputs.selection if rule[0] == "nan_policy")
    return Inputs(inputs.context, inputs.data, inputs.dtype, mask if mask is None else mask.view(np.uint8), False, rest)


def inputs_from(
    values: Operand, excluded: Operand | None, where: Any, selection: Options = (), keeps_all: bool = False
) -> Inputs:
    """Of what `unpack` gives."""
    shape = values.shape
    is_inverted = excluded is not None and (where is None or where is True)
    if is_inverted:
        mask: Operand | None = _mask_of(excluded, shape)
    else:
        mask = None if where is None or where is True else _mask_of(where, shape)
        if mask is not None and excluded is not None:
            mask = _mask_of((on_host(mask) != 0) & (on_host(excluded) == 0), shape)
    if isinstance(values, DeviceArray):
        return Inputs(context_of(values, mask), values, values._dtype, mask, is_inverted, selection)
    dtype = values.dtype if values.dtype.isnative else values.dtype.newbyteorder("=")
    context = context_of(mask)
    if selection and is_wide(dtype) and judges_values(selection):
        if (narrow := _in_32_bits(values, keeps_all or _selected(mask, is_inverted))) is not None:
            return Inputs(context, narrow, dtype, mask, is_inverted, selection)
        selected = _mask_of(selected_by_value(values, selection) & _selected(mask, is_inverted), shape)
        if keeps_all:
            return Inputs(context, storable(values, selected, False, True), dtype, mask, is_inverted, selection)
        mask, is_inverted, selection = selected, False, selection[-1:]
    return Inputs(context, storable(values, mask, is_inverted, keeps_all), dtype, mask, is_inverted, selection)


def to_device(a: Data, device: Device | int | str | None = None) -> DeviceArray:
    """Copies an array to a device, where any number of calls can use it.

    Args:
        a: Any array that the functions take, but a Dask array. One that is on the device already is not copied:
            of a PyOpenCL array this makes a view, which does not wait for that array's queue again. A CUDA tensor
            is copied on its GPU.
        device: As for `use_device`. By default the current device, or the one that the array is on.
    """
    values, excluded = (a, a._excluded) if isinstance(a, DeviceArray) else unpack(a)
    if isinstance(values, DeviceArray):
        if device is None or values._context is context_for(device):
            return values
        values = np.ma.getdata(values.get())
    context = context_for(device)
    array = upload(context, storable(values, excluded, True), values.dtype.newbyteorder("="))
    array._was_bfloat16 = is_bfloat16(a)
    if excluded is not None:
        array._excluded = upload(context, storable(on_host(excluded)), np.dtype(bool))
    return array

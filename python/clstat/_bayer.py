"""Bayer frames, and the selection of whole pixels."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike

from ._device_array import DeviceArray, view_of
from ._layout import dense_strides
from ._messages import brief
from ._operands import Operand, dense, on_host, own_strides
from ._selection import judges_values, selected_by_value
from ._types import Array, DType, Options, Shape

Order = Literal["rggb", "bggr", "grbg", "gbrg"]


class Bayer:
    """A Bayer frame as four channels of half its size. `bayer` makes one, and every function takes it."""

    def __init__(self, samples: Operand, excluded: Operand | None, order: Order) -> None:
        if not isinstance(order, str) or order.lower() not in ("rggb", "bggr", "grbg", "gbrg"):
            raise ValueError(f"order is {brief(order)}; it must be 'rggb', 'bggr', 'grbg' or 'gbrg'")
        if samples.ndim < 2 or samples.shape[-1] % 2 or samples.shape[-2] % 2:
            raise ValueError(f"the frame has the shape {samples.shape}; it must end in an even height and width")
        self._samples, self._excluded, self._red = samples, excluded, order.lower().index("r")

    @property
    def shape(self) -> Shape:
        *frames, height, width = self._samples.shape
        return *frames, height // 2, width // 2, 4

    @property
    def dtype(self) -> DType:
        return self._samples.dtype

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.asarray(self._quads(self._samples), dtype)

    def _quads(self, samples: Operand) -> Operand:
        """Every order is a mirror image of RGGB."""
        *frames, down, across = own_strides(samples)
        shape, strides = (*self.shape[:-1], 2, 2), (*frames, 2 * down, 2 * across, down, across)
        mirror = ..., slice(None, None, -1 if self._red >= 2 else 1), slice(None, None, -1 if self._red % 2 else 1)
        if not isinstance(samples, DeviceArray):
            return np.lib.stride_tricks.as_strided(samples, shape, strides, writeable=False)[mirror].reshape(self.shape)
        quads = dense(view_of(samples, shape, strides, samples._offset)[mirror])
        assert isinstance(quads, DeviceArray)
        return view_of(quads, self.shape, dense_strides(self.shape, quads._stored.itemsize), quads._offset)

    def _unpacked(self) -> tuple[Operand, Operand | None]:
        excluded = None if self._excluded is None else on_host(self._quads(self._excluded)).any(-1, keepdims=True)
        return self._quads(self._samples), None if excluded is None else np.broadcast_to(excluded, self.shape)


def whole_pixels(values: Operand, selected: Array | bool, chosen: Options) -> Any:
    """A mask of the pixels whose channels, along the last axis, are all selected; or None for all of them."""
    if judges_values(chosen):
        selected = selected & selected_by_value(on_host(values), chosen)
    if dict(chosen).get("nan_policy") == "omit" and values.dtype.kind == "f":
        selected = selected & np.isfinite(on_host(values))
    return None if selected is True else np.atleast_1d(selected).all(-1, keepdims=True)

"""Images that go with the data, such as a dark or a flat, in the type that the library works in."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _native
from ._device_array import DeviceArray
from ._inputs import unpack
from ._layout import Layout
from ._operands import Operand, on_host, stored_type
from ._plans import strides_of, tensor_of
from ._types import DType, Shape


def real_type(data: Operand) -> DType:
    """float32, or float64 for what that cannot hold."""
    return np.promote_types(stored_type(data), np.float32)


def companion(given: Any, name: str, shape: Shape, dtype: DType) -> Operand:
    """Of this shape, or of its last two axes, or a number. Masked values become NaN, which leaves their pixels out."""
    values, excluded = unpack(given)
    if values.shape not in (shape, shape[-2:], ()):
        raise ValueError(
            f"{name} has the shape {values.shape}, but the data has {shape}; the images must be of one size"
        )
    if values.dtype.kind not in "biuf":
        raise TypeError(f"{name} is {values.dtype}; it must be numbers")
    if isinstance(values, DeviceArray) and stored_type(values) == dtype and excluded is None:
        return values
    reals = on_host(values).astype(dtype, copy=False)
    return reals if excluded is None else np.where(on_host(excluded), dtype.type(np.nan), reals)


def layouts_of(context: _native.Context, operands: Mapping[str, Operand]) -> dict[str, Layout]:
    """Each is broadcast to the last two axes of the data, or if it has more, to all."""
    whole = operands["data"].shape
    shapes = {name: whole if operand.ndim > 2 else whole[-2:] for name, operand in operands.items()}
    return {
        name: tensor_of(context, operand, shapes[name], strides_of(operand, shapes[name]))
        for name, operand in operands.items()
    }

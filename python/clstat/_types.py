"""Names for the types that signatures share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, Optional, Protocol, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> tuple[Any, int]: ...


class SupportsOpenCL(Protocol):
    """A pyopencl.array.Array."""

    @property
    def base_data(self) -> Any: ...


Array = NDArray[Any]
DType = np.dtype[Any]
Shape = tuple[int, ...]
Names = tuple[str, ...]

Data = Union[ArrayLike, SupportsDLPack, SupportsOpenCL]
"""Anything that NumPy converts, a DeviceArray, a PyOpenCL or Dask array, or a tensor on the CPU or in CUDA."""

Result = Any
"""As with NumPy, the arguments decide: a number of a whole array, an array along axes, a Dask array of a Dask array."""

Axis = Union[int, str, Sequence[Union[int, str]], None]
"""A name is that of a DataArray's dimension."""

Range = Optional[tuple[float, float]]
NanPolicy = Literal["propagate", "omit"]

Options = tuple[tuple[str, Any], ...]
"""Names and values for the binding. They are pairs, and no dict, so as to be part of a cache's key."""

named = tuple.__new__
"""Makes a named tuple of all its fields, in a third of the time that its class takes."""

"""Takes the tensors of PyTorch, CuPy, JAX and other libraries, by DLPack."""

from __future__ import annotations

import sys
from contextlib import nullcontext
from typing import Any

import numpy as np

from ._cuda import DLPACK_CPU, DLPACK_CUDA, context_on
from ._device_array import DeviceArray, copied, device_array
from ._types import Array

_HOST_MEMORY = (DLPACK_CPU, 3, 11)
"""Ordinary memory, and that which CUDA and ROCm have pinned."""
_CUDA_MEMORY = (DLPACK_CUDA, 13)
"""A GPU's own, and managed memory."""

_TYPES = {
    np.dtype(code).name: np.dtype(code)
    for code in ["?", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"]
}
_TYPES["bfloat16"] = np.dtype(np.uint16)


def is_bfloat16(a: Any) -> bool:
    """Such values are widened to float32, which holds them exactly."""
    return a._was_bfloat16 if isinstance(a, DeviceArray) else str(getattr(a, "dtype", "")).endswith("bfloat16")


def _from_cuda(tensor: Any, ordinal: int, torch: Any) -> DeviceArray:
    context, link = context_on(ordinal)
    # PyTorch exports only from its current device.
    with torch.cuda.device(ordinal) if torch and torch.cuda.current_device() != ordinal else nullcontext():
        capsule = tensor.__dlpack__(stream=link.stream)
    buffer, name, shape, strides, offset = context.from_cuda(capsule)
    if name not in _TYPES:
        raise TypeError(f"the tensor is {name}; it must be bool, integers, bfloat16, float16, float32 or float64")
    dtype = _TYPES[name]
    array = device_array(context, buffer, shape, _TYPES["uint8"] if name == "bool" else dtype, dtype, strides, offset)
    if name == "bfloat16":
        array = copied(array, np.dtype(np.float32), stored_as=name)
        array._was_bfloat16 = True
    return array


def from_dlpack(tensor: Any) -> Array | DeviceArray:
    """A view of a tensor on the host, or a copy of one on a GPU."""
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(tensor, torch.Tensor):
        # DLPack knows neither gradients nor PyTorch's lazy negation.
        tensor = tensor.detach().resolve_neg()
    else:
        torch = None
    kind, ordinal = tensor.__dlpack_device__()
    if kind in _CUDA_MEMORY:
        return _from_cuda(tensor, ordinal, torch)
    if kind not in _HOST_MEMORY:
        raise TypeError(
            "the tensor is in a GPU's memory that is not CUDA's, which OpenCL cannot read; move it to the CPU"
        )
    if is_bfloat16(tensor):
        return np.asarray(tensor.float() if torch else tensor, np.float32)
    return np.from_dlpack(tensor)

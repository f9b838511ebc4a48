"""Which OpenCL device is which of CUDA's. CUDA's driver is loaded when the first tensor comes or goes."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from . import _native
from ._devices import context_for

DLPACK_CPU, DLPACK_CUDA, DLPACK_OPENCL = 1, 2, 4


class Link(NamedTuple):
    ordinal: int
    """CUDA's number for the device."""
    stream: int
    """The one on which tensors are copied."""


def link_of(context: _native.Context) -> Link | None:
    """None unless CUDA can share the device's memory."""
    found = context.open_cuda()
    return None if found is None else Link(*found)


@cache
def context_on(ordinal: int) -> tuple[_native.Context, Link]:
    index = _native.index_of_cuda_device(ordinal)
    if index is None or (link := link_of(context_for(index))) is None:
        raise RuntimeError(
            f"the tensor is on CUDA's device {ordinal}, but no OpenCL device shares memory with that; install NVIDIA's "
            "OpenCL driver (in a container, /etc/OpenCL/vendors/nvidia.icd must name libnvidia-opencl.so.1), or move "
            "the tensor to the CPU"
        )
    return context_for(index), link

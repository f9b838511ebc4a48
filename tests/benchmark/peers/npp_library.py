"""The statistics functions of NPP 13, through ctypes."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable
from ctypes import c_int, c_size_t, c_uint, c_uint64, c_void_p
from functools import partial
from pathlib import Path
from typing import Any

import torch

from peers.peer import NotOfferedError, UnavailableError

# Returns a status, which is 0 for success.
Step = Callable[[], int]


class Size(ctypes.Structure):
    _fields_ = (("width", c_int), ("height", c_int))


class StreamContext(ctypes.Structure):
    _fields_ = (
        ("stream", c_void_p),
        ("device", c_int),
        ("multiprocessors", c_int),
        ("threads_per_multiprocessor", c_int),
        ("threads_per_block", c_int),
        ("shared_memory_per_block", c_size_t),
        ("capability_major", c_int),
        ("capability_minor", c_int),
        ("stream_flags", c_uint),
        ("reserved", c_int),
    )


def load(name: str) -> ctypes.CDLL:
    """From the loader's path, the CUDA toolkit, or the nvidia-npp wheel."""
    toolkit = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "lib64")
    wheel = Path(torch.__file__).parents[1] / "nvidia" / "cu13" / "lib"
    for path in (name, toolkit / name, wheel / name):
        try:
            return ctypes.CDLL(str(path))
        except OSError:
            continue
    raise UnavailableError(f"{name} is not installed")


class Library:
    """Binds calls ahead of time, so that Python adds as little as possible to their times."""

    def __init__(self) -> None:
        core = load("libnppc.so.13")
        core.nppGetLibVersion.restype = ctypes.POINTER(c_int * 3)
        self.version = ".".join(map(str, core.nppGetLibVersion().contents))
        self._statistics = load("libnppist.so.13")
        self._driver = load("libcuda.so.1")

        device = torch.cuda.current_device()
        properties = torch.cuda.get_device_properties(device)
        self._context = StreamContext(
            device=device,
            multiprocessors=properties.multi_processor_count,
            threads_per_multiprocessor=properties.max_threads_per_multi_processor,
            threads_per_block=1024,
            shared_memory_per_block=properties.shared_memory_per_block,
            capability_major=properties.major,
            capability_minor=properties.minor,
        )

    def bind(self, function: str, flavour: str, *arguments: Any) -> Step:
        """A call of nppi{function}_{flavour}_Ctx on the default stream."""
        try:
            return partial(self._statistics[f"nppi{function}_{flavour}_Ctx"], *arguments, self._context)
        except AttributeError:
            raise NotOfferedError("no such function") from None

    def scratch_size(self, function: str, flavour: str, size: Size) -> int:
        needed = c_size_t()
        status = self.bind(f"{function.replace('_', '')}GetBufferHostSize", flavour, size, ctypes.byref(needed))()
        if status:
            raise RuntimeError(f"NPP gives status {status} for the scratch size of {function}")
        return needed.value

    def bind_copy(self, host: torch.Tensor, device: torch.Tensor) -> Step:
        """A blocking copy to the host."""
        addresses = c_void_p(host.data_ptr()), c_uint64(device.data_ptr())
        return partial(self._driver.cuMemcpyDtoH_v2, *addresses, c_size_t(device.nbytes))

    def bind_wait(self) -> Step:
        return partial(self._driver.cuStreamSynchronize, None)

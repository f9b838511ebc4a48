"""Random images in CUDA memory, of the distributions in Distribution.h."""

from __future__ import annotations

import math
from typing import Any

import torch
from numpy.typing import NDArray

from peers.image_case import DTYPES, ImageCase
from peers.peer import UnavailableError


def require_cuda(device_name: str) -> None:
    """Makes the GPU of this name the current one, since times from another would not compare."""
    for index in range(torch.cuda.device_count()):
        if torch.cuda.get_device_name(index) == device_name:
            torch.cuda.set_device(index)
            return
    raise UnavailableError(f"PyTorch finds no CUDA device called {device_name}")


def upload(array: NDArray[Any]) -> torch.Tensor:
    return torch.from_numpy(array.ravel()).cuda().view(array.shape)


def chance(shape: tuple[int, ...], probability: float) -> torch.Tensor:
    return torch.empty(shape, dtype=torch.bool, device="cuda").bernoulli_(probability)


def draw_floats(shape: tuple[int, ...], distribution: str) -> torch.Tensor:
    if distribution == "whole_range":
        values = torch.randint(0, 0x7F800000, shape, dtype=torch.int32, device="cuda").view(torch.float32)
        return torch.where(chance(shape, 0.5), values, -values)
    values = torch.empty(shape, device="cuda")
    if distribution == "span40":
        values.uniform_(-20, 20).exp2_()
        return torch.where(chance(shape, 0.5), values, -values)
    if distribution == "softmax":
        return values.uniform_(-100, 0).exp2_()
    if distribution == "normal":
        return values.normal_()
    values.normal_(1000, 10).add_(chance(shape, 0.01), alpha=500)
    return values.masked_fill_(chance(shape, 0.1), math.nan) if distribution == "nan10" else values


def random_tensor(shape: tuple[int, ...], element_type: str, distribution: str) -> torch.Tensor:
    dtype = getattr(torch, DTYPES[element_type])
    if distribution != "uniform":
        return draw_floats(shape, distribution).to(dtype)
    size = math.prod(shape) * dtype.itemsize
    return torch.randint(0, 256, (size,), dtype=torch.uint8, device="cuda").view(dtype).view(shape)


def random_images(case: ImageCase) -> torch.Tensor:
    """The region of each image, as a view of a buffer with the case's layout."""
    return random_tensor(case.shape, case.type, case.distribution)[:, case.rows, case.columns]


def random_mask(case: ImageCase) -> torch.Tensor:
    return chance((*case.shape[:-1], 1), 0.5)[:, case.rows, case.columns]

"""PyTorch's reductions along a dimension, for the workloads that axis/AxisCase.cpp defines."""

from __future__ import annotations

import torch

from peers.cuda_data import draw_floats
from peers.image_case import DTYPES
from peers.peer import Call, Definition, NotOfferedError


def make_tensor(definition: Definition) -> torch.Tensor:
    shape = tuple(definition["shape"])
    if definition["distribution"] != "uniform":
        return draw_floats(shape, definition["distribution"])
    dtype = getattr(torch, DTYPES[definition["type"]])
    row_size = shape[-1] * dtype.itemsize
    return torch.randint(0, 256, (*shape[:-1], row_size), dtype=torch.uint8, device="cuda").view(dtype)


def average(values: torch.Tensor) -> list[float]:
    return [values.double().mean().item()]


def along_axis(definition: Definition) -> list[Call]:
    """The results stay on the device, as ours do."""
    if definition["task"] == "clip":
        raise NotOfferedError("no sigma clipping")
    values, axis = make_tensor(definition), definition["axis"]

    def median() -> torch.Tensor:
        """The lower of the two middle values, which is less work than ours."""
        found = values.median(dim=axis).values
        torch.cuda.synchronize()
        return found

    def moments() -> tuple[torch.Tensor, torch.Tensor]:
        stddev, mean = torch.std_mean(values.float(), dim=axis, correction=0)
        torch.cuda.synchronize()
        return mean, stddev

    if definition["task"] == "median":
        return [Call("median", median, lambda found: {"median": average(found)})]
    return [Call("std_mean", moments, lambda found: {"mean": average(found[0]), "variance": average(found[1] ** 2)})]

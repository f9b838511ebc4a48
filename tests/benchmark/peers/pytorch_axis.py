"""PyTorch's reductions along a dimension, for the workloads that axis/AxisCase.cpp defines."""

from __future__ import annotations

import torch

from peers.cuda_data import random_tensor
from peers.peer import Call, Definition, NotOfferedError


def average(values: torch.Tensor) -> list[float]:
    return [values.double().mean().item()]


def along_axis(definition: Definition) -> list[Call]:
    """The results stay on the device, as ours do."""
    if definition["task"] not in ("mean_stddev", "median"):
        raise NotOfferedError("no sigma clipping, and no quantiles of a tensor of this size")
    values = random_tensor(tuple(definition["shape"]), definition["type"], definition["distribution"])
    axis = definition["axis"]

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

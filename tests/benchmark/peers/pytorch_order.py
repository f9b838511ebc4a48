"""PyTorch's histograms and order statistics, for the workloads that order/OrderWorkloads.cpp defines."""

from __future__ import annotations

import torch

from peers.cuda_data import draw_floats
from peers.peer import Call, Definition, NotOfferedError


def make_image(definition: Definition) -> torch.Tensor:
    shape = tuple(definition["shape"])
    if definition["type"] == "F32":
        image = draw_floats(shape, "noisy")
        return image.fill_(1000) if definition["constant"] else image
    if definition["type"] == "U8":
        image = torch.randint(0, 256, shape, dtype=torch.uint8, device="cuda")
        return image.fill_(0x44) if definition["constant"] else image
    raise NotOfferedError("no histogram or median of uint16")


def histogram_calls(image: torch.Tensor, definition: Definition) -> list[Call]:
    def read(counts: torch.Tensor) -> dict[str, list[float]]:
        return {"answer": [counts.double().sum().item()]}

    bins = definition["bins"]
    lower, upper = definition["range"] if definition["task"] == "histogram" else (0, 0)
    if image.is_floating_point():
        return [Call("histc", lambda: torch.histc(image, bins, lower, upper).cpu(), read)]
    return [Call("bincount", lambda: torch.bincount(image.view(-1), minlength=bins).cpu(), read)]


def order(definition: Definition) -> list[Call]:
    task = definition["task"]
    if task not in ("histogram", "histogram_default_range", "median", "median_mad"):
        raise NotOfferedError("no such function for an image of this size")
    if definition["real"]:
        raise NotOfferedError("it is timed on noise")
    image = make_image(definition)
    if task.startswith("histogram"):
        return histogram_calls(image, definition)

    def median() -> float:
        """The lower of the two middle values, which is less work than ours."""
        middle = image.median()
        if task == "median_mad":
            (image - middle).abs_().median().item()
        return float(middle.item())

    return [Call("median", median, lambda value: {"answer": [value]})]

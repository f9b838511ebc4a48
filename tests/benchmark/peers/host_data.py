"""Random images in the host's memory, of the distributions in Distribution.h."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from peers.image_case import ImageCase

# Larger images repeat this many values, since NumPy would take longer to draw them than all the timing takes.
PERIOD = 1 << 24


def draw_floats(random: np.random.Generator, distribution: str) -> NDArray[np.float32]:
    if distribution == "whole_range":
        bits = random.integers(0, 0x7F800000, PERIOD, dtype=np.uint32)
        return (bits | (random.integers(0, 2, PERIOD, dtype=np.uint32) << 31)).astype(np.uint32).view(np.float32)
    if distribution == "span40":
        values = np.exp2(random.uniform(-20, 20, PERIOD)) * random.choice([-1, 1], PERIOD)
    elif distribution == "normal":
        values = random.standard_normal(PERIOD)
    else:
        values = random.normal(1000, 10, PERIOD) + 500 * (random.random(PERIOD) < 0.01)
        if distribution == "nan10":
            values[random.random(PERIOD) < 0.1] = np.nan
    return np.asarray(values, np.float32)


@lru_cache(maxsize=8)
def draw(distribution: str, dtype: str, seed: int) -> NDArray[Any]:
    random = np.random.default_rng(seed)
    if distribution == "half_set":
        return random.integers(0, 2, PERIOD, dtype=np.uint8) * np.uint8(255)
    if distribution == "uniform":
        return np.frombuffer(random.bytes(PERIOD * np.dtype(dtype).itemsize), dtype)
    return draw_floats(random, distribution).astype(dtype)


def fill(shape: tuple[int, ...], values: NDArray[Any]) -> NDArray[Any]:
    size = math.prod(shape)
    return (values[:size] if size <= PERIOD else np.resize(values, size)).reshape(shape)


def random_rows(case: ImageCase, rows: int, seed: int) -> NDArray[Any]:
    return fill((rows, case.stride, case.channels), draw(case.distribution, case.dtype, seed))


def random_mask_rows(case: ImageCase, rows: int) -> NDArray[Any]:
    return fill((rows, case.stride), draw("half_set", "uint8", 0))


def random_lines(shape: Sequence[int], axis: int) -> NDArray[Any]:
    """Noisy F32 values. Whole lines repeat, since values that repeat within a line would change how it is clipped."""
    length, inner = shape[axis], math.prod(shape[axis + 1 :])
    values = draw("noisy", "float32", 1)
    if inner == 1 or math.prod(shape) <= PERIOD:
        return fill(tuple(shape), values)
    distinct = min(inner, PERIOD // length)
    block = values[: length * distinct].reshape(length, distinct)
    lines = np.tile(block, (1, -(-inner // distinct)))[:, :inner]
    return np.ascontiguousarray(np.broadcast_to(lines.reshape(shape[axis:]), shape))

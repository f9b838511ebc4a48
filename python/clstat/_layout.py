"""Turns NumPy's shapes, strides and axes into the library's tensors, which have at most four dimensions."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.exceptions import AxisError

from ._types import Axis, Shape

MAX_DIMENSIONS = 4
MAX_CHANNELS = 4


class Layout(NamedTuple):
    """A tensor. Shape and strides are in NumPy's order, and leave out the channels, which are adjacent."""

    type: str
    channels: int
    shape: Shape
    strides: Shape
    offset: int


class NeedsCopy(Exception):
    """No tensor describes the array as it lies."""


class Reduction(NamedTuple):
    axes: Shape
    """Ascending, and not negative."""
    shape: Shape
    """Of each result."""
    is_whole: bool
    length: int
    """Of each line."""


class Dimension(NamedTuple):
    size: int
    is_reduced: bool
    strides: Shape
    """One for each array."""


def dense_strides(shape: Shape, item_size: int) -> Shape:
    return tuple(item_size * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def span_of(shape: Shape, strides: Shape, item_size: int) -> tuple[int, int]:
    """The bytes that an array has before its first value, and all those from its lowest to its highest."""
    if 0 in shape:
        return 0, 0
    reaches = [(size - 1) * stride for size, stride in zip(shape, strides)]
    return -sum(reach for reach in reaches if reach < 0), sum(map(abs, reaches)) + item_size


def reduction_of(shape: Shape, axis: Axis, keepdims: bool) -> Reduction:
    if axis is None or type(axis) is int:
        return _reduction_of(shape, axis, keepdims)
    axes: list[Any] = list(axis) if np.iterable(axis) else [axis]
    if any(isinstance(one, str) for one in axes):
        raise TypeError(f"axis is {axis!r}, but only an xarray.DataArray has names for its axes; give numbers")
    return _reduction_of(shape, tuple(map(operator.index, axes)), keepdims)


@lru_cache(maxsize=256)
def _reduction_of(shape: Shape, axis: int | Shape | None, keepdims: bool) -> Reduction:
    rank = len(shape)
    given = range(rank) if axis is None else (axis,) if isinstance(axis, int) else axis
    for one in given:
        if not -rank <= one < rank:
            raise AxisError(one, rank)
    axes = tuple(sorted({one % rank for one in given}))
    if len(axes) != len(given):
        raise ValueError(f"axis is {axis}, which names an axis twice")
    sizes = (1 if index in axes else size for index, size in enumerate(shape) if keepdims or index not in axes)
    return Reduction(axes, tuple(sizes), len(axes) == rank, math.prod(shape[one] for one in axes))


def fold(shape: Shape, axes: Shape, strides: Sequence[Shape]) -> list[Dimension]:
    """Drops axes of size 1, and joins neighbours of one kind where every array allows it. The order of values stays."""
    is_empty = 0 in shape
    folded: list[Dimension] = []
    for axis, size in enumerate(shape):
        if size == 1:
            continue
        inner = Dimension(size, axis in axes, tuple(array[axis] for array in strides))
        if folded and folded[-1].is_reduced == inner.is_reduced:
            outer = folded[-1]
            if is_empty or outer.strides == tuple(size * stride for stride in inner.strides):
                folded[-1] = inner._replace(size=outer.size * size)
                continue
        folded.append(inner)
    return folded

"""Grids: Dask arrays of objects, with one for each chunk of the data.

A grid's objects can be anything that a chunk gives. If they add up, a reduction merges them in a tree.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import dask.array as da
import numpy as np
from dask.graph_manipulation import bind
from numpy.typing import DTypeLike

from .._inputs import is_lazy, unpack
from .._layout import Reduction
from .._operands import on_host
from .._types import Array, Shape

Lazy = Any
"""A Dask array."""

Place = tuple[int, ...]
"""A chunk's number along each axis."""


def _boxed(value: Any, ndim: int) -> Array:
    box = np.empty((1,) * ndim, object)
    box[(0,) * ndim] = value
    return box


def unboxed(block: Any) -> Any:
    # A sum over no axes has lost its box.
    return block.item() if isinstance(block, np.ndarray) else block


def alike(a: Lazy, other: Any, name: str) -> Lazy | None:
    """Another array, broadcast to the data and cut into the same chunks."""
    if other is None or other is True:
        return None
    if not is_lazy(other):
        values, excluded = unpack(other)
        host = on_host(values).astype(values.dtype, copy=False)
        other = da.from_array(host if excluded is None else np.ma.MaskedArray(host, on_host(excluded)), -1)
    if other.chunks == a.chunks:
        return other
    if other.ndim > a.ndim or any(size not in (1, full) for size, full in zip(other.shape[::-1], a.shape[::-1])):
        raise ValueError(f"{name} has the shape {other.shape}, which does not broadcast to the data's {a.shape}")
    other = other[(None,) * (a.ndim - other.ndim)]
    other = other.rechunk(tuple(cuts if size == sum(cuts) else (1,) for size, cuts in zip(other.shape, a.chunks)))
    if not np.ma.isMA(other._meta):
        return da.broadcast_to(other, a.shape, a.chunks)
    # Broadcasting drops a mask.
    parts = da.ma.getdata(other), da.ma.getmaskarray(other)
    return da.ma.masked_array(*(da.broadcast_to(part, a.shape, a.chunks) for part in parts))


def _on_chunk(function: Callable[..., Any], present: Sequence[bool], *blocks: Any, block_id: Place = ()) -> Array:
    given = iter(blocks)
    arrays = [next(given) if is_present else None for is_present in present]
    return _boxed(function(block_id, *arrays, *map(unboxed, given)), len(block_id))


def each_chunk(function: Callable[..., Any], arrays: Sequence[Lazy | None], *known: Lazy) -> Lazy:
    """The grid of `function(place, *chunks, *objects)`. An array may be None. Each known grid has one object.

    Chunks that wait for those objects are made anew afterwards. Else they would stay in memory from the earlier pass.
    """
    present = [array for array in arrays if array is not None]
    if known:
        present = list(bind(present, known))
    ndim = present[0].ndim
    return da.map_blocks(
        _on_chunk,
        function,
        tuple(array is not None for array in arrays),
        *present,
        *known,
        chunks=tuple((1,) * count for count in present[0].numblocks),
        meta=np.empty((0,) * ndim, object),
        token="clstat",
    )


def _added(block: Array, axis: Shape, keepdims: bool) -> Array:
    # NumPy would warn of the floating-point flags that the objects' own arithmetic leaves set.
    with np.errstate(all="ignore"):
        return np.asarray(block.sum(axis, keepdims=keepdims))


def merged(grid: Lazy, axes: Shape | None = None, fan_in: int = 16) -> Lazy:
    if not grid.ndim:
        return grid
    return da.reduction(grid, _added, _added, axes, True, object, fan_in, name="clstat-merge", meta=grid._meta)


def _on_objects(function: Callable[..., Any], ndim: int, *blocks: Any) -> Array:
    return _boxed(function(*map(unboxed, blocks)), ndim)


def derived(function: Callable[..., Any], *grids: Lazy) -> Lazy:
    """The grid of what the function makes of these grids' objects."""
    ndim = grids[0].ndim
    return da.map_blocks(
        partial(_on_objects, function, ndim), *grids, meta=np.empty((0,) * ndim, object), token="clstat"
    )


def _take(getter: Callable[[Any], Any], dtype: DTypeLike, shape: Shape | None, block: Any) -> Any:
    values = np.asarray(getter(unboxed(block)), dtype)
    return values if shape is None else values.reshape(shape)[()]


def whole_result(grid: Lazy, getter: Callable[[Any], Any], dtype: DTypeLike, shape: Shape) -> Lazy:
    """An array of this shape, in one chunk, from a grid of one object."""
    return da.blockwise(
        partial(_take, getter, dtype, shape),
        tuple(range(len(shape))),
        grid.reshape(()) if grid.ndim else grid,
        (),
        new_axes=dict(enumerate(shape)),
        meta=np.empty((0,) * len(shape), dtype),
        token="clstat",
    )


def chunk_results(grid: Lazy, getter: Callable[[Any], Any], dtype: DTypeLike, chunks: Sequence[Sequence[Any]]) -> Lazy:
    """An array with these chunks, one from each object. Any axes beyond the grid's come first."""
    extra = len(chunks) - grid.ndim
    return da.map_blocks(
        partial(_take, getter, dtype, None),
        grid,
        chunks=tuple(chunks),
        new_axis=list(range(extra)) or None,
        meta=np.empty((0,) * len(chunks), dtype),
        token="clstat",
    )


def line_results(
    grid: Lazy, getter: Callable[[Any], Any], dtype: DTypeLike, a: Lazy, reduction: Reduction, leading: Shape = ()
) -> Lazy:
    """The results along axes, from objects whose arrays have kept their reduced axes."""
    chunks = [(1,) if axis in reduction.axes else cuts for axis, cuts in enumerate(a.chunks)]
    values = chunk_results(grid, getter, dtype, [*((size,) for size in leading), *chunks])
    if len(reduction.shape) == a.ndim:
        return values
    return values[(..., *(0 if axis in reduction.axes else slice(None) for axis in range(a.ndim)))]


def with_whole_lines(a: Lazy, axes: Shape) -> Lazy:
    """The data in chunks that span these axes, and are about as large as they were."""
    if all(a.numblocks[axis] == 1 for axis in axes):
        return a
    check_known(a)
    if a.size == 0:
        return a.rechunk(-1)
    limit = max(math.prod(a.chunksize), math.prod(a.shape[axis] for axis in axes), 1 << 20) * a.dtype.itemsize
    return a.rechunk({axis: -1 if axis in axes else "auto" for axis in range(a.ndim)}, block_size_limit=limit)


def check_known(a: Lazy) -> None:
    if math.isnan(a.size):
        raise ValueError("this needs the sizes of the Dask array's chunks; call its compute_chunk_sizes() first")


def starts_of(a: Lazy) -> list[list[int]]:
    """Where each chunk starts, along each axis."""
    check_known(a)
    return [np.cumsum((0, *cuts[:-1])).tolist() for cuts in a.chunks]

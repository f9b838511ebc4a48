"""Statistics of labelled regions, rings and tiles."""

from __future__ import annotations

import math
import operator
import weakref
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._containers import axes_by_name, by_name, dimensions_of
from ._device_array import device_array
from ._devices import context_for
from ._images import by_pixel
from ._inputs import Inputs, inputs_from, inputs_of, is_lazy, shape_of, unpack
from ._layout import MAX_DIMENSIONS, Dimension, NeedsCopy, fold
from ._operands import Operand, contiguous, kept_on_device, on_host, transposed, upload
from ._pieces import by_blocks, can_cut
from ._plans import Plan, execute, forget, options_for, strides_of, tensor_of
from ._reductions import check_sums, converted
from ._selection import selection
from ._types import Array, Data, Names, NanPolicy, Options, Range, Result, Shape, named
from ._waiting import interruptibly
from ._xarray import is_data_array, named_result, without_names

_INT32 = np.dtype(np.int32)


def _require_positive(**arguments: Sequence[int]) -> None:
    for name, numbers in arguments.items():
        if min(map(operator.index, numbers)) < 1:
            raise ValueError(f"{name} holds {min(numbers)}; it must be at least 1")


class Regions:
    """The pixels of a label image, grouped by label once, for any number of calls.

    Args:
        labels: An array of integers, of any number of dimensions. A negative or masked label is no region.
        count: The number of regions, which every label must be below. By default the highest label plus 1.
    """

    def __init__(self, labels: Data, count: int | None = None) -> None:
        values, excluded = unpack(cast(Any, labels).compute() if is_lazy(labels) else labels)
        numbers = on_host(values)
        if numbers.ndim == 0 or numbers.dtype.kind not in "biu":
            raise ValueError(
                f"the labels are {numbers.dtype} of the shape {numbers.shape}; they must be an array of integers"
            )
        is_unlabelled = (numbers < 0) | (False if excluded is None else on_host(excluded) != 0)
        highest = int(numbers.max(initial=0, where=~is_unlabelled))
        if highest >= 2**24:
            raise ValueError(f"there is a label {highest}; labels must be below 2**24")
        self._labels = contiguous(np.where(is_unlabelled, -1, numbers.astype(_INT32)))
        self._labels.flags.writeable = False
        self._count = highest + 1 if count is None else count
        self._dimensions = dimensions_of(labels)
        self._grouped: dict[_native.Context, _native.Regions] = {}

    @classmethod
    def rings(
        cls, shape: tuple[int, int], center: tuple[float, float], count: int, radius: float | None = None
    ) -> Regions:
        """Rings of equal width about (y, x), out to the radius, or to the farthest pixel."""
        context = context_for()
        _require_positive(shape=shape, count=[count])
        buffer = context.ring_labels(shape[1], shape[0], center[1], center[0], count, radius)
        return cls(device_array(context, buffer, tuple(shape), _INT32), count)

    @classmethod
    def tiles(cls, shape: tuple[int, int], grid: int | tuple[int, int]) -> Regions:
        """(rows, columns) of tiles, or as many of each, numbered row by row. Tile i of n starts at `i * size // n`."""
        if isinstance(grid, (int, np.integer)):
            grid = grid, grid
        context = context_for()
        _require_positive(shape=shape, grid=grid)
        buffer = context.tile_labels(shape[1], shape[0], grid[1], grid[0])
        return cls(device_array(context, buffer, tuple(shape), _INT32))

    @property
    def labels(self) -> Array:
        """int32, read-only, and -1 outside all regions."""
        return self._labels

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_grouped": {}}

    def _on(self, context: _native.Context) -> _native.Regions:
        if context not in self._grouped:
            *rows, width = self._labels.shape
            held = upload(context, self._labels.reshape(math.prod(rows), width))
            layout = tensor_of(context, held, held.shape, held._strides)
            grouped = interruptibly(lambda: context.group_labels(held._buffer, layout, self._count))
            # A cached plan would keep the grouped pixels, on the host and on the device.
            weakref.finalize(self, forget, grouped).atexit = False
            self._grouped[context] = grouped
        return self._grouped[context]


class RegionStatistics(NamedTuple):
    """An array of each, with the axes [frames...,] regions [, channels]. The quantiles have one more, before those."""

    count: Result
    sum: Result
    mean: Result
    std: Result
    min: Result
    max: Result
    median: Result
    """None without `with_median`."""
    quantiles: Result = None


_ALWAYS: Names = RegionStatistics._fields[:-2]


def _plan(
    context: _native.Context,
    operands: Mapping[str, Operand],
    regions: _native.Regions,
    rank: int,
    outputs: Names,
    options: Options,
    is_inverted: bool,
) -> Plan:
    data = operands["data"]
    shape = data.shape
    strides = [strides_of(operand, shape) for operand in operands.values()]
    batch = fold(shape[:-rank], (), strides)
    # The library's labels have two dimensions, so all but the last become rows.
    rows = fold(shape[-rank:-1], (), [own[-rank:-1] for own in strides])
    if len(batch) > MAX_DIMENSIONS - 2 or len(rows) > 1:
        raise NeedsCopy
    outer = [*batch, *(rows or [Dimension(1, False, tuple(own[-1] * shape[-1] for own in strides))])]
    sizes = (*(dimension.size for dimension in outer), shape[-1])
    layouts = {
        name: tensor_of(context, operand, sizes, (*(dimension.strides[i] for dimension in outer), strides[i][-1]))
        for i, (name, operand) in enumerate(operands.items())
    }
    given = options_for((*options, ("regions", regions), ("invert_mask", is_inverted)))
    each = (*shape[:-rank], regions.count)
    shapes = {"rejected": shape, "quantiles": (len(given.get("q", ())), *each)}
    return Plan(context, "regions", layouts, {name: shapes.get(name, each) for name in outputs}, given)


def _lined_up(regions: Regions, a: Any, shape: Shape) -> tuple[Regions, bool]:
    """The regions with their axes in the data's order, and whether the data has channels after those."""
    rank = regions._labels.ndim
    has_channels = shape[-rank:] != regions._labels.shape
    if regions._dimensions is not None and (dimensions := dimensions_of(a)) is not None:
        axes = axes_by_name(regions._dimensions, dimensions, "the label image")
        has_channels = -1 not in axes
        if min(axes) != -rank - has_channels:
            raise ValueError(
                f"the labels' dimensions must be the last of the data's {dimensions.names}, but for channels"
            )
        if axes != sorted(axes):
            regions = Regions(regions._labels.transpose(np.argsort(axes).tolist()), regions._count)
    size = regions._labels.shape
    if (shape[:-1] if has_channels else shape)[-rank:] != size:
        raise ValueError(f"the labels have the shape {size}, which the data's {shape} must end in, but for channels")
    return regions, has_channels


def _of_frames(inputs: Inputs, regions: Regions, names: Names, options: Options, on_device: bool = False) -> list[Any]:
    rank = regions._labels.ndim
    request = regions._on(inputs.context), rank, names, inputs.selection + options, inputs.is_inverted
    try:
        try:
            _, arrays, plan = execute(_plan, inputs.context, inputs.operands(), request, 0, on_device)
        except NeedsCopy:
            _, arrays, plan = execute(_plan, inputs.context, inputs.dense().operands(), request, 0, on_device)
    except MemoryError:
        frames = range(inputs.data.ndim - rank)
        if not can_cut(inputs, frames):
            raise
        leading = [int(name == "quantiles") for name in names]
        return by_blocks(inputs, frames, lambda piece: _of_frames(piece, regions, names, options), leading)
    return converted(names, arrays, plan, inputs.dtype)


def _to_the_end(values: Operand, axis: int) -> Operand:
    return transposed(values, (*range(axis), *range(axis + 1, values.ndim), axis))


def region_results(
    a: Any,
    where: Any,
    chosen: Options,
    regions: Regions,
    has_channels: bool,
    names: Names,
    options: Options,
    on_device: bool = False,
) -> list[Any]:
    """Of an array in memory, with which the regions and the mask are lined up."""
    size = regions._labels.shape
    rank = len(size)
    try:
        inputs = inputs_of(a, where, chosen)
    except OverflowError:
        # The value may lie in no region.
        values, excluded = unpack(a)
        outside = np.broadcast_to((regions._labels < 0).reshape(size + (1,) * has_channels), values.shape)
        inputs = inputs_from(values, outside if excluded is None else outside | on_host(excluded), where, chosen)
    if has_channels:
        # As frames they may be any number, with a mask each.
        last = inputs.data.ndim - 1
        inputs = inputs.transposed((*range(last - rank), last, *range(last - rank, last)))
    check_sums(names, inputs)
    results = _of_frames(inputs, regions, names, options, on_device)
    if has_channels:
        results = [_to_the_end(v, v.ndim - (rank + 1 if name == "rejected" else 2)) for name, v in zip(names, results)]
    return [kept_on_device(inputs.context, values) for values in results] if on_device else results


def _as_data_arrays(a: Any, rank: int, has_channels: bool, results: dict[str, Any], q: Any) -> list[Any]:
    end = a.ndim - has_channels
    dims, axes = (*a.dims[: end - rank], "region", *a.dims[end:]), tuple(range(end - rank, end))
    return [
        named_result(a, name, values, dims, axes, q if name == "quantiles" else None)
        for name, values in results.items()
    ]


def by_region(
    a: Any, where: Any, chosen: Options, labels: Any, names: Names, options: Options, on_device: bool
) -> list[Any]:
    """The named results, in that order."""
    regions = labels if isinstance(labels, Regions) else Regions(labels)
    shape = shape_of(a)
    regions, has_channels = _lined_up(regions, a, shape)
    is_named = is_data_array(a)
    values, where = without_names(a, where) if is_named else (a, by_name(where, a, "where"))
    if where is not None and len(shape_of(where)) < len(shape):
        where = by_pixel(where, regions._labels.shape, has_channels)
    if is_lazy(values, on_device):
        from ._lazy.regions import regions_lazily

        results = regions_lazily(values, where, chosen, regions, has_channels, names, options)
    else:
        results = region_results(values, where, chosen, regions, has_channels, names, options, on_device)
    if not is_named or on_device:
        return results
    return _as_data_arrays(a, regions._labels.ndim, has_channels, dict(zip(names, results)), dict(options).get("q"))


def region_statistics(
    a: Data,
    labels: Regions | Data,
    *,
    with_median: bool = False,
    quantiles: ArrayLike | None = None,
    ddof: int = 0,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    nan_policy: NanPolicy = "propagate",
    on_device: bool = False,
) -> RegionStatistics:
    """Statistics of each labelled region, with the types and the accuracy that they have along axes.

    Args:
        a: [frames...,] the labels' axes [, channels].
        labels: `Regions`, or the labels to make them of for this one call.
        with_median: Whether to find the medians too.
        quantiles: Any to find, from 0 to 1. They are interpolated linearly.

    The other arguments are those of `statistics`. `sigma_clip` takes labels too.
    """
    names = (*_ALWAYS, "median") if with_median else _ALWAYS
    options: Options = (("ddof", ddof),)
    if quantiles is not None:
        names, options = (*names, "quantiles"), (*options, ("q", tuple(np.ravel(quantiles).tolist())))
    results = by_region(a, where, selection(ignore_value, valid_range, nan_policy), labels, names, options, on_device)
    if not with_median:
        results.insert(len(_ALWAYS), None)
    return named(RegionStatistics, (*results, None) if quantiles is None else results)

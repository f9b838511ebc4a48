"""Runs a reduction of the library's over any axes of any array."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._device_array import DeviceArray, copied, typed
from ._inputs import Inputs
from ._layout import MAX_DIMENSIONS, Dimension, NeedsCopy, Reduction, fold, reduction_of
from ._operands import Operand, is_dense, memory_order, own_strides, stored_type, transposed
from ._plans import Plan, execute, options_for, strides_of, tensor_of
from ._types import DType, Names, Options, Shape

FLOAT32, FLOAT64, INT64, UINT64 = map(np.dtype, ["f4", "f8", "i8", "u8"])


def result_type(name: str, dtype: DType) -> DType:
    """The type of an array of results for data of this type."""
    if name in ("count", "nonzero", "min_index", "max_index"):
        return INT64
    if name in ("min", "max"):
        return dtype
    if name == "rejected":
        return np.dtype(bool)
    if dtype.kind == "f":
        return FLOAT64 if dtype.itemsize == 8 else FLOAT32
    if name == "sum":
        return UINT64 if dtype.kind == "u" else INT64
    return FLOAT64


@lru_cache(maxsize=256)
def _conversions(names: tuple[str, ...], types: str, dtype: DType) -> list[tuple[int, DType]]:
    """The place and the result's type of each output that has another."""
    wanted = [result_type(name, dtype) for name in names]
    return [(place, one) for place, one in enumerate(wanted) if one.char != types[place]]


def retyped(output: Any, dtype: DType) -> Any:
    """A new output, in the type that the caller is to know it by."""
    if not isinstance(output, DeviceArray):
        return typed(output, dtype)
    output._dtype = dtype
    return output


def converted(names: tuple[str, ...], outputs: list[Any], plan: Plan, dtype: DType) -> list[Any]:
    """The plan's outputs in their results' types."""
    for place, wanted in _conversions(names, plan.types, dtype):
        outputs[place] = retyped(outputs[place], wanted)
    return outputs


def check_sums(names: Names, inputs: Inputs) -> None:
    """Along axes and by region."""
    if "sum" in names and inputs.dtype.kind != "f" and stored_type(inputs.data).kind == "f":
        raise OverflowError(
            "sums along axes or by region are exact only for integers that fit 32 bits; "
            "accept rounding with astype(float)"
        )


def squared(deviations: Any) -> Any:
    if isinstance(deviations, DeviceArray):
        return copied(deviations, squares=True)
    with np.errstate(over="ignore", under="ignore"):
        return np.square(deviations)


def shaped(value: Any, reduction: Reduction) -> Any:
    """A whole array's result: a number, or an array with keepdims."""
    return np.full(reduction.shape, value) if reduction.shape and value is not None else value


def _plan(
    context: _native.Context,
    operands: Mapping[str, Operand],
    kind: str,
    reduction: Reduction,
    outputs: tuple[str, ...],
    options: Options,
    is_inverted: bool,
) -> Plan:
    data = operands["data"]
    given = options_for((*options, ("invert_mask", is_inverted)))
    shape = data.shape
    strides = [strides_of(operand, shape) for operand in operands.values()]

    channels = 1
    if kind == "statistics" and not reduction.is_whole:
        shape, channels = shape[:-1], shape[-1]
        if [own[-1] for own in strides] != [0 if name == "mask" else stored_type(data).itemsize for name in operands]:
            raise NeedsCopy
    dimensions = fold(shape, reduction.axes, strides)
    item_sizes = tuple(
        stored_type(one).itemsize * (1 if name == "mask" else channels) for name, one in operands.items()
    )
    if not any(dimension.is_reduced for dimension in dimensions):
        dimensions.insert(0, Dimension(1, True, item_sizes))
    if uses_medians(given):
        dimensions = _as_frames(dimensions, reduction, item_sizes)
    if len(dimensions) > MAX_DIMENSIONS:
        raise NeedsCopy

    sizes = tuple(dimension.size for dimension in dimensions)
    layouts = {
        name: tensor_of(context, one, sizes, tuple(d.strides[i] for d in dimensions), 1 if name == "mask" else channels)
        for i, (name, one) in enumerate(operands.items())
    }
    given["axes"] = [index for index, dimension in enumerate(reversed(dimensions)) if dimension.is_reduced]
    shapes = {"rejected": shape, "quantiles": (len(given.get("q", ())), *reduction.shape)}
    return Plan(context, kind, layouts, {name: shapes.get(name, reduction.shape) for name in outputs}, given)


def uses_medians(options: Mapping[str, Any]) -> bool:
    return any(isinstance(options.get(name), str) for name in ("offset", "scale", "weights"))


def check_median_axes(reduction: Reduction) -> None:
    if reduction.axes != (0,):
        raise ValueError("offset, scale and weights can be 'median' only along axis 0, with the frames after it")


def _as_frames(dimensions: list[Dimension], reduction: Reduction, item_sizes: tuple[int, ...]) -> list[Dimension]:
    """The library takes each frame's median only where frames are its third dimension."""
    check_median_axes(reduction)
    if len(dimensions) > 3:
        raise NeedsCopy
    return [dimensions[0], *[Dimension(1, False, item_sizes)] * (3 - len(dimensions)), *dimensions[1:]]


def reduce_in_place(
    kind: str, inputs: Inputs, reduction: Reduction, outputs: Names, options: Options, on_device: bool = False
) -> tuple[Any, list[Any], Plan]:
    """As `reduce`, but raises NeedsCopy unless a tensor describes the arrays as they lie."""
    request = kind, reduction, outputs, inputs.selection + options, inputs.is_inverted
    return execute(_plan, inputs.context, inputs.operands(), request, 0, on_device)


class _Turn(NamedTuple):
    """How an array is viewed: a slice for each axis that may reverse it, and then the order of the axes."""

    flips: tuple[slice, ...]
    order: Shape


_FORWARDS, _BACKWARDS = slice(None), slice(None, None, -1)


def _for_speed(kind: str, data: Operand, reduction: Reduction, outputs: Names, options: Options) -> _Turn:
    """One that goes forwards through memory, as far as the results allow."""
    given = dict(options)
    if kind == "line_moments" or "offset" in given:
        return _Turn((_FORWARDS,) * data.ndim, tuple(range(data.ndim)))
    order = memory_order(data)
    # Kernels load vectors along the innermost axis. The others are reversed to join it, if that changes no output.
    free = (order[-1], *(() if "rejected" in outputs else reduction.axes))
    flipped = {axis for axis in free if own_strides(data)[axis] < 0}
    if any(name == "all" or name.endswith("index") for name in (*outputs, *given.get("wanted", ()))):
        reduced = iter(reduction.axes)
        order = [next(reduced) if axis in reduction.axes else axis for axis in order]
        flipped -= set(reduction.axes)
    return _Turn(tuple(_BACKWARDS if axis in flipped else _FORWARDS for axis in range(data.ndim)), tuple(order))


def _turned_back(name: str, output: Any, turn: _Turn, reduction: Reduction) -> Any:
    """An output of the turned array that has kept all its axes, as one of the caller's array."""
    rank = len(turn.order)
    extra = output.ndim - rank
    output = transposed(output, (*range(extra), *(extra + turn.order.index(axis) for axis in range(rank))))
    dropped = () if name == "rejected" or len(reduction.shape) == rank else reduction.axes
    output = output[(..., *(0 if axis in dropped else flip for axis, flip in enumerate(turn.flips)))]
    # Many libraries refuse negative strides.
    return output.copy("K") if isinstance(output, np.ndarray) and min(output.strides, default=0) < 0 else output


def _reduce_turned(
    kind: str, view: Inputs, turn: _Turn, reduction: Reduction, outputs: Names, options: Options, on_device: bool
) -> tuple[Any, list[Any], Plan]:
    lines = reduction_of(view.data.shape, tuple(map(turn.order.index, reduction.axes)), True)
    result, arrays, plan = reduce_in_place(kind, view, lines, outputs, options, on_device)
    return result, [_turned_back(name, array, turn, reduction) for name, array in zip(outputs, arrays)], plan


def reduce(
    kind: str, inputs: Inputs, reduction: Reduction, outputs: Names, options: Options, on_device: bool = False
) -> tuple[Any, list[Any], Plan]:
    """The result on the host, the outputs in their order, and the plan that ran."""

    try:
        if is_dense(inputs.data):
            return reduce_in_place(kind, inputs, reduction, outputs, options, on_device)
        turn = _for_speed(kind, inputs.data, reduction, outputs, options)
        return _reduce_turned(
            kind, inputs.part(turn.flips).transposed(turn.order), turn, reduction, outputs, options, on_device
        )
    except NeedsCopy:
        pass
    kept = (axis for axis in range(inputs.data.ndim) if axis not in reduction.axes)
    turn = _Turn((_FORWARDS,) * inputs.data.ndim, (*reduction.axes, *kept))
    return _reduce_turned(kind, inputs.transposed(turn.order).dense(), turn, reduction, outputs, options, on_device)

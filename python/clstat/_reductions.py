"""Runs a reduction of the library's over any axes of any array."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from . import _native
from ._inputs import Inputs, Operand, stored_type
from ._layout import MAX_DIMENSIONS, Dimension, NeedsCopy, Reduction, fold
from ._plans import Plan, execute, options_for, strides_of, tensor_of
from ._types import DType, Options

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


def converted(names: tuple[str, ...], outputs: list[Any], plan: Plan, dtype: DType) -> list[Any]:
    """The plan's outputs in their results' types."""
    for place, wanted in _conversions(names, plan.types, dtype):
        outputs[place] = outputs[place].view(bool) if wanted.kind == "b" else outputs[place].astype(wanted)
    return outputs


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
    kind: str, inputs: Inputs, reduction: Reduction, options: Options, other: Operand | None = None
) -> tuple[Any, list[Any], Plan]:
    """For a result on the host. Raises NeedsCopy unless the arrays can be read as they lie."""
    operands = inputs.operands()
    if other is not None:
        operands["other"] = other
    return execute(
        _plan, inputs.context, operands, (kind, reduction, (), inputs.selection + options, inputs.is_inverted)
    )


def reduce(
    kind: str, inputs: Inputs, reduction: Reduction, outputs: tuple[str, ...], options: Options
) -> tuple[Any, list[Any], Plan]:
    """The result on the host, the outputs in their order, and the plan that ran."""
    options = inputs.selection + options
    request = kind, reduction, outputs, options, inputs.is_inverted
    try:
        return execute(_plan, inputs.context, inputs.operands(), request)
    except NeedsCopy:
        pass
    order = (*reduction.axes, *(axis for axis in range(inputs.data.ndim) if axis not in reduction.axes))
    leading = reduction._replace(axes=tuple(range(len(reduction.axes))))
    request = kind, leading, outputs, options, inputs.is_inverted
    result, arrays, plan = execute(_plan, inputs.context, inputs.transposed(order).dense().operands(), request)
    if "rejected" in outputs:
        place = outputs.index("rejected")
        arrays[place] = np.ascontiguousarray(arrays[place].transpose(np.argsort(order)))
    return result, arrays, plan

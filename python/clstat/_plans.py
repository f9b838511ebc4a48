"""Configured functions, and the cache that keeps them between calls."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import partial
from itertools import starmap
from typing import Any

import numpy as np

from . import _native
from ._device_array import POOLED_BYTES, DeviceArray, device_array, download
from ._devices import open_contexts
from ._layout import Layout, dense_strides
from ._operands import Operand, is_dense, own_strides, placed, stored_type
from ._types import DType, Options, Shape
from ._waiting import QUICK_SECONDS, interruptibly, unfinished

MAX_PLANS = 64
MAX_BYTES = 1 << 30
"""Of all that the plans hold, on devices and on the host; but no more than a quarter of the device's memory."""
_BYTES_PER_NUMBER = 64
"""Of an option: its object and its place in the key, and the library's copies."""


class Plan:
    """A function that is configured for arrays of one layout."""

    __slots__ = (
        "context",
        "function",
        "held_bytes",
        "is_large",
        "is_quick",
        "is_reusable",
        "outputs",
        "shape",
        "types",
    )

    def __init__(
        self,
        context: _native.Context,
        kind: str,
        inputs: Mapping[str, Layout],
        outputs: Mapping[str, Shape],
        options: Mapping[str, Any],
        output_layout: Layout | None = None,
    ) -> None:
        self.context = context
        layouts = dict.fromkeys(outputs, output_layout)
        self.function = interruptibly(lambda: _native.configure(context, kind, inputs, layouts, options))
        self.outputs: list[tuple[Shape, DType]] = [
            (shape, np.dtype(self.function.type_of(name))) for name, shape in outputs.items()
        ]
        self.types = "".join(dtype.char for _, dtype in self.outputs)
        """NumPy's letter for each output's. A string keeps its hash."""
        self.shape = next((layout.shape for layout in inputs.values()), ())
        """Of the first input's tensor."""
        self.is_large = any(math.prod(shape) * dtype.itemsize >= POOLED_BYTES for shape, dtype in self.outputs)
        self.is_quick = False
        self.is_reusable = "question" not in options
        """A search never asks the same again."""
        self.held_bytes: int | None = None

    def run(self, arrays: list[Any], frame: int = 0, on_device: bool = False) -> tuple[Any, list[Any]]:
        """The result on the host, if any, and the outputs. This adds to the list of the inputs' buffers and arrays."""
        outputs: list[Any] = []
        if on_device or self.is_large:
            context = self.context
            for shape, dtype in self.outputs:
                size = math.prod(shape) * dtype.itemsize
                is_in_place = context.shares_memory and not on_device and size >= POOLED_BYTES
                arrays.append(context.host_memory(size) if is_in_place else context.result_memory(size))
                outputs.append(device_array(context, arrays[-1], shape, dtype))
        elif self.outputs:
            outputs += starmap(np.empty, self.outputs)
            arrays += outputs
        if self.is_quick and not unfinished:
            result = self.function.run(arrays, frame)
        else:
            result = interruptibly(partial(self.function.run, arrays, frame))
        self.is_quick = self.function.seconds() < QUICK_SECONDS
        return result, list(map(download, outputs)) if self.is_large and not on_device else outputs


Planner = Callable[..., Plan]
"""Takes the context, the operands by name, and the request's items."""

# A plan is out of here while it runs. So no two threads share one, no lock is needed, and the oldest comes first.
_cache: dict[Any, Plan] = {}


def clear_cache() -> None:
    """Frees the configured functions that are kept between calls, and all spare memory. Compiled kernels stay."""
    contexts = {*open_contexts(), *(plan.context for plan in _cache.copy().values())}
    _cache.clear()
    for context in contexts:
        context.free_spare_memory()


def forget(part: object) -> None:
    """Drops the plans whose requests hold this, since no later call can want them."""
    for key in _cache.copy():
        if any(item is part for item in key[2]):
            _cache.pop(key, None)


class _Unfit:
    """Stands for an array of several dimensions, which no option takes, until the binding refuses it."""

    def __init__(self, array: Any) -> None:
        self.shape = array.shape


def frozen(value: Any) -> Any:
    """The value with lists and arrays as tuples, which can be a key."""
    if type(value) in (list, tuple):
        return tuple(map(frozen, value))
    if getattr(value, "ndim", 0) > 1:
        return _Unfit(value)
    return frozen(value.tolist()) if isinstance(value, np.ndarray) else value


def _count_items(value: Any) -> int:
    return sum(map(_count_items, value)) if isinstance(value, tuple) else 1


def execute(
    planner: Planner,
    context: _native.Context,
    operands: Mapping[str, Operand],
    request: tuple[Any, ...],
    frame: int = 0,
    on_device: bool = False,
) -> tuple[Any, list[Any], Plan]:
    """Runs the plan for this request, which the planner makes unless it is in the cache."""
    arrays: list[Any] = []
    key: tuple[Any, ...] = planner, context, request, on_device
    for name, operand in operands.items():
        if isinstance(operand, DeviceArray):
            arrays.append(operand._buffer)
            key += name, operand._key
        else:
            array = placed(context, operand)
            if array is not operand:
                operands = {**operands, name: array}
            arrays.append(array)
            key += name, array.dtype, array.shape, array.strides, context.offset_of(array)
    try:
        plan = _cache.pop(key, None)
    except TypeError:
        key = frozen(key)
        plan = _cache.pop(key, None)
    if plan is None:
        plan = planner(context, operands, *request)
    result, outputs = plan.run(arrays, frame, on_device)
    if not plan.is_reusable:
        return result, outputs, plan
    try:
        _cache[key] = plan
    except TypeError:
        # An empty dict looks at no key.
        _cache[frozen(key)] = plan
    if plan.held_bytes is None:
        plan.held_bytes = plan.function.held_bytes() + _BYTES_PER_NUMBER * _count_items(frozen(request))
        _trim(min(MAX_BYTES, context.describe()["memory"] // 4))
    return result, outputs, plan


def _trim(max_bytes: int) -> None:
    plans = held = 0
    for key, plan in reversed(_cache.copy().items()):
        size = plan.held_bytes or 0
        if plans == MAX_PLANS or held + size > max_bytes:
            _cache.pop(key, None)
        else:
            plans, held = plans + 1, held + size


def strides_of(operand: Operand, shape: Shape) -> Shape:
    """Those that broadcast the operand to this shape."""
    own = dense_strides(operand.shape, stored_type(operand).itemsize) if is_dense(operand) else own_strides(operand)
    strides = [
        stride if size == wanted else 0 for size, wanted, stride in zip(operand.shape[::-1], shape[::-1], own[::-1])
    ]
    return (0,) * (len(shape) - operand.ndim) + tuple(strides[::-1])


def tensor_of(context: _native.Context, operand: Operand, shape: Shape, strides: Shape, channels: int = 1) -> Layout:
    offset = operand._offset if isinstance(operand, DeviceArray) else context.offset_of(operand)
    return Layout(stored_type(operand).name, channels, shape, strides, offset)


def pixels_of(context: _native.Context, operand: Operand) -> Layout:
    """The tensor of an array whose last axis is its channels, which are adjacent."""
    *strides, _ = strides_of(operand, operand.shape)
    *shape, channels = operand.shape
    return tensor_of(context, operand, tuple(shape), tuple(strides), channels)


def options_for(options: Options) -> dict[str, Any]:
    """The options for the binding."""
    given = {name: frozen(value) for name, value in options}
    for name in ("ddof", "max_iterations"):
        # The cache cannot tell 1.0 from 1, so they must mean the same.
        if isinstance(given.get(name), (float, np.floating)) and given[name].is_integer():
            given[name] = int(given[name])
    return given

"""xarray's habits: the names of dimensions as axes, and results that keep their coordinates."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Hashable, Sequence
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

from ._containers import by_name
from ._inputs import is_lazy
from ._layout import reduction_of
from ._types import Shape

Function = TypeVar("Function", bound=Callable[..., Any])


def is_data_array(a: object) -> bool:
    return "xarray" in sys.modules and isinstance(a, getattr(sys.modules["xarray"], "DataArray", ()))


def without_names(a: Any, other: Any, name: str = "where") -> tuple[Any, Any]:
    """A DataArray's values, and another array lined up with them. That stays lazy if they are."""
    values = a.data
    return values, by_name(other, a, name, is_lazy(values))


def named_result(a: Any, name: str | None, values: Any, dims: Sequence[Hashable], reduced: Shape, q: Any = None) -> Any:
    """A result with these dimensions, after that of the quantiles if there are several. A number stays one.

    It has the coordinates of `a` that lie along no reduced axis. The attributes stay behind, since units may change.
    """
    if name == "rejected":
        dims, reduced = a.dims, ()
    levels = {} if np.ndim(q) == 0 else {"quantile": np.asarray(q, float)}
    dims = (*levels, *dims)
    if values is None or not dims:
        return values
    if np.ndim(q) > 1:
        raise ValueError(f"q has the shape {np.shape(q)}; for a DataArray it must be a number or a list of them")
    if len(set(dims)) < len(dims):
        raise ValueError(f"the result would have the dimensions {dims}; rename the data's that comes twice")
    kept = a.coords.to_dataset().drop_dims([a.dims[axis] for axis in reduced], errors="ignore")
    kept = kept.drop_vars([dim for dim in dims if dim not in a.dims], errors="ignore").assign_coords(levels)
    result = sys.modules["xarray"].DataArray(values, kept.coords, dims)
    result.name = a.name
    return result


def _axis_number(a: Any, axis: Any) -> Any:
    if isinstance(axis, str) and axis not in a.dims:
        raise ValueError(f"axis is {axis!r}, which is not among the data's dimensions {a.dims}")
    return a.dims.index(axis) if isinstance(axis, str) else axis


def _per_frame(a: Any, numbers: Any, name: str, axes: Shape) -> Any:
    reduced = tuple(a.dims[axis] for axis in axes)
    if numbers.ndim and set(numbers.dims) != set(reduced):
        raise ValueError(f"{name} has the dimensions {numbers.dims}, but the frames lie along {reduced}")
    ordered = by_name(numbers, a, name)
    return ordered.ravel() if numbers.ndim else ordered.item()


def _take_names_off(given: dict[str, Any]) -> Shape:
    """Turns the arguments into those for a plain or a Dask array, and returns the axes to reduce."""
    a, axis = given["a"], given.get("axis")
    if axis is not None:
        is_one = isinstance(axis, str) or not np.iterable(axis)
        axis = given["axis"] = _axis_number(a, axis) if is_one else [_axis_number(a, one) for one in axis]
    axes = reduction_of(a.shape, axis, False).axes
    given["a"], given["where"] = without_names(a, given.get("where"))
    if "other" in given:
        _, given["other"] = without_names(a, given["other"], "other")
    for name in given.keys() & {"offset", "scale", "weights"}:
        if axis is not None and is_data_array(given[name]):
            given[name] = _per_frame(a, given[name], name, axes)
    return axes


def _with_names(a: Any, result: Any, axes: Shape, given: dict[str, Any]) -> Any:
    dims = [dim for axis, dim in enumerate(a.dims) if given.get("keepdims") or axis not in axes]
    if not isinstance(result, tuple):
        return named_result(a, None, result, dims, axes, given.get("q"))
    fields = getattr(result, "_fields", [None] * len(result))
    parts = (named_result(a, name, values, dims, axes) for name, values in zip(fields, result))
    return tuple.__new__(type(result), parts)


def takes_data_arrays(function: Function) -> Function:
    """For a reduction of `a`. One by labels lines its dimensions up with theirs by itself."""
    signature = inspect.signature(function)

    @wraps(function)
    def call(a: Any, *positional: Any, **named: Any) -> Any:
        if not is_data_array(a) or named.get("labels") is not None:
            return function(a, *positional, **named)
        given = signature.bind(a, *positional, **named).arguments
        axes = _take_names_off(given)
        result = function(**given)
        return result if given.get("on_device") else _with_names(a, result, axes, given)

    return cast(Function, call)

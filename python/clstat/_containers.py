"""What NumPy drops when it makes one array of several, or lines two up: masks, units and the names of dimensions."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ._types import Array


def is_container(a: Any) -> bool:
    return isinstance(a, Sequence) and not isinstance(a, (str, bytes, memoryview))


def holds_arrays(container: Sequence[Any]) -> bool:
    """Whether an item, at any depth, is more than a number or a plain array."""
    others = {kind for kind in set(map(type, container)) if not issubclass(kind, (int, float, np.generic))}
    if others <= {np.ndarray}:
        return False
    return any(
        holds_arrays(item) if is_container(item) else hasattr(item, "__array__") or hasattr(item, "__dlpack_device__")
        for item in container
        if type(item) in others and type(item) is not np.ndarray
    )


class Dimensions(NamedTuple):
    """Those of an array that names them, as an xarray.DataArray does."""

    names: tuple[Hashable, ...]
    coordinates: dict[Hashable, Any]


def dimensions_of(a: Any) -> Dimensions | None:
    """Of a container, those of its first item that has any, which are its own last ones."""
    if hasattr(a, "dims") and hasattr(a, "indexes"):
        return Dimensions(tuple(a.dims), dict(a.indexes))
    items = a if is_container(a) and holds_arrays(a) else ()
    return next((found for found in map(dimensions_of, items) if found is not None), None)


def axes_by_name(own: Dimensions, data: Dimensions, name: str) -> list[int]:
    """The data's axis for each dimension of another array, counted from the end."""
    if not set(own.names) <= set(data.names):
        raise ValueError(f"{name} has the dimensions {own.names}, which are not all among the data's {data.names}")
    for dim in own.names:
        if (
            dim in own.coordinates
            and dim in data.coordinates
            and not own.coordinates[dim].equals(data.coordinates[dim])
        ):
            raise ValueError(f"{name} has other coordinates along {dim!r} than the data; use xarray.align() first")
    return [data.names.index(dim) - len(data.names) for dim in own.names]


def _aligned(other: Any, data: Dimensions | None, name: str, stays_lazy: bool = False) -> Any:
    if data is None or (own := dimensions_of(other)) is None:
        return other
    if is_container(other):
        return [_aligned(item, data, name) for item in other]
    axes = axes_by_name(own, data, name)
    ordered = (other.data if stays_lazy else np.asarray(other)).transpose(np.argsort(axes).tolist())
    return ordered[tuple(slice(None) if axis in axes else None for axis in range(-len(data.names), 0))]


def by_name(other: Any, a: Any, name: str, stays_lazy: bool = False) -> Any:
    """If both name their dimensions, `other` with those of `a`, in their order, so that it broadcasts rightly."""
    if other is None or type(other) is np.ndarray or dimensions_of(other) is None:
        return other
    return _aligned(other, dimensions_of(a), name, stays_lazy)


def stacked(
    container: Sequence[Any], unpack: Callable[[Any], tuple[Array, Array | None]]
) -> tuple[Array, Array | None]:
    """The items along a new first axis, and their masks of what to leave out if any has one."""
    units = {unit for item in container if (unit := getattr(item, "unit", None)) is not None}
    if len(units) > 1:
        raise ValueError(f"the items have the units {', '.join(sorted(map(str, units)))}; convert them to one first")
    dimensions = dimensions_of(container)
    parts = [unpack(_aligned(item, dimensions, "an item")) for item in container]
    if len(shapes := {values.shape for values, _ in parts}) > 1:
        raise ValueError(f"the items have the shapes {min(shapes)} and {max(shapes)}; they must all have one")
    # numpy.ma.masked is a float, which must not make floats of the others.
    types = {values.dtype for item, (values, _) in zip(container, parts) if item is not np.ma.masked}
    values = np.stack([values for values, _ in parts], dtype=np.result_type(*types or [float]), casting="unsafe")
    if all(excluded is None for _, excluded in parts):
        return values, None
    return values, np.stack([np.broadcast_to(False if mask is None else mask != 0, one.shape) for one, mask in parts])

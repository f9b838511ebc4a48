"""NumPy's reductions that leave out NaN. Unlike `nan_policy="omit"`, they keep infinities."""

from __future__ import annotations

import math

from numpy.typing import ArrayLike

from ._order import Method, median, quantile
from ._statistics import max, mean, min, std, sum, var
from ._types import Axis, Data, Range, Result


def _all_but_nan(a: Data) -> Range:
    """Integers are spared the test."""
    return None if getattr(getattr(a, "dtype", None), "kind", "f") in "biu" else (-math.inf, math.inf)


def nansum(
    a: Data, axis: Axis = None, *, keepdims: bool = False, where: Data | None = None, on_device: bool = False
) -> Result:
    """`sum` of the values that are not NaN."""
    return sum(a, axis, keepdims=keepdims, where=where, valid_range=_all_but_nan(a), on_device=on_device)


def nanmean(
    a: Data, axis: Axis = None, *, keepdims: bool = False, where: Data | None = None, on_device: bool = False
) -> Result:
    """`mean` of the values that are not NaN."""
    return mean(a, axis, keepdims=keepdims, where=where, valid_range=_all_but_nan(a), on_device=on_device)


def nanstd(
    a: Data,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    ddof: int = 0,
    where: Data | None = None,
    on_device: bool = False,
) -> Result:
    """`std` of the values that are not NaN."""
    return std(a, axis, keepdims=keepdims, ddof=ddof, where=where, valid_range=_all_but_nan(a), on_device=on_device)


def nanvar(
    a: Data,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    ddof: int = 0,
    where: Data | None = None,
    on_device: bool = False,
) -> Result:
    """`var` of the values that are not NaN."""
    return var(a, axis, keepdims=keepdims, ddof=ddof, where=where, valid_range=_all_but_nan(a), on_device=on_device)


def nanmin(
    a: Data, axis: Axis = None, *, keepdims: bool = False, where: Data | None = None, on_device: bool = False
) -> Result:
    """`min` of the values that are not NaN."""
    return min(a, axis, keepdims=keepdims, where=where, valid_range=_all_but_nan(a), on_device=on_device)


def nanmax(
    a: Data, axis: Axis = None, *, keepdims: bool = False, where: Data | None = None, on_device: bool = False
) -> Result:
    """`max` of the values that are not NaN."""
    return max(a, axis, keepdims=keepdims, where=where, valid_range=_all_but_nan(a), on_device=on_device)


def nanmedian(
    a: Data, axis: Axis = None, *, keepdims: bool = False, where: Data | None = None, on_device: bool = False
) -> Result:
    """`median` of the values that are not NaN."""
    return median(a, axis, keepdims=keepdims, where=where, valid_range=_all_but_nan(a), on_device=on_device)


def nanquantile(
    a: Data,
    q: ArrayLike,
    axis: Axis = None,
    *,
    method: Method = "linear",
    keepdims: bool = False,
    where: Data | None = None,
    on_device: bool = False,
) -> Result:
    """`quantile` of the values that are not NaN."""
    return quantile(
        a, q, axis, method=method, keepdims=keepdims, where=where, valid_range=_all_but_nan(a), on_device=on_device
    )

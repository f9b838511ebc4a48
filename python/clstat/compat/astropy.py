"""`sigma_clip` and `sigma_clipped_stats` of `astropy.stats`.

Both take astropy's arguments and defaults. `grow`, and functions as `cenfunc` or `stdfunc`, raise NotImplementedError.
"""

from __future__ import annotations

import importlib
import math
import sys
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._clipping import clip_whole
from .._containers import is_container
from .._inputs import Inputs, inputs_of, unpack
from .._layout import reduction_of
from .._lines import clip_lines
from .._messages import brief
from .._operands import on_host, resident
from .._summaries import exact
from .._types import Axis, DType, Names, Options

__all__ = ["sigma_clip", "sigma_clipped_stats"]


def _choice(name: str, given: Any, words: dict[str, str]) -> str:
    if callable(given):
        raise NotImplementedError(f"{name} is a function, which the device cannot run; give one of {list(words)}")
    if given not in words:
        raise ValueError(f"{name} is {brief(given)}; it must be one of {list(words)}")
    return words[given]


def _options(
    sigma: float, lower: float | None, upper: float | None, maxiters: Any, cenfunc: Any, stdfunc: Any, grow: Any
) -> Options:
    if grow:
        raise NotImplementedError("grow is not supported; dilate the resulting mask, or use astropy")
    # In astropy, 0 stands for None in all three.
    return (
        ("sigma_lower", lower or sigma),
        ("sigma_upper", upper or sigma),
        ("max_iterations", math.ceil(maxiters) if maxiters and maxiters != math.inf else None),
        ("center", _choice("cenfunc", cenfunc, {"median": "median", "mean": "mean"})),
        ("spread", _choice("stdfunc", stdfunc, {"std": "std", "mad_std": "mad"})),
    )


def _as_array(data: Any) -> Any:
    """astropy would drop the masks of a list's items."""
    values, excluded = unpack(data) if is_container(data) else (data, None)
    return np.asanyarray(values) if excluded is None else np.ma.MaskedArray(on_host(values), on_host(excluded))


def _without_unit(data: Any) -> tuple[Any, Any]:
    if hasattr(data, "unmasked"):
        raise NotImplementedError("astropy's Masked arrays are not supported; give a numpy.ma.MaskedArray")
    values: Any = np.ma.getdata(data)
    # A table's column has a unit too, which astropy does not give to the results.
    is_quantity = isinstance(values, getattr(sys.modules.get("astropy.units"), "Quantity", ()))
    if not is_quantity:
        return data, None
    unit = values.unit
    return np.ma.MaskedArray(np.asarray(values), data.mask) if np.ma.isMA(data) else np.asarray(values), unit


def _inputs(data: Any) -> Inputs:
    """astropy rounds what float64 cannot hold, and so this does."""
    try:
        return inputs_of(data.astype(float) if data.dtype.kind == "f" and data.itemsize > 8 else data)
    except OverflowError:
        return inputs_of(data.astype(float))


def _float_for(integers: DType) -> DType:
    """astropy takes float32 for all integers, which rounds the wide ones."""
    return np.promote_types(integers, np.float32)


def _warn_of_invalid_values() -> None:
    try:
        category = importlib.import_module("astropy.utils.exceptions").AstropyUserWarning
    except ImportError:
        category = UserWarning
    # Filters that users have for astropy's warning match on its first words.
    warnings.warn("Input data contains invalid values (NaNs or infs); they are left out.", category, stacklevel=3)


def _clip(inputs: Inputs, names: Names, axis: Axis, is_cumulative: bool, options: Options) -> list[Any]:
    rule = ("final_mask", "cumulative" if is_cumulative else "last_bounds")
    reduction = reduction_of(inputs.data.shape, axis, False)
    return (clip_whole if reduction.is_whole else clip_lines)(inputs, names, reduction, (*options, rule))


def sigma_clip(
    data: ArrayLike,
    sigma: float = 3.0,
    sigma_lower: float | None = None,
    sigma_upper: float | None = None,
    maxiters: float | None = 5,
    cenfunc: str = "median",
    stdfunc: str = "std",
    axis: Axis = None,
    masked: bool | None = True,
    return_bounds: bool | None = False,
    copy: bool | None = True,
    grow: float | None = False,
) -> Any:
    """The data with its outliers, NaN and infinities masked; and with `return_bounds`, the last bounds too.

    Without `masked` they become NaN along an axis, and are dropped from the flattened data otherwise. In that last case
    alone a value stays rejected even if later bounds would take it back.
    """
    options = _options(sigma, sigma_lower, sigma_upper, maxiters, cenfunc, stdfunc, grow)
    data = _as_array(data)
    array, unit = _without_unit(data)
    values, excluded = np.ma.getdata(array), np.ma.getmask(array)
    lower: Any = math.nan
    upper: Any = math.nan
    if array.size == 0 or excluded.all():
        result = np.ma.asanyarray(data) if masked else np.full(array.shape, np.nan) if array.size else array
    else:
        names = ("lower", "upper", "rejected")
        lower, upper, dropped = _clip(_inputs(array), names, axis, axis is None and not masked, options)
        lower, upper = np.asarray(lower, float)[()], np.asarray(upper, float)[()]
        if values.dtype.kind == "f":
            invalid = ~(np.isfinite(values) | excluded)
            if invalid.any():
                _warn_of_invalid_values()
                dropped |= invalid
        if excluded is not np.ma.nomask:
            dropped |= excluded

        if masked:
            result = np.ma.MaskedArray(data, dropped, copy=bool(copy), keep_mask=False)
        elif axis is None:
            result = values[~dropped]
        elif values.dtype.kind != "f" and copy is False:
            raise ValueError(f"{values.dtype} cannot hold NaN in place; set copy or masked")
        else:
            result = values.astype(
                values.dtype if values.dtype.kind == "f" else _float_for(values.dtype), copy=bool(copy)
            )
            result[dropped] = np.nan
    if unit is not None:
        result, lower, upper = result if masked else result << unit, lower << unit, upper << unit
    return (result, lower, upper) if return_bounds else result


def sigma_clipped_stats(
    data: ArrayLike,
    mask: ArrayLike | None = None,
    mask_value: float | None = None,
    sigma: float = 3.0,
    sigma_lower: float | None = None,
    sigma_upper: float | None = None,
    maxiters: float | None = 5,
    cenfunc: str = "median",
    stdfunc: str = "std",
    std_ddof: int = 0,
    axis: Axis = None,
    grow: float | None = False,
) -> tuple[Any, Any, Any]:
    """The mean, the median and the deviation of what clipping leaves. A true `mask`, or `mask_value`, leaves out.

    Along an axis they describe all values within the last bounds; otherwise, those that no iteration rejected.
    """
    options = (*_options(sigma, sigma_lower, sigma_upper, maxiters, cenfunc, stdfunc, grow), ("ddof", std_ddof))
    array, unit = _without_unit(_as_array(data))
    if mask is not None:
        array = np.ma.MaskedArray(array, np.asarray(mask, bool))
    if mask_value is not None:
        array = np.ma.masked_values(array, mask_value, copy=False)
    if np.ma.isMA(array) and array.mask.all():
        return np.ma.masked, np.ma.masked, np.ma.masked

    inputs = _inputs(array)
    if array.dtype.kind == "f":
        inputs.data = resident(inputs.context, inputs.data)
        extremes = exact(inputs, ("min", "max"))
        if extremes.count and not (math.isfinite(extremes.min) and math.isfinite(extremes.max)):
            _warn_of_invalid_values()
    dtype = float if axis is None else array.dtype.type if array.dtype.kind == "f" else _float_for(array.dtype)
    results = _clip(inputs, ("mean", "median", "std"), axis, axis is None, options)
    mean, median, std = (np.asarray(values, dtype)[()] for values in results)
    return (mean, median, std) if unit is None else (mean << unit, median << unit, std << unit)

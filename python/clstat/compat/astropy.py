"""`SigmaClip`, `SigmaClippedStats`, `sigma_clip` and `sigma_clipped_stats` of `astropy.stats`.

They take astropy's arguments and defaults. The device runs the mean, the median, the deviation and `mad_std`, whether
they are named by words or are the functions of NumPy, astropy or Bottleneck. Any other function runs on the host.
"""

from __future__ import annotations

import importlib
import importlib.util
import math
import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._containers import is_container
from .._inputs import unpack
from .._operands import on_host, resident
from .._summaries import exact
from .._types import Axis, DType
from .._without_nan import nanmax, nanmean, nanmedian, nanmin, nanstd, nansum, nanvar
from ._astropy_rule import Rule, inputs_for

__all__ = ["SigmaClip", "SigmaClippedStats", "sigma_clip", "sigma_clipped_stats"]

# photutils takes only astropy's own class, or one derived from it.
_Base: Any = importlib.import_module("astropy.stats").SigmaClip if importlib.util.find_spec("astropy") else object


def _as_array(data: Any) -> Any:
    """astropy would drop the masks of a list's items."""
    values, excluded = unpack(data) if is_container(data) else (data, None)
    return np.asanyarray(values) if excluded is None else np.ma.MaskedArray(on_host(values), on_host(excluded))


def _without_unit(data: Any) -> tuple[Any, Any]:
    """A plain array or one of numpy.ma, and the unit."""
    is_astropys = hasattr(data, "unmasked")
    values: Any = data.unmasked if is_astropys else np.ma.getdata(data)
    # A table's column has a unit too, which astropy does not give to the results.
    is_quantity = isinstance(values, getattr(sys.modules.get("astropy.units"), "Quantity", ()))
    if not is_quantity and not is_astropys:
        return data, None
    plain = np.asarray(values)
    return np.ma.MaskedArray(plain, data.mask) if hasattr(data, "mask") else plain, values.unit if is_quantity else None


def _with_mask(data: Any, dropped: Any, copy: bool) -> Any:
    if hasattr(data, "unmasked"):
        return importlib.import_module("astropy.utils.masked").Masked(data.unmasked, dropped, copy=copy)
    return np.ma.MaskedArray(data, dropped, copy=copy, keep_mask=False)


def _selected(data: Any, mask: Any, mask_value: float | None) -> tuple[Any, Any]:
    array, unit = _without_unit(_as_array(data))
    if mask is not None:
        array = np.ma.MaskedArray(array, np.asarray(mask, bool))
    if mask_value is not None:
        array = np.ma.masked_values(array, mask_value, copy=False)
    return array, unit


def _float_for(integers: DType) -> DType:
    """astropy takes float32 for all integers, which rounds the wide ones."""
    return np.promote_types(integers, np.float32)


def _warn_of_invalid_values(depth: int = 5) -> None:
    try:
        category = importlib.import_module("astropy.utils.exceptions").AstropyUserWarning
    except ImportError:
        category = UserWarning
    # Filters that users have for astropy's warning match on its first words.
    warnings.warn("Input data contains invalid values (NaNs or infs); they are left out.", category, stacklevel=depth)


class SigmaClip(_Base):  # type: ignore[misc]
    """A rule of clipping, to call on data or to give to photutils. `grow` takes the neighbours of what it rejects."""

    def __init__(
        self,
        sigma: float = 3.0,
        sigma_lower: float | None = None,
        sigma_upper: float | None = None,
        maxiters: float | None = 5,
        cenfunc: str | Callable[..., Any] = "median",
        stdfunc: str | Callable[..., Any] = "std",
        grow: float | None = False,
    ) -> None:
        # In astropy, 0 stands for None in these three.
        self.sigma_lower, self.sigma_upper, self.maxiters = (
            sigma_lower or sigma,
            sigma_upper or sigma,
            maxiters or math.inf,
        )
        self.sigma, self.cenfunc, self.stdfunc, self.grow = sigma, cenfunc, stdfunc, grow
        _ = self._rule.words

    @property
    def _rule(self) -> Rule:
        return Rule(self.sigma_lower, self.sigma_upper, self.maxiters, self.cenfunc, self.stdfunc, self.grow)

    def _find(self, array: Any, axis: Axis, masked: bool, copy: bool) -> tuple[Any, Any, Any]:
        """The last bounds, and the mask of all that is left out."""
        rule, values, dropped = self._rule, np.ma.getdata(array), np.ma.getmask(array)
        if values.dtype.kind == "f" and (invalid := ~(np.isfinite(values) | dropped)).any():
            _warn_of_invalid_values()
            dropped = dropped | invalid
        if rule.grow or (axis is not None and rule.has_functions):
            is_cumulative = copy or not masked
        else:
            is_cumulative = axis is None and not masked
        if not rule.is_one_call(axis):
            return rule.step_by_step(np.asarray(values), np.broadcast_to(dropped, values.shape), axis, is_cumulative)
        lower, upper, rejected = rule.on_device(inputs_for(array), ("lower", "upper", "rejected"), axis, is_cumulative)
        if axis is not None and rule.has_functions:
            lower, upper = np.expand_dims(lower, axis), np.expand_dims(upper, axis)  # type: ignore[arg-type]
        return (
            np.asarray(lower, float)[()],
            np.asarray(upper, float)[()],
            rejected if dropped is np.ma.nomask else rejected | dropped,
        )

    def __call__(
        self,
        data: ArrayLike,
        axis: Axis = None,
        masked: bool | None = True,
        return_bounds: bool | None = False,
        copy: bool | None = True,
    ) -> Any:
        """The data with its outliers, NaN and infinities masked; and with `return_bounds`, the last bounds too.

        Without `masked` they become NaN along an axis, and are dropped from the flattened data otherwise.
        """
        data = _as_array(data)
        array, unit = _without_unit(data)
        values, excluded = np.ma.getdata(array), np.ma.getmask(array)
        lower: Any = math.nan
        upper: Any = math.nan
        if array.size == 0 or excluded.all():
            result = (
                _with_mask(data, excluded, False) if masked else np.full(array.shape, np.nan) if array.size else array
            )
        else:
            lower, upper, dropped = self._find(array, axis, bool(masked), bool(copy))
            if masked:
                result = _with_mask(data, dropped, bool(copy))
            elif axis is None and not self.grow:
                result = values[~dropped]
            elif values.dtype.kind != "f" and copy is False and self._rule.is_one_call(axis):
                raise ValueError(f"{values.dtype} cannot hold NaN in place; set copy or masked")
            else:
                dtype = values.dtype if values.dtype.kind == "f" else _float_for(values.dtype)
                result = values.astype(dtype, copy=bool(copy or self.grow or self._rule.has_functions))
                result[dropped] = np.nan
        if unit is not None:
            result, lower, upper = result if masked else result << unit, lower << unit, upper << unit
        return (result, lower, upper) if return_bounds else result


def sigma_clip(
    data: ArrayLike,
    sigma: float = 3.0,
    sigma_lower: float | None = None,
    sigma_upper: float | None = None,
    maxiters: float | None = 5,
    cenfunc: str | Callable[..., Any] = "median",
    stdfunc: str | Callable[..., Any] = "std",
    axis: Axis = None,
    masked: bool | None = True,
    return_bounds: bool | None = False,
    copy: bool | None = True,
    grow: float | None = False,
) -> Any:
    """Makes a `SigmaClip`, and calls it."""
    clip = SigmaClip(sigma, sigma_lower, sigma_upper, maxiters, cenfunc, stdfunc, grow)
    return clip(data, axis, masked, return_bounds, copy)


class SigmaClippedStats:
    """Statistics of what clipping leaves, which is `data`. A true `mask`, or `mask_value`, leaves out."""

    def __init__(
        self,
        data: ArrayLike,
        *,
        mask: ArrayLike | None = None,
        mask_value: float | None = None,
        sigma: float = 3.0,
        sigma_lower: float | None = None,
        sigma_upper: float | None = None,
        maxiters: float | None = 5,
        cenfunc: str | Callable[..., Any] = "median",
        stdfunc: str | Callable[..., Any] = "std",
        axis: Axis = None,
        grow: float | None = False,
    ) -> None:
        clip = SigmaClip(sigma, sigma_lower, sigma_upper, maxiters, cenfunc, stdfunc, grow)
        array, self._unit = _selected(data, mask, mask_value)
        if np.ma.isMA(array) and array.mask.all():
            raise ValueError("input data is all masked")
        self._left = np.asarray(clip(array, axis, masked=False))
        self.data, self.axis = self._in_unit(self._left), axis

    def _in_unit(self, values: Any, power: int = 1) -> Any:
        return values if self._unit is None else values << self._unit**power

    def min(self) -> Any:
        return self._in_unit(nanmin(self._left, self.axis))

    def max(self) -> Any:
        return self._in_unit(nanmax(self._left, self.axis))

    def sum(self) -> Any:
        return self._in_unit(nansum(self._left, self.axis))

    def mean(self) -> Any:
        return self._in_unit(nanmean(self._left, self.axis))

    def median(self) -> Any:
        return self._in_unit(nanmedian(self._left, self.axis))

    def mode(self, median_factor: float = 3.0, mean_factor: float = 2.0) -> Any:
        return median_factor * self.median() - mean_factor * self.mean()

    def std(self, ddof: int = 0) -> Any:
        return self._in_unit(nanstd(self._left, self.axis, ddof=ddof))

    def var(self, ddof: int = 0) -> Any:
        return self._in_unit(nanvar(self._left, self.axis, ddof=ddof), 2)

    def mad_std(self) -> Any:
        return self._in_unit(1.482602218505602 * self._squeezed(self._mad()))

    def _squeezed(self, values: Any) -> Any:
        return np.squeeze(values, self.axis)[()]  # type: ignore[arg-type]

    def _mad(self) -> Any:
        return nanmedian(abs(self._left - nanmedian(self._left, self.axis, keepdims=True)), self.axis, keepdims=True)

    def _biweights(self, c: float, M: Any) -> tuple[Any, Any, Any, Any]:
        """The centre, the distances from it, their squares in units of c MADs but at most 1, and the MAD."""
        centre = nanmedian(self._left, self.axis, keepdims=True) if M is None else getattr(M, "value", M)
        centre = centre if np.ndim(centre) in (0, self._left.ndim) else np.expand_dims(centre, self.axis)  # type: ignore[arg-type]
        distances, mad = self._left - np.asarray(centre, float), self._mad()
        with np.errstate(divide="ignore", invalid="ignore"):
            return centre, distances, np.minimum((distances / (c * mad)) ** 2, 1), mad

    def _ratio(self, above: Any, below: Any, mad: Any, power: int = 1) -> Any:
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio = nansum(above, self.axis, keepdims=True) / nansum(below, self.axis, keepdims=True) ** power
        return np.where(mad == 0, 0, ratio)

    def biweight_location(self, c: float = 6.0, M: Any = None) -> Any:
        centre, distances, squares, mad = self._biweights(c, M)
        weights = (1 - squares) ** 2
        return self._in_unit(self._squeezed(centre + self._ratio(distances * weights, weights, mad)))

    def biweight_scale(self, c: float = 6.0, M: Any = None) -> Any:
        _, distances, squares, mad = self._biweights(c, M)
        count = nansum(~np.isnan(distances), self.axis, keepdims=True)
        ratio = self._ratio(distances**2 * (1 - squares) ** 4, (1 - squares) * (1 - 5 * squares), mad, 2)
        return self._in_unit(self._squeezed(np.sqrt(count * ratio)))


def sigma_clipped_stats(
    data: ArrayLike,
    mask: ArrayLike | None = None,
    mask_value: float | None = None,
    sigma: float = 3.0,
    sigma_lower: float | None = None,
    sigma_upper: float | None = None,
    maxiters: float | None = 5,
    cenfunc: str | Callable[..., Any] = "median",
    stdfunc: str | Callable[..., Any] = "std",
    std_ddof: int = 0,
    axis: Axis = None,
    grow: float | None = False,
) -> tuple[Any, Any, Any]:
    """The mean, the median and the deviation of what clipping leaves. A true `mask`, or `mask_value`, leaves out."""
    clip = SigmaClip(sigma, sigma_lower, sigma_upper, maxiters, cenfunc, stdfunc, grow)
    array, unit = _selected(data, mask, mask_value)
    if np.ma.isMA(array) and array.mask.all():
        return np.ma.masked, np.ma.masked, np.ma.masked
    rule = clip._rule
    if rule.is_one_call(axis):
        inputs = inputs_for(array)
        if array.dtype.kind == "f":
            inputs.data = resident(inputs.context, inputs.data)
            extremes = exact(inputs, ("min", "max"))
            if extremes.count and not (math.isfinite(extremes.min) and math.isfinite(extremes.max)):
                _warn_of_invalid_values(3)
        results = rule.on_device(inputs, ("mean", "median", "std"), axis, axis is None or rule.has_functions, std_ddof)
    else:
        left = clip(array, axis, masked=False)
        results = [nanmean(left, axis), nanmedian(left, axis), nanstd(left, axis, ddof=std_ddof)]
    dtype = float if axis is None else array.dtype.type if array.dtype.kind == "f" else _float_for(array.dtype)
    mean, median, std = (np.asarray(values, dtype)[()] for values in results)
    return (mean, median, std) if unit is None else (mean << unit, median << unit, std << unit)

"""astropy's rules of clipping: which values go, for each kind of its arguments."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from .._clipping import clip_whole
from .._inputs import Inputs, inputs_of
from .._layout import reduction_of
from .._lines import clip_lines
from .._messages import brief
from .._types import Array, Axis, Names

_CENTERS = {"median": "median", "mean": "mean"}
_SPREADS = {"std": "std", "mad_std": "mad"}


def inputs_for(data: Any) -> Inputs:
    """astropy rounds what float64 cannot hold, and so this does."""
    try:
        return inputs_of(data.astype(float) if data.dtype.kind == "f" and data.itemsize > 8 else data)
    except OverflowError:
        return inputs_of(data.astype(float))


def _word_for(name: str, given: Any, words: dict[str, str]) -> str | None:
    """The device's name for a word, or for a usual function; None for any other function."""
    if callable(given):
        package = (getattr(given, "__module__", None) or "").partition(".")[0]
        is_usual = package in ("numpy", "astropy", "bottleneck")
        return (
            words.get(getattr(given, "__name__", "").removeprefix("nan").replace("madstd", "mad_std"))
            if is_usual
            else None
        )
    if given not in words:
        raise ValueError(f"{name} is {brief(given)}; it must be a function, or one of {list(words)}")
    return words[given]


def _omits_nan(given: Any) -> bool:
    return not callable(given) or getattr(given, "__name__", "").startswith("nan")


def _call(function: Any, values: Array, axis: Axis) -> Any:
    """Beside a function that the device lacks, words stand for NumPy's."""
    if function == "mad_std":
        distances = abs(values - np.nanmedian(values, axis=axis, keepdims=True))  # type: ignore[arg-type]
        return 1.482602218505602 * _call("median", distances, axis)
    return (function if callable(function) else getattr(np, f"nan{function}"))(values, axis=axis)


def _grown(marks: Array, radius: float, axes: tuple[int, ...]) -> Array:
    places = np.argwhere(marks)
    grown = np.zeros_like(marks)
    reach = [min(int(radius), size - 1) if axis in axes else 0 for axis, size in enumerate(marks.shape)]
    for index in np.ndindex(*(2 * steps + 1 for steps in reach)):
        step = np.subtract(index, reach)
        if step @ step <= radius**2:
            moved = places + step
            grown[tuple(moved[((moved >= 0) & (moved < marks.shape)).all(1)].T)] = True
    return grown


class Rule(NamedTuple):
    lower: float
    upper: float
    maxiters: float
    cenfunc: Any
    stdfunc: Any
    grow: Any

    @property
    def words(self) -> tuple[str | None, str | None]:
        return _word_for("cenfunc", self.cenfunc, _CENTERS), _word_for("stdfunc", self.stdfunc, _SPREADS)

    @property
    def has_functions(self) -> bool:
        return callable(self.cenfunc) or callable(self.stdfunc)

    @property
    def omits_nan(self) -> bool:
        return _omits_nan(self.cenfunc) and _omits_nan(self.stdfunc)

    def is_one_call(self, axis: Axis) -> bool:
        """Whether the device can run all iterations by itself."""
        return None not in self.words and not self.grow and (axis is None or self.omits_nan)

    def on_device(self, inputs: Inputs, names: Names, axis: Axis, is_cumulative: bool, ddof: int = 0) -> list[Any]:
        center, spread = self.words
        options = (
            ("sigma_lower", self.lower),
            ("sigma_upper", self.upper),
            ("max_iterations", None if self.maxiters == math.inf else math.ceil(self.maxiters)),
            ("center", center),
            ("spread", spread),
            ("ddof", ddof),
            ("final_mask", "cumulative" if is_cumulative else "last_bounds"),
        )
        reduction = reduction_of(inputs.data.shape, axis, False)
        return (clip_whole if reduction.is_whole else clip_lines)(inputs, names, reduction, options)

    def _bounds(self, values: Array, dropped: Array, axis: Axis) -> tuple[Any, Any]:
        is_flat = axis is None and not self.grow
        if None in self.words:
            left = values[~dropped] if is_flat else np.where(dropped, np.nan, values)
            centre, spread = _call(self.cenfunc, left, axis), _call(self.stdfunc, left, axis)
            return centre - self.lower * spread, centre + self.upper * spread
        inputs = inputs_for(np.ma.MaskedArray(values, dropped))
        lower, upper = self._replace(maxiters=1).on_device(inputs, ("lower", "upper"), axis, True)
        # astropy gives such functions NaN for what is dropped, and so gets NaN back.
        is_lost = False if self.omits_nan or is_flat else dropped.any(axis)  # type: ignore[arg-type]
        return np.where(is_lost, np.nan, lower), np.where(is_lost, np.nan, upper)

    def step_by_step(self, values: Array, dropped: Array, axis: Axis, is_cumulative: bool) -> tuple[Any, Any, Array]:
        """The last bounds, and the mask, which starts as `dropped`."""
        axes = tuple(range(values.ndim)) if axis is None else tuple(int(a) % values.ndim for a in np.ravel(axis))
        shape = () if axis is None else tuple(1 if a in axes else size for a, size in enumerate(values.shape))
        left_out, iterations = dropped, 0
        while True:
            lower, upper = (
                np.asarray(bound, float).reshape(shape)[()] for bound in self._bounds(values, dropped, axis)
            )
            outside = (values < lower) | (values > upper)
            new = outside & ~dropped
            dropped = dropped | (_grown(new, self.grow, axes) if self.grow else new)
            iterations += 1
            if not new.any() or iterations >= self.maxiters or dropped.all():
                return lower, upper, dropped if is_cumulative else left_out | outside

"""Which values take part, by their size. The library judges them, unless they must be converted to reach it."""

from __future__ import annotations

import math
import operator
from numbers import Real
from typing import Any

import numpy as np

from . import _native
from ._types import Array, NanPolicy, Options, Range


def selection(ignore_value: float | None, valid_range: Range, nan_policy: NanPolicy) -> Options:
    if ignore_value is None and valid_range is None and nan_policy == "propagate":
        return ()
    return ("ignore_value", ignore_value), ("valid_range", valid_range), ("nan_policy", nan_policy)


def judges_values(chosen: Options) -> bool:
    return any(value is not None for name, value in chosen if name != "nan_policy")


def _as_bfloat16(value: Any) -> Any:
    if isinstance(value, (tuple, list)) or np.ndim(value) == 1:
        return tuple(map(_as_bfloat16, value))
    if not (isinstance(value, Real) or hasattr(value, "dtype")) or np.ndim(value) or not abs(float(value)) < 2.0**128:
        return value
    unit = 2.0 ** (max(math.frexp(value)[1], -125) - 8)
    return round(float(value) / unit) * unit


def for_bfloat16(chosen: Options) -> Options:
    """With its numbers rounded to that type, of which the library sees only the float32 values."""
    return tuple((name, _as_bfloat16(value)) for name, value in chosen)


def selected_by_value(values: Array, chosen: Options) -> Array:
    """By the ignored value and the range. A whole number meets integers exactly, even if no float holds it."""
    _native.check_selection(dict(chosen))
    ignored, ends, _ = (value for _, value in chosen)

    def stored(number: Any) -> Any:
        if values.dtype.kind == "f":
            return np.float64(_native.round_to_type(float(number), values.dtype.name))
        return operator.index(number) if np.asarray(number).dtype.kind in "iuO" else np.float64(number)

    selected = np.ones(values.shape, bool)
    if ignored is not None:
        selected &= values != stored(ignored) if ignored == ignored else values == values
    if ends is not None:
        selected &= (values >= stored(ends[0])) & (values <= stored(ends[1]))
    return selected

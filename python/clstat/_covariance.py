"""How two arrays vary together."""

from __future__ import annotations

from functools import partial
from typing import Any

from . import _native
from ._line_moments import ddof_in
from ._operands import resident
from ._summaries import alone, exact, inputs_of_pair
from ._types import Data


def _both(a: Any, b: Any, where: Any, ddof: int) -> tuple[float, float]:
    pair = inputs_of_pair(a, b, where, ())
    pair = pair.each(partial(resident, pair.context))
    first, second = (exact(alone(pair, values), ("var",))._totals for values in (pair.data, pair.other))
    return _native.covariance(first, second, exact(pair, ("sqr_sum",))._totals, ddof_in((("ddof", ddof),)))


def covariance(a: Data, other: Data, *, ddof: int = 0, where: Data | None = None) -> float:
    """The covariance of two arrays of one shape, rounded once; NaN if a selected value is not finite.

    Args:
        ddof: It divides by `count - ddof`. The default is that of `var`; `numpy.cov` has 1.
        where: Selects the pairs to use. A pair is left out too if either array masks its value.
    """
    return _both(a, other, where, ddof)[0]


def correlation(a: Data, other: Data, *, where: Data | None = None) -> float:
    """Pearson's correlation, within 1 ulp; NaN if either array is flat. The arguments are those of `covariance`."""
    return _both(a, other, where, 0)[1]

"""Quantiles and clipping along axes, of arrays in memory."""

from __future__ import annotations

from typing import Any

from ._inputs import Inputs
from ._layout import Reduction
from ._reductions import converted, reduce
from ._summaries import Names
from ._types import Options


def order_statistic(options: Options) -> str:
    """The output that these options ask for."""
    given = dict(options)
    if "q" in given:
        return "quantiles"
    return "mad" if "with_mad" in given else "median"


def kind_of_quantiles(options: Options) -> str:
    """The result whose type they have."""
    return "median" if dict(options).get("method", "linear") == "linear" else "min"


def line_quantiles(inputs: Inputs, reduction: Reduction, options: Options) -> Any:
    """An array whose first axis is that of the option "q"; or, without that, the medians or the MADs."""
    _, outputs, plan = reduce("axis_quantiles", inputs, reduction, (order_statistic(options),), options)
    return converted((kind_of_quantiles(options),), outputs, plan, inputs.dtype)[0]


def clip_lines(inputs: Inputs, names: Names, reduction: Reduction, options: Options) -> list[Any]:
    """The named results, in that order. Only here may the options correct the frames."""
    _, outputs, plan = reduce("axis_clip", inputs, reduction, names, options)
    arrays = converted(names, outputs, plan, inputs.dtype)
    return arrays if reduction.shape else [values[()] for values in arrays]

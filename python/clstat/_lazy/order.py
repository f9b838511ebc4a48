"""Histograms and quantiles of Dask arrays."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from .._inputs import inputs_of
from .._layout import Reduction, reduction_of
from .._lines import kind_of_quantiles, line_quantiles, order_statistic
from .._reductions import result_type
from .._types import Array, Options, Shape
from .grids import Lazy, Place, alike, each_chunk, line_results, whole_result, with_whole_lines
from .passes import Search, search_grid


def _counts(search: Search) -> Array:
    return np.frombuffer(search.native.result()[0], np.int64).copy()


def _edges(search: Search) -> Array:
    return np.frombuffer(search.native.result()[1]).copy()


def histogram_lazily(a: Lazy, where: Any, chosen: Options, options: Options) -> tuple[Lazy, Lazy]:
    grid = search_grid("histogram", a, alike(a, where, "where"), chosen, options)
    bins = dict(options)["bins"]
    return whole_result(grid, _counts, np.int64, (bins,)), whole_result(grid, _edges, float, (bins + 1,))


def _quantiles(search: Search) -> Any:
    return search.native.result()


def _rank_lines(chosen: Options, axes: Shape, options: Options, place: Place, a: Any, where: Any) -> Any:
    return line_quantiles(inputs_of(a, where, chosen), reduction_of(a.shape, axes, True), options)


def quantiles_lazily(a: Lazy, where: Any, chosen: Options, reduction: Reduction, options: Options) -> Lazy:
    leading = (len(dict(options)["q"]),) if order_statistic(options) == "quantiles" else ()
    if reduction.is_whole:
        grid = search_grid("quantiles", a, alike(a, where, "where"), chosen, options)
        return whole_result(grid, _quantiles, float, (*leading, *reduction.shape))
    a = with_whole_lines(a, reduction.axes)
    grid = each_chunk(partial(_rank_lines, chosen, reduction.axes, options), [a, alike(a, where, "where")])
    dtype = result_type(kind_of_quantiles(options), a.dtype.newbyteorder("="))
    return line_results(grid, np.asarray, dtype, a, reduction, leading)

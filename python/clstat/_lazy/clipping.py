"""Sigma clipping of Dask arrays: of whole lines in each chunk, or of the whole array by passes over it."""

from __future__ import annotations

from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from .. import _native
from .._inputs import inputs_of
from .._layout import Reduction, reduction_of
from .._lines import CLIPPED, clip_lines, frame_medians, listed_corrections
from .._pieces import rejected_in
from .._reductions import check_median_axes, result_type, uses_medians
from .._types import Names, Options, Shape
from .grids import (
    Lazy,
    Place,
    alike,
    chunk_results,
    derived,
    each_chunk,
    line_results,
    merged,
    whole_result,
    with_whole_lines,
)
from .passes import Search, search_grid


def _number(name: str, search: Search) -> Any:
    return search.native.result()[CLIPPED.index(name)]


def _kept(search: Search) -> _native.Question:
    return search.native.kept()


def _rejected(chosen: Options, place: Place, a: Any, where: Any, kept: _native.Question) -> Any:
    return rejected_in(inputs_of(a, where, chosen), kept)


def _clip_whole(
    a: Lazy, where: Lazy | None, chosen: Options, names: Names, shape: Shape, options: Options
) -> list[Lazy]:
    grid = search_grid("clip", a, where, chosen, (*options, ("with_median", "median" in names)))
    return [
        chunk_results(
            each_chunk(partial(_rejected, chosen), [a, where], derived(_kept, grid)), np.asarray, bool, a.chunks
        )
        if name == "rejected"
        else whole_result(grid, partial(_number, name), np.int64 if name == "count" else float, shape)
        for name in names
    ]


def _frame_medians(chosen: Options, place: Place, a: Any, where: Any) -> list[float]:
    return frame_medians(inputs_of(a, where, chosen))


def _clip_lines(
    chosen: Options, names: Names, axes: Shape, options: Options, place: Place, a: Any, where: Any, lists: Options = ()
) -> list[Any]:
    return clip_lines(inputs_of(a, where, chosen), names, reduction_of(a.shape, axes, True), options + lists)


def clip_lazily(
    a: Lazy, where: Any, chosen: Options, names: Names, reduction: Reduction, options: Options
) -> list[Lazy]:
    if reduction.is_whole and "offset" not in dict(options):
        return _clip_whole(a, alike(a, where, "where"), chosen, names, reduction.shape, options)
    known = []
    if uses_medians(dict(options)):
        check_median_axes(reduction)
        frames = with_whole_lines(a, tuple(range(1, a.ndim)))
        medians = merged(each_chunk(partial(_frame_medians, chosen), [frames, alike(frames, where, "where")]))
        known.append(derived(partial(listed_corrections, options), medians))
    a = with_whole_lines(a, reduction.axes)
    clip = partial(_clip_lines, chosen, names, reduction.axes, options)
    grid = each_chunk(clip, [a, alike(a, where, "where")], *known)
    return [
        chunk_results(grid, itemgetter(i), bool, a.chunks)
        if name == "rejected"
        else line_results(grid, itemgetter(i), result_type(name, a.dtype), a, reduction)
        for i, name in enumerate(names)
    ]

"""Statistics and clipping by region of Dask arrays, in chunks of whole frames."""

from __future__ import annotations

from functools import partial
from operator import itemgetter
from typing import Any

from .._reductions import result_type
from .._regions import Regions, region_results
from .._types import Names, Options
from .grids import Lazy, Place, alike, chunk_results, each_chunk, with_whole_lines


def _of_frames(
    chosen: Options,
    regions: Regions,
    has_channels: bool,
    names: Names,
    options: Options,
    place: Place,
    a: Any,
    where: Any,
) -> list[Any]:
    return region_results(a, where, chosen, regions, has_channels, names, options)


def regions_lazily(
    a: Lazy, where: Any, chosen: Options, regions: Regions, has_channels: bool, names: Names, options: Options
) -> list[Lazy]:
    end = a.ndim - has_channels
    first = end - regions.labels.ndim
    a = with_whole_lines(a, tuple(range(first, end)))
    grid = each_chunk(partial(_of_frames, chosen, regions, has_channels, names, options), [a, alike(a, where, "where")])
    # One of the labels' axes stays, and becomes the regions'.
    by_frame = grid[(slice(None),) * first + (0,) * (end - first - 1)]
    chunks = (*a.chunks[:first], (regions._count,), *a.chunks[end:])
    leading = {"quantiles": ((len(dict(options).get("q", ())),),)}
    dtype = a.dtype.newbyteorder("=")
    return [
        chunk_results(grid, itemgetter(i), bool, a.chunks)
        if name == "rejected"
        else chunk_results(by_frame, itemgetter(i), result_type(name, dtype), (*leading.get(name, ()), *chunks))
        for i, name in enumerate(names)
    ]

"""Patch search of a Dask array, by chunks that overlap as far as a search reaches."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import dask
import dask.array as da
import numpy as np

from .._images import unmasked
from .._matching import Matches, check_video_shape, frame_number, in_reach, matches_shape, move, search_each
from .._types import Array, Shape
from .grids import Lazy, starts_of


class Span(NamedTuple):
    """Queries along one axis."""

    queries: int
    first: int
    """The first one's pixel."""
    length: int
    """The pixels that their patches cover."""
    reach: slice
    """The pixels that their matches may cover."""


def _spans(starts: Sequence[int], first: int, queries: int, settings: Mapping[str, Any]) -> list[Span]:
    """A query belongs to the chunk that holds its top-left pixel."""
    step, window = settings["step"], settings["window"]
    cuts = sorted({0, queries, *(min(max(-((first - start) // step), 0), queries) for start in starts)})
    spans = []
    for begin, end in zip(cuts, cuts[1:]):
        pixel, length = first + begin * step, (end - begin - 1) * step + settings["patch"]
        reach = slice(max(pixel - window // 2, 0), pixel + length + window - 1 - window // 2)
        spans.append(Span(end - begin, pixel, length, reach))
    return spans


def _search_part(part: Any, origin: Shape, frames: Shape, settings: Mapping[str, Any]) -> tuple[Array, Array]:
    positions, distances = search_each(unmasked(part, "the video"), range(*frames), settings)
    move(positions, origin)
    return positions, distances


def search_lazily(video: Lazy, frame: int | None, settings: Mapping[str, Any]) -> Matches:
    check_video_shape(video.shape)
    starts = starts_of(video)
    count, height, width = video.shape[:3]
    top, left, region_height, region_width = settings["region"] or (0, 0, height, width)
    rows, columns, neighbours = matches_shape((height, width), settings)
    if min(rows, columns) < 1 or min(top, left) < 0 or top + region_height > height or left + region_width > width:
        raise ValueError(f"the patch must fit inside the region, and that inside the {width}x{height} frame")
    number = frame_number(frame or 0, count)
    cuts = sorted({*starts[0], count}) if frame is None else [number, number + 1]
    runs = list(zip(cuts, cuts[1:]))
    bands, strips = _spans(starts[1], top, rows, settings), _spans(starts[2], left, columns, settings)

    size = video.dtype.itemsize
    if video.dtype.kind == "f":
        distance_type = np.dtype("f8" if size == 8 else "f4")
    else:
        distance_type = np.dtype(f"u{4 * size}" if size <= 2 else "f4")
    positions, distances = (np.empty((len(runs), len(bands), len(strips)), object) for _ in range(2))
    for place, ((begin, end), y, x) in zip(np.ndindex(positions.shape), product(runs, bands, strips)):
        frames = in_reach(begin, end - 1, settings)
        region = y.first - y.reach.start, x.first - x.reach.start, y.length, x.length
        found = dask.delayed(_search_part, pure=True, nout=2)(
            video[frames, y.reach, x.reach].rechunk(-1).to_delayed(optimize_graph=False).item(),
            (frames.start, y.reach.start, x.reach.start),
            (begin - frames.start, end - frames.start),
            {**settings, "region": region},
        )
        shape = end - begin, y.queries, x.queries, neighbours
        positions[place] = da.from_delayed(found[0], (*shape, 3), np.int32)
        distances[place] = da.from_delayed(found[1], shape, distance_type)

    def joined(parts: Any, axis: int = 0) -> Lazy:
        return parts if axis == 3 else da.concatenate([joined(part, axis + 1) for part in parts], axis)

    matches = Matches(joined(positions), joined(distances))
    return matches if frame is None else Matches(matches.positions[0], matches.distances[0])

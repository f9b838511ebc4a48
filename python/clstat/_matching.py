"""The options of a patch search, and the search of a video in memory."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypedDict

import numpy as np

from . import _native
from ._images import as_frames, holds_integers, readable, with_adjacent_channels
from ._inputs import context_of, storable
from ._operands import Operand, fits, on_host, resident, stored_type
from ._plans import Plan, execute, frozen, pixels_of
from ._types import Options, Result, Shape


class SearchOptions(TypedDict, total=False):
    """The keywords that `patch_search` describes."""

    patch: int
    window: int
    past: int
    future: int
    step: int
    best: int | None
    distance: Literal["l2", "l1"]
    ties: Literal["first", "nearest"]
    max_distance: float | None
    region: tuple[int, int, int, int] | None
    half_precision: bool


_KEYWORDS = frozenset(SearchOptions.__annotations__)
_LEAST = {"patch": 1, "window": 1, "step": 1, "past": 0, "future": 0}
DEFAULTS: dict[str, Any] = {"patch": 7, "window": 21, "past": 1, "future": 1, "step": 1, "best": None, "region": None}


class Matches(NamedTuple):
    """The matches of each query. A missing one has the position -1, and the greatest distance that its type holds."""

    positions: Result
    """int32 [rows, columns, neighbours, 3]: the frame, y and x of a match's top-left pixel."""
    distances: Result
    """[rows, columns, neighbours]: exact uint32 of 8-bit integers, exact uint64 of 16-bit ones, float64 of float64,
    and else float32."""


def check_options(given: Mapping[str, Any]) -> None:
    if not _KEYWORDS.issuperset(given):
        unknown = min(given.keys() - _KEYWORDS)
        raise TypeError(f"a search has no option {unknown!r}; it has {', '.join(SearchOptions.__annotations__)}")
    for name in given:
        if name in _LEAST and operator.index(given[name]) < _LEAST[name]:
            raise ValueError(f"{name} is {given[name]}; it must be at least {_LEAST[name]}")


def settings_of(given: Mapping[str, Any]) -> dict[str, Any]:
    check_options(given)
    return {**DEFAULTS, **given}


def matches_shape(size: Shape, settings: Mapping[str, Any]) -> Shape:
    """(rows, columns, neighbours) for frames of this size."""
    sides = size if settings["region"] is None else settings["region"][2:]
    queries = ((side - settings["patch"]) // settings["step"] + 1 for side in sides)
    return *queries, settings["best"] or settings["past"] + 1 + settings["future"]


def output_shapes(size: Shape, settings: Mapping[str, Any], names: Sequence[str]) -> dict[str, Shape]:
    shape = matches_shape(size, settings)
    return {name: (*shape, 3) if name == "positions" else shape for name in names}


def _plan(
    context: _native.Context,
    operands: Mapping[str, Operand],
    names: tuple[str, ...],
    is_integer: bool,
    options: Options,
) -> Plan:
    settings = settings_of(dict(frozen(options)))
    video = operands["video"]
    operands = {**operands, "video": as_frames(video, video.ndim == 4)}
    layouts = {name: pixels_of(context, operand) for name, operand in operands.items()}
    outputs = output_shapes(video.shape[1:3], settings, names)
    return Plan(context, "search", layouts, outputs, settings | {"holds_integers": is_integer})


def check_video_shape(shape: Shape) -> None:
    if len(shape) not in (3, 4):
        raise ValueError(f"the video has the shape {shape}; it must be frames, height, width [, channels]")


def frame_number(frame: int, frames: int) -> int:
    number = operator.index(frame)
    if not -frames <= number < frames:
        raise IndexError(f"there is no frame {frame} in a video of {frames}")
    return number % frames


def in_reach(first: int, last: int, settings: Mapping[str, Any]) -> slice:
    """The frames that the searches from the first to the last of these look at."""
    return slice(max(first - settings["past"], 0), last + settings["future"] + 1)


def _displacements(flow: Operand) -> Operand:
    if stored_type(flow) in (np.int32, np.float32):
        return with_adjacent_channels(readable(flow))
    # A half that float32 makes of a longer number would be rounded the wrong way. No frame is as wide as the limit.
    return storable(np.rint(storable(on_host(flow)).astype(float)).clip(-(2**30), 2**30).astype(np.float32))


def _operands(video: Operand, flow: Operand | None) -> dict[str, Operand]:
    operands = {"video": with_adjacent_channels(readable(video)) if video.ndim == 4 else readable(video)}
    return operands if flow is None else operands | {"flow": _displacements(flow)}


def search(
    video: Operand,
    frame: int,
    options: Mapping[str, Any],
    flow: Operand | None = None,
    on_device: bool = False,
    names: tuple[str, ...] = Matches._fields,
) -> list[Any]:
    """The named outputs for one frame. The options may lack their defaults."""
    request = names, holds_integers(video), tuple(options.items())
    return execute(_plan, context_of(video, flow), _operands(video, flow), request, frame, on_device)[1]


def search_in_reach(video: Operand, frame: int, options: Mapping[str, Any], flow: Operand | None) -> Matches:
    """The matches of one frame, for which only the frames in reach go to the device."""
    reach = in_reach(frame, frame, settings_of(options))
    matches = Matches(*search(video[reach], frame - reach.start, options, flow))
    move(matches.positions, (reach.start,))
    return matches


def search_each(video: Operand, frames: range, options: Mapping[str, Any], flow: Operand | None = None) -> Matches:
    """The matches of these frames, along a first axis."""
    context = context_of(video, flow)
    if isinstance(video, np.ndarray) and not fits(context, video.nbytes):
        return Matches(*map(np.stack, zip(*(search_in_reach(video, frame, options, flow) for frame in frames))))
    operands = _operands(video, flow)
    if len(frames) > 1:
        operands["video"] = resident(context, operands["video"])
    request = Matches._fields, holds_integers(video), tuple(options.items())
    return Matches(*map(np.stack, zip(*(execute(_plan, context, operands, request, frame)[1] for frame in frames))))


def move(positions: Any, origin: Shape) -> None:
    """Counts positions in a part of a video from the whole video's start."""
    for axis, start in enumerate(origin):
        if start:
            numbers = positions[..., axis]
            np.add(numbers, start, out=numbers, where=numbers >= 0)

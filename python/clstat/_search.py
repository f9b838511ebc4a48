"""Patch search, in a video, a Dask array or a stream of frames."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from . import _native
from ._device_array import DeviceArray
from ._images import as_frames, for_any_values, holds_integers, unmasked, with_adjacent_channels
from ._inputs import context_of, is_lazy
from ._matching import (
    Matches,
    SearchOptions,
    check_options,
    check_video_shape,
    frame_number,
    output_shapes,
    search,
    search_each,
    search_in_reach,
    settings_of,
)
from ._operands import fits, kept_on_device, on_host, placed
from ._plans import Plan, frozen, pixels_of
from ._types import Data, DType, Result, Shape
from ._waiting import copying

if TYPE_CHECKING:
    from typing_extensions import Unpack


def patch_search(
    video: Data | Iterator[Data],
    frame: int | None = None,
    *,
    flow: Data | None = None,
    on_device: bool = False,
    **options: Unpack[SearchOptions],
) -> Result:
    """For each patch of a frame, the most similar patches in the frames around it, by exhaustive search.

    A patch is named by its top-left pixel and lies wholly inside its frame. There are `(height - patch) // step + 1`
    rows of queries, and columns likewise. In its own frame, and among the best, a query matches itself first.

    Args:
        video: Frames, height, width [, up to 4 channels]. Or an iterator of frames.
        frame: That of the queries. By default all, along a first axis of the results.
        flow: Moves the windows by (x, y): [past + 1 + future, 2], or [past + 1 + future, rows, columns, 2].
        on_device: Whether the results for one frame stay on the device, as DeviceArrays.
        patch: Its width, up to 63; 7 by default.
        window: The width of the square of displacements, up to 127; 21 by default.
        past, future: Frames to search on each side; 1 by default. Those that the video lacks give missing matches.
        step: Pixels between queries; 1 by default.
        best: Find this many best matches of all frames, up to 32. By default, the best of each frame in turn.
        distance: "l2", the sum of squared differences, or "l1".
        ties: "first" in frame, row, column order, or the "nearest" to the window's centre.
        max_distance: A match beyond it is missing.
        region: (top, left, height, width): the queries are the patches inside it.
        half_precision: Approximate, on a device that has half precision. float64 and wide integers ignore it.

    Returns:
        `Matches`; or for an iterator of frames, an iterator of each one's.
    """
    check_options(options)
    if isinstance(video, Iterator):
        if frame is not None or flow is not None:
            raise ValueError("every frame of an iterator is searched, without a flow; give neither frame nor flow")
        return _streamed(video, PatchSearchStream(on_device=on_device, **options))
    is_chunked = is_lazy(video)
    if on_device and (frame is None or is_chunked):
        raise ValueError("on_device needs one frame of a video in memory")
    if is_chunked:
        from ._lazy.search import search_lazily

        if flow is not None:
            raise ValueError("a search of a Dask array takes no flow")
        return search_lazily(video, frame, settings_of(options))

    values = unmasked(video, "the video")
    shape = values.shape
    check_video_shape(shape)
    moves = None if flow is None else unmasked(flow, "the flow")
    if moves is not None and moves.ndim not in (2, 4):
        raise ValueError(f"the flow has the shape {moves.shape}; it must be [frames, 2] or [frames, rows, columns, 2]")
    if frame is None:
        frame_number(0, shape[0])
        return search_each(values, range(shape[0]), options, moves)

    number = frame_number(frame, shape[0])
    context = context_of(values, moves)
    if isinstance(values, DeviceArray) or (on_device and fits(context, values.nbytes)):
        return Matches(*search(values, number, options, moves, on_device))
    matches = search_in_reach(values, number, options, moves)
    return Matches(*(kept_on_device(context, part) for part in matches)) if on_device else matches


class PatchSearchStream:
    """`patch_search` of frames as they arrive. Each is copied to the device once, and only those in reach stay there.

    The options are those of `patch_search`. Positions count frames from the start of the stream.
    """

    def __init__(self, *, on_device: bool = False, **options: Unpack[SearchOptions]) -> None:
        self._settings = settings_of(options)
        self._on_device = on_device
        self._pushed = 0
        self._open: tuple[_native.Ring, Plan, tuple[Shape, DType]] | None = None

    def push(self, frame: Data) -> Matches | None:
        """Adds a frame of height, width [, channels]. Returns the matches of the one `future` frames back, if any."""
        values = unmasked(frame, "the frame")
        if values.ndim not in (2, 3):
            raise ValueError(f"the frame has the shape {values.shape}; it must be height, width [, channels]")
        context = context_of(values) if self._open is None else self._open[1].context
        if isinstance(values, DeviceArray) and values._context is not context:
            values = on_host(values)
        has_channels = values.ndim == 3
        pixels = with_adjacent_channels(as_frames(for_any_values(values), has_channels))[0]
        pixels = pixels if isinstance(pixels, DeviceArray) else placed(context, pixels)
        layout, kind = pixels_of(context, pixels), (pixels.shape, values.dtype.newbyteorder("="))
        if self._open is None:
            settings = dict(frozen(tuple(self._settings.items())))
            ring = context.make_ring(layout, settings["past"] + 1 + settings["future"])
            outputs = output_shapes(pixels.shape[:2], settings, Matches._fields)
            given = settings | {"ring": ring, "holds_integers": holds_integers(values)}
            self._open = ring, Plan(context, "search", {}, outputs, given), kind
        ring, _, expected = self._open
        if kind != expected:
            raise ValueError(f"the frame is {kind[1]} {kind[0]}, but the stream's are {expected[1]} {expected[0]}")
        source = pixels._buffer if isinstance(pixels, DeviceArray) else pixels
        self._pushed = copying(pixels.size * kind[1].itemsize, lambda: ring.push(source, layout)) + 1
        ready = self._pushed - 1 - self._settings["future"]
        return self._search(ready) if ready >= 0 else None

    def finish(self) -> list[Matches]:
        """Ends the stream, and returns the matches of its last frames. The next `push` starts another."""
        waiting = range(max(self._pushed - self._settings["future"], 0), self._pushed)
        matches = [self._search(frame) for frame in waiting]
        self._pushed, self._open = 0, None
        return matches

    def _search(self, frame: int) -> Matches:
        assert self._open is not None
        return Matches(*self._open[1].run([], frame, self._on_device)[1])


def _streamed(frames: Iterator[Data], stream: PatchSearchStream) -> Iterator[Matches]:
    for frame in frames:
        if (matches := stream.push(frame)) is not None:
            yield matches
    yield from stream.finish()

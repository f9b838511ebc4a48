"""Takes an array through a device that cannot hold all of it, or all that its work needs."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from . import _native
from ._inputs import Inputs
from ._layout import reduction_of
from ._operands import memory_order, on_host, stored_type
from ._plans import options_for
from ._reductions import reduce
from ._types import Array, Options, Shape

Box = tuple[slice, ...]

_FEWEST_VALUES = 1 << 12
"""A device that cannot take this many has another problem."""
_MOST_VALUES = 1 << 26


def can_cut(inputs: Inputs, axes: Sequence[int] | None = None) -> bool:
    """Whether pieces along these axes, or any, may succeed where the whole has raised MemoryError."""
    shape = inputs.data.shape
    return math.prod(shape) > _FEWEST_VALUES and (axes is None or any(shape[axis] > 1 for axis in axes))


def pieces_of(inputs: Inputs, axes: Sequence[int] | None = None) -> Iterator[tuple[Box, Inputs]]:
    """Views, cut along these axes or any. Each is smaller than the whole, so one that fails can be cut again."""
    inputs.context.free_spare_memory()
    shape = inputs.data.shape
    size, steps = math.prod(shape), list(shape)
    # A value and its results may take 16 bytes in one buffer.
    most = min(inputs.context.max_array_bytes // 16, _MOST_VALUES, size // 2)
    for axis in memory_order(inputs.data):
        if size > most and (axes is None or axis in axes):
            size //= shape[axis]
            steps[axis] = max(most // size, 1)
            size *= steps[axis]
    cuts = ([slice(start, start + step) for start in range(0, length, step)] for length, step in zip(shape, steps))
    return ((box, inputs.part(box)) for box in product(*cuts))


def origin_of(box: Box) -> Shape:
    return tuple(cut.start for cut in box)


def by_blocks(
    inputs: Inputs, axes: Sequence[int], work: Callable[[Inputs], list[Any]], leading: Sequence[int]
) -> list[Array]:
    """Joins the arrays that the work gives for each piece. Each has the cut axes in place, after so many others."""
    results: list[Array] = []
    for box, piece in pieces_of(inputs, axes):
        for number, (part, extra) in enumerate(zip(work(piece), leading)):
            shape, place = list(part.shape), [slice(None)] * part.ndim
            for axis in axes:
                shape[extra + axis], place[extra + axis] = inputs.data.shape[axis], box[axis]
            if number == len(results):
                results.append(np.empty(shape, part.dtype))
            results[number][tuple(place)] = part
    return results


def _ask(kind: str, outputs: tuple[str, ...], piece: Inputs, question: _native.Question) -> tuple[Any, list[Any]]:
    if piece.is_inverted and piece.mask is not None:
        mask = np.asarray(on_host(piece.mask) == 0).view(np.uint8)
        piece = Inputs(piece.context, piece.data, piece.dtype, mask, False, piece.selection)
    return reduce(kind, piece, reduction_of(piece.data.shape, None, False), outputs, (("question", question),))[:2]


def answer_of(piece: Inputs, question: _native.Question) -> _native.Answer:
    answer: _native.Answer = _ask("piece_answer", (), piece, question)[0]
    return answer


def rejected_in(piece: Inputs, kept: _native.Question) -> Any:
    return _ask("piece_rejected", ("rejected",), piece, kept)[1][0]


def search_whole(
    kind: str, inputs: Inputs, options: Options, outputs: tuple[str, ...] = (), on_device: bool = False
) -> tuple[Any, list[Any]]:
    """The result of "histogram", "quantiles" or "clip" of a whole array, and the output "rejected" if that is named."""
    try:
        whole = reduction_of(inputs.data.shape, None, False)
        (result,), arrays, _ = reduce(kind, inputs, whole, outputs, options, on_device)
        return result, arrays
    except MemoryError:
        if not can_cut(inputs):
            raise
    search = _native.Search(kind, stored_type(inputs.data).name, options_for(inputs.selection + options))
    while (question := search.question()) is not None:
        search = search.advanced(sum((answer_of(piece, question) for _, piece in pieces_of(inputs)), _native.Answer()))
    if not outputs:
        return search.result(), []
    return search.result(), by_blocks(inputs, range(inputs.data.ndim), lambda p: [rejected_in(p, search.kept())], [0])

"""Statistics along axes, from parts of the lines that merge."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from . import _native
from ._inputs import Inputs
from ._layout import reduction_of
from ._plans import options_for
from ._reductions import check_sums, reduce, squared
from ._types import Array, DType, Names, Options, Shape


@dataclass
class Lines:
    """A part of each line of a block, whose results have this shape."""

    moments: _native.LineMoments
    shape: Shape

    def __add__(self, other: Lines) -> Lines:
        return Lines(self.moments + other.moments, self.shape)


def has_indices(names: Names) -> bool:
    return "min_index" in names or "max_index" in names


def for_lines(names: Names, options: Options) -> tuple[Names, Options]:
    """What to ask of lines, which have no statistics "nonzero" and "var"."""
    if names == ("var",):
        return ("std",), options
    return (("count",), (*options, ("ignore_value", 0))) if names == ("nonzero",) else (names, options)


def ddof_in(options: Options) -> int:
    ddof: int = options_for(options).get("ddof", 0)
    if ddof < 0:
        raise ValueError(f"ddof is {ddof}; it must not be negative")
    return ddof


def part_of_lines(piece: Inputs, names: Names, axes: Shape, origin: Sequence[int], whole: Shape) -> Lines:
    """Only indices need the piece's origin, and the shape of the whole."""
    shape = piece.data.shape
    reduction = reduction_of(shape, axes, True)
    check_sums(names, piece)
    asked, options = for_lines(names, (("with_indices", has_indices(names)),))
    moments = reduce("line_moments", piece, reduction, (), (("wanted", asked), *options))[0]
    if has_indices(names):
        moments = moments.placed([(origin[axis], shape[axis], whole[axis]) for axis in axes[::-1]])
    return Lines(moments, reduction.shape)


def finished(name: str, dtype: DType, ddof: int, lines: Lines) -> Array:
    if name == "sum" and dtype.kind != "f":
        values = np.frombuffer(lines.moments.integer_sums(dtype.kind == "u"), dtype)
    elif name in ("count", "nonzero", "min_index", "max_index"):
        values = np.frombuffer(lines.moments.values("count" if name == "nonzero" else name, ddof), dtype)
    elif name == "var":
        values = squared(np.frombuffer(lines.moments.values("std", ddof)))
    else:
        values = np.frombuffer(lines.moments.values(name, ddof))
    with np.errstate(over="ignore"):
        return (values if dtype.kind == "f" else np.nan_to_num(values)).astype(dtype).reshape(lines.shape)

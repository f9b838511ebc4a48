"""`meanStdDev`, `sumElems`, `norm`, `minMaxLoc` and `countNonZero` of `cv2`, with its arguments and return shapes.

As there, the last of three axes is channels, a mask has the image's size and selects where it is not 0, and a mask
that selects nothing gives zeros. The results are the exact ones, rounded once.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Mapping
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._images import unmasked
from .._inputs import context_of, inputs_of, shape_of, unpack
from .._layout import MAX_CHANNELS
from .._operands import Operand, dense, on_host
from .._plans import Plan, execute, tensor_of
from .._statistics import count_nonzero
from .._summaries import by_channel, exact, exact_difference, norm_from
from .._types import Data, Names, Shape

__all__ = [
    "NORM_HAMMING",
    "NORM_HAMMING2",
    "NORM_INF",
    "NORM_L1",
    "NORM_L2",
    "NORM_L2SQR",
    "NORM_RELATIVE",
    "countNonZero",
    "meanStdDev",
    "minMaxLoc",
    "norm",
    "sumElems",
]

NORM_INF = 1
NORM_L1 = 2
NORM_L2 = 4
NORM_L2SQR = 5
NORM_HAMMING = 6
NORM_HAMMING2 = 7
NORM_RELATIVE = 8

_NORMS = {NORM_INF: ("min", "max"), NORM_L1: ("abs_sum",), NORM_L2: ("l2_norm",), NORM_L2SQR: ("sqr_sum",)}


def _channels(src: Any) -> int:
    shape = shape_of(src)
    return shape[2] if len(shape) == 3 else 1


def _where(src: Any, mask: Any) -> Any:
    if mask is None:
        return None
    shape, (values, excluded) = shape_of(src), unpack(mask, is_mask=True)
    if excluded is not None:
        values = np.where(on_host(excluded), False, on_host(values))
    size = shape[:2] if len(shape) == 3 else shape
    if values.shape not in (size, (*size, 1)):
        raise ValueError(f"the mask has the shape {values.shape}, but the image {size}; they must be equal")
    values = values[..., 0] if values.shape != size else values
    return values[..., None] if len(shape) == 3 else values


def _each_channel(src: Any, mask: Any, names: Names) -> list[list[Any]]:
    inputs = inputs_of(src, _where(src, mask))
    channels = _channels(src)
    if channels == 1:
        whole = exact(inputs, names)
        return [[getattr(whole, name) for name in names]]
    return by_channel(inputs, names, ())


def _require_one_channel(src: Any, function: str) -> None:
    if _channels(src) != 1:
        raise ValueError(f"the image has {_channels(src)} channels, but {function} takes one")


def meanStdDev(
    src: Data,
    mean: NDArray[np.float64] | None = None,
    stddev: NDArray[np.float64] | None = None,
    mask: Data | None = None,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each channel's mean and deviation, as two float64 columns. Those given are filled, if they are of that kind."""
    rows = _each_channel(src, mask, ("count", "mean", "std"))
    columns = []
    for place, given in ((1, mean), (2, stddev)):
        column = np.array([[row[place] if row[0] else 0.0] for row in rows])
        if isinstance(given, np.ndarray) and (given.shape, given.dtype) == (column.shape, column.dtype):
            given[...] = column
            column = given
        columns.append(column)
    return columns[0], columns[1]


def sumElems(src: Data) -> tuple[float, ...]:
    """Each channel's sum, and zeros up to four."""
    if _channels(src) > MAX_CHANNELS:
        raise ValueError(f"the image has {_channels(src)} channels, but sumElems takes at most {MAX_CHANNELS}")
    sums = tuple(float(row[0]) for row in _each_channel(src, None, ("sum",)))
    return sums + (0.0,) * (MAX_CHANNELS - len(sums))


def countNonZero(src: Data) -> int:
    """How many pixels of an image with one channel are not 0."""
    _require_one_channel(src, "countNonZero")
    return int(count_nonzero(src))


def minMaxLoc(src: Data, mask: Data | None = None) -> tuple[float, float, tuple[int, int], tuple[int, int]]:
    """The minimum, the maximum, and the (x, y) at which each first occurs; (-1, -1) for none. NaN is left out."""
    _require_one_channel(src, "minMaxLoc")
    if len(shape_of(src)) > 3:
        raise ValueError(f"the data has the shape {shape_of(src)}, but minMaxLoc takes one image")
    found = exact(inputs_of(src, _where(src, mask)), ("all",), (("valid_range", (-math.inf, math.inf)),))
    if found.min_index is None or found.max_index is None:
        nowhere = (-1, 0) if len(shape_of(src)) == 1 else (-1, -1)
        return 0.0, 0.0, nowhere, nowhere
    least, greatest = ((0, 0, *index[:2])[-2:] for index in (found.min_index, found.max_index))
    return float(found.min), float(found.max), (least[1], least[0]), (greatest[1], greatest[0])


def _plan_hamming(context: _native.Context, operands: Mapping[str, Operand], shape: Shape, in_pairs: bool) -> Plan:
    size = math.prod(shape)
    inputs = {name: tensor_of(context, operand, (size,), (1,)) for name, operand in operands.items()}
    return Plan(context, "hamming", inputs, {"output": shape}, {"in_pairs": in_pairs})


def _hamming(src1: Data, src2: Data | None, in_pairs: bool, mask: Data | None) -> float:
    sources = {"data": src1} if src2 is None else {"data": src1, "other": src2}
    operands = {
        name: dense(unmasked(src, "an image", "the Hamming norms take a mask")) for name, src in sources.items()
    }
    shape = operands["data"].shape
    if any(operand.dtype != np.uint8 or operand.shape != shape for operand in operands.values()):
        raise ValueError("the Hamming norms take uint8 images of one shape")
    bits = execute(_plan_hamming, context_of(*operands.values()), operands, (shape, in_pairs), on_device=True)[1][0]
    return float(exact(inputs_of(bits, _where(src1, mask)), ("sum",)).sum)


def _norm_of_difference(src1: Data, src2: Data | None, normType: int = NORM_L2, mask: Data | None = None) -> float:
    if src2 is None and normType & NORM_RELATIVE:
        raise ValueError("NORM_RELATIVE needs a second image")
    if (kind := normType & ~NORM_RELATIVE) in (NORM_HAMMING, NORM_HAMMING2):
        size = _hamming(src1, src2, kind == NORM_HAMMING2, mask)
        return (
            size
            if src2 is None or kind == normType
            else size / (_norm_of_difference(src2, None, kind, mask) + sys.float_info.epsilon)
        )
    names = _NORMS.get(normType & ~NORM_RELATIVE)
    if names is None:
        raise NotImplementedError(
            f"normType is {normType}; it must be NORM_INF, NORM_L1, NORM_L2, NORM_L2SQR or a Hamming norm"
        )
    if src2 is None:
        return norm_from(names, exact(inputs_of(src1, _where(src1, mask)), names))
    difference, reference = exact_difference(src1, src2, _where(src1, mask), (), names, bool(normType & NORM_RELATIVE))
    size = norm_from(names, difference)
    return size if reference is None else size / (norm_from(names, reference) + sys.float_info.epsilon)


@overload
def norm(src1: Data, normType: int = ..., mask: Data | None = ...) -> float: ...
@overload
def norm(src1: Data, src2: Data, normType: int = ..., mask: Data | None = ...) -> float: ...
def norm(src1: Data, *arguments: Any, **keywords: Any) -> float:
    """`norm(src1[, normType[, mask]])`, or `norm(src1, src2[, normType[, mask]])` for that of the difference.

    The channels are pooled. With NORM_RELATIVE, the result is divided by the norm of `src2` plus 2**-52.
    """
    if "src2" in keywords or (arguments and not isinstance(arguments[0], (int, np.integer))):
        return _norm_of_difference(src1, *arguments, **keywords)
    return _norm_of_difference(src1, None, *arguments, **keywords)

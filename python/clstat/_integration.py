"""Sums over regions that may overlap and weigh their pixels."""

from __future__ import annotations

import math
import weakref
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from . import _native
from ._calibration import companion, layouts_of, real_type
from ._devices import Device, context_for
from ._inputs import inputs_of
from ._operands import Operand
from ._plans import Plan, execute, forget, options_for
from ._selection import selection
from ._types import Array, Data, Options, Range, Shape


class RegionMatrix:
    """Regions on the device, for any number of calls of `integrate`.

    Args:
        matrix: A row for each region, with a weight for each pixel in C order: a SciPy sparse matrix, or the
            (weights, pixels, starts) of compressed sparse rows.
        shape: The images' height and width.
        device: As for `use_device`.
    """

    def __init__(self, matrix: Any, shape: Shape, device: Device | int | str | None = None) -> None:
        if len(shape) != 2:
            raise ValueError(f"the shape is {shape}; it must be an image's height and width")
        if hasattr(matrix, "tocsr"):
            if matrix.shape[1] != math.prod(shape):
                raise ValueError(f"the matrix has {matrix.shape[1]} columns; it needs one for each pixel of {shape}")
            rows = matrix.tocsr()
            matrix = rows.data, rows.indices, rows.indptr
        elif not isinstance(matrix, (tuple, list)) or len(matrix) != 3:
            raise TypeError("the matrix must be a SciPy sparse one, or (weights, pixels, starts)")
        weights, pixels, starts = map(np.asarray, matrix)
        for name, indices in ("pixels", pixels), ("starts", starts):
            if indices.size and (indices.dtype.kind not in "iu" or indices.min() < 0 or indices.max() >= 2**32):
                raise ValueError(f"the matrix's {name} must be whole numbers from 0 to 2**32 - 1")
        self.shape = tuple(shape)
        self._context = context_for(device)
        lists = starts.astype(np.uint32), pixels.astype(np.uint32), weights.astype(np.float32)
        self._native = _native.RegionMatrix.of(self._context, shape[0], shape[1], *(items.tobytes() for items in lists))
        weakref.finalize(self, forget, self._native)


class Integrated(NamedTuple):
    """For each region, over what is left of it. A pixel has its weight c, and its normalisation n."""

    mean: Array
    """The signal over the normalisation; NaN for an empty region."""
    std: Array
    """Of one pixel's normalised value."""
    error: Array
    """Of the mean."""
    signal: Array
    """The sum of c (raw - dark): an aperture's flux."""
    area: Array
    """The sum of c."""
    normalization: Array
    """The sum of c n."""
    squared_normalization: Array
    variance: Array
    """That of the signal."""


def _plan(context: _native.Context, operands: Mapping[str, Operand], matrix: Any, options: Options) -> Plan:
    return Plan(context, "integrate", layouts_of(context, operands), {}, options_for(options) | {"matrix": matrix})


def integrate(
    a: Data,
    regions: RegionMatrix | Any,
    *,
    dark: Data | None = None,
    normalization: Data | None = None,
    variance: Data | None = None,
    error_model: Literal["azimuthal", "poisson", "hybrid"] = "azimuthal",
    sigma: float | None = None,
    max_iterations: int = 5,
    chauvenet: bool = True,
    where: Data | None = None,
    ignore_value: float | None = None,
    ignore_margin: float = 0,
    valid_range: Range = None,
) -> Integrated:
    """Weighted sums of an image over regions that may overlap: rings of split pixels, or photometric apertures.

    Args:
        regions: A RegionMatrix, or what makes one.
        dark: An image that is subtracted.
        normalization: Each pixel's product of solid angle, polarisation, flat and the like. 0 leaves it out.
        variance: Each pixel's, in place of an error model.
        error_model: The variance is the values' scatter; or each raw value, but at least 1; or the first for clipping
            and the second for the results.
        sigma: If given, values beyond so many deviations from their region's mean are rejected.
        max_iterations: Of that clipping.
        chauvenet: Whether to raise sigma to Chauvenet's cut for the region's count, where that is more.
        ignore_margin: Values this near to `ignore_value` are left out too.

    The other arguments are those of `statistics`.
    """
    inputs = inputs_of(a, where, selection(ignore_value, valid_range, "propagate"))
    shape = inputs.data.shape
    if not isinstance(regions, RegionMatrix):
        regions = RegionMatrix(regions, shape)
    if shape != regions.shape:
        raise ValueError(f"the image has the shape {shape}, but the regions are for {regions.shape}")
    images = {"dark": dark, "normalization": normalization, "variance": variance}
    dtype = real_type(inputs.data)
    given = {name: companion(image, name, shape, dtype) for name, image in images.items() if image is not None}
    options = (
        ("error_model", error_model if variance is None else "variance"),
        ("sigma", 0 if sigma is None else sigma),
        ("max_iterations", 0 if sigma is None else max_iterations),
        ("chauvenet", chauvenet),
        ("ignore_margin", ignore_margin),
        ("invert_mask", inputs.is_inverted),
        *inputs.selection,
    )
    numbers = execute(_plan, regions._context, inputs.operands() | given, (regions._native, options))[0]
    return Integrated(*np.frombuffer(numbers).reshape(-1, len(Integrated._fields)).T.copy())

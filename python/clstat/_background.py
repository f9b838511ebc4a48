"""An image's background and its noise."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Literal

import numpy as np

from . import _native
from ._calibration import layouts_of, real_type
from ._inputs import inputs_of
from ._layout import Layout, dense_strides
from ._operands import Operand
from ._plans import Plan, execute, options_for
from ._selection import selection
from ._types import Array, Data, DType, Options, Range, Shape


class Background:
    """What `background` found. The maps are made when they are first read."""

    mesh: Array
    """The background of each box, as float64."""
    rms_mesh: Array
    """Its noise."""

    def __init__(
        self, context: _native.Context, shape: Shape, dtype: DType, box: Shape, mesh: Array, rms_mesh: Array
    ) -> None:
        self._context, self._shape, self._dtype, self._box = context, shape, dtype, box
        self.mesh, self.rms_mesh = mesh, rms_mesh

    @cached_property
    def map(self) -> Array:
        """The background of each pixel: a cubic spline through the mesh."""
        return self._zoomed(self.mesh)

    @cached_property
    def rms_map(self) -> Array:
        """Likewise for the noise."""
        return self._zoomed(self.rms_mesh)

    def _zoomed(self, mesh: Array) -> Array:
        layout = Layout(self._dtype.name, 1, self._shape, dense_strides(self._shape, self._dtype.itemsize), 0)
        options = {"mesh": mesh.tobytes(), "boxes": mesh.shape, "box": self._box}
        values: Array = Plan(self._context, "background_map", {}, {"map": self._shape}, options, layout).run([])[1][0]
        return values


def _plan(context: _native.Context, operands: Mapping[str, Operand], options: Options) -> Plan:
    return Plan(context, "background", layouts_of(context, operands), {}, options_for(options))


def _pair(size: int | tuple[int, int]) -> object:
    return size if np.iterable(size) else (size, size)


def background(
    a: Data,
    box: int | tuple[int, int],
    *,
    estimator: Literal["sextractor", "median", "mean", "mode"] = "sextractor",
    rms_estimator: Literal["std", "mad"] = "std",
    sigma: float | None = 3.0,
    max_iterations: int | None = 10,
    exclude_percentile: float = 10,
    filter_size: int | tuple[int, int] = 3,
    filter_threshold: float | None = None,
    mask: Data | None = None,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
) -> Background:
    """The background of an image, as photutils' `Background2D` finds it, and with its defaults.

    Args:
        box: The side of the boxes, or their (height, width). The last of each row and column may be smaller.
        estimator: What a box's background is, of the values that clipping about the median leaves. "mode" is 3 medians
            less 2 means. "sextractor" is 2.5 less 1.5, or the median where the box is crowded.
        rms_estimator: What its noise is: their deviation, or their MAD times 1.4826.
        sigma, max_iterations: As in `sigma_clip`. A sigma of None clips nothing.
        exclude_percentile: A box that has lost this percentage of its pixels takes its values from its neighbours.
        filter_size: Of the median filter over the mesh, in boxes; 1 for none.
        filter_threshold: If given, only boxes above it are filtered.
        mask: As in photutils, True for the pixels to leave out. It is the opposite of `where`.

    The other arguments are those of `statistics`.
    """
    if mask is not None:
        where = np.logical_and(np.logical_not(np.asarray(mask)), True if where is None else np.asarray(where))
    inputs = inputs_of(a, where, selection(ignore_value, valid_range, "propagate"))
    if inputs.data.ndim != 2:
        raise ValueError(f"the data has the shape {inputs.data.shape}; it must be one image, of height and width")
    settings = {
        "box": _pair(box),
        "estimator": estimator,
        "rms_estimator": rms_estimator,
        "sigma_lower": math.inf if sigma is None else sigma,
        "sigma_upper": math.inf if sigma is None else sigma,
        "center": "median",
        "max_iterations": max_iterations,
        "exclude_percentile": exclude_percentile,
        "filter_size": _pair(filter_size),
        "filter_threshold": filter_threshold,
        "invert_mask": inputs.is_inverted,
    }
    options = *settings.items(), *inputs.selection
    boxes, size, *meshes = execute(_plan, inputs.context, inputs.operands(), (options,))[0]
    mesh, rms_mesh = (np.frombuffer(values).reshape(boxes).copy() for values in meshes)
    return Background(inputs.context, inputs.data.shape, real_type(inputs.data), size, mesh, rms_mesh)

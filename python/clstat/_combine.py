"""Calibrating, rejecting and combining exposures."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._calibration import companion, layouts_of, real_type
from ._clipping import PerFrame, for_each_frame
from ._containers import is_container
from ._inputs import Inputs, inputs_of, is_lazy, shape_of
from ._operands import Operand, fits, kept_on_device, on_host, resident
from ._plans import Plan, execute, frozen, options_for
from ._reductions import retyped
from ._selection import selection
from ._types import Array, Data, Names, Options, Range, Result, Shape

Method = Literal["auto", "ccd", "sigma", "winsorized", "percentile", "minmax", "mean", "median"]
_METHODS = ("auto", "ccd", "sigma", "winsorized", "percentile", "minmax", "mean", "median")
_EXPOSURE_KEYS = ("EXPTIME", "EXPOSURE", "XPOSURE", "EXP_TIME")


class Combined(NamedTuple):
    """Where no value is left, the image and its uncertainty are NaN. As an array, this is the image."""

    image: Result
    uncertainty: Result
    """The image's standard error."""
    count: Result
    """The values that are left."""
    rejected: Result = None
    """With `with_rejected`: True for each value that was rejected; not for those that were left out anyway."""

    @property
    def mask(self) -> Result:
        """True where no value is left."""
        return (self.count if is_lazy(self.count) else np.asarray(self.count)) == 0

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.asarray(self.image, dtype)


class Band(NamedTuple):
    """Rows of a stack, with those that they need on each side."""

    start: int
    stop: int
    above: int
    below: int

    @property
    def with_halo(self) -> slice:
        return slice(self.start - self.above, self.stop + self.below)

    def own_rows(self, values: Array) -> Array:
        return values[..., self.above : values.shape[-2] - self.below, :]


def bands_of(height: int, rows: int, options: Options) -> list[Band]:
    halo = _native.stack_halo(options_for(options))
    ends = [(start, min(start + rows, height)) for start in range(0, height, rows)]
    return [Band(start, stop, min(halo, start), min(halo, height - stop)) for start, stop in ends]


def plan_for(context: _native.Context, operands: Mapping[str, Operand], names: Names, options: Options) -> Plan:
    shape = operands["data"].shape
    outputs = {name: shape if name == "rejected" else shape[1:] for name in names}
    return Plan(context, "combine", layouts_of(context, operands), outputs, options_for(options))


def operands_of(inputs: Inputs, images: Mapping[str, Any]) -> dict[str, Operand]:
    shape, dtype = inputs.data.shape, real_type(inputs.data)
    shapes = {name: shape if name in ("pixel_weights", "variance") else shape[1:] for name in images}
    return inputs.operands() | {name: companion(image, name, shapes[name], dtype) for name, image in images.items()}


def run(inputs: Inputs, images: Mapping[str, Any], names: Names, options: Options, on_device: bool = False) -> Any:
    """The named outputs; or without any, the sample of the band that the options name."""
    request = names, (*options, *inputs.selection, ("invert_mask", inputs.is_inverted))
    sample, outputs, _ = execute(plan_for, inputs.context, operands_of(inputs, images), request, on_device=on_device)
    return outputs if names else sample


def sample_of(inputs: Inputs, images: Mapping[str, Any], band: Band, height: int, options: Options) -> bytes:
    sample: bytes = run(inputs, images, (), (*options, ("band", (band.start - band.above, height, *band[2:]))))
    return sample


def with_model(samples: list[bytes], frames: int, options: Options) -> Options:
    return *options, ("model", frozen(_native.stack_model(b"".join(samples), frames, options_for(options))))


def _in_bands(inputs: Inputs, images: Mapping[str, Any], names: Names, options: Options) -> list[Array]:
    frames, height, width = inputs.data.shape
    images = {name: image for name, image in operands_of(inputs, images).items() if name in images}
    # A pixel's sample holds some two dozen numbers besides its own values.
    bands = bands_of(height, max(inputs.context.max_array_bytes // (16 * (frames + 12) * width), 1), options)

    def part(band: Band) -> tuple[Inputs, dict[str, Any]]:
        rows: Any = ..., band.with_halo, slice(None)
        own = {name: image[rows] if image.ndim else image for name, image in images.items()}
        return inputs.part((slice(None), band.with_halo)), own

    options = with_model([sample_of(*part(band), band, height, options) for band in bands], frames, options)
    results = [list(map(band.own_rows, run(*part(band), names, options))) for band in bands]
    return [np.concatenate(parts, axis=-2) for parts in zip(*results)]


def _exposure_of(frame: Any) -> float | None:
    header = getattr(frame, "header", None)
    times = (header[name] for key in _EXPOSURE_KEYS for name in (key, key.lower()) if header and name in header)
    return next((float(time) for time in times), None)


def _exposures(frames: Any, given: Any, count: int) -> Any:
    if given is not None:
        return for_each_frame(given, count)
    times = list(map(_exposure_of, frames)) if is_container(frames) else [_exposure_of(frames)] * count
    if None in times and any(time is not None for time in times):
        raise ValueError(f"frame {times.index(None)} has no exposure time, but others have; give exposures")
    return () if None in times else times


def _dark_exposure(dark: Any, given: float | None, exposures: Any) -> float | None:
    time = _exposure_of(dark) if given is None else given
    if time is None and dark is not None and len(exposures):
        raise ValueError("the frames have exposure times, but the dark has none; give dark_exposure")
    return time


def _check_shape(shape: Shape) -> None:
    if len(shape) != 3:
        raise ValueError(
            f"the frames have the shape {shape}; it must be frames, height, width, so take each colour alone"
        )


def combine(
    frames: Data,
    *,
    bias: Data | None = None,
    dark: Data | None = None,
    flat: Data | None = None,
    method: Method = "auto",
    sigma: float | None = None,
    lower: float | None = None,
    upper: float | None = None,
    grow: float = 0,
    gain: float | None = None,
    read_noise: float = 0,
    center: Literal["mean", "median"] = "mean",
    spread: Literal["std", "mad"] = "std",
    max_iterations: int | None = 5,
    exposures: ArrayLike | None = None,
    dark_exposure: float | None = None,
    flat_level: float | None = None,
    offset: PerFrame = None,
    scale: PerFrame = None,
    weights: Data | Literal["median"] | None = None,
    variance: Data | None = None,
    where: Data | None = None,
    ignore_value: float | None = None,
    valid_range: Range = None,
    with_rejected: bool = False,
    on_device: bool = False,
) -> Combined:
    """Calibrates aligned exposures, rejects each pixel's outliers, and takes the mean of what is left.

    A value becomes `((raw - bias - dark) / flat - offset) / scale`. Results are float32, or float64 for float64 and
    integers of over 16 bits. Those of a Dask array are lazy.

    Args:
        frames: Frames, height, width; or a list of images, such as CCDData, whose masks and exposure times apply.
        bias, dark, flat: Images. With a bias, the dark must be without it. A pixel is masked where any of them is,
            and where the flat is not above 0.
        method: "auto" fits the noise to the whole stack, and serves from 3 frames up. "ccd" takes it from `gain` and
            `read_noise`. "sigma" is `sigma_clip`'s rule, with its `center`, `spread` and `max_iterations`; then there
            are "winsorized", "percentile" and "minmax". "mean" and "median" reject nothing.
        sigma: The limit on both sides: 4 for "auto" and "ccd", and else 3.
        lower, upper: That on one side. For "percentile" they are shares of the median, 0.2 and 0.1; for "minmax"
            the numbers of values to reject, 1 and 1.
        grow: A rejected value takes with it those of its frame within this many pixels.
        gain, read_noise: In electrons for each count, and in electrons.
        exposures, dark_exposure: The dark is scaled to each frame's time. Frames whose times differ are scaled to
            their mean time, and weighted by theirs. By default they come from the headers.
        flat_level: What the flat is divided by; by default its mean.
        offset, scale: A number for each frame, or "median" for each frame's own.
        weights: Likewise; or an image of weights, or one for each frame.
        variance: In place of weights: that of the raw values, as an image or one for each frame.
        with_rejected: Whether to return the mask of the rejected values.

    The other arguments are those of `statistics`.
    """
    if method not in _METHODS:
        raise ValueError(f"method is {method!r}; it must be one of {', '.join(map(repr, _METHODS))}")
    if sigma is not None and method in ("percentile", "minmax", "mean", "median"):
        raise ValueError(f"the method {method!r} takes no sigma")
    items: Any = frames
    if is_container(frames) and len(shapes := set(map(shape_of, items))) > 1:
        raise ValueError(f"the frames have the shapes {min(shapes)} and {max(shapes)}; they must all have one")
    chosen = selection(ignore_value, valid_range, "propagate")
    inputs = None if is_lazy(frames, on_device) else inputs_of(frames, where, chosen)
    shape = np.shape(items) if inputs is None else inputs.data.shape
    _check_shape(shape)
    is_map = np.ndim(weights) > 1  # type: ignore[arg-type]
    given = {
        "bias": bias,
        "dark": dark,
        "flat": flat,
        "variance": variance,
        "pixel_weights": weights if is_map else None,
    }
    images = {name: image for name, image in given.items() if image is not None}
    times = _exposures(frames, exposures, shape[0])
    corrections = {"offset": offset, "scale": scale, "weights": None if is_map else weights}
    settings = {name: for_each_frame(numbers, shape[0]) for name, numbers in corrections.items()} | {
        "method": "mean" if method == "median" else method,
        "lower": sigma if lower is None else lower,
        "upper": sigma if upper is None else upper,
        "grow": grow,
        "gain": gain,
        "read_noise": read_noise,
        "center": center,
        "spread": spread,
        "max_iterations": max_iterations,
        "exposures": times,
        "dark_exposure": _dark_exposure(dark, dark_exposure, times),
        "flat_level": flat_level,
    }
    options: Options = frozen(list(settings.items()))
    names = ("median" if method == "median" else "mean", "uncertainty", "count", *["rejected"][:with_rejected])

    if inputs is None:
        from ._lazy.combining import combine_lazily

        return Combined(*combine_lazily(frames, where, chosen, images, names, options))
    if fits(inputs.context, math.prod(shape) * (8 if is_map or variance is not None else inputs.data.dtype.itemsize)):
        results = run(inputs.each(partial(resident, inputs.context)), images, names, options, on_device)
    else:
        results = _in_bands(inputs.each(on_host), images, names, options)
        results = [kept_on_device(inputs.context, values) for values in results] if on_device else results
    image, uncertainty, count, *rejected = results
    return Combined(image, uncertainty, count, retyped(rejected[0], np.dtype(bool)) if with_rejected else None)

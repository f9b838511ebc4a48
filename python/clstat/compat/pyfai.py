"""`sigma_clip_ng` and `integrate1d` of a pyFAI integrator, which they take as their first argument.

pyFAI works out the geometry once, and it stays on the device for as long as the integrator lives and does not change.
The other arguments, their defaults and the results are pyFAI's. Of `method`, only the splitting of pixels counts.
"""

from __future__ import annotations

import importlib
import weakref
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from .._devices import context_for
from .._inputs import shape_of, to_device
from .._integration import Integrated, RegionMatrix, integrate
from .._types import Data, DType

__all__ = ["integrate1d", "sigma_clip", "sigma_clip_ng"]

Made = TypeVar("Made")
_MOST_KEPT = 12
_kept: dict[int, dict[Any, Any]] = {}
"""What is on the device for each integrator that is alive, by its id. The oldest comes first."""


def _pyfai(module: str) -> Any:
    return importlib.import_module(f"pyFAI.{module}")


def _keep(integrator: Any, key: tuple[Any, ...], make: Callable[[], Made]) -> Made:
    if id(integrator) not in _kept:
        weakref.finalize(integrator, _kept.pop, id(integrator), None)
    kept = _kept.setdefault(id(integrator), {})
    made: Made = kept.pop(key) if key in kept else make()
    kept[key] = made
    for old in list(kept)[:-_MOST_KEPT]:
        kept.pop(old, None)
    return made


def _checksum(image: Any) -> Any:
    return None if image is None else (np.shape(image), _pyfai("utils").crc32(np.ascontiguousarray(image)))


def _geometry_of(integrator: Any, shape: tuple[int, ...]) -> tuple[Any, ...]:
    place = (getattr(integrator, name, None) for name in ("dist", "poni1", "poni2", "rot1", "rot2", "rot3"))
    detector = integrator.detector
    model = id(detector), detector.pixel1, detector.pixel2, int(detector.orientation), id(integrator.parallax)
    return context_for(), shape, *place, integrator.wavelength, integrator.chiDiscAtPi, *model


def _bounds(ends: Any) -> tuple[float, float] | None:
    return None if ends is None or not np.isfinite(ends).all() else (float(ends[0]), float(ends[-1]))


def _rings(integrator: Any, geometry: tuple[Any, ...], npt: int, unit: Any, given: dict[str, Any]) -> Any:
    """The matrix, and the middle of each bin."""
    shape, mask = geometry[1], given["mask"]
    split = (
        _pyfai("method_registry").Method.parsed(given["method"]).split
        if isinstance(given["method"], str)
        else given["method"]
    )
    split = split[0] if isinstance(split, (tuple, list)) else getattr(split, "split_lower", split)
    radial, azimuthal = _bounds(given["radial_range"]), _bounds(given["azimuth_range"])

    def make() -> Any:
        own = integrator.mask if mask is None else np.ascontiguousarray(mask)
        if own is not None and own.shape != shape:
            raise ValueError(f"the mask has the shape {own.shape}, but the image {shape}; they must be equal")
        rows = integrator.setup_sparse_integrator(
            shape,
            npt,
            mask=own,
            pos0_range=radial,
            pos1_range=azimuthal and integrator.normalize_azimuth_range(azimuthal),
            unit=unit,
            split={"pseudo": "full", "*": "bbox"}.get(split, split),
            algo="CSR",
        )
        return RegionMatrix(rows.lut, shape), np.array(rows.bin_centers) * unit.scale

    masked = integrator.detector.get_mask_crc() if mask is None and integrator.mask is not None else _checksum(mask)
    return _keep(integrator, (geometry, npt, unit.name, split, radial, azimuthal, masked), make)


def _corrections(integrator: Any, geometry: tuple[Any, ...], dtype: DType, given: dict[str, Any]) -> tuple[Any, Any]:
    """The dark and the normalisation."""
    shape, dummy, margin = geometry[1], given["dummy"], given["delta_dummy"] or 0
    dark = integrator.detector.darkcurrent if given["dark"] is None else given["dark"]
    flat = integrator.detector.flatfield if given["flat"] is None else given["flat"]
    numbers = given["correctSolidAngle"], given["polarization_factor"], given["normalization_factor"]

    def image(values: Any, name: str, may_be_dummy: bool = True) -> Any:
        if np.shape(values) != shape:
            raise ValueError(f"{name} has the shape {np.shape(values)}, but the image {shape}; they must be equal")
        values = np.asarray(values, np.float64)
        return np.where(abs(values - dummy) <= margin, np.nan, values) if may_be_dummy and dummy is not None else values

    def make() -> tuple[Any, Any]:
        norm = np.full(shape, float(given["normalization_factor"]))
        if given["correctSolidAngle"]:
            norm *= integrator.solidAngleArray(shape, given["correctSolidAngle"])
        if given["polarization_factor"] is not None:
            norm *= integrator.polarization(shape, given["polarization_factor"])
        if flat is not None:
            norm *= image(flat, "the flat")
        if given["absorption"] is not None:
            norm *= image(given["absorption"], "the absorption", False)
        return None if dark is None else to_device(image(dark, "the dark").astype(dtype)), to_device(norm.astype(dtype))

    images = tuple(map(_checksum, (dark, flat, given["absorption"])))
    return _keep(integrator, (geometry, dtype, numbers, images, dummy, margin), make)


def _result(centres: Any, found: Integrated, model: Any, unit: Any, empty: float, given: dict[str, Any]) -> Any:
    is_empty = found.area == 0
    mean, std, error = (np.where(is_empty, empty, values).astype(np.float32) for values in found[:3])
    result = _pyfai("containers").Integrate1dResult(centres.copy(), mean, error if model.do_variance else None)
    fields = {
        "unit": unit,
        "sum_signal": found.signal,
        "sum_normalization": found.normalization,
        "sum_normalization2": found.squared_normalization,
        "count": found.area,
        "compute_engine": "clstat",
        "error_model": model,
        **{name: given[name] for name in ("polarization_factor", "normalization_factor", "metadata")},
        **({"sum_variance": found.variance, "std": std, "sem": error} if model.do_variance else {}),
    }
    for name, value in fields.items():
        getattr(result, f"_set_{name}")(value)
    return result


def _run(integrator: Any, data: Any, npt: int, given: dict[str, Any], sigma: float | None, iterations: int) -> Any:
    models = _pyfai("containers").ErrorModel
    model = models.VARIANCE if given["variance"] is not None else models.parse(given["error_model"])
    model = models.AZIMUTHAL if sigma is not None and model is models.NO else model
    if model is models.VARIANCE and given["variance"] is None:
        raise ValueError("the error model 'variance' needs an image of variances")
    unit = _pyfai("units").to_unit(given["unit"])
    geometry = _geometry_of(integrator, shape_of(data))
    matrix, centres = _rings(integrator, geometry, npt, unit, given)
    dark, normalization = _corrections(integrator, geometry, np.promote_types(data.dtype, np.float32), given)
    names: dict[Any, Any] = {models.POISSON: "poisson", models.HYBRID: "hybrid"}
    found = integrate(
        data,
        matrix,
        dark=dark,
        normalization=normalization,
        variance=given["variance"],
        error_model=names.get(model, "azimuthal"),
        sigma=sigma,
        max_iterations=iterations,
        ignore_value=None if given["dummy"] is None else float(given["dummy"]),
        ignore_margin=float(given["delta_dummy"] or 0),
    )
    return _result(centres, found, model, unit, given["empty"], given)


def sigma_clip_ng(
    integrator: Any,
    data: Data,
    npt: int = 1024,
    *,
    correctSolidAngle: bool = True,
    polarization_factor: float | None = None,
    variance: Data | None = None,
    error_model: Any = None,
    radial_range: tuple[float, float] | None = None,
    azimuth_range: tuple[float, float] | None = None,
    dark: Data | None = None,
    flat: Data | None = None,
    absorption: Data | None = None,
    method: Any = ("no", "csr", "cython"),
    unit: Any = "q_nm^-1",
    thres: float = 5.0,
    max_iter: int = 5,
    dummy: float | None = None,
    delta_dummy: float | None = None,
    mask: Data | None = None,
    normalization_factor: float = 1.0,
    metadata: Any = None,
    safe: bool = True,
) -> Any:
    """The mean of each ring without its outliers, such as Bragg peaks. Without an error model it takes "azimuthal"."""
    given = locals() | {"empty": integrator.empty if dummy is None else dummy}
    return _run(integrator, data, npt, given, thres, max_iter)


sigma_clip = sigma_clip_ng


def integrate1d(
    integrator: Any,
    data: Any,
    npt: int,
    *,
    filename: str | None = None,
    correctSolidAngle: bool = True,
    variance: Data | None = None,
    error_model: Any = None,
    radial_range: tuple[float, float] | None = None,
    azimuth_range: tuple[float, float] | None = None,
    mask: Data | None = None,
    dummy: float | None = None,
    delta_dummy: float | None = None,
    polarization_factor: float | None = None,
    dark: Data | None = None,
    flat: Data | None = None,
    absorption: Data | None = None,
    method: Any = ("bbox", "csr", "cython"),
    unit: Any = "q_nm^-1",
    safe: bool = True,
    normalization_factor: float = 1.0,
    metadata: Any = None,
) -> Any:
    """The mean of each ring. Without a `dummy`, the detector's own marks of bad pixels are left out."""
    if dummy is None:
        dummy, delta_dummy = integrator.detector.get_dummies(data.dtype)
    result = _run(integrator, data, npt, locals() | {"empty": integrator.empty}, None, 0)
    if filename is not None:
        _pyfai("io").save_integrate_result(filename, result)
    return result

"""Combining a stack in bands of rows: one pass samples them for the model, and a second combines."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import dask.array as da
import numpy as np
from dask.delayed import delayed

from .._combine import Band, bands_of, run, sample_of, with_model
from .._inputs import inputs_of, is_lazy
from .._types import Array, Names, Options
from .grids import Lazy, alike, check_known

_BAND_BYTES = 128 << 20


def _sample(frames: Any, where: Any, images: Any, chosen: Options, band: Any, height: int, options: Options) -> bytes:
    return sample_of(inputs_of(frames, where, chosen), images, Band(*band), height, options)


def _combine(
    frames: Any, where: Any, images: Any, chosen: Options, band: Any, names: Names, options: Options, types: Any
) -> list[Array]:
    results = run(inputs_of(frames, where, chosen), images, names, options)
    return [Band(*band).own_rows(values).astype(dtype, copy=False) for values, dtype in zip(results, types)]


def combine_lazily(
    frames: Any, where: Any, chosen: Options, images: Mapping[str, Any], names: Names, options: Options
) -> list[Lazy]:
    check_known(frames)
    count, height, width = frames.shape
    for name, image in images.items():
        if np.shape(image) not in (frames.shape, (height, width), ()):
            raise ValueError(f"{name} has the shape {np.shape(image)}, but the data has {frames.shape}")
    mask = alike(frames, where, "where")
    rows = max(min(_BAND_BYTES // (count * width * frames.itemsize), max(frames.chunks[1])), 16)
    bands = bands_of(height, rows, options)

    def rows_of(image: Any, band: Band) -> Any:
        if image is None or np.ndim(image) == 0:
            return image
        return (image if is_lazy(image) else np.asanyarray(image))[..., band.with_halo, :]

    parts = [
        (rows_of(frames, band), rows_of(mask, band), {name: rows_of(image, band) for name, image in images.items()})
        for band in bands
    ]
    samples = [delayed(_sample)(*part, chosen, tuple(band), height, options) for part, band in zip(parts, bands)]
    fitted = delayed(with_model)(samples, count, options)
    real = np.promote_types(frames.dtype, np.float32)
    types = (real, real, np.dtype(np.uint32), np.dtype(bool))[: len(names)]
    results = [delayed(_combine)(*part, chosen, tuple(band), names, fitted, types) for part, band in zip(parts, bands)]
    return [
        da.concatenate(
            [
                da.from_delayed(result[i], (count, band.stop - band.start, width)[name != "rejected" :], types[i])
                for result, band in zip(results, bands)
            ],
            axis=-2,
        )
        for i, name in enumerate(names)
    ]

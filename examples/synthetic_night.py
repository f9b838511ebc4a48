"""Writes a night of synthetic exposures to the folders bias, darks, flats and lights. It needs NumPy and astropy."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from astropy.io import fits

random = np.random.default_rng(1)
y, x = np.indices((320, 480))
bias = 500 + random.normal(0, 6, x.shape[1])
dark_current = random.exponential(0.05, x.shape) + 5 * (random.random(x.shape) < 0.002)
response = (1 - 0.3 * ((x - 240) ** 2 + (y - 160) ** 2) / 290**2) * random.normal(1, 0.02, x.shape)
stars = list(zip(random.uniform(0, 480, 150), random.uniform(0, 320, 150), 10 ** random.uniform(2.3, 5, 150)))


def sky(seeing: float) -> Any:
    light = 300 + 0.1 * x
    for across, down, flux in stars:
        light += flux * np.exp(-((x - across) ** 2 + (y - down) ** 2) / (2 * seeing**2)) / (2 * np.pi * seeing**2)
    return light


def expose(folder: str, number: int, light: Any, seconds: float) -> None:
    counts = random.poisson(light * response + dark_current * seconds) + random.normal(bias, 4, x.shape)
    counts += random.uniform(500, 5000, x.shape) * (random.random(x.shape) < 5e-6 * seconds)
    Path(folder).mkdir(exist_ok=True)
    header = fits.Header({"EXPTIME": seconds, "BUNIT": "adu"})
    fits.writeto(f"{folder}/{number}.fits", counts.round().astype(np.uint16), header)


for number in range(5):
    expose("bias", number, 0, 0)
    expose("darks", number, 0, 300)
    expose("flats", number, 12000 + 4000 * number, 1)
    expose("lights", number, sky(random.uniform(1.4, 1.8)), 120)

"""Makes docs/images/denoise.png: a noisy frame beside what `clstat denoise` makes of it, with its defaults.

The five frames are a pan over the demo's photograph, each with its own Gaussian noise.
"""

from __future__ import annotations

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
SIGMA = 25
WIDTH, HEIGHT = 400, 320


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the built clstat")
    binary = parser.parse_args().binary

    photograph = np.asarray(Image.open(ROOT / "tools/clstat/demo/coffee.ppm"))
    clean = np.stack([photograph[10 + t :, 90 + 3 * t :][:HEIGHT, :WIDTH] for t in range(5)])
    noisy = np.clip(np.rint(np.random.default_rng(0).normal(clean, SIGMA)), 0, 255).astype(np.uint8)
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "noisy.npy"), Path(folder, "denoised.npy")
        np.save(source, noisy)
        subprocess.run([binary, "denoise", source, "--frame", "2", "-o", result], check=True)
        denoised = np.load(result)

    for name, frame in (("noisy", noisy[2]), ("denoised", denoised)):
        print(f"{name}: {10 * np.log10(255**2 / np.mean((frame - clean[2].astype(float)) ** 2)):.1f} dB")
    gap = np.full((HEIGHT, 8, 3), 255, np.uint8)
    Image.fromarray(np.hstack([noisy[2], gap, denoised])).save(ROOT / "docs/images/denoise.png", optimize=True)


if __name__ == "__main__":
    main()

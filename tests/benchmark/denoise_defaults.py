"""Prints how many dB the denoiser's defaults lose against the best hand-set sigma, in each quarter of the grey levels.

The best sigma is found for each quarter on its own, by looking at the clean frame. A negative loss is a gain.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator

import clstat
import cv2
import numpy as np
from denoise_quality import Frames, read_frames


def noisy_versions(clean: Frames) -> Iterator[tuple[str, Frames]]:
    random = np.random.default_rng(1)
    white = random.normal(size=clean.shape)
    yield "White, sigma 10", clean + 10 * white
    yield "Shot, one photon a level", random.poisson(clean)
    for width in (0.7, 1.2):
        smooth = np.stack([cv2.GaussianBlur(frame, (0, 0), width) for frame in white])
        yield f"Sigma 10, blurred by {width} pixels", clean + 10 * smooth / smooth.std()
    files = (cv2.imencode(".jpg", f, [cv2.IMWRITE_JPEG_QUALITY, 50])[1] for f in as_bytes(clean + 10 * white))
    yield "White, then JPEG of quality 50", np.array([cv2.imdecode(file, cv2.IMREAD_GRAYSCALE) for file in files])


def as_bytes(frames: Frames) -> Frames:
    return np.asarray(np.clip(np.rint(frames), 0, 255), np.uint8)


def errors(noisy: Frames, clean: Frames, sigma: float | None) -> Frames:
    """The middle frame's mean squared error in each quarter that has at least 2% of the pixels."""
    middle = len(clean) // 2
    squares = (clstat.denoise(noisy, sigma, has_channels=False)[middle] - clean[middle].astype(float)) ** 2
    quarters = (clean[middle] // 64 == quarter for quarter in range(4))
    return np.array([squares[inside].mean() for inside in quarters if inside.mean() >= 0.02])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", help="images in order, or a video")
    parser.add_argument("--first", type=int, default=0, help="the first frame to take")
    arguments = parser.parse_args()
    clean = np.stack([cv2.cvtColor(f, cv2.COLOR_BGR2GRAY) for f in read_frames(arguments.files, arguments.first)])
    for name, frames in noisy_versions(clean):
        noisy = as_bytes(frames)
        best = np.min([errors(noisy, clean, sigma) for sigma in np.geomspace(5, 30, 14).tolist()], axis=0)
        print(f"{name:<36}", *(f"{loss:5.2f}" for loss in 10 * np.log10(errors(noisy, clean, None) / best)), flush=True)


if __name__ == "__main__":
    main()

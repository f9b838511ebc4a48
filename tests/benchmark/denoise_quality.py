#!/usr/bin/env python3
"""Adds Gaussian noise to a clip, and prints the PSNR after `clstat denoise` and after OpenCV's non-local means.

Both denoise the middle one of the same five frames, or the one image. CLStat has its defaults and is not told the
noise level. OpenCV has the `h` that suits it best, which is found by looking at the clean frame. Exits with 1 unless
CLStat leads by the margin everywhere.

With --light, it compares the light preset with the defaults instead. Both denoise the fourth of six frames, which gives
each all the frames that it searches.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Frames = NDArray[Any]
FRAMES = 5


def read_frames(paths: list[str], first: int, count: int = FRAMES) -> Frames:
    """So many frames, or the only one, of some images or of a video, in OpenCV's BGR."""
    frames: list[Frames] = []
    for path in paths:
        capture = cv2.VideoCapture(path)
        while len(frames) < first + count and (frame := capture.read()[1]) is not None:
            frames.append(frame)
    if len(frames) - first not in (1, count):
        sys.exit(f"denoise_quality.py: {count} frames or one are needed from frame {first} on")
    return np.stack(frames[first:])


def psnr(frame: Frames, clean: Frames) -> float:
    return float(10 * np.log10(255**2 / np.mean((frame.astype(np.float64) - clean) ** 2)))


def denoise_with_clstat(binary: Path, noisy: Frames, *options: str) -> Frames:
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "noisy.npy"), Path(folder, "clean.npy")
        np.save(source, noisy.reshape(*noisy.shape[:3], -1))
        command = [str(binary), "denoise", str(source), "--frame", str(len(noisy) // 2), "-o", str(result)]
        subprocess.run([*command, *options], stdout=subprocess.DEVNULL, check=True)
        return np.asarray(np.load(result)).reshape(noisy.shape[1:])


def best_of_opencv(noisy: Frames, clean: Frames, sigma: float) -> tuple[float, float]:
    """The best PSNR and its h, climbing in steps of 5% of sigma."""

    @cache
    def quality(twentieths: int) -> float:
        h = sigma * twentieths / 20
        return psnr(cv2.fastNlMeansDenoisingMulti(list(noisy), len(noisy) // 2, len(noisy), h=h), clean)

    at = 18
    while (best := max((at, at - 1, at + 1), key=quality)) != at:
        at = best
    return quality(at), sigma * at / 20


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the built clstat")
    parser.add_argument("files", nargs="+", help="images in order, or a video")
    parser.add_argument("--first", type=int, default=0, help="the first frame to take")
    parser.add_argument("--margin", type=float, default=0.5, help="in dB")
    parser.add_argument("--light", action="store_true", help="measure what the light preset costs")
    arguments = parser.parse_args()
    colour = read_frames(arguments.files, arguments.first, FRAMES + arguments.light)
    grey = np.stack([cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY) for frame in colour])

    leads = []
    print("frames  sigma  CLStat  " + (" light   cost" if arguments.light else "OpenCV      h   lead"))
    for name, frames in (("grey", grey), ("colour", colour)):
        for sigma in (10, 20, 40):
            noise = np.random.default_rng(sigma).normal(0, sigma, frames.shape)
            noisy = np.clip(np.rint(frames + noise), 0, 255).astype(np.uint8)
            clean = frames[len(frames) // 2]
            ours = psnr(denoise_with_clstat(arguments.binary, noisy), clean)
            if arguments.light:
                light = psnr(denoise_with_clstat(arguments.binary, noisy, "--light"), clean)
                print(f"{name:<6}  {sigma:5}  {ours:6.2f}  {light:6.2f}  {ours - light:5.2f}", flush=True)
                continue
            theirs, h = best_of_opencv(noisy, clean, sigma)
            leads.append(ours - theirs)
            print(f"{name:<6}  {sigma:5}  {ours:6.2f}  {theirs:6.2f}  {h:5.1f}  {ours - theirs:+5.2f}", flush=True)
    return int(any(lead < arguments.margin for lead in leads))


if __name__ == "__main__":
    sys.exit(main())

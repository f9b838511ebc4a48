"""OpenCV's non-local means for video, on the CPU."""

from __future__ import annotations

import cv2
import numpy as np

from peers.peer import Call, Definition


def denoise(definition: Definition) -> list[Call]:
    """With OpenCV's default patch of 7 and window of 21, over the same frames as ours."""
    level, sigma = definition["level"], definition["sigma"]
    noise = np.random.default_rng(1).normal(level, sigma, definition["shape"])
    frames = list(np.clip(np.rint(noise), 0, 255).astype(np.uint8))
    return [
        Call(
            "fastNlMeansDenoisingMulti",
            lambda: cv2.fastNlMeansDenoisingMulti(frames, len(frames) // 2, len(frames), h=sigma),
            lambda frame: {"rms": [float(np.sqrt(np.mean((frame.astype(np.float64) - level) ** 2)))]},
        )
    ]

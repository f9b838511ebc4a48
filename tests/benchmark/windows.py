"""Times local and running statistics of a 1080p frame through Python, each beside a peer that does the same job.

With --on-device it times 8192x8192 arrays that stay on the device, beside a CUDA copy of as many bytes by PyTorch.

The peers come from PyPI: pip install --upgrade --requirement tests/benchmark/requirements.txt
"""

from __future__ import annotations

import statistics
import sys
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import clstat
import cv2
import numpy as np

Call = Callable[[], Any]


def milliseconds(call: Call) -> float:
    call()
    return 1e3 * statistics.median(timeit.repeat(call, number=1, repeat=15))


def box_moments(image: Any, window: int) -> Any:
    mean = cv2.boxFilter(image, cv2.CV_32F, (window, window))
    squares = cv2.sqrBoxFilter(image, cv2.CV_32F, (window, window))
    return mean, cv2.sqrt(cv2.subtract(squares, cv2.multiply(mean, mean)))


def gaussian_ssim(first: Any, second: Any) -> float:
    a, b = first.astype(np.float32), second.astype(np.float32)
    mean_a, mean_b, cross, squares = (cv2.GaussianBlur(v, (11, 11), 1.5) for v in (a, b, a * b, a * a + b * b))
    product, power = mean_a * mean_b, mean_a * mean_a + mean_b * mean_b
    similarity = (2 * product + 6.5025) * (2 * (cross - product) + 58.5225)
    return float(cv2.mean(similarity / ((power + 6.5025) * (squares - power + 58.5225)))[0])


def accumulate(frame: Any, mean: Any, variance: Any) -> Any:
    distance = cv2.subtract(frame, mean, dtype=cv2.CV_32F)
    square = cv2.multiply(distance, distance)
    foreground = cv2.compare(square, 16 * variance, cv2.CMP_GT)
    cv2.accumulateWeighted(frame, mean, 0.02)
    cv2.accumulateWeighted(square, variance, 0.02)
    return foreground


def against_the_limit() -> None:
    import torch

    source = torch.empty(1 << 28, device="cuda")
    target = source.clone()
    bytes_per_ms = 2 * source.nbytes / milliseconds(lambda: (target.copy_(source), torch.cuda.synchronize()))
    levels = np.random.default_rng(1).integers(0, 256, (8192, 8192), np.uint8)
    a, b, floats = map(clstat.to_device, (levels, levels[::-1].copy(), levels.astype(np.float32)))
    # Each with the bytes that a pixel must be read and written as.
    calls: list[tuple[str, Callable[..., Any], int]] = [
        (f"`local_mean_std`, {image.dtype}, window {window}", partial(clstat.local_mean_std, image, window), size)
        for image, size in ((a, 9), (floats, 12))
        for window in (7, 101, 511)
    ]
    calls += [
        ("`ssim`", partial(clstat.ssim, a, b, full=True), 6),
        ("`clahe`", partial(clstat.clahe, a, 2), 3),
        ("`RunningStatistics.update`", partial(clstat.RunningStatistics().update, a), 18),
    ]
    print(f"{clstat.current_device().name}, copying at {bytes_per_ms / 1e6:.0f} GB/s\n")
    print("| Call | Time (ms) | Share of the limit |\n|---|--:|--:|")
    for name, call, size in calls:
        time = milliseconds(partial(call, on_device=True))
        print(f"| {name} | {time:.3g} | {size * levels.size / time / bytes_per_ms:.0%} |", flush=True)


def against_peers() -> None:
    import skimage
    from skimage.metrics import structural_similarity

    random = np.random.default_rng(1)
    a, b = random.normal(np.linspace(40, 210, 1920), 8, (2, 1080, 1920)).astype(np.uint8)
    floats = a.astype(np.float32)
    wang = {"gaussian_weights": True, "use_sample_covariance": False, "data_range": 255}
    contests: list[tuple[str, Call, str, Call]] = [
        (
            f"`local_mean_std`, {image.dtype}, window {window}",
            partial(clstat.local_mean_std, image, window),
            "OpenCV",
            partial(box_moments, image, window),
        )
        for image, window in ((a, 7), (a, 101), (floats, 7))
    ]
    contests += [
        ("`ssim`", partial(clstat.ssim, a, b), "OpenCV", partial(gaussian_ssim, a, b)),
        ("`ssim`", partial(clstat.ssim, a, b), "scikit-image", partial(structural_similarity, a, b, **wang)),
        ("`clahe`", partial(clstat.clahe, a, 2), "OpenCV", partial(cv2.createCLAHE(2).apply, a)),
        (
            "`RunningStatistics.update`",
            partial(clstat.RunningStatistics().update, a),
            "OpenCV",
            partial(accumulate, a, b.astype(np.float32), floats.copy()),
        ),
    ]
    print(f"{clstat.current_device().name}, OpenCV {cv2.__version__}, scikit-image {skimage.__version__}\n")
    print("| Call | Time (ms) | Peer | Its time (ms) | Lead |\n|---|--:|---|--:|--:|")
    for name, ours, peer, theirs in contests:
        time, other = milliseconds(ours), milliseconds(theirs)
        print(f"| {name} | {time:.3g} | {peer} | {other:.3g} | {other / time:.3g}x |", flush=True)


if __name__ == "__main__":
    against_the_limit() if "--on-device" in sys.argv else against_peers()

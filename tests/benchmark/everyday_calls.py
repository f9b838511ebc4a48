"""Times everyday calls of the Python package on NumPy arrays, each beside the fastest common way to do the same.

The peers come from PyPI: pip install --upgrade --requirement tests/benchmark/requirements.txt
"""

from __future__ import annotations

import argparse
import importlib.metadata
import re
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import astropy.stats
import bottleneck
import clstat
import cv2
import numpy as np
import page
from astropy.io import fits
from clstat.compat.astropy import sigma_clipped_stats
from photutils.background import Background2D
from PIL import Image
from tables import figure, lead_cell

Call = Callable[[], Any]
PEERS = ("opencv-python-headless", "numpy", "bottleneck", "astropy", "photutils")
SIDE = 4096
BOX = 64


@dataclass(frozen=True)
class Contest:
    name: str
    ours: Call
    peer: str
    theirs: Call


def noise() -> tuple[Any, Any]:
    """Uniform bytes, and normal floats with 1% of outliers."""
    random = np.random.default_rng(1)
    floats = random.standard_normal((SIDE, SIDE), np.float32) * 10 + 1000
    floats[random.random(floats.shape, np.float32) < 0.01] += 500
    return random.integers(0, 256, floats.shape, np.uint8), floats


def tiled(frame: Any, dtype: str) -> Any:
    copies = [-(-SIDE // size) for size in frame.shape]
    return np.ascontiguousarray(np.tile(frame, copies)[:SIDE, :SIDE], dtype)


def contests(u8: Any, f32: Any) -> list[Contest]:
    stack = f32.reshape(16, 1024, 1024)
    scores = f32.ravel()[: 21 * 512 * 512].reshape(21, 512, 512)
    sky = np.ascontiguousarray(f32[:2048, :2048])
    boxes = clstat.Regions.tiles(sky.shape, (sky.shape[0] // BOX, sky.shape[1] // BOX))
    low, high = float(f32.min()), float(f32.max())
    clipped = astropy.stats.sigma_clipped_stats
    return [
        Contest("Mean and deviation, U8", lambda: clstat.mean_std(u8), "cv2.meanStdDev", lambda: cv2.meanStdDev(u8)),
        Contest("Mean and deviation, F32", lambda: clstat.mean_std(f32), "cv2.meanStdDev", lambda: cv2.meanStdDev(f32)),
        Contest("Sum, F32", lambda: clstat.sum(f32), "cv2.sumElems", lambda: cv2.sumElems(f32)),
        Contest("Extrema, U8", lambda: clstat.min_max(u8), "cv2.minMaxLoc", lambda: cv2.minMaxLoc(u8)),
        Contest("Extrema, F32", lambda: clstat.min_max(f32), "cv2.minMaxLoc", lambda: cv2.minMaxLoc(f32)),
        Contest(
            "Histogram, U8",
            lambda: clstat.histogram(u8, 256, (0, 256)),
            "cv2.calcHist",
            lambda: cv2.calcHist([u8], [0], None, [256], [0, 256]),
        ),
        Contest(
            "Histogram, F32",
            lambda: clstat.histogram(f32, 256, (low, high)),
            "cv2.calcHist",
            lambda: cv2.calcHist([f32], [0], None, [256], [low, high]),
        ),
        Contest(
            "Median, F32", lambda: clstat.median(f32), "np.partition", lambda: np.partition(f32, f32.size // 2, None)
        ),
        Contest("Column means, F32", lambda: clstat.mean(f32, 0), "ndarray.mean", lambda: f32.mean(0)),
        Contest(
            "Row means, U8",
            lambda: clstat.mean(u8, 1),
            "cv2.reduce",
            lambda: cv2.reduce(u8, 1, cv2.REDUCE_AVG, dtype=cv2.CV_32F),
        ),
        Contest("Mean of a stack", lambda: clstat.mean(stack, 0), "ndarray.mean", lambda: stack.mean(0)),
        Contest(
            "Median of a stack",
            lambda: clstat.median(stack, 0),
            "bottleneck.median",
            lambda: bottleneck.median(stack, 0),
        ),
        Contest(
            "Argmax of 21 classes",
            lambda: clstat.statistics(scores, 0).max_index,
            "ndarray.argmax",
            lambda: scores.argmax(0),
        ),
        Contest("Clipped statistics", lambda: sigma_clipped_stats(sky), "astropy", lambda: clipped(sky)),
        Contest(
            "Clipped statistics of a stack",
            lambda: sigma_clipped_stats(stack, axis=0),
            "astropy",
            lambda: clipped(stack, axis=0),
        ),
        Contest(
            "Background mesh",
            lambda: clstat.sigma_clip(sky, labels=boxes, center="median", max_iterations=10),
            "photutils",
            lambda: Background2D(sky, BOX).background_mesh,
        ),
    ]


def median_times(calls: tuple[Call, ...], clock: Callable[[], float], seconds: float) -> list[float]:
    """The calls take turns, a few runs at a time, so that a busy spell slows them alike."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(3):
        for call, own in zip(calls, times):
            call()
            end = time.perf_counter() + seconds / 3
            while True:
                start = clock()
                call()
                own.append(clock() - start)
                if time.perf_counter() > end:
                    break
    return [statistics.median(own) for own in times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--filter", default="", metavar="REGEX", help="time only the calls whose names match")
    parser.add_argument("--seconds", type=float, default=1.0, help="for each side of each call")
    parser.add_argument(
        "--photograph", type=Path, metavar="FILE", help="tile this picture in place of the random bytes"
    )
    parser.add_argument("--sky", type=Path, metavar="FILE", help="tile this FITS image in place of the random floats")
    parser.add_argument("--cpu-time", action="store_true", help="sum all threads' time, for a machine that is busy")
    parser.add_argument("--page", action="store_true", help="also put the table on docs/performance.md")
    arguments = parser.parse_args()

    u8, f32 = noise()
    u8 = tiled(np.asarray(Image.open(arguments.photograph).convert("L")), "u1") if arguments.photograph else u8
    f32 = tiled(fits.getdata(arguments.sky), "f4") if arguments.sky else f32
    clock = time.process_time if arguments.cpu_time else time.perf_counter
    (launch,) = median_times((lambda: clstat.sum(u8[0, :1]),), clock, arguments.seconds)
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in PEERS)
    lines = ["| Call | Ours | Peer | Its time | Ratio |", "|---|--:|---|--:|--:|"]
    print(*lines, sep="\n")
    ratios = []
    for contest in contests(u8, f32):
        if re.search(arguments.filter, contest.name):
            ours, theirs = median_times((contest.ours, contest.theirs), clock, arguments.seconds)
            ratios.append(theirs / ours)
            cells = [contest.name, figure(1e3 * ours), f"`{contest.peer}`", figure(1e3 * theirs), lead_cell(ratios[-1])]
            lines.append(f"| {' | '.join(cells)} |")
            print(lines[-1], flush=True)
    if not ratios:
        parser.error(f"no call's name matches {arguments.filter}")
    summary = page.paragraph(
        f"The geometric mean of the ratios is {statistics.geometric_mean(ratios):.2f}. A call on one value takes "
        f"{1e3 * launch:.3f} ms. The device is {clstat.current_device().name}, and the peers are {versions}."
    )
    print(f"\n{summary}")
    if arguments.page:
        path = page.DOCS / "performance.md"
        block = "\n".join(["<!-- begin everyday -->", "", *lines, "", summary, "", "<!-- end -->"])
        text = path.read_text(encoding="utf-8")
        path.write_text(page.BLOCK.sub(lambda old: block if old[2] == "everyday" else old[0], text), encoding="utf-8")


if __name__ == "__main__":
    main()

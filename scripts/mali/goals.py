"""What we aim for on a Mali-G610, and which workloads stand for all others."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase

from mali.gpus import Target

G610 = Target()
G52 = Target("g52")
# Every run of the tests simulates these on the G610.
MAIN = (
    "mean_stddev/U8x1/4096x8192",
    "mean_stddev/F32x1/1920x1080",
    "histogram/U8/1920x1080",
    "median/U8/1920x1080",
    "column_mean_stddev/U8/4096x8192",
    "stack_clip/F32/768x768x16",
    "patch_search/small/U8/480x270x3",
)
# A full run takes the main workloads to these too.
OTHER_TARGETS = (Target(driver="arm"), Target(llvm=True), Target("g57"), G52, Target("adreno"))

# The figures of which more is better.
FLOORS = ("share", "per_second")
TYPES = ("U8", "U16", "F16", "F32")


@dataclass(frozen=True)
class Goal:
    title: str
    measure: str
    """One of the figures that figures.py keeps of a run."""
    limit: float
    patterns: tuple[str, ...] = ("*",)
    target: Target = G610


def large_images(*families: str) -> tuple[str, ...]:
    """With and without a mask."""
    names = (family.format(name) for family in families for name in TYPES)
    return tuple(f"{name}/4096x????{mask}" for name in names for mask in ("", "/masked"))


GOALS = (
    Goal("Loads and stores of scratch in main loops, a value", "scratch", 0),
    Goal("The same on a G52, in the main workloads", "scratch", 0, MAIN, G52),
    Goal("Private memory of any kernel, bytes", "private_bytes", 256),
    Goal("Instructions in the largest kernel", "largest_kernel", 8000),
    Goal("Longest compilation under emulation, seconds", "compile_seconds", 15),
    Goal("U8 mean and deviation, instructions a byte", "main_loop", 2.5, ("mean_stddev/U8x1/4096x8192",)),
    Goal(
        "Exact F32 mean and deviation, a value",
        "main_loop",
        45,
        ("mean_stddev/F32x1/4096x2048", "mean_stddev/F32x1/1920x1080"),
    ),
    Goal("U8 histogram, a byte", "main_loop", 10, ("histogram/U8/1920x1080",)),
    Goal("U8 along an axis, a byte", "main_loop", 5, ("*_mean_stddev/U8/4096x8192",)),
    Goal("Patch search of U8, a pixel and candidate", "main_loop", 27, ("patch_search/small/U8/*",)),
    Goal("Whole images, % of memory speed", "share", 90, large_images("mean_stddev/{}x1")),
    Goal("Tiles, % of memory speed", "share", 90, large_images("tiles/{}")),
    Goal("Rows and columns, % of memory speed", "share", 90, large_images("*_mean_stddev/{}")),
    Goal("Clipping 16 frames, % of memory speed", "share", 50, ("stack_clip/*x16", "stack_clip/*x16/noisy")),
    Goal("Launches for a 1080p mean", "launches", 1, ("mean_stddev/*/1920x1080",)),
    Goal("Launches for a 1080p histogram", "launches", 2, ("histogram*/1920x1080", "distribution/*")),
    Goal("Launches for a 1080p median", "launches", 4, ("median/*/1920x1080",)),
    Goal("Launches for a 1080p RAW10 frame's zone sums and histogram", "launches", 2, ("meter_raw10/*",)),
    Goal("The same, frames a second", "per_second", 2000, ("meter_raw10/*",)),
    Goal("The denoiser's light preset, frames a second of 720p luma", "per_second", 30, ("denoise*/U8x1/1280x720*",)),
)


def matching(names: Iterable[str], patterns: Iterable[str]) -> list[str]:
    return [name for name in names if any(fnmatchcase(name, pattern) for pattern in patterns)]


def meets(measure: str, value: float, limit: float) -> bool:
    return value >= limit if measure in FLOORS else value <= limit

"""Times the Python package: what a call adds to C++, and the size below which NumPy wins.

Run it with an interpreter that imports clstat. transfers.py times large calls on a GPU.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import clstat
import numpy as np
from clstat import _plans

Call = Callable[[], Any]
RANDOM = np.random.default_rng(1)


def best_seconds(call: Call, budget: float) -> float:
    """The best of at least three runs, within about this many seconds."""
    times: list[float] = []
    while sum(times) < budget or len(times) < 3:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def ours_seconds(call: Call, budget: float) -> float:
    call()
    return best_seconds(call, budget)


def data_of(shape: tuple[int, ...], dtype: str) -> Any:
    if dtype == "uint8":
        return RANDOM.integers(0, 256, shape, np.uint8)
    values = RANDOM.standard_normal(shape, np.float32) * 10 + 1000
    values.ravel()[RANDOM.integers(0, values.size, values.size // 100)] += 500
    return values


def report_overhead(rounds: int) -> None:
    """Each call is timed twice at once: as a whole from Python, and its work in the library by a clock in C++."""
    held = clstat.to_device(data_of((16, 64), "float32"))
    video = clstat.to_device(data_of((3, 16, 16), "uint8"))
    search = partial(clstat.patch_search, video, 1, patch=3, window=5, on_device=True)
    calls: dict[str, Call] = {
        "mean_std": partial(clstat.mean_std, held),
        "mean_std, masked": partial(clstat.mean_std, held, where=clstat.to_device(held.get() > 1000)),
        "statistics": partial(clstat.statistics, held),
        "norm": partial(clstat.norm, held),
        "median": partial(clstat.median, held),
        "quantile": partial(clstat.quantile, held, 0.9),
        "histogram": partial(clstat.histogram, held, 16, (0, 2000)),
        "sigma_clip": partial(clstat.sigma_clip, held),
        "mean_std, axis 0": partial(clstat.mean_std, held, 0),
        "sigma_clip, axis 0": partial(clstat.sigma_clip, held, axis=0),
        "region_statistics": partial(clstat.region_statistics, held, clstat.Regions.tiles((16, 64), (2, 2))),
        "standardize": partial(clstat.standardize, held, on_device=True),
        "patch_search": search,
        "gather_patches": partial(clstat.gather_patches, video, search(), patch=3, on_device=True),
    }
    print("\nA cached call on a small DeviceArray, in microseconds\n")
    print("| Call | C++ (median) | Python adds (median) | (best) |\n|---|--:|--:|--:|")
    for name, call in calls.items():
        clstat.clear_cache()
        call()
        (plan,) = _plans._cache.values()
        native, added = [], []
        for _ in range(rounds):
            start = time.perf_counter()
            call()
            whole = time.perf_counter() - start
            native.append(plan.function.seconds())
            added.append(whole - native[-1])
        figures = f"{1e6 * np.median(native):.0f} | {1e6 * np.median(added):.1f} | {1e6 * min(added):.1f}"
        print(f"| `{name}` | {figures} |", flush=True)


def report_break_even(budget: float, most: int) -> None:
    contests: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
        "sum": (clstat.sum, np.sum),
        "min_max": (clstat.min_max, lambda a: (a.min(), a.max())),
        "mean_std": (clstat.mean_std, lambda a: (a.mean(), a.std())),
        "histogram": (partial(clstat.histogram, bins=256), partial(np.histogram, bins=256)),
        "median": (clstat.median, np.median),
    }
    print("\nNumPy wins on the host's arrays of fewer values than this (powers of 2)\n")
    print("| Function | uint8 | float32 |\n|---|--:|--:|")
    arrays = [data_of((1 << most,), dtype) for dtype in ("uint8", "float32")]

    def break_even(ours: Callable[[Any], Any], theirs: Callable[[Any], Any], array: Any) -> str:
        wins: list[int] = []
        for power in range(6, most + 1):
            part = array[: 1 << power]
            is_win = ours_seconds(partial(ours, part), budget) < best_seconds(partial(theirs, part), budget)
            wins = [*wins, power] if is_win else []
            if len(wins) == 3:
                break
        return f"{1 << wins[0]:,}" if wins else f"all to {1 << most:,}"

    for name, (ours, theirs) in contests.items():
        print(f"| `{name}` | " + " | ".join(break_even(ours, theirs, array) for array in arrays) + " |", flush=True)


def main() -> None:
    parts = {
        "overhead": partial(report_overhead, 1000),
        "break-even": partial(report_break_even, 0.01, 25),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    print(f"{clstat.current_device().name}, NumPy {np.__version__}")
    for name, report in parts.items():
        if only in (None, name):
            report()


if __name__ == "__main__":
    main()

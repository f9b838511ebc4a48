"""Times whole calls from Python on an NVIDIA GPU, beside the least that their kernels and their copies take.

It needs PyTorch, which times the pinned copies. Each time is a median, and every result ends on the host.
"""

from __future__ import annotations

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import clstat
import numpy as np
import torch
from clstat import _plans

Call = Callable[..., Any]
MIB = 1 << 20
mad_clip = partial(clstat.sigma_clip, center="median", spread="mad")


def clipped_mean(a: Any, **options: Any) -> Any:
    return mad_clip(a, axis=0, **options).mean


def milliseconds(call: Call, clock: Call | None = None) -> float:
    """The median of at least 9 runs and 0.2 seconds, after two more. A clock may say what each run took."""
    times: list[float] = []
    while len(times) < 11 or sum(times[2:]) < 0.2:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start if clock is None else clock())
    return 1e3 * float(np.median(times[2:]))


def copy_time(size: int, source: str, target: str) -> float:
    old, new = (torch.ones(size, dtype=torch.uint8, device=at, pin_memory=at == "cpu") for at in (source, target))

    def copy() -> None:
        new.copy_(old, non_blocking=True)
        torch.cuda.synchronize()

    return milliseconds(copy)


def noise(*shape: int) -> Any:
    """Normal values, of which 1% are far too high."""
    values = torch.randn(shape, device="cuda") * 10 + 1000 + 500 * (torch.rand(shape, device="cuda") < 0.01)
    return values.cpu().numpy()


def kernel_time(call: Call, held: clstat.DeviceArray) -> float:
    """By the clock in C++, from the first launch to the end of the wait, with any array of results left in place."""
    return milliseconds(lambda: call(held, on_device=True), lambda: [*_plans._cache.values()][-1].function.seconds())


def table(title: str, *columns: str) -> None:
    print(f"\n{title}\n\n| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}")


def row(name: str, *figures: float) -> None:
    print(f"| {name} | {' | '.join(f'{figure:.3g}' for figure in figures)} |", flush=True)


def from_the_host() -> None:
    table("From pageable memory (ms)", "Call", "Time", "Pinned copy", "Share of its speed")
    calls: list[tuple[str, Call, tuple[int, ...]]] = [
        ("`mean_std`, 64 MiB", clstat.mean_std, (4096, 4096)),
        ("`mean_std`, 512 MiB", clstat.mean_std, (32, 2048, 2048)),
        ("`.mean` of a median and MAD clip, 32x2048x2048", clipped_mean, (32, 2048, 2048)),
    ]
    for name, call, shape in calls:
        array = noise(*shape)
        ours = milliseconds(partial(call, array))
        # On some hosts, uploads of pinned memory fall short of the bus's speed.
        link = min(copy_time(array.nbytes, "cpu", "cuda"), copy_time(array.nbytes, "cuda", "cpu"))
        row(name, ours, link, link / ours)


def workloads() -> list[tuple[str, Call, Callable[[], Any]]]:
    sky, features = partial(noise, 16384, 16384), partial(noise, 64, 256, 56, 56)
    by_channel = partial(clstat.mean_std, axis=(0, 2, 3))

    def stack(frames: int) -> Callable[[], Any]:
        return partial(noise, frames, 2048, 2048)

    def search(video: Any, **options: Any) -> Any:
        return clstat.patch_search(video, 4, past=4, future=4, **options)

    return [
        ("`mean_std`, 16384x16384 uint8", clstat.mean_std, lambda: sky().astype("i4").astype("u1")),
        ("The same, float32", clstat.mean_std, sky),
        ("The same, 8192x8192 float64", clstat.mean_std, lambda: noise(8192, 8192).astype("f8")),
        ("By channel, 64x256x56x56", by_channel, features),
        ("Two quantiles by channel", partial(clstat.quantile, q=(0.01, 0.99), axis=(0, 2, 3)), features),
        ("`median`, 16384x16384", clstat.median, sky),
        ("Median and MAD clip of that", mad_clip, sky),
        *((f"`mean` of {frames} frames", partial(clstat.mean, axis=0), stack(frames)) for frames in (9, 32)),
        ("`median` of 200 frames", partial(clstat.median, axis=0), stack(200)),
        *((f"`.mean` of a median and MAD clip of {n} frames", clipped_mean, stack(n)) for n in (9, 32, 200)),
        ("`patch_search`, 960x540x9", search, lambda: noise(9, 540, 960).astype("i4").astype("u1")),
    ]


def on_the_device() -> None:
    table("On a DeviceArray (ms)", "Call", "Time", "Kernels", "Pinned read", "Over their sum")
    for name, call, make in workloads():
        held = clstat.to_device(make())
        result = call(held)
        size = sum(np.asarray(part).nbytes for part in (result if isinstance(result, tuple) else (result,)))
        del result
        ours, kernels = milliseconds(partial(call, held)), kernel_time(call, held)
        read = copy_time(size, "cuda", "cpu")
        row(name, ours, kernels, read, ours / (kernels + read))


def of_a_tensor() -> None:
    table("On a CUDA tensor of 256 MiB (ms)", "Call", "Time", "On a DeviceArray", "Device copy", "Over their sum")
    array = noise(8192, 8192)
    tensor, held, copy = torch.from_numpy(array).cuda(), clstat.to_device(array), copy_time(256 * MIB, "cuda", "cuda")
    for call in (clstat.mean, clstat.median, clstat.mean_std):
        ours, resident = milliseconds(partial(call, tensor)), milliseconds(partial(call, held))
        row(f"`{call.__name__}`", ours, resident, copy, ours / (resident + copy))


FIRST_CALLS = {
    "mean_std(a)": (4096, 4096),
    "median(a)": (4096, 4096),
    "histogram(a, 256)": (4096, 4096),
    "sigma_clip(a, center='median', spread='mad')": (4096, 4096),
    "mean(a, 0)": (32, 512, 512),
    "median(a, 0)": (200, 256, 256),
    "sigma_clip(a, axis=0, center='median', spread='mad').mean": (32, 512, 512),
    "quantile(a, [0.01, 0.99], (0, 2, 3))": (16, 256, 56, 56),
    "patch_search(a.astype('u1'), 4)": (9, 540, 960),
}
TIMED = """
import time, numpy, clstat
a = 255 * numpy.random.default_rng(1).random({size}, "f4").reshape({shape})
start = time.perf_counter()
clstat.current_device()
opened = time.perf_counter()
clstat.{call}
print(time.perf_counter() - opened, opened - start)
"""


def first_calls() -> None:
    table("A new process with empty caches (s, one run)", "Call", "Time", "Opening the device before it")
    for call, shape in FIRST_CALLS.items():
        with tempfile.TemporaryDirectory() as empty:
            caches = dict.fromkeys(["CLSTAT_CACHE_DIR", "CUDA_CACHE_PATH", "POCL_CACHE_DIR"], empty)
            command = [sys.executable, "-c", TIMED.format(size=math.prod(shape), shape=shape, call=call)]
            row(f"`{call}`", *map(float, subprocess.check_output(command, env=os.environ | caches).split()))


def main() -> None:
    parts = {"host": from_the_host, "device": on_the_device, "tensor": of_a_tensor, "first": first_calls}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, nargs="+", default=list(parts))
    print(f"{clstat.current_device().name}, PyTorch {torch.__version__}")
    for name in parser.parse_args().only:
        parts[name]()


if __name__ == "__main__":
    main()

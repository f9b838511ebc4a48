"""Times `combine`, `background` and `sigma_clip_ng` through Python, each beside its peer.

The peers come from PyPI: pip install --upgrade --requirement tests/benchmark/requirements.txt
"""

from __future__ import annotations

import argparse
import logging
import statistics
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import clstat
import numpy as np

RANDOM = np.random.default_rng(1)


def milliseconds(call: Callable[[], Any], repeat: int = 7) -> float:
    call()
    return 1e3 * statistics.median(timeit.repeat(call, number=1, repeat=repeat))


def show(call: str, time: float, peer: str, other: float) -> None:
    print(f"| {call} | {time:.3g} | {peer} | {other:.4g} | {other / time:.3g}x |", flush=True)


def exposures(count: int, side: int = 2048) -> tuple[Any, dict[str, Any]]:
    """Noisy frames with hits in 0.5% of their pixels, and their masters."""
    levels = {"bias": (500, 5), "dark": (20, 3), "flat": (1, 0.02)}
    masters = {name: RANDOM.normal(*level, (side, side)).astype("f4") for name, level in levels.items()}
    frames = np.empty((count, side, side), "u2")
    for frame in frames:
        frame[...] = (
            masters["bias"] + masters["dark"] + 400 * masters["flat"] + 20 * RANDOM.standard_normal(frame.shape, "f4")
        )
        frame.ravel()[RANDOM.integers(0, frame.size, frame.size // 200)] += 400
    return frames, masters


def combine() -> None:
    import ccdproc
    from astropy.nddata import CCDData
    from astropy.units import s

    def theirs(frames: Any, masters: dict[str, Any]) -> None:
        # In bands, since it holds several float64 copies of a stack.
        for rows in np.array_split(np.arange(frames.shape[1]), len(frames) // 10):
            bias, dark, flat = (CCDData(image[rows], unit="adu") for image in masters.values())
            given = {
                "master_bias": bias,
                "dark_frame": dark,
                "master_flat": flat,
                "dark_exposure": s * 1,
                "data_exposure": s * 1,
            }
            done = [ccdproc.ccd_process(CCDData(frame[rows], unit="adu"), **given) for frame in frames]
            ccdproc.combine(done, sigma_clip=True)

    for count in (15, 100):
        frames, masters = exposures(count)
        time = milliseconds(partial(clstat.combine, frames, **masters), 3)
        other = 1e3 * timeit.timeit(partial(theirs, frames, masters), number=1)
        show(f"`combine`, {count} frames", time, f"ccdproc {ccdproc.__version__}", other)


def combine_kernel() -> None:
    import torch
    from clstat import _combine, _inputs

    source = torch.empty(1 << 28, device="cuda")
    target = source.clone()
    bytes_per_ms = 2 * source.nbytes / milliseconds(lambda: (target.copy_(source), torch.cuda.synchronize()))
    for count in (15, 100):
        frames, masters = exposures(count)
        inputs = _inputs.inputs_of(clstat.to_device(frames))
        images = {name: clstat.to_device(image) for name, image in masters.items()}
        sample = _combine.sample_of(inputs, images, _combine.Band(0, 2048, 0, 0), 2048, ())
        names, options = ("mean", "uncertainty", "count"), _combine.with_model([sample], count, ())
        operands = _combine.operands_of(inputs, images)
        plan = _combine.plan_for(inputs.context, operands, names, options)
        buffers = [operand._buffer for operand in operands.values() if isinstance(operand, clstat.DeviceArray)]
        seconds = []
        for _ in range(21):
            plan.run(list(buffers), on_device=True)
            seconds.append(plan.function.seconds())
        least = (frames.nbytes + 6 * masters["flat"].nbytes) / bytes_per_ms
        show(f"`combine`'s launch, {count} frames", 1e3 * statistics.median(seconds), "A copy of as many bytes", least)


def background() -> None:
    import photutils
    from photutils.background import Background2D

    image = RANDOM.normal(1000, 10, (4096, 4096)).astype("f4")
    image.ravel()[RANDOM.integers(0, image.size, image.size // 100)] += 500
    time = milliseconds(lambda: clstat.background(image, 64).map)
    other = milliseconds(lambda: Background2D(image, 64).background, 1)
    show("`background` with its map", time, f"photutils {photutils.__version__}", other)


def powder(path: str) -> None:
    import fabio
    import pyFAI
    from clstat.compat.pyfai import sigma_clip_ng
    from pyFAI.integrator.azimuthal import AzimuthalIntegrator
    from pyFAI.method_registry import IntegrationMethod

    logging.disable(logging.WARNING)
    place = {"dist": 0.208686, "poni1": 0.092051, "poni2": 0.080058, "rot1": -0.018083, "rot2": -0.003957}
    integrator = AzimuthalIntegrator(detector="Pilatus1M", wavelength=0.4066e-10, **place)
    image = fabio.open(path).data
    known = IntegrationMethod._registry.values()
    methods = [
        m for m in known if (m.dimension, m.split_lower, m.algo_lower) == (1, "no", "csr") and m.impl_lower != "python"
    ]
    call = partial(integrator.sigma_clip, image, 1000, error_model="azimuthal")
    time = milliseconds(partial(sigma_clip_ng, integrator, image, 1000, error_model="azimuthal"), 21)
    for method in methods:
        other = milliseconds(partial(call, method=method), 21)
        show(
            "`sigma_clip_ng`",
            time,
            f"pyFAI {pyFAI.version}, {method.target_name if method.target else method.impl_lower}",
            other,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "jobs", nargs="+", choices=["combine", "kernel", "background", "powder"], help="kernel needs PyTorch and CUDA"
    )
    parser.add_argument("--image", default="CeO2_Pilatus1M.tif", help="for powder: that file of Dioptas's examples")
    arguments = parser.parse_args()
    jobs: dict[str, Callable[[], None]] = {
        "combine": combine,
        "kernel": combine_kernel,
        "background": background,
        "powder": partial(powder, arguments.image),
    }
    print(
        f"{clstat.current_device().name}\n\n| Call | Time (ms) | Peer | Its time (ms) | Lead |\n|---|--:|---|--:|--:|"
    )
    for job in arguments.jobs:
        jobs[job]()


if __name__ == "__main__":
    main()

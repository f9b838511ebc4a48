"""Compares the processor time that the command and h5py take to read compressed HDF5. It needs hdf5plugin.

python tests/benchmark/hdf5_reading.py build/bin/clstat
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import h5py
import hdf5plugin
import numpy as np
from streaming import measure

# An Eiger 4M's.
FRAME = (2167, 2070)
CASES: dict[str, dict[str, Any]] = {
    "bitshuffle and LZ4, a chunk a frame": {"chunks": (1, *FRAME), **hdf5plugin.Bitshuffle()},
    "LZ4, a chunk a frame": {"chunks": (1, *FRAME), **hdf5plugin.LZ4()},
    "deflate, a chunk a frame": {"chunks": (1, *FRAME), "compression": "gzip", "compression_opts": 1},
    "deflate, chunks of 8x128x128": {"chunks": (8, 128, 128), "compression": "gzip", "compression_opts": 1},
}


def h5py_seconds(path: Path) -> float:
    """Reads whole chunks into one buffer, which is h5py's fastest way."""
    start = time.process_time()
    with h5py.File(path) as file:
        dataset = file["data"]
        step = dataset.chunks[0]
        block = np.empty((step, *FRAME), dataset.dtype)
        for first in range(0, len(dataset), step):
            dataset.read_direct(block, np.s_[first : first + step])
    return time.process_time() - start


def compare(clstat: list[str | Path], path: Path, rounds: int) -> str:
    """A narrow region makes the command decode every row but leaves the kernels next to nothing."""
    stats: list[str | Path] = [*clstat, "stats", path, "--csv", "--roi", f"0,0,4,{FRAME[0]}"]
    idle: list[str | Path] = [*clstat, "stats", f"{path}[tiny]", "--csv", "--roi", "0,0,4,8"]
    for command in (stats, idle):
        measure(*command)
    runs = [(measure(*stats).cpu_seconds - measure(*idle).cpu_seconds, h5py_seconds(path)) for _ in range(rounds)]
    ratios = sorted(own / other for own, other in runs)
    spread = f"{statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    return f"h5py takes {statistics.median(other for _, other in runs):.2f} s, and clstat {spread} times that"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clstat", type=Path)
    parser.add_argument("--batches", type=int, default=4, help="of 8 frames")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    frame = np.random.default_rng(1).poisson(3, FRAME).astype("uint16")
    batch = np.stack([np.roll(frame, shift, 0) for shift in range(8)])
    with tempfile.TemporaryDirectory(dir=os.environ.get("TMPDIR", "/var/tmp")) as folder:
        path = Path(folder, "frames.h5")
        for name, storage in CASES.items():
            with h5py.File(path, "w") as file:
                file.attrs["signal"] = "data"
                file["tiny"] = batch[:, :8, :8]
                dataset = file.create_dataset("data", (8 * options.batches, *FRAME), "uint16", **storage)
                for first in range(0, len(dataset), 8):
                    dataset[first : first + 8] = batch
            print(f"{name}: {compare([options.clstat], path, options.rounds)}", flush=True)
            if "LZ4" in name:
                alike = ["env", f"HDF5_PLUGIN_PATH={hdf5plugin.PLUGIN_PATH}", options.clstat]
                print(f"    with h5py's plugins: {compare(alike, path, options.rounds)}", flush=True)


if __name__ == "__main__":
    main()

"""Writing HDF5 files, and the axes, scales and units that pass through them."""

import h5py
import numpy as np
import pytest
from batch import assert_frames
from command import save
from reference import noise

STACK = noise((3, 4, 2, 9, 11), "uint16")


@pytest.fixture(autouse=True)
def needs_libhdf5(needs):
    needs("HDF5")


def reduce(clstat, *arguments):
    result = clstat.run("reduce", *arguments)
    assert result.returncode == 0, result.stderr
    return h5py.File(arguments[-1])["entry/data"]


@pytest.mark.parametrize(("dtype", "operation"), [("uint16", "max"), ("uint16", "sum"), ("float16", "max")])
def test_h5py_and_clstat_read_it_back(clstat, dtype, operation):
    frames = noise((3, 9, 2), dtype)
    expected = getattr(frames, operation)(0)
    group = reduce(clstat, save("a.npy", frames), "--layout", "thw", "--axis", "0", "--op", operation, "-o", "b.h5")
    np.testing.assert_array_equal(group[group.attrs["signal"]][:], expected, strict=True)
    assert_frames(clstat, {"b.h5": [expected]})


def test_flags_are_bool(clstat):
    frames = np.ones((20, 3, 5), "uint16")
    frames[7, 1, 2] = 9
    clstat.output("clip", save("a.npy", frames), "--rejected", "b.hdf5")
    np.testing.assert_array_equal(h5py.File("b.hdf5")["entry/data/data"][:], frames == 9, strict=True)

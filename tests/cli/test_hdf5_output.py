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


@pytest.mark.parametrize("convention", ["NeXus", "dimension scales"])
def test_axes_keep_their_names_and_scales(clstat, convention):
    coordinates = {"time": 5 + 0.5 * np.arange(3), "z": [0, 1, 2, 9], "channel": [0, 0], "x": 2.0 * np.arange(11)}
    with h5py.File("a.h5", "w") as file:
        file.update({"counts": STACK, "y": 10.0 - np.arange(9), **coordinates})
        file["counts"].attrs["units"], file["x"].attrs["units"], file["time"].attrs["units"] = "counts", "µm", "s"
        names = ["time", "z", "channel", "y", "x"]
        if convention == "NeXus":
            file.attrs.update(signal="counts", axes=names)
        else:
            for axis, name in zip(file["counts"].dims, names, strict=True):
                file[name].make_scale()
                axis.attach_scale(file[name])

    group = reduce(clstat, "a.h5", "--axis", "z", "--op", "max", "--roi", "3,1,4,7", "-o", "b.h5")
    expected = STACK.max(1)[..., 1:8, 3:7]
    np.testing.assert_array_equal(group["data"][:], expected)
    assert [axis.label for axis in group["data"].dims] == ["t", "c", "y", "x"]
    assert list(group.attrs["axes"]) == ["t", ".", "y", "x"]
    assert [group[name].attrs["units"] for name in ["data", "t", "x"]] == ["counts", "s", "µm"]
    assert (list(group["t"]), list(group["x"])) == ([5, 5.5, 6], [6, 8, 10, 12])

    again = reduce(clstat, "b.h5", "--axis", "t", "--op", "max", "-o", "c.nxs")
    np.testing.assert_array_equal(again["data"][:], expected.max(0))
    assert [axis.label for axis in again["data"].dims] == ["c", "y", "x"]
    assert list(again["y"]) == [9, 8, 7, 6, 5, 4, 3]


def test_profiles_keep_their_channels_apart(clstat):
    profiles = STACK[0, :, :, 0]
    for name, array, labels in [("tcx.h5", profiles, "tcx"), ("tc.h5", profiles[..., 0], "tc")]:
        with h5py.File(name, "w") as file:
            file.create_dataset("a", data=array, chunks=True).attrs["DIMENSION_LABELS"] = list(labels)
    assert_frames(clstat, {"tcx.h5": profiles.swapaxes(1, 2)[:, None], "tc.h5": profiles[None, None, :, :, 0]})

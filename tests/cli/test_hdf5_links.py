"""HDF5 files whose values lie in other files, and the bad pixels of detectors."""

import os
from pathlib import Path

import h5py
import numpy as np
import pytest
from batch import assert_frames, assert_refused
from command import json_lines, write
from reference import noise

FRAMES = noise((5, 9, 11), "uint16") // 2


@pytest.fixture(autouse=True)
def needs_libhdf5(needs):
    needs("HDF5")


def eiger(folder):
    """Writes a master file and its two data files. Returns the frames, with the bad pixels masked."""
    os.mkdir(folder)
    frames = FRAMES.copy()
    frames[3, 2, 2] = 65535
    mask = np.zeros((9, 11), "uint32")
    mask[4], mask[0, 1], mask[0, 2] = 1, 256, 2**31
    with h5py.File(f"{folder}/a_master.h5", "w") as master:
        master["entry/instrument/detector/detectorSpecific/pixel_mask"] = mask
        master["entry/instrument/detector/detectorSpecific/flatfield"] = np.ones((9, 11), "f4")
        master.create_group("entry/data").attrs["NX_class"] = "NXdata"
        for number, some in enumerate([frames[:3], frames[3:]], 1):
            name = f"a_data_{number:06}.h5"
            with h5py.File(f"{folder}/{name}", "w") as file:
                dataset = file.create_dataset("entry/data/data", data=some, chunks=(1, 9, 11), compression="gzip")
                dataset.attrs["image_nr_low"] = 3 * number - 2
            master[f"entry/data/data_{number:06}"] = h5py.ExternalLink(name, "/entry/data/data")
    return np.ma.masked_array(frames, (frames == 65535) | (mask % 2**16 != 0))


def source(name, array):
    with h5py.File(name, "w") as file:
        file.create_dataset("a", data=array, chunks=(2, 4, 11), maxshape=(None, None, 11))


def virtual(name, shape, *parts):
    """Each part is a place, and the name and shape of its source."""
    layout = h5py.VirtualLayout(shape, "uint16")
    for place, file, own_shape in parts:
        layout[place] = h5py.VirtualSource(file, "a", own_shape)
    with h5py.File(name, "w") as file:
        file.create_virtual_dataset("a", layout)
    return name


def numbered(name, pattern):
    """A virtual dataset that grows by two frames for each file that fits the pattern."""
    space = h5py.h5s.create_simple((0, 9, 11), (h5py.h5s.UNLIMITED, 9, 11))
    space.select_hyperslab((0, 0, 0), (h5py.h5s.UNLIMITED, 1, 1), (2, 1, 1), (2, 9, 11))
    creation = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    creation.set_virtual(space, pattern.encode(), b"a", h5py.h5s.create_simple((2, 9, 11)))
    with h5py.File(name, "w") as file:
        h5py.h5d.create(file.id, b"a", h5py.h5t.NATIVE_UINT16, space, dcpl=creation)
    return name


def growing(name, *files):
    """A virtual dataset that takes a frame of each file in turn, for as long as they have any."""
    endless = (h5py.h5s.UNLIMITED, 9, 11)
    creation = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    space, own = (h5py.h5s.create_simple((0, 9, 11), endless) for _ in range(2))
    own.select_hyperslab((0, 0, 0), (h5py.h5s.UNLIMITED, 1, 1), (1, 1, 1), (1, 9, 11))
    for first, file in enumerate(files):
        space.select_hyperslab((first, 0, 0), (h5py.h5s.UNLIMITED, 1, 1), (len(files), 1, 1), (1, 9, 11))
        creation.set_virtual(space, file.encode(), b"a", own)
    with h5py.File(name, "w") as file:
        h5py.h5d.create(file.id, b"a", h5py.h5t.NATIVE_UINT16, space, dcpl=creation)
    return name


def raw(name, data):
    with h5py.File(name, "w") as file:
        file.create_dataset("a", FRAMES.shape, "uint16", external=[(data, 4, FRAMES.nbytes)])
    return name


def test_values_in_other_files(clstat):
    os.mkdir("in")
    for number, first in enumerate([0, 2]):
        source(f"in/{number}.h5", FRAMES[first : first + 2])
    source("in/last.h5", FRAMES[4:])
    many = [(np.s_[index : index + 1], f"part{index}.h5", (1, 9, 11)) for index in range(70)]
    for index, (_, name, _) in enumerate(many):
        source(name, FRAMES[None, index % 5])
    write("in/a.raw", b"head" + FRAMES.tobytes())
    shape = (2, 9, 11)
    expected = {
        virtual("in/stack.h5", (4, 9, 11), (np.s_[:2], "0.h5", shape), (np.s_[2:], "/moved/1.h5", shape)): FRAMES[:4],
        virtual("in/turns.h5", (4, 9, 11), (np.s_[::2], "0.h5", shape), (np.s_[1::2], "1.h5", shape)): FRAMES[
            [0, 2, 1, 3]
        ],
        virtual("nested.h5", (4, 9, 11), (np.s_[:], "in/stack.h5", (4, 9, 11))): FRAMES[:4],
        numbered("in/numbered.h5", "%b.h5"): FRAMES[:4],
        growing("in/growing.h5", "0.h5", "last.h5"): FRAMES[[0, 4, 1]],
        virtual("many.h5", (70, 9, 11), *many): FRAMES[np.arange(70) % 5],
        raw("in/raw.h5", "in/a.raw"): FRAMES,
    }
    assert assert_frames(clstat, expected) == ""


def test_a_missing_source_is_an_error(clstat):
    eiger("in")
    # libhdf5 would take a file of that name from the working folder.
    os.rename("in/a_data_000002.h5", "a_data_000002.h5")
    for name in ["0.h5", "2.h5"]:
        source(name, FRAMES[:2])
    write("short.raw", FRAMES.tobytes())
    write("cut.h5", Path("0.h5").read_bytes()[:-1])
    shape = (2, 9, 11)
    causes = {
        "in/a_master.h5": "/entry/data/data_000002: the file a_data_000002.h5 that it links to is missing",
        virtual("a.h5", (4, 9, 11), (np.s_[:2], "0.h5", shape), (np.s_[2:], "1.h5", shape)): "1.h5 that it links to",
        virtual("b.h5", (4, 9, 11), (np.s_[:3], "0.h5", (3, 9, 11))): "that 0.h5:a of shape (2, 9, 11) lacks",
        virtual("c.h5", shape, (np.s_[:], "cut.h5", shape)): "truncated",
        virtual("d.h5", shape, (np.s_[:], "in/a_data_000001.h5", shape)): "no such dataset",
        virtual("e.h5", shape, (np.s_[:], ".", shape)): "nested too deeply",
        numbered("f.h5", "%b.h5"): "1.h5 that it links to is missing",
        raw("g.h5", "short.raw"): "short.raw that it links to is truncated",
    }
    assert_refused(clstat, causes)


def test_a_linked_file_is_an_input(clstat):
    eiger("in")
    source("0.h5", FRAMES)
    virtual("a.h5", FRAMES.shape, (np.s_[:], "0.h5", FRAMES.shape))
    for name, linked in [("in/a_master.h5", "in/a_data_000002.h5"), ("a.h5", "0.h5")]:
        before = Path(linked).read_bytes()
        assert f"which {name} links to" in clstat.error("reduce", name, "--axis", "0", "--op", "max", "-o", linked)
        assert Path(linked).read_bytes() == before


def test_a_folder_counts_linked_frames_once(clstat):
    eiger("in")
    with h5py.File("in/log.h5", "w") as file:
        file["temperatures"] = np.arange(5.0)
    source("in/dark.h5", FRAMES[:1])
    with h5py.File("in/a_master.h5", "a") as master:
        master["entry/dark"] = h5py.ExternalLink("dark.h5", "a")
    result = clstat.run("stats", "in", "--json")
    assert result.returncode == 0, result.stderr
    assert [record["file"] for record in json_lines(result.stdout)] == ["in/a_master.h5"] * 5 + ["in/dark.h5"]


def test_bad_pixels_are_left_out(clstat):
    frames = eiger("in")
    source("0.h5", FRAMES)
    gaps = np.ma.masked_all((5, 20, 11), "uint16")
    gaps[:, :9] = gaps[:, 11:] = FRAMES
    flags = noise(FRAMES.shape, "int8") > 100
    with h5py.File("nexus.h5", "w") as file:
        detector = file.create_group("entry/instrument/camera")
        detector.attrs["NX_class"] = "NXdetector"
        detector.update({"data": FRAMES, "pixel_mask": flags, "saturation_value": 30000})
        file["entry/instrument/detector/pixel_mask"] = ~flags
        file["entry/data/data"] = detector["data"]
    with h5py.File("net.nc", "w") as file:
        file["a"] = FRAMES
        file["a"].attrs.update({"_FillValue": FRAMES[0, 0, :1], "valid_min": 1000})
    expected = {
        "in/a_master.h5": frames,
        "in/a_master.h5[data_000002]": frames[3:],
        "in/a_data_000002.h5": np.ma.masked_equal(frames.data[3:], 65535),
        "in/a_master.h5[flatfield]": np.ones((1, 9, 11), "f4"),
        virtual("gaps.h5", gaps.shape, *[(np.s_[:, y : y + 9], "0.h5", FRAMES.shape) for y in (0, 11)]): gaps,
        "nexus.h5": np.ma.masked_array(FRAMES, flags | (FRAMES > 30000)),
        "net.nc": np.ma.masked_array(FRAMES, (FRAMES[0, 0, 0] == FRAMES) | (FRAMES < 1000)),
    }
    assert "pixel_mask" in assert_frames(clstat, expected)

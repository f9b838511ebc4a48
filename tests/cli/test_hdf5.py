"""Reading HDF5 files: types, chunks, filters, and which dataset is taken."""

import gzip
import os
import struct
from pathlib import Path

import h5py
import hdf5plugin
import numpy as np
import pytest
from batch import assert_frames, assert_refused
from command import json_lines, write
from reference import noise

FRAMES = noise((5, 9, 11), "uint16")


@pytest.fixture(autouse=True)
def needs_libhdf5(needs):
    needs("HDF5")


def h5(name, data=None, **options):
    with h5py.File(name, "w") as file:
        file.create_dataset("images/a", data=data, **options)
    return name


def test_types_and_shapes(clstat):
    expected = {h5(f"{code}.h5", FRAMES.astype(code)): FRAMES for code in ["<u2", ">u2"]}
    for code in ["<f2", ">f2", ">i4"]:
        expected[h5(f"{code}.h5", noise((9, 11), code[1:]).astype(code))] = [noise((9, 11), code[1:])]
    expected |= {
        h5("swapped.h5", FRAMES.astype(">u2"), chunks=(2, 4, 4)): FRAMES,
        h5("bool.h5", FRAMES % 2 == 1): (FRAMES % 2).astype("u1"),
        h5("wide.h5", FRAMES.astype("i8") - 7): FRAMES.astype("i4") - 7,
        h5("scalar.h5", FRAMES[0, 0, 0]): FRAMES[:1, :1, :1],
        h5("row.h5", FRAMES[0, 0], chunks=(4,)): FRAMES[:1, :1],
        h5("rgb.h5", FRAMES[..., :3], chunks=(2, 4, 1)): [FRAMES[..., :3]],
    }
    with h5py.File("block.mat", "w", userblock_size=2048) as file:
        file["a"] = FRAMES
    expected |= {"block.mat": FRAMES, write("a.gz", gzip.compress(Path("block.mat").read_bytes())): FRAMES}
    assert assert_frames(clstat, expected) == ""


@pytest.mark.parametrize("options", [[], ["--memory-limit", "1K"]])
def test_chunks_of_any_shape(clstat, options):
    array = noise((3, 2, 19, 31), "uint16")
    shapes = [(1, 1, 19, 31), (1, 1, 4, 31), (2, 1, 5, 7), (1, 2, 19, 3), (3, 2, 1, 1), (4, 4, 32, 32)]
    names = [h5(f"{i}.h5", array, chunks=s, maxshape=(None,) * 4, compression="gzip") for i, s in enumerate(shapes)]
    assert_frames(clstat, dict.fromkeys(names, array.reshape(6, 19, 31)), *options)


def test_chunks_across_large_frames_take_little_memory(clstat):
    """Each tile has a part of every frame, so the others must wait on disk."""
    frame = np.add.outer(np.arange(1100, dtype="uint16") * 7, np.arange(1500, dtype="uint16"))
    array = frame + np.arange(30, dtype="uint16")[:, None, None]
    h5("small.h5", array[:, :9, :9], chunks=(30, 4, 4))
    h5("large.h5", array, chunks=(29, 200, 256))
    clstat.output("stats", "small.h5")
    idle = clstat.peak_bytes("stats", "small.h5")
    assert clstat.peak_bytes("stats", "large.h5", "--roi", "1278,0,4,1100", "--json") < idle + array.nbytes / 2
    sums = [record["channels"][0]["sum"] for record in json_lines(Path("out.txt").read_text())]
    assert sums == array[:, :, 1278:1282].sum((1, 2)).tolist()


def test_filters(clstat):
    filters = {
        "gzip": {"compression": "gzip", "shuffle": True, "fletcher32": True},
        "lzf": {"compression": "lzf"},
        "bitshuffle": hdf5plugin.Bitshuffle(),
        "lz4": hdf5plugin.LZ4(),
        "bzip2": hdf5plugin.BZip2(),
        "blosc": hdf5plugin.Blosc(),
    }
    array = noise((2, 30, 40), "uint16") % 4
    names = [h5(name, array, chunks=(1, 30, 40), **options) for name, options in filters.items()]
    os.mkdir("none")
    missing = clstat.error("stats", "bitshuffle", env={"HDF5_PLUGIN_PATH": "none"})
    assert "/images/a needs the HDF5 filter bitshuffle (32008), whose plugin is missing; install the package" in missing
    if not list(Path("/usr/lib").glob("*/hdf5/serial/plugins/libh5bshuf.so")):
        pytest.skip("Debian's filter plugins are not installed")
    assert_frames(clstat, dict.fromkeys(names, array))


def test_bitshuffle_with_zstandard_is_never_misread(clstat, monkeypatch):
    """Plugins before version 0.4 would take its chunks for uncompressed."""
    array = noise((2, 30, 40), "uint16") % 4
    result = clstat.run("stats", h5("a.h5", array, **hdf5plugin.Bitshuffle(cname="zstd")), "--json")
    monkeypatch.setenv("HDF5_PLUGIN_PATH", hdf5plugin.PLUGIN_PATH)
    assert_frames(clstat, {"a.h5": array})
    assert "needs the HDF5 filter bitshuffle" in result.stderr or result.stdout == clstat.output(
        "stats", "a.h5", "--json"
    )


def test_which_dataset_is_taken(clstat):
    with h5py.File("only.h5", "w") as file:
        file.update({"a/b": FRAMES, "times": np.arange(5), "note": "text", "again": h5py.SoftLink("/a/b")})
        file["a/loop"] = file["a"]
    with h5py.File("two.h5", "w") as file:
        file.update({"run/f10": FRAMES[1], "run/f2": FRAMES[0]})
    for name in ["chain", "signal", "old"]:
        with h5py.File(f"{name}.nxs", "w") as file:
            file.update({"scan/plot/counts": FRAMES, "scan/plot/errors": FRAMES // 2, "dark": FRAMES[0]})
            file["scan/plot"].attrs["NX_class"] = np.bytes_("NXdata")
            if name == "old":
                file["scan/plot/counts"].attrs["signal"] = 1
            else:
                file["scan/plot"].attrs["signal"] = "counts"
            if name == "chain":
                file["other/plot/counts"] = FRAMES // 3
                file["other/plot"].attrs["signal"] = "counts"
                file.attrs["default"], file["scan"].attrs["default"] = "scan", "plot"
    expected = dict.fromkeys(["only.h5", "chain.nxs", "signal.nxs", "old.nxs"], FRAMES)
    expected |= {f"two.h5[{part}]": FRAMES[1:2] for part in ["/run/f10", "run/f10", "f10", 1]}
    expected |= {"two.h5[*]": FRAMES[:2], "two.h5[/run/f*]": FRAMES[:2], "chain.nxs[other]": FRAMES // 3}
    notices = assert_frames(clstat, expected)
    assert "taking /scan/plot/counts" in notices
    causes = {
        "two.h5": "as in [/run/f2]: /run/f2 (9, 11) uint16, /run/f10 (9, 11) uint16",
        "two.h5[f3]": "it has no dataset [f3]",
        "chain.nxs[counts]": "more than one dataset [counts]",
        "chain.nxs[*]": "must agree in size",
        "only.h5[note]": "/note is not a dataset of bool, integers",
    }
    assert_refused(clstat, causes)


def test_chunks_that_were_never_written_draw_a_notice(clstat):
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("a", FRAMES.shape, "uint16", chunks=(1, 9, 11), fillvalue=7)[:3] = FRAMES[:3]
        stored = file["a"][:]
    assert "fill value for 2 chunks never written" in assert_frames(clstat, {"a.h5": stored})


def test_bad_files(clstat):
    whole = Path(h5("a.h5", FRAMES, chunks=(5, 9, 11), fletcher32=True)).read_bytes()
    plain = Path(h5("plain.h5", FRAMES)).read_bytes()
    with h5py.File("sparse.h5", "w") as file:
        file.create_dataset("a", (10**6, 1000, 1000), "uint16", chunks=(1, 10, 10))[0, 0, 0] = 1
    with h5py.File("chunk.h5", "w") as file:
        dataset = file.create_dataset("a", (20000, 20000), "uint16", chunks=(20000, 20000), compression="gzip")
        dataset.id.write_direct_chunk((0, 0), bytes(100))
    causes = {
        write("cut.h5", whole[:-1]): "truncated",
        write("start.h5", whole[:20]): "cannot read the HDF5 file",
        write("flipped.h5", whole.replace(FRAMES.tobytes()[:8], bytes(8))): "checksum",
        write("claims.h5", plain.replace(struct.pack("<3Q", 5, 9, 11), struct.pack("<3Q", 5, 9000, 11))): "cannot",
        "sparse.h5": "the header claims /a (1000000, 1000, 1000) uint16",
        "chunk.h5": "which the 100 bytes that are stored cannot hold",
        h5("unwritten.h5", shape=(10**5, 10**5), dtype="u1"): "no values were ever written",
        h5("empty.h5", FRAMES[:0], chunks=(1, 9, 11), maxshape=(None, 9, 11)): "holds no values",
        h5("complex.h5", FRAMES * 1j): "no dataset of numbers",
    }
    assert_refused(clstat, causes)

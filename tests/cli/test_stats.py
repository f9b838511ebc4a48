"""`clstat stats`: values, frames, totals and several files."""

import numpy as np
import pytest
from command import full_only, json_lines, save, write
from reference import channels_of, noise, statistics, total_statistics

TYPES = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "float16", "float32", "float64"]


@pytest.mark.parametrize("dtype", TYPES)
def test_each_type(clstat, dtype):
    image = noise((13, 37), dtype)
    (record,) = clstat.json("stats", save("a.npy", image))
    assert record == {
        "file": "a.npy",
        "frame": 0,
        "width": 37,
        "height": 13,
        "dtype": dtype,
        "channels": statistics(image),
    }
    printed = float if image.dtype.kind == "f" else int
    assert {type(record["channels"][0][key]) for key in ["sum", "abs_sum", "sqr_sum", "min", "max"]} == {printed}


@pytest.mark.parametrize("channels", [2, 3, 4])
def test_channels_keep_their_order(clstat, channels):
    image = noise((9, 11, channels), "uint8")
    assert channels_of(clstat.json("stats", save("a.npy", image))) == [statistics(image)]


def test_integer_sums_print_beyond_64_bits(clstat):
    (record,) = clstat.json("stats", save("a.npy", np.full(1001, 2**32 - 1, "uint32")))
    assert record["channels"][0]["sqr_sum"] == 1001 * (2**32 - 1) ** 2


def test_small_terms_survive(clstat):
    (record,) = clstat.json("stats", save("a.npy", np.float32([1e30, 2.0**-149, -1e30])))
    assert record["channels"][0]["sum"] == 2.0**-149


@pytest.mark.parametrize("ddof", [1, 5, 6, 7])
def test_ddof(clstat, ddof):
    image = noise((2, 3), "uint8")
    assert channels_of(clstat.json("stats", save("a.npy", image), "--ddof", ddof)) == [statistics(image, ddof=ddof)]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        (":", [0, 1, 2, 3, 4, 5, 6]),
        ("1:6:2", [1, 3, 5]),
        ("::3", [0, 3, 6]),
        ("5:100", [5, 6]),
        ("-3:-1", [4, 5]),
        ("2::9223372036854775807", [2]),
        ("4", [4]),
        ("-1", [6]),
        ("-7", [0]),
    ],
)
def test_frames(clstat, text, numbers):
    frames = noise((7, 4, 9), "uint8")
    records = clstat.json("stats", save("a.npy", frames), "--frames", text)
    assert [record["frame"] for record in records] == numbers
    assert channels_of(records) == [statistics(frames[number]) for number in numbers]


@pytest.mark.parametrize("text", ["7", "-8", "3:3", "9:"])
def test_no_frame_selected(clstat, text):
    message = clstat.error("stats", save("a.npy", noise((7, 4, 9), "uint8")), "--frames", text)
    assert "a.npy: --frames selects nothing; the input has 7 frames" in message


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_total_follows_the_frames_of_all_files(clstat, dtype):
    frames = noise((5, 4, 9), dtype)
    *records, total = clstat.json("stats", save("a.npy", frames[:3]), save("b.npy", frames[3:]), "--total", "--ddof", 1)
    assert [(record["file"], record["frame"]) for record in records] == [
        *(("a.npy", i) for i in range(3)),
        *(("b.npy", i) for i in range(2)),
    ]
    assert channels_of(records) == [statistics(frame, ddof=1) for frame in frames]
    assert total == {
        "file": None,
        "frame": "total",
        "width": 9,
        "height": 4,
        "dtype": dtype,
        "channels": total_statistics(frames, ddof=1),
    }


def test_total_gives_ties_to_the_earliest_frame(clstat):
    frames = np.ones((3, 2, 5), "uint8")
    frames[1, 1, 4] = frames[2, 0, 0] = 9
    total = clstat.json("stats", save("a.npy", frames[:2]), save("b.npy", frames[2]), "--total")[-1]
    assert total["channels"][0]["max_at"] == [4, 1]


def test_total_of_different_sizes_and_types(clstat):
    total = clstat.json("stats", save("a.npy", np.uint8([1, 2])), save("b.npy", np.float32([0.5])), "--total")[-1]
    assert (total["width"], total["height"], total["dtype"]) == (None, 1, None)
    assert total["channels"] == statistics(np.float32([[0.5, 2, 1]]))


def test_total_needs_the_same_channels(clstat):
    grey, colour = save("a.npy", noise((2, 5), "uint8")), save("b.npy", noise((2, 5, 3), "uint8"))
    result = clstat.run("stats", grey, colour, "--total")
    assert result.returncode == 1
    assert "b.npy: it has 3 channels but the files before it have 1" in result.stderr


def test_more_frames_than_one_batch(clstat):
    frames = noise((8300, 1, 5), "uint8")
    keep = noise(frames.shape, "uint8", seed=1) > 60
    *records, total = clstat.json(
        "stats", save("a.npy", frames), "--mask", save("m.npy", keep), "--frames", "1::2", "--total"
    )
    assert [record["frame"] for record in records] == list(range(1, 8300, 2))
    assert channels_of(records) == [statistics(*pair) for pair in zip(frames[1::2], keep[1::2])]
    assert total["channels"] == total_statistics(frames[1::2], keep[1::2])


def sparse_file(name, shape):
    return np.lib.format.open_memmap(name, "w+", "uint8", shape)


@pytest.fixture
def small_device(clstat):
    """An environment in which the device allocates at most 256 MiB at a time."""
    env = {"POCL_MEMORY_LIMIT": "1"}
    if not any(device["selected"] and device["max_allocation"] == 2**28 for device in clstat.json("devices", env=env)):
        pytest.skip("only PoCL's memory can be limited")
    return env


@full_only
def test_frames_larger_than_the_device_allocates(clstat, small_device):
    frames = sparse_file("a.npy", (2, 17000, 16000))
    frames[0, 1, 2], frames[1, 16999, 15999] = 5, 7
    frames.flush()
    records = clstat.json("stats", "a.npy", "--total", env=small_device)
    assert [record["channels"][0]["sum"] for record in records] == [5, 7, 12]
    assert records[-1]["channels"][0]["max_at"] == [15999, 16999]


def test_bad_files_do_not_stop_the_rest(clstat):
    images = noise((2, 2, 3), "uint8")
    # This one fails while it is decoded into the tensor that the other two use.
    damaged = write("damaged.pgm", b"P5 3 2 9\n" + bytes([200] * 6))
    result = clstat.run(
        "stats", "missing", save("a.npy", images[0]), damaged, save("b.npy", images[1]), "--total", "--json"
    )
    assert result.returncode == 1
    assert channels_of(json_lines(result.stdout)) == [*map(statistics, images), total_statistics(images)]
    assert "missing: cannot open" in result.stderr
    assert "damaged.pgm: cannot decode" in result.stderr
    assert "the total is incomplete: 2 files failed" in result.stderr

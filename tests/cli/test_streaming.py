"""Under --memory-limit, every command gives what it gives in one piece."""

import os

import numpy as np
import pytest
from command import cases, full_only, save
from lines import FRAMES, noisy_stack
from reference import noise

# A frame takes 3 KiB as uint16, and a row of all frames 1.6 KiB.
SHAPE = (FRAMES, 38, 41)
BY_FRAMES, BY_ROWS = "16K", "2K"


@pytest.fixture
def stack(clstat):
    """Frames of different levels, in an order that cannot be read by rows, with a mask for each."""
    values = noisy_stack(SHAPE) + 30 * np.arange(FRAMES, dtype="f4")[:, None, None]
    save("f4.npy", np.asfortranarray(values))
    save("u2.npy", values.astype("u2"))
    save("mask.npy", noise(SHAPE, "u1") > 20)
    save("labels.npy", noise(SHAPE[1:], "i2") % 5 - 1)
    return values


def both(clstat, arguments, limit):
    """What is printed, and the files that are written: in one piece, and then under the limit."""
    for more in [[], ["--memory-limit", limit]]:
        printed = (clstat.output if arguments.startswith("reduce") else clstat.json)(*arguments.split(), *more)
        names = sorted(name for name in os.listdir() if name.startswith("out"))
        yield printed, [np.load(name) for name in names]
        for name in names:
            os.remove(name)


@pytest.mark.parametrize(
    ("arguments", "limit"),
    cases(
        [
            ("stats u2.npy --total --percentiles 1,50,99.9", BY_FRAMES),
            ("stats u2.npy --frames :2 --labels labels.npy --total", "16K"),
            ("hist u2.npy --bins 7 -o out.npy", BY_FRAMES),
            ("hist f4.npy --bins 7 --frames :2", BY_ROWS),
            ("match u2.npy --step 2 --roi 1,2,39,35 --frames 1::2 -o out1.npy --distances out2.npy", "16K"),
            ("reduce f4.npy --axis 0 --op quantile --quantile 0.1,0.9 --mask mask.npy -o out.npy", BY_ROWS),
            ("clip u2.npy --axis all --sigma 1.5 --rejected out.npy", BY_FRAMES),
        ],
        [
            (
                "stats f4.npy --frames :3 --total --percentiles 0,37.3,100 --roi 3,2,35,33 --mask mask.npy --ddof 1",
                BY_ROWS,
            ),
            ("stats u2.npy --frames :2 --rings 20.3,11,4 --roi 1,2,39,35", "16K"),
            ("stats u2.npy --frames :2 --grid 2,9 --percentiles 50", "24K"),
            ("hist f4.npy --bins 7 --total", BY_FRAMES),
            ("clip u2.npy --axis all --sigma 1.5 --mask mask.npy --rejected out.npy", BY_FRAMES),
            ("compare u2.npy u2.npy --mask mask.npy", "32K"),
            ("reduce u2.npy --axis 1 --op sum --frames :3 -o out.npy", BY_ROWS),
            ("reduce u2.npy --axis all --op sum -o out.npy", BY_FRAMES),
            ("reduce f4.npy --axis 1,2 --op argmax --frames :3 -o out.npy", BY_ROWS),
            ("reduce u2.npy --axis all --op mad -o out.npy", BY_FRAMES),
            ("clip u2.npy --per-frame --frames :2 --center median --final-mask last-bounds --ddof 1", BY_ROWS),
            ("clip f4.npy --axis all --center median --spread mad --sigma 1.2 --rejected out.npy", BY_FRAMES),
            ("clip u2.npy --frames :2 --grid 2,9 --count out1.npy --rejected out2.npy", "16K"),
        ],
    ),
)
def test_exact_results(clstat, stack, arguments, limit):
    (whole, whole_files), (streamed, streamed_files) = both(clstat, arguments, limit)
    assert whole or whole_files
    assert streamed == whole
    for found, expected in zip(streamed_files, whole_files, strict=True):
        np.testing.assert_array_equal(found, expected, strict=True)


@pytest.mark.parametrize(("channels", "limit"), cases([(3, "64K")], [(1, BY_ROWS)]))
def test_bands_with_offsets_from_medians(clstat, stack, channels, limit):
    save("a.npy", np.stack([stack * (channel + 1) for channel in range(channels)], -1))
    arguments = "clip a.npy --center median --spread mad --offset median -o out1.npy --rejected out2.npy"
    (whole, (mean, rejected)), (streamed, files) = both(clstat, arguments, limit)
    assert streamed == whole
    np.testing.assert_array_equal(files[1], rejected, strict=True)
    np.testing.assert_allclose(files[0], mean, rtol=0, atol=2.0**-21 * 100)


@full_only
def test_ranks_of_awkward_doubles(clstat):
    close = 1 + np.arange(400) * 2.0**-52
    values = np.concatenate([close, -close, np.zeros(150), [-np.inf, np.inf, 1.7e308, -1.7e308, 5e-324, 1e-323]])
    np.random.default_rng(1).shuffle(values)
    wanted = [0, 0.0015, 0.3, 0.5, 0.5785, 0.9, 1]
    arguments = ["reduce", save("a.npy", values), "--axis", 0, "-o", "out.npy", "--memory-limit", "4K", "--op"]
    clstat.output(*arguments, "quantile", "--method", "lower", "--quantile", ",".join(map(str, wanted)))
    np.testing.assert_array_equal(np.load("out.npy"), np.quantile(values, wanted, method="lower"))
    clstat.output(*arguments, "mad")
    assert np.load("out.npy") == np.median(np.abs(values))


@full_only
def test_places_in_a_long_line_across_channels(clstat):
    values = noise((3, 20, 21, 3), "u2")
    arguments = ["--axis", "0,1,2,3", "--op", "argmin", "-o", "out.npy", "--memory-limit", "2K"]
    clstat.output("reduce", save("a.npy", values), *arguments)
    assert np.load("out.npy") == values.argmin()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("clip u2.npy --rings 1,1,4", "the regions of one frame must fit the memory limit of 2 KiB"),
        ("compare u2.npy u2.npy", "a frame of each input must fit"),
        ("denoise u2.npy -o out.npy", "frames in reach and the results take"),
        ("match u2.npy -o out.npy", "frames in reach and the results take"),
    ],
)
def test_what_cannot_be_cut_is_refused(clstat, stack, arguments, cause):
    assert cause in clstat.error(*arguments.split(), "--memory-limit", BY_ROWS)
    assert not os.path.exists("out.npy")


def test_results_of_regions_count_towards_the_limit(clstat):
    save("a.npy", noise((2, 64, 64), "u2"))
    assert "the results of one frame must fit" in clstat.error(
        "stats", "a.npy", "--grid", "32,32", "--memory-limit", "100K"
    )


def test_memory_follows_the_limit(clstat):
    def peak_bytes(frames):
        with open("a.raw", "wb") as file:
            file.truncate(frames << 20)
        arguments = ["--raw", "1024x512,u16", "--axis", "0", "--op", "max", "--memory-limit", "8M", "-o", "out.npy"]
        return clstat.peak_bytes("reduce", "a.raw", *arguments, env={"POCL_EXTRA_BUILD_FLAGS": ""})

    # The first run builds the kernels, which takes more than all else.
    peak_bytes(100)
    assert peak_bytes(100) < peak_bytes(1) + (24 << 20)

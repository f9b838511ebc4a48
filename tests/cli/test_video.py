"""clstat match and clstat denoise."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from command import full_only, save
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image


def noise(shape, seed=0):
    return np.random.default_rng(seed).integers(0, 256, shape, dtype=np.uint8)


def panning(frames):
    """Texture that moves 3 pixels right and 1 up in each frame."""
    texture = noise((40, 48))
    return np.stack([np.roll(texture, (-t, 3 * t), (0, 1)) for t in range(frames)])


def add_noise(clean, sigma):
    return np.clip(np.rint(np.random.default_rng(1).normal(clean, sigma)), 0, 255).astype(np.uint8)


def squares(frames):
    y, x = np.mgrid[:48, :64]
    return np.stack([70 + 100 * ((y // 16 + (x + t) // 16) % 2) for t in range(frames)])


def psnr(image, clean):
    return 10 * np.log10(255**2 / np.mean((image.astype(float) - clean) ** 2))


def save_pngs(video):
    for t, frame in enumerate(video):
        Image.fromarray(frame).save(f"in{t}.png")
    return [f"in{t}.png" for t in range(len(video))]


def test_match_finds_the_motion_in_each_frame(clstat):
    options = ["--frame", 3, "--past", 2, "--future", 2, "-o", "m.npy", "--distances", "d.npy"]
    summary = clstat.json("match", save("v.npy", panning(5)), *options)
    matches, distances = np.load("m.npy"), np.load("d.npy")
    assert (matches.dtype, matches.shape) == (np.int32, (34, 42, 5, 3))
    assert (distances.dtype, distances.shape) == (np.uint32, (34, 42, 5))
    assert matches[10, 20].tolist() == [[1, 12, 14], [2, 11, 17], [3, 10, 20], [4, 9, 23], [-1, -1, -1]]
    assert distances[10, 20].tolist() == [0, 0, 0, 0, 2**32 - 1]
    assert summary == [{"frame": 3, "rows": 34, "columns": 42, "neighbours": 5, "missing": 34 * 42}]


def test_best_matches_equal_brute_force(clstat):
    video = noise((6, 12, 13))
    options = ["--frames", "1::2", "--patch", 5, "--window", 31, "--step", 6, "--roi", "1,0,12,12", "--best", 4]
    options += ["--norm", "l1", "-o", "m.npy", "--distances", "d.npy"]
    assert clstat.json("match", save("v.npy", video), *options)[0]["frame"] == 3
    patches = sliding_window_view(video[1::2].astype(int), (5, 5), (1, 2))
    for row, column in np.ndindex(2, 2):
        distances = np.abs(patches - patches[1, 6 * row, 1 + 6 * column]).sum((3, 4))
        best = np.argsort(distances, axis=None, kind="stable")[:4]
        assert np.array_equal(np.load("m.npy")[row, column], np.transpose(np.unravel_index(best, distances.shape)))
        assert np.array_equal(np.load("d.npy")[row, column], distances.ravel()[best])


def test_ties_and_threshold(clstat):
    video = np.zeros((3, 20, 20), np.uint8)
    video[2] = 1
    clstat.output("match", save("v.npy", video), "--ties", "nearest", "--max-distance", 48, "-o", "m.npy")
    assert np.load("m.npy")[5, 6].tolist() == [[0, 5, 6], [1, 5, 6], [-1, -1, -1]]


def test_plots(clstat, needs):
    needs("PNG")
    files = save_pngs(panning(3))
    clstat.output("match", *files, "--plot", "motion.svg")
    lines = ElementTree.parse("motion.svg").iterfind(".//{*}line")
    ways = [tuple(float(line.get(f"{axis}2")) - float(line.get(f"{axis}1")) for axis in "xy") for line in lines]
    # The frame is enlarged 14 times, and each arrow has two barbs.
    assert ways.count((42, -14)) > len(ways) / 4

    clstat.output("match", *files, "--plot", "motion.png")
    picture = np.asarray(Image.open("motion.png")).astype(int)
    assert picture.shape == (560, 672, 3)
    assert np.mean(picture[..., 0] > picture[..., 1] + 50) > 0.05


@pytest.mark.parametrize("shape", [(48, 64), (48, 64, 1), (1, 48, 64), (5, 48, 64), (2, 48, 64, 1)])
def test_denoise_keeps_the_shape(clstat, shape):
    clean = squares(np.prod(shape) // (48 * 64)).reshape(shape)
    records = clstat.json("denoise", save("v.npy", add_noise(clean, 10)), "-o", "out.npy")
    result = np.load("out.npy")
    assert (result.shape, result.dtype) == (shape, np.uint8)
    assert psnr(result, clean) > 37
    assert [record["sigma"] for record in records] == pytest.approx([10] * (clean.size // (48 * 64)), abs=1)


def test_the_light_preset_needs_no_future_frames_unless_told(clstat):
    def third_frame(video, *options):
        clstat.output("denoise", save("v.npy", video), *options, "--light", "--frame", 2, "-o", "out.npy")
        return np.load("out.npy")

    clean = squares(4)
    noisy = add_noise(clean, 10)
    result = third_frame(noisy)
    # Most patches hold a corner, which matches only in the two earlier frames. A mean of three gains 4.8 dB at most.
    assert psnr(result, clean[2]) > psnr(noisy[2], clean[2]) + 3
    assert np.array_equal(third_frame(noisy[:3]), result)
    assert not np.array_equal(third_frame(noisy, "--future", 1), result)


@full_only
@pytest.mark.parametrize("dtype", ["u2", "i8"])
def test_denoise_keeps_the_type(clstat, dtype):
    video = np.full((3, 32, 32), 40000, dtype)
    small = [] if dtype == "u2" else ["--patch", 1]
    clstat.output("denoise", save("v.npy", video), *small, "-o", "out.npy")
    assert np.load("out.npy").dtype == dtype
    assert np.array_equal(np.load("out.npy"), video)


@pytest.mark.parametrize(("dtype", "level", "unit"), [("f8", 1e9, 1), ("f8", 0, 2.0**-83), ("i8", 10**15, 1)])
def test_an_offset_or_a_unit_changes_nothing_else(clstat, dtype, level, unit):
    def results(video, unit):
        save("v.npy", video)
        limit = repr(1200 * unit * unit)
        clstat.output("match", "v.npy", "--patch", 3, "--window", 5, "--max-distance", limit, *outputs)
        (record,) = clstat.json("denoise", "v.npy", "--frame", 1, "--patch", 4, "--window", 5, "-o", "out.npy")
        return np.load("m.npy"), np.load("d.npy") / unit / unit, record["sigma"] / unit, np.load("out.npy")

    outputs = ["-o", "m.npy", "--distances", "d.npy"]
    video = add_noise(squares(3), 10)[:, :20, :24].astype(dtype)
    *expected, plain = results(video, 1)
    *found, denoised = results(level + video * unit, unit)
    assert 0 < np.mean(np.isinf(expected[1])) < 0.5 and np.std(plain - video[1]) > 5
    for ours, theirs in zip(found, expected):
        np.testing.assert_array_equal(ours, theirs, strict=True)
    assert denoised.dtype == dtype
    np.testing.assert_allclose((denoised - level) / unit, plain, rtol=0, atol=1e-3)


def test_sequences_single_frames_and_opacity(clstat, needs):
    needs("PNG")
    noisy, opacity = add_noise(squares(7), 10), noise((7, 48, 64))
    clstat.output("denoise", save("v.npy", noisy), "--sigma", 10, "-o", "whole.npy")
    whole = np.load("whole.npy")

    files = save_pngs(np.stack([noisy, opacity], -1))
    clstat.output("denoise", *files, "--sigma", 10, "-o", "out%02d.png")
    assert np.array_equal([Image.open(f"out{t:02}.png") for t in range(7)], np.stack([whole, opacity], -1))
    clstat.output("denoise", "v.npy", "--sigma", 10, "--frame", 4, "-o", "one.png")
    assert np.array_equal(Image.open("one.png"), whole[4])


@full_only
def test_real_footage(clstat, needs, real_data):
    needs("PNG")
    files = sorted(real_data.glob("video/car/*.png"))[6:11]
    clean = np.stack([Image.open(file).convert("L") for file in files])
    # Half a decibel above the best that tests/benchmark/denoise_quality.py finds for OpenCV on these frames.
    for sigma, least in ((10, 41.2), (20, 37.0), (40, 31.7)):
        clstat.output("denoise", save("v.npy", add_noise(clean, sigma)), "--frame", 2, "-o", "out.npy")
        assert psnr(np.load("out.npy"), clean[2]) > least


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("match v.npy --patch 21 -o out.npy", 1, "the patch is 21x21 but the frame is 30x20"),
        ("match v.npy other.npy -o out.npy", 1, "other.npy: its frames are 31x20 with 1 channel of uint8 but those"),
        ("denoise v.npy other.npy -o out.npy", 1, "all frames must have one size and type"),
        ("match v.npy --frame 5 -o out.npy", 1, "--frame is 5 but the input has 5 frames"),
        ("match v.npy --past 4000000000 -o out.npy", 1, "one search covers 4000000002 frames"),
        ("match v.npy -o v.npy", 1, "would overwrite the input"),
        ("denoise v.npy -o v.npy", 1, "would overwrite the input"),
        ("match v.npy -o out.npy --plot out.jpg", 1, "must be .png or .svg"),
        ("match v.npy -o out.npy --distances missing/d.npy", 1, "missing/d.npy"),
        ("denoise v.npy --step 13 -o out.npy", 1, "would leave pixels in no patch"),
        ("match v.npy", 2, "match needs an output: --output, --distances or --plot"),
        ("match v.npy --window 128 -o out.npy", 2, "--window is '128' but needs a whole number from 1 to 127"),
        ("match v.npy --norm l3 -o out.npy", 2, "needs l2 or l1"),
        ("denoise v.npy --sigma nan -o out.npy", 2, "needs a finite number"),
    ],
)
def test_refusals_leave_no_file(clstat, arguments, status, words):
    save("v.npy", noise((5, 20, 30)))
    save("other.npy", noise((20, 31)))
    assert words in clstat.error(*arguments.split(), status=status)
    assert sorted(path.name for path in Path().iterdir()) == ["other.npy", "v.npy"]


def test_many_frames_need_a_numbered_name(clstat, needs):
    needs("PNG")
    assert "frame%03d.png" in clstat.error("denoise", save("v.npy", noise((5, 20, 30))), "-o", "out.png")


def test_floats_are_stretched_alike_in_all_frames(clstat):
    video = np.full((3, 8, 8), 0.5, "f4")
    video[:, 0], video[1, 5, 5] = 0.25, 1
    assert clstat.run("denoise", save("v.npy", video), "--patch", 1, "--sigma", 0, "-o", "out%d.png").returncode == 0
    assert [Image.open(f"out{frame}.png").getpixel((3, 3)) for frame in range(3)] == [21845] * 3

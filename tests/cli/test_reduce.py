"""`clstat reduce`, against NumPy and SciPy."""

from pathlib import Path

import numpy as np
import pytest
from command import full_only, save
from lines import FRAMES, assert_deviations, assert_means, noisy_stack
from PIL import Image
from scipy import stats

STACK = noisy_stack()
WIDE = STACK.astype("f8")
CLIP = np.random.default_rng(2).integers(0, 256, (5, 6, 7, 3), "u1")


def reduce(clstat, array, *options):
    assert clstat.output("reduce", save("in.npy", array), *options, "-o", "out.npy") == ""
    return np.load("out.npy")


def assert_same(found, expected, dtype):
    assert (found.dtype, found.shape) == (dtype, np.shape(expected))
    np.testing.assert_array_equal(found, expected)


def test_moments(clstat):
    assert_means(reduce(clstat, STACK, "--axis", 0, "--op", "mean"), WIDE.mean(0), WIDE.mean(0))
    assert_deviations(reduce(clstat, STACK, "--axis", 0, "--op", "stddev"), WIDE.std(0))
    assert_deviations(reduce(clstat, STACK, "--axis", 0, "--op", "stddev", "--ddof", 1), WIDE.std(0, ddof=1))


@pytest.mark.parametrize(("op", "dtype"), [("min", "f4"), ("max", "f4"), ("argmin", "i4"), ("argmax", "i4")])
def test_extrema_take_the_first_of_ties(clstat, op, dtype):
    coarse = np.clip(STACK, 995, 1005)
    assert_same(reduce(clstat, coarse, "--axis", 0, "--op", op), getattr(coarse, op)(0), dtype)


def test_median_and_mad(clstat):
    whole = np.rint(STACK)
    assert_same(reduce(clstat, whole, "--axis", 0, "--op", "median"), np.median(whole, 0), "f4")
    assert_same(reduce(clstat, whole, "--axis", 0, "--op", "mad"), stats.median_abs_deviation(whole, 0), "f4")


def test_several_quantiles_make_a_first_axis(clstat):
    options = ["--axis", 0, "--op", "quantile", "--quantile"]
    assert_means(reduce(clstat, STACK, *options, "0.9,0,0.3"), np.quantile(WIDE, [0.9, 0, 0.3], 0), 1000)
    for method in ["lower", "higher", "nearest"]:
        for quantile in [0.1, 0.9]:
            expected = np.quantile(STACK, quantile, 0, method=method)
            assert_same(reduce(clstat, STACK, *options, quantile, "--method", method), expected, "f4")


@pytest.mark.parametrize("axis", ["0", "1", "2", "-1", "-4", "0,2", "-1,1", "0,1,2,3", "all"])
def test_axes_are_numpys(clstat, axis):
    axes = (0, 1, 2) if axis == "all" else tuple(map(int, axis.split(",")))
    assert_same(reduce(clstat, CLIP, "--axis", axis, "--op", "sum"), CLIP.sum(axes), "u8")


@pytest.mark.parametrize(
    ("array", "options", "axis"),
    [
        (CLIP[0], [], 0),
        (CLIP[0], ["--layout", "thw"], 0),
        (CLIP[0, :, :, :1], [], 2),
        (CLIP[:1, :, :, 0], [], 1),
        (CLIP[0, :, :, 0], [], 1),
        (CLIP[0, 0, :, 0], [], 0),
    ],
)
def test_arrays_of_every_rank(clstat, array, options, axis):
    assert_same(reduce(clstat, array, *options, "--axis", axis, "--op", "sum"), array.sum(axis), "u8")


def test_several_files_stack_on_axis_0(clstat):
    files = [save(f"{i}.npy", frame) for i, frame in enumerate(CLIP)]
    clstat.output("reduce", *files, "--axis", 1, "--op", "sum", "-o", "images.npy")
    assert_same(np.load("images.npy"), CLIP.sum(1), "u8")
    clstat.output("reduce", save("a.npy", CLIP[:2]), save("b.npy", CLIP[2:]), "--axis", 0, "--op", "sum", "-o", "c.npy")
    assert_same(np.load("c.npy"), CLIP.sum(0), "u8")


@pytest.mark.parametrize("axis", [0, 3])
def test_selection(clstat, axis):
    random = np.random.default_rng(3)
    video = random.integers(0, 40, (10, 9, 11, 3), "u1")
    good, bad = random.random((9, 11)) < 0.8, random.random((10, 9, 11)) < 0.2
    options = ["--mask", save("good.npy", good), "--exclude", save("bad.npy", bad), "--ignore", 7, "--valid", "3,30"]
    found = reduce(clstat, video, *options, "--roi", "3,2,7,6", "--frames", "1::2", "--axis", axis, "--op", "sum")
    selected = (good & ~bad)[..., None] & (video != 7) & (video >= 3) & (video <= 30)
    assert_same(found, (video * selected)[1::2, 2:8, 3:10].sum(axis), "u8")


@full_only
def test_nan_propagates_unless_omitted(clstat):
    holed = STACK.copy()
    holed[3, 0, 0], holed[4, 0, 1], holed[:, 0, 2] = np.nan, np.inf, np.nan
    assert np.isnan(reduce(clstat, holed, "--axis", 0, "--op", "mean")[0, 0])
    assert_same(reduce(clstat, holed, "--axis", 0, "--op", "count", "--nan", "omit"), np.isfinite(holed).sum(0), "u4")


def test_as_f32(clstat):
    assert_same(reduce(clstat, WIDE, "--axis", 0, "--op", "max", "--as", "f32"), STACK.max(0), "f4")


@full_only
def test_median_of_a_video_as_a_picture(clstat, real_data, needs):
    needs("PNG")
    files = sorted(real_data.glob("video/car/*.png"))
    result = clstat.run("reduce", *files, "--axis", 0, "--op", "median", "--roi", "300,100,200,150", "-o", "road.png")
    assert (result.returncode, result.stdout) == (0, "")
    assert "road.png" in result.stderr
    assert "rounded" in result.stderr
    frames = np.array([np.asarray(Image.open(file)) for file in files])[:, 100:250, 300:500]
    assert_same(np.asarray(Image.open("road.png")), np.rint(np.median(frames, 0)), "u1")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--op sum", "--axis is required"),
        ("--axis 0", "--op is required"),
        ("--axis w --op sum", "--axis is 'w' but needs all, or axes such as"),
        ("--axis 0, --op sum", "--axis is '0,'"),
        ("--axis 0 --op mode", "one of count, sum"),
        ("--axis 0 --op quantile", "needs --quantile"),
        ("--axis 0 --op quantile --quantile 50", "from 0 to 1"),
        ("--axis 0 --op quantile --quantile nan", "from 0 to 1"),
        ("--axis 0 --op mean --quantile 0.5", "need --op quantile"),
        ("--axis 0 --op mean --ddof 1", "needs --op stddev"),
    ],
)
def test_wrong_usage(clstat, options, cause):
    assert cause in clstat.error("reduce", "in.npy", *options.split(), "-o", "out.npy", status=2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--axis 3 -o out.npy", f"--axis is 3 but must be an axis of the shape ({FRAMES}, 9, 11); those are -3 to 2"),
        ("--axis -4 -o out.npy", "--axis is -4"),
        ("--axis 0,-3 -o out.npy", "names axis 0 twice"),
        ("--axis 0 -o out.txt", "the extension chooses the format"),
        ("--axis 0 -o in.npy", "would overwrite the input"),
        ("--axis 0 --mask small.npy -o small.npy", "is 5x9 but the image is 11x9"),
        ("--axis 0 --roi 0,0,12,1 -o out.npy", "must lie inside the 11x9 image"),
        ("--axis 0 --frames 20: -o out.npy", "selects nothing"),
        ("small.npy --axis 0 -o out.npy", "all frames must have one size and type"),
    ],
)
def test_failure_writes_nothing(clstat, options, cause):
    save("small.npy", STACK[0, :, :5])
    assert cause in clstat.error("reduce", save("in.npy", STACK), *options.split(), "--op", "max")
    assert sorted(path.name for path in Path().iterdir()) == ["in.npy", "small.npy"]
    np.testing.assert_array_equal(np.load("in.npy"), STACK)


@full_only
def test_as_f32_converts_after_values_are_left_out(clstat):
    options = ["--axis", 0, "--as", "f32"]
    no_data = np.finfo("f8").min
    floats = np.array([[no_data, 1], [1, 1], [1, np.nan]])
    assert_same(reduce(clstat, floats, *options, "--op", "sum", f"--ignore={no_data}"), [2, np.nan], "f4")
    integers = 2**30 + np.array([[0, 1], [1, 1], [2, 1]], "i4")
    assert_same(reduce(clstat, integers, *options, "--op", "count", "--ignore", 2**30 + 1), [2, 0], "u4")
    assert_same(reduce(clstat, integers, *options, "--op", "count", "--valid", f"0,{2**30}"), [1, 0], "u4")
    assert "infinite" in clstat.run("reduce", save("in.npy", floats), *options, "--op", "sum", "-o", "o.npy").stderr


@full_only
def test_wide_integers_stack_whatever_their_values(clstat):
    files = [save(f"{value}.npy", np.full((2, 3), value, "i8")) for value in (5, 3_000_000_000, 6)]
    result = clstat.run("reduce", *files, "--axis", 0, "--op", "sum", "-o", "out.npy")
    assert "float64" in result.stderr
    assert_same(np.load("out.npy"), np.full((2, 3), 3_000_000_011), "f8")

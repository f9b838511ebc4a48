"""`clstat clip`, against astropy on float64 and SciPy."""

import csv
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from astropy.io import fits
from astropy.stats import sigma_clip, sigma_clipped_stats
from command import full_only, json_lines, save
from lines import FRAMES, assert_deviations, assert_means, noisy_stack
from PIL import Image
from scipy import stats

pytestmark = pytest.mark.filterwarnings("ignore:Input data contains invalid values")

STACK = noisy_stack()
OUTPUTS = ["output", "median", "stddev", "count", "lower", "upper", "rejected"]
ROBUST = ["--center", "median", "--spread", "mad"]
ASTROPY_ROBUST = {"cenfunc": "median", "stdfunc": "mad_std"}
LAST_BOUNDS = ["--final-mask", "last-bounds"]


def clip(clstat, array, *options):
    """Every file that the command can write, and what it prints."""
    files = [part for name in OUTPUTS for part in (f"--{name}", f"{name}.npy")]
    result = clstat.run("clip", save("in.npy", array), *options, *files, "--json")
    assert result.returncode == 0, result.stderr
    arrays = {name.replace("output", "mean"): np.load(f"{name}.npy") for name in OUTPUTS}
    return SimpleNamespace(**arrays, printed=json_lines(result.stdout), notices=result.stderr)


def astropy_kept(array, axis=0, **options):
    """As float64, with NaN for what is rejected."""
    return sigma_clip(array.astype("f8"), axis=axis, **{"cenfunc": "mean", **options}).filled(np.nan)


def assert_describes(found, array, kept, axis=0):
    left = np.ma.masked_invalid(kept)
    magnitude = np.abs(left).mean(axis).filled(0)
    assert_means(found.mean, left.mean(axis).filled(np.nan), magnitude)
    assert_means(found.median, np.ma.median(left, axis).filled(np.nan), magnitude)
    assert_deviations(found.stddev, left.std(axis).filled(np.nan))
    np.testing.assert_array_equal(found.count, left.count(axis), strict=False)
    np.testing.assert_array_equal(found.rejected, np.isfinite(array) & np.isnan(kept), strict=True)
    assert found.rejected.any()


@pytest.mark.parametrize(
    ("options", "astropy_options"),
    [
        ([], {}),
        (["--sigma", 2, "--max-iters", 1], {"sigma": 2, "maxiters": 1}),
        (["--sigma", 1.7, "--max-iters", "none"], {"sigma": 1.7, "maxiters": None}),
        (["--sigma", 2, "--sigma-lower", "inf"], {"sigma": 2, "sigma_lower": np.inf}),
        (["--sigma-lower", 1.5, "--sigma-upper", 2.5], {"sigma_lower": 1.5, "sigma_upper": 2.5}),
        (["--center", "median"], {"cenfunc": "median"}),
        (ROBUST, ASTROPY_ROBUST),
    ],
)
def test_down_a_stack_as_astropy(clstat, options, astropy_options):
    found = clip(clstat, STACK, *options, *LAST_BOUNDS)
    assert_describes(found, STACK, astropy_kept(STACK, **astropy_options))
    assert found.notices == ""


def test_without_a_limit_as_scipy(clstat):
    found = clip(clstat, STACK, "--sigma-lower", 2, "--sigma-upper", 1.8, "--max-iters", "none", "--ddof", 1)
    for y, x in np.ndindex(STACK.shape[1:]):
        kept, lower, upper = stats.sigmaclip(STACK[:, y, x].astype("f8"), 2, 1.8)
        np.testing.assert_array_equal(STACK[:, y, x][~found.rejected[:, y, x]], kept)
        assert_deviations(found.stddev[y, x], kept.std(ddof=1))
        # A bound has the errors of the mean and of two deviations, and is rounded.
        assert_means(np.array([found.lower[y, x], found.upper[y, x]]), [lower, upper], 2 * kept.mean())


def test_rows_with_values_left_out(clstat):
    image = noisy_stack((30, 300))
    image[2], image[3, ::5], image[4, 7], image[5, 8] = -1, -1, np.nan, np.inf
    bad = np.random.default_rng(4).random(image.shape) < 0.1
    found = clip(clstat, image, "--axis", -1, "--ignore", -1, "--exclude", save("bad.npy", bad), *LAST_BOUNDS)
    selected = np.where(bad | (image == -1), np.nan, image)
    assert_describes(found, selected, astropy_kept(selected, axis=1), axis=1)
    totals = {"count": found.count.sum(), "rejected": found.rejected.sum()}
    assert found.printed == [{"lines": 30, "length": 300, **totals, "empty_lines": 1}]


def test_summary_has_the_share_rejected(clstat):
    rejected = np.isnan(astropy_kept(STACK)).sum()
    text = clstat.output("clip", save("in.npy", STACK), *LAST_BOUNDS)
    assert text == f"Rejected {rejected} of 1980 values ({100 * rejected / 1980:.3g}%) in 99 lines of {FRAMES}\n"


def test_frames_corrected_by_lists(clstat):
    random = np.random.default_rng(5)
    offsets, scales = random.integers(-500, 500, FRAMES), 2.0 ** random.integers(-2, 3, FRAMES)
    weights = random.integers(0, 5, FRAMES)
    corrected = np.rint(STACK)
    exposures = (corrected * scales[:, None, None] + offsets[:, None, None]).astype("f4")
    lists = {"--offset": offsets, "--scale": scales, "--weights": weights}
    found = clip(clstat, exposures, *(f"{key}={','.join(map(str, lists[key]))}" for key in lists), *LAST_BOUNDS)
    kept = np.ma.masked_invalid(astropy_kept(corrected))
    np.testing.assert_array_equal(found.rejected, kept.mask)
    assert_means(found.mean, np.ma.average(kept, 0, weights).data, 1000)
    assert_deviations(found.stddev, kept.std(0).data)


@pytest.mark.parametrize(("option", "correct"), [("--offset", np.subtract), ("--scale", np.divide)])
def test_frames_corrected_by_their_medians(clstat, option, correct):
    # With medians that are powers of two, both corrections are exact.
    levels = 2.0 ** (np.arange(FRAMES) % 4 + 9)[:, None, None]
    exposures = (np.rint(STACK) - np.median(np.rint(STACK), (1, 2), keepdims=True) + levels).astype("f4")
    corrected = correct(exposures, levels)
    assert_describes(clip(clstat, exposures, option, "median", *LAST_BOUNDS), corrected, astropy_kept(corrected))


@pytest.mark.parametrize("axis", ["0", "all"])
@pytest.mark.parametrize(
    ("values", "options", "expected"),
    [
        (np.arange(20), [], {"mean": 9.5, "count": 20}),
        ([60000, 60002] * 10, [], {"mean": 60001, "stddev": 1}),
        ([7] * 30 + [9], [], {"count": 30, "mean": 7, "stddev": 0}),
        ([7] * 9 + [10], [], {"count": 10}),
        ([5, 5, 5, 6, 4], ROBUST, {"count": 3, "mean": 5, "stddev": 0}),
        ([1, 5, 6, 10, 11, 22], ROBUST, {"mean": 6.6}),
        ([1, 5, 6, 10, 11, 22], ROBUST + LAST_BOUNDS, {"mean": 55 / 6}),
        ([0, 1, 2], [], {"median": 1}),
        (np.arange(32), [], {"median": 15.5}),
        ([], [], {"count": 0, "mean": np.nan, "median": np.nan, "stddev": np.nan}),
    ],
)
def test_lines_that_others_get_wrong(clstat, axis, values, options, expected):
    line = np.full(FRAMES if len(values) <= FRAMES else 32, np.nan, "f4")
    line[: len(values)] = values
    found = clip(clstat, line.reshape(-1, 1, 1), "--layout", "thw", "--axis", axis, *options)
    for name, value in expected.items():
        np.testing.assert_allclose(getattr(found, name), value, rtol=2.0**-22, err_msg=name)


def test_masked_values_count_for_nothing(clstat):
    stack = np.full((FRAMES, 1, 2), np.nan, "f4")
    stack[:4, 0, 0], stack[:3, 0, 1] = [10, 10, 10, 40], 6
    bad = np.zeros(stack.shape, bool)
    bad[3, 0, 0] = bad[0, 0, 1] = True
    weights = ",".join(["1"] * FRAMES)
    found = clip(clstat, stack, "--layout", "thw", "--exclude", save("bad.npy", bad), "--weights", weights)
    assert (found.mean.tolist(), found.count.tolist(), found.rejected.sum()) == ([[10, 6]], [[3, 2]], 0)


def test_notice_when_nothing_can_be_rejected(clstat):
    one_outlier = np.zeros((FRAMES, 1, 5), "f4")
    one_outlier[0] = 1
    hopeless, possible = (clip(clstat, one_outlier, "--center", "mean", "--sigma", sigma) for sigma in (4.4, 4.3))
    assert f"4.4 sigma can reject nothing from {FRAMES} values" in hopeless.notices
    assert not hopeless.rejected.any()
    assert (possible.notices, possible.rejected.sum()) == ("", 5)
    assert clip(clstat, one_outlier, "--sigma", 4.4, *ROBUST).notices == ""
    for count, warns in [(10, True), (11, False)]:
        assert ("can reject nothing" in clip(clstat, STACK[0, 0, :count]).notices) == warns


def assert_whole(channel, values, **options):
    values, options = values.astype("f8").ravel(), {"cenfunc": "mean", **options}
    kept, lower, upper = sigma_clip(values, masked=False, return_bounds=True, **options)
    mean, median, stddev = sigma_clipped_stats(values, **options)
    expected = {"count": kept.size, "rejected": values.size - kept.size, "mean": mean, "median": median}
    expected |= {"stddev": stddev, "lower": lower, "upper": upper}
    assert list(channel) == list(expected)
    assert channel == pytest.approx(expected, rel=1e-12)


def test_one_image_is_clipped_whole(clstat):
    image = noisy_stack((40, 50))
    found = clip(clstat, image)
    ((channel,),) = [record["channels"] for record in found.printed]
    assert_whole(channel, image)
    for name in ["mean", "median", "stddev", "count", "lower", "upper"]:
        assert getattr(found, name).tolist() == channel[name]
    np.testing.assert_array_equal(found.rejected, (image < channel["lower"]) | (image > channel["upper"]))

    (row,) = csv.DictReader(clstat.output("clip", "in.npy", "--csv").splitlines())
    assert {key: float(value) for key, value in row.items()} == {"channel": 0, **channel}
    assert ["mean", str(channel["mean"])] in [line.split() for line in clstat.output("clip", "in.npy").splitlines()]


def test_all_pools_the_frames_unless_per_frame(clstat):
    (pooled,) = clip(clstat, STACK, "--axis", "all", *ROBUST).printed
    assert_whole(pooled["channels"][0], STACK, **ASTROPY_ROBUST)
    each = clip(clstat, STACK, "--per-frame", "--frames", "1::6", *ROBUST)
    assert [record["frame"] for record in each.printed] == [1, 7, 13, 19]
    assert each.mean.tolist() == [record["channels"][0]["mean"] for record in each.printed]
    for record in each.printed:
        assert_whole(record["channels"][0], STACK[record["frame"]], **ASTROPY_ROBUST)


def test_pictures_of_colour_frames(clstat, needs):
    needs("PNG")
    scene = np.random.default_rng(6).integers(0, 200, (6, 7, 3), "u1")
    frames = np.repeat(scene[None], 9, 0)
    frames[2, 3, 4], frames[5, 1, 1, 2] = 255, 255
    for i, frame in enumerate(frames):
        Image.fromarray(frame).save(f"{i}.png")
    clstat.output("clip", *sorted(Path().glob("*.png")), *ROBUST, "-o", "mean.png", "--rejected", "bad%d.png")
    np.testing.assert_array_equal(Image.open("mean.png"), scene, strict=True)
    np.testing.assert_array_equal([Image.open(f"bad{i}.png") for i in range(9)], 255 * (frames != scene))


@full_only
def test_exposures_with_different_skies(clstat, real_data):
    cube = fits.getdata(real_data / "fits/visir_cube.fits")
    stack = cube[0:15:2].astype("f4")
    corrected = stack - np.median(stack.astype("f8"), (1, 2), keepdims=True)
    found = clip(clstat, cube, "--frames", "0:15:2", "--offset", "median", *ROBUST, *LAST_BOUNDS)
    assert_describes(found, corrected, astropy_kept(corrected, **ASTROPY_ROBUST))
    shares = [clip(clstat, stack, *ROBUST, *offset).rejected.mean() for offset in ([], ["--offset", "median"])]
    assert shares == pytest.approx([0.20, 0.06], abs=0.01)


@full_only
def test_background_of_a_detector_frame(clstat, real_data):
    frame = np.asarray(Image.open(real_data / "xray/CeO2_Pilatus1M.tif"))
    (record,) = clstat.json("clip", save("frame.npy", frame), "--valid", "0,inf")
    assert_whole(record["channels"][0], frame[frame >= 0])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--sigma -1", "--sigma is '-1' but needs a number of at least 0"),
        ("--sigma-lower nan", "--sigma-lower is 'nan'"),
        ("--sigma-upper x", "--sigma-upper is 'x'"),
        ("--max-iters 0", "at least 1, or none"),
        ("--center mode", "mean or median"),
        ("--spread iqr", "std or mad"),
        ("--final-mask first", "cumulative or last-bounds"),
        ("--offset 1,nan", "--offset is '1,nan'"),
        ("--scale 1,0", "other than 0"),
        ("--weights 1,-1", "at least 0"),
        ("--nan propagate", "always omits"),
        ("--per-frame --axis 0", "needs --axis all"),
    ],
)
def test_wrong_usage(clstat, options, cause):
    assert cause in clstat.error("clip", "in.npy", *options.split(), status=2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--axis 3", "--axis is 3"),
        ("--offset 1,2", f"--offset has 2 numbers but needs {FRAMES}, one for each selected frame"),
        ("--weights 1,2 --axis 1", "needs 9, one for each position along the axis"),
        ("--scale median --axis 1", "--scale median is for combining frames"),
        ("--offset 1 --axis all", "--offset is for combining frames"),
        ("--scale median", "the median of frame 4, which is 0"),
        ("--stddev out.npy", "two results would go to this file"),
        ("--rejected in.npy", "would overwrite the input"),
        ("--rejected bad.png", "frame%03d.png"),
        ("--count absent/count.npy", "absent/count.npy"),
    ],
)
def test_failure_writes_nothing(clstat, needs, options, cause):
    needs("PNG" if ".png" in options else ".npy")
    dark = STACK.copy()
    dark[4] = 0
    assert cause in clstat.error("clip", save("in.npy", dark), *options.split(), "-o", "out.npy")
    assert [path.name for path in Path().iterdir()] == ["in.npy"]


@full_only
def test_pictures_of_opaque_frames_can_be_seen(clstat):
    frames = np.full((5, 3, 4, 4), [10, 20, 30, 255], "u1")
    frames[2, 1, 1, :3] = 200
    files = [f"in{number}.png" for number in range(len(frames))]
    for name, frame in zip(files, frames, strict=True):
        Image.fromarray(frame).save(name)
    clstat.output("clip", *files, *ROBUST, "-o", "mean.png", "--count", "count.png", "--rejected", "bad%d.png")
    np.testing.assert_array_equal(Image.open("mean.png"), frames[0])
    hot = frames[2, ..., :3] == 200
    np.testing.assert_array_equal(Image.open("count.png"), 5 - hot)
    np.testing.assert_array_equal(Image.open("bad2.png"), 255 * hot)
    assert "two results" in clstat.error("clip", *files, "-o", "r1.png", "--rejected", "r%d.png")

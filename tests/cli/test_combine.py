"""`clstat combine` and `clstat background`."""

import numpy as np
import pytest
from astropy.io import fits
from astropy.nddata import CCDData
from command import save
from numpy.testing import assert_allclose, assert_array_equal
from photutils.background import Background2D

SHAPE = (90, 120)


def frame(name, values, **cards):
    fits.writeto(name, values, fits.Header(cards))
    return name


@pytest.fixture
def night(clstat):
    """Five exposures with one hit, the options that calibrate them, and the calibrated mean without the hit."""
    random = np.random.default_rng(1)
    bias, dark, flat = random.normal(500, 9, SHAPE), random.gamma(2, 30, SHAPE), random.uniform(0.8, 1.2, SHAPE)
    flat[3, 4] = 0
    raw = (random.poisson(400 * flat + dark / 2, (5, *SHAPE)) + bias).astype("u2")
    raw[2, 40, 50] = 9000
    lights = [frame(f"light{i}.fits", values, EXPTIME=30) for i, values in enumerate(raw)]
    masters = [
        "--bias",
        frame("b.fits", bias),
        "--dark",
        frame("d.fits", dark, EXPTIME=60),
        "--flat",
        frame("f.fits", flat),
    ]
    calibrated = (raw - bias - dark / 2) / np.where(flat > 0, flat / flat[flat > 0].mean(), np.nan)
    calibrated[2, 40, 50] = np.delete(calibrated[:, 40, 50], 2).mean()
    return [*lights, *masters, "--sigma", "6"], calibrated.mean(0)


def test_ccddata_opens_the_result(clstat, night):
    arguments, expected = night
    (totals,) = clstat.json("combine", *arguments, "-o", "out.fits", "--preview", "out.png", "--uncertainty", "u.npy")
    assert totals["rejected"] == 1
    with fits.open("out.fits") as units:
        units.verify("exception")
    result = CCDData.read("out.fits")
    assert_allclose(result.data, expected, rtol=1e-5)
    assert_array_equal(result.mask, np.isnan(expected))
    assert_array_equal(result.uncertainty.array, np.load("u.npy"))
    assert np.nanstd((result.data - 400) / result.uncertainty.array) == pytest.approx(1, rel=0.05)
    assert (str(result.unit), result.header["EXPTIME"], result.header["NCOMBINE"]) == ("adu", 30, 5)


def test_a_memory_limit_changes_nothing(clstat, night):
    for name, limit in (("whole", "1G"), ("bands", "400K")):
        outputs = ["-o", f"{name}.npy", "--rejected", f"{name}_rejected.npy"]
        clstat.output("combine", *night[0], "--grow", "1", *outputs, "--memory-limit", limit)
    assert_array_equal(np.load("whole.npy"), np.load("bands.npy"))
    assert_array_equal(np.load("whole_rejected.npy"), np.load("bands_rejected.npy"))
    assert np.load("whole_rejected.npy").sum() == 5


def test_a_master_flat_opens_too(clstat):
    response = np.random.default_rng(2).uniform(0.5, 1.5, SHAPE).astype("f4")
    flats = [frame(f"{level}.fits", level * response + 100, BUNIT="adu") for level in (2000, 9000, 30000)]
    clstat.output(
        "combine", *flats, "--bias", save("b.npy", np.full(SHAPE, 100, "u2")), "--scale", "median", "-o", "flat.fits"
    )
    assert_allclose(CCDData.read("flat.fits").data, response / np.median(response), rtol=1e-5)


def test_colours_and_masks(clstat):
    frames = np.random.default_rng(3).integers(0, 200, (4, 9, 20, 3), "u1")
    mask = frames[..., 0] > 50
    clstat.output("combine", save("a.npy", frames), "--method", "median", "--mask", save("m.npy", mask), "-o", "o.npy")
    masked = np.ma.MaskedArray(frames, np.repeat(~mask[..., None], 3, -1))
    assert_array_equal(np.load("o.npy"), np.ma.median(masked.astype(float), 0).filled(np.nan))


def test_what_does_not_fit_is_named(clstat, night):
    lights = night[0][:5]
    small, untimed = frame("small.fits", np.ones((4, 4), "u2")), frame("untimed.fits", np.ones(SHAPE, "u2"))
    for extra, cause in [
        ([small], "small.fits"),
        (["--flat", small], "--flat must have their size"),
        ([untimed], "frame 5 has no exposure time"),
        (["--dark", untimed], "give --dark-exposure"),
        (["--dark", "d.fits"], "give a bias frame"),
    ]:
        assert cause in clstat.error("combine", *lights, *extra, "-o", "out.fits")
    assert "b.fits" in clstat.error("combine", *lights, "--bias", "b.fits", "-o", "b.fits")


def test_clip_takes_this_rule_for_a_few_frames(clstat):
    frames = np.random.default_rng(4).normal(100, 3, (5, *SHAPE)).astype("f4")
    frames[1, 2, 3] = 200
    outputs = ["-o", "mean.npy", "--median", "median.npy", "--stddev", "std.npy", "--rejected", "bad.npy"]
    assert "noise of the whole stack" in clstat.run("clip", save("a.npy", frames), *outputs).stderr
    left = np.ma.MaskedArray(frames.astype(float), np.load("bad.npy"))
    assert left.mask[1, 2, 3] and left.mask.mean() < 0.001
    for name, expected in ("mean", left.mean(0)), ("median", np.ma.median(left, 0)), ("std", left.std(0)):
        assert_allclose(np.load(f"{name}.npy"), expected, rtol=1e-5)


@pytest.mark.parametrize("limit", ["1G", "100K"])
def test_background(clstat, limit):
    image = np.random.default_rng(5).normal(np.linspace(900, 950, 120), 5, SHAPE).astype("f4")
    outputs = ["-o", "sky.fits", "--rms", "rms.npy", "--memory-limit", limit]
    (record,) = clstat.json("background", frame("a.fits", image), "--box", "20,15", *outputs)
    expected = Background2D(image.astype(float), (15, 20))
    assert_allclose(fits.getdata("sky.fits"), expected.background, rtol=1e-6)
    assert_allclose(np.load("rms.npy"), expected.background_rms, rtol=1e-4)
    assert record["median_background"] == pytest.approx(expected.background_median, rel=1e-6)

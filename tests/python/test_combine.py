"""`combine`."""

import clstat
import dask.array as da
import numpy as np
import pytest
from astropy.io import fits
from astropy.nddata import CCDData
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

SIDE = 256


def star_field(widths, sky=200.0, seed=5):
    """The true frames, with stars of these widths and the same fluxes."""
    random = np.random.default_rng(seed)
    points = np.zeros((SIDE, SIDE))
    points[tuple(random.integers(8, SIDE - 8, (2, 120)))] = 10 ** random.uniform(3, 5.7, 120)
    return np.stack([ndimage.gaussian_filter(points, width, truncate=6) for width in widths]) + sky


def expose(truth, rng, hit_share=0.005, read_noise=5):
    noise = np.sqrt(truth + read_noise**2)
    hits = rng.random(truth.shape) < hit_share
    counts = rng.poisson(truth) + rng.normal(0, read_noise, truth.shape) + 20 * noise * hits
    return np.rint(counts).clip(0, 65535).astype("u2"), hits


@pytest.mark.parametrize("count", [3, 5, 9, 30])
def test_the_default_takes_hits_and_leaves_the_rest(rng, count):
    truth = star_field([1.8] * count)
    frames, hits = expose(truth, rng)
    found = clstat.combine(frames, with_rejected=True)
    # Of three values, two hits outvote the clean one.
    assert found.rejected[hits].mean() >= (0.98 if count == 3 else 0.995)
    assert found.rejected[~hits].mean() <= 0.002
    errors = ((found.image - truth[0]) / found.uncertainty)[hits.sum(0) < count / 2]
    bright = (truth[0] > 400)[hits.sum(0) < count / 2]
    assert errors.std() == pytest.approx(1, rel=0.1) and errors[bright].std() == pytest.approx(1, rel=0.1)
    assert_allclose(found.image, np.ma.MaskedArray(frames, found.rejected).mean(0), rtol=1e-6)
    assert_array_equal(found.count, (~found.rejected).sum(0))


@pytest.mark.parametrize("count", [3, 5, 9, 30])
@pytest.mark.parametrize("slope", [0, 8])
def test_stars_keep_their_flux_when_the_seeing_changes(rng, count, slope):
    sky = 200.0 + slope * np.arange(SIDE)
    truth = star_field(rng.permutation(np.linspace(1.3, 2.4, count)), sky)
    frames, hits = expose(truth, rng)
    found = clstat.combine(frames, with_rejected=True)
    stars = truth.mean(0) - sky
    near = stars > 5
    assert (found.image - sky)[near].sum() == pytest.approx(stars[near].sum(), rel=0.003)
    assert found.rejected[~hits & near].mean() <= 0.005
    assert found.rejected[hits & (stars < 0.1)].mean() >= (0.95 if count == 3 else 0.99)


def test_one_sharp_frame_keeps_its_cores(rng):
    truth = star_field([1.7, 1.42, 1.65, 1.7, 1.78])
    frames, hits = expose(truth, rng)
    assert clstat.combine(frames, with_rejected=True).rejected[~hits & (truth > 2000)].mean() < 0.002


def test_skies_and_exposures_may_differ(rng):
    times = np.array([10, 10, 20, 60, 100.0])[:, None, None]
    truth = star_field([1.8], 0) * times / 100 + times * rng.uniform(5, 9, times.shape)
    frames, hits = expose(truth, rng)
    found = clstat.combine(frames, exposures=times.ravel(), with_rejected=True)
    assert found.rejected[hits].mean() >= 0.99 and found.rejected[~hits].mean() <= 0.002
    assert np.std(((found.image - truth.mean(0)) / found.uncertainty)[hits.sum(0) < 3]) == pytest.approx(1, rel=0.1)


@pytest.mark.parametrize("dtype", ["f4", "f8", "u2"])
@pytest.mark.parametrize("offset", [1000, 30000])
def test_rounding_is_no_outlier(dtype, offset):
    scales = np.array([30000, 10000, 3000, 1000, 7])
    frames = np.broadcast_to((scales + offset)[:, None, None], (5, 4, 20)).astype(dtype)
    assert_array_equal(clstat.combine(frames, offset=offset, scale=scales).count, 5)


def test_a_few_photons_are_no_outliers(rng):
    frames = rng.poisson(0.05, (9, SIDE, SIDE)).astype("u2")
    frames[4, 7, 7] = 50
    found = clstat.combine(frames, with_rejected=True)
    assert found.rejected[4, 7, 7] and found.rejected.sum() < 5


@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
def test_the_unit_does_not_matter(rng, unit):
    frames, hits = expose(np.full((5, 64, 64), 300.0), rng)
    found = clstat.combine(frames * np.float32(unit), with_rejected=True)
    assert found.rejected[hits].all() and found.rejected[~hits].mean() < 0.002
    assert np.median(found.uncertainty) / unit == pytest.approx(np.sqrt(325 / 5), rel=0.05)


def test_a_frame_that_went_wrong_is_rejected(rng):
    frames = rng.normal(1000, 3, (5, 40, 40))
    frames[2] = 0
    assert_allclose(clstat.combine(frames).image, 1000, atol=10)
    assert clstat.combine(np.float32([1, 1, 100, 1, 1]).reshape(5, 1, 1)).image == 1


def test_the_real_cube_keeps_its_signal(real_data):
    frames = fits.getdata(real_data / "fits/visir_cube.fits")[0:15:2]
    found = clstat.combine(frames, with_rejected=True)
    assert found.rejected.mean() < 0.002
    assert np.mean(abs(found.image - frames.mean(0, dtype=float)) > found.uncertainty) < 0.005


def winsorized(values):
    kept = np.ones(len(values), bool)
    for _ in range(5):
        median, sigma, before = np.median(values[kept]), values[kept].std(), np.inf
        while sigma > 0 and abs(sigma - before) > 0.0005 * before or before == np.inf:
            before, sigma = sigma, 1.134 * values[kept].clip(median - 1.5 * sigma, median + 1.5 * sigma).std()
        kept &= abs(values - median) <= 3 * sigma
    return ~kept


def by_rank(values):
    return np.ma.MaskedArray(np.sort(values, 0)[2:-3], False)


@pytest.mark.parametrize("width", [5, 21])
def test_each_method(rng, width):
    frames = rng.normal(1000, 10, (14, 6, width)).round().astype("i2")
    frames[rng.random(frames.shape) < 0.05] += 400
    median = np.median(frames, 0)

    def without(rejected):
        return np.ma.MaskedArray(frames, rejected)

    def clipped(**rule):
        return without(clstat.sigma_clip(frames, 2.5, axis=0, with_rejected=True, **rule).rejected)

    robust = {"center": "median", "spread": "mad"}
    for options, left in [
        ({"method": "mean"}, without(False)),
        ({"method": "sigma", "sigma": 2.5}, clipped()),
        ({"method": "sigma", "sigma": 2.5, **robust}, clipped(**robust)),
        ({"method": "winsorized"}, without(np.apply_along_axis(winsorized, 0, frames.astype(float)))),
        ({"method": "percentile", "lower": 0.0155}, without((frames < median * 0.9845) | (frames > median * 1.1))),
        ({"method": "minmax", "lower": 2, "upper": 3}, by_rank(frames)),
    ]:
        found = clstat.combine(frames, **options)
        assert_array_equal(found.count, left.count(0), str(options))
        assert_allclose(found.image, left.mean(0), rtol=1e-6)
        assert_allclose(found.uncertainty, left.std(0, ddof=1) / np.sqrt(left.count(0)), rtol=1e-4)
    assert_array_equal(clstat.combine(frames, method="median").image, median)


def test_a_detectors_noise_and_growing(rng):
    frames, hits = expose(np.full((7, 40, 40), 400.0), rng, 0.002)
    found = clstat.combine(frames, method="ccd", gain=1, read_noise=5, sigma=6, grow=1.5, with_rejected=True)
    assert_array_equal(found.rejected, ndimage.binary_dilation(hits, np.ones((1, 3, 3))))
    assert_allclose(found.image, np.ma.MaskedArray(frames, found.rejected).mean(0), rtol=1e-6)
    assert_allclose(found.uncertainty, np.sqrt((found.image + 25) / found.count), rtol=1e-4)


def calibrations(rng, shape):
    return {"bias": rng.normal(500, 9, shape), "dark": rng.gamma(2, 30, shape), "flat": rng.uniform(1e4, 2e4, shape)}


def test_calibration_is_ccdprocs(rng):
    import ccdproc
    from astropy.units import s

    masters = {name: CCDData(image, unit="adu") for name, image in calibrations(rng, (9, 33)).items()}
    masters["dark"].header["EXPTIME"] = 300
    frames = [CCDData(rng.integers(900, 999, (9, 33), "u2"), unit="adu", meta={"EXPTIME": 60}) for _ in range(4)]
    frames[1].mask = rng.random((9, 33)) < 0.2
    given = {"master_bias": masters["bias"], "dark_frame": masters["dark"], "master_flat": masters["flat"]}
    done = [ccdproc.ccd_process(f, exposure_key="EXPTIME", exposure_unit=s, dark_scale=True, **given) for f in frames]
    assert_allclose(clstat.combine(frames, method="mean", **masters), ccdproc.combine(done).data, rtol=1e-6)


def test_a_master_flat(rng):
    response, bias = rng.uniform(0.5, 1.5, (40, 40)), rng.normal(1000, 30, (40, 40))
    frames = np.stack([level * response + bias for level in (30000, 2000, 9000)]).astype("f4")
    assert_allclose(clstat.combine(frames, bias=bias, scale="median").image, response / np.median(response), rtol=1e-5)


def test_weights_and_variances(rng):
    frames, variance = rng.normal(50, 1, (4, 3, 17)), rng.uniform(1, 4, (4, 3, 17))
    variance[0, 1, 1] = 0
    weights = np.divide(1, variance, where=variance > 0, out=np.zeros_like(variance))
    found = clstat.combine(frames, method="mean", variance=variance)
    assert_allclose(found.image, np.average(frames, 0, weights), rtol=1e-13)
    assert_allclose(found.uncertainty, weights.sum(0) ** -0.5, rtol=1e-13)
    assert_allclose(clstat.combine(frames, method="mean", weights=weights).image, found.image, rtol=1e-13)
    assert_allclose(
        clstat.combine(frames, method="mean", weights=[1, 2, 3, 4]).image, np.average(frames, 0, [1, 2, 3, 4])
    )


def test_bands_and_dask_give_the_same(rng, pretend):
    frames = np.ma.MaskedArray(expose(star_field([1.4, 2, 2.4, 1.7, 1.5]), rng)[0] + 500, False)
    frames[1, 30:50] = np.ma.masked
    options = {"with_rejected": True, "grow": 1, **calibrations(rng, (SIDE, SIDE))}
    options["flat"][5, 6] = 0
    whole = clstat.combine(frames, **options)
    assert whole.mask.sum() == 1 and np.isnan(whole.image[5, 6])
    lazy = da.compute(*clstat.combine(da.from_array(frames, (2, 100, 100)), **options))
    pretend(max_array_bytes=500_000)
    for other in lazy, clstat.combine(frames, **options):
        for mine, theirs in zip(whole, other):
            assert_array_equal(mine, theirs)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bias": np.ones((4, 5))}, r"bias has the shape \(4, 5\)"),
        ({"exposures": [1, 2]}, "2 exposure times for 3 frames"),
        ({"exposures": 5, "dark": np.ones((4, 4))}, "the dark has none"),
        ({"exposures": 5, "dark": np.ones((4, 4)), "dark_exposure": 50}, "give a bias frame"),
        ({"method": "ccd"}, "needs a gain"),
        ({"method": "minmax", "upper": 2}, "below the number of frames"),
        ({"method": "average"}, "must be one of"),
        ({"scale": "median"}, "median"),
    ],
)
def test_errors_name_their_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        clstat.combine(np.zeros((3, 4, 4), "u2"), **options)


def test_frames_must_be_alike():
    timed = CCDData(np.ones((4, 4)), unit="adu", meta={"EXPTIME": 3})
    with pytest.raises(ValueError, match="frame 1 has no exposure time"):
        clstat.combine([timed, CCDData(np.ones((4, 4)), unit="adu")])
    with pytest.raises(ValueError, match="shapes"):
        clstat.combine([np.ones((4, 4)), np.ones((4, 5))])

"""The drop-ins for astropy's classes, on their own and inside ccdproc and photutils."""

import ccdproc
import numpy as np
import pytest
from astropy import stats as theirs
from astropy import units
from astropy.nddata import CCDData
from astropy.utils.masked import Masked
from clstat.compat import astropy as ours
from numpy.testing import assert_allclose, assert_array_equal
from photutils.aperture import ApertureStats, CircularAnnulus
from photutils.background import Background2D, MedianBackground


@pytest.fixture
def data(rng):
    return rng.normal(100, 3, (24, 20, 30)) + rng.exponential(30, (24, 20, 30)) * (rng.random((24, 20, 30)) < 0.03)


@pytest.mark.parametrize("axis", [None, 0, (1, 2)])
@pytest.mark.parametrize(
    "options",
    [
        {"grow": 1.5},
        {"cenfunc": np.nanmean, "stdfunc": np.nanstd},
        {"cenfunc": np.ma.median, "stdfunc": theirs.mad_std},
        {"cenfunc": theirs.biweight_location, "stdfunc": "mad_std", "maxiters": 2},
    ],
)
def test_functions_and_growing(data, options, axis):
    found, expected = (module.SigmaClip(**options)(data, axis, return_bounds=True) for module in (ours, theirs))
    assert_array_equal(found[0].mask, expected[0].mask)
    for mine, other in zip(found[1:], expected[1:]):
        assert np.shape(mine) == np.shape(other)
        assert_allclose(mine, other, rtol=1e-9)
    assert_allclose(*(module.sigma_clipped_stats(data, axis=axis, **options) for module in (ours, theirs)), rtol=1e-9)


@pytest.mark.parametrize("axis", [None, 0])
def test_statistics_with_units(data, axis):
    found, expected = (module.SigmaClippedStats(data * units.Jy, axis=axis) for module in (ours, theirs))
    for name in (name for name in dir(theirs.SigmaClippedStats) if not name.startswith("_")):
        mine, other = getattr(found, name)(), getattr(expected, name)()
        assert (mine.unit, mine.shape) == (other.unit, other.shape), name
        assert_allclose(mine.value, other.value, rtol=1e-9, err_msg=name)


def test_astropys_masked_arrays(data):
    mask = data < 97
    clipped = ours.sigma_clip(Masked(data * units.m, mask), axis=0)
    assert isinstance(clipped, Masked) and clipped.unit == units.m
    assert_array_equal(clipped.mask, theirs.sigma_clip(np.ma.MaskedArray(data, mask), axis=0).mask)
    assert_allclose(ours.sigma_clipped_stats(Masked(data, mask)), theirs.sigma_clipped_stats(data, mask))


def test_inside_ccdproc(data, monkeypatch):
    frames = [CCDData(frame, unit="adu") for frame in data]
    expected = ccdproc.combine(frames, sigma_clip=True)
    monkeypatch.setattr(ccdproc.combiner, "sigma_clip", ours.sigma_clip)
    assert_allclose(ccdproc.combine(frames, sigma_clip=True).data, expected.data, rtol=1e-12)
    assert not np.allclose(expected.data, data.mean(0))


def test_inside_photutils(data):
    image = data.reshape(120, 120)

    def measures(module):
        clip = module.SigmaClip()
        yield Background2D(image, 25, sigma_clip=clip).background
        yield MedianBackground(sigma_clip=clip)(image)
        yield ApertureStats(image, CircularAnnulus([(40, 50), (80, 70)], 8, 15), sigma_clip=clip).mean

    for mine, other in zip(measures(ours), measures(theirs)):
        assert_allclose(mine, other, rtol=1e-12)

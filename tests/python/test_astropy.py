"""clstat.compat.astropy against astropy."""

import inspect
import warnings

import numpy as np
import pytest
from astropy import stats as theirs
from astropy import units
from astropy.io import fits
from astropy.nddata import CCDData
from astropy.table import MaskedColumn
from astropy.utils.exceptions import AstropyUserWarning
from clstat.compat import astropy as ours
from numpy.testing import assert_allclose, assert_array_equal
from support import some

ROBUST = {"cenfunc": "median", "stdfunc": "mad_std"}
OPTIONS = some(
    [{}, {**ROBUST, "sigma": 2.5, "sigma_lower": 0, "sigma_upper": 4, "maxiters": None}],
    [{"cenfunc": "mean", "maxiters": 1}, {"cenfunc": "mean", "stdfunc": "mad_std", "maxiters": np.inf}],
)


def both(name, data, **options):
    """Our result and astropy's, which must come with the same warnings."""
    results, categories = [], []
    for module in (ours, theirs):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            results.append(getattr(module, name)(data, **options))
        categories.append({warning.category for warning in caught} - {RuntimeWarning})
    assert categories[0] == categories[1]
    return results


def assert_same_data(mine, other):
    assert type(mine) is type(other)
    assert getattr(mine, "fill_value", None) == getattr(other, "fill_value", None)
    assert_array_equal(np.ma.getmaskarray(mine), np.ma.getmaskarray(other))
    assert_array_equal(np.ma.getdata(mine), np.ma.getdata(other), strict=True)


@pytest.fixture
def stack(rng):
    frames = rng.normal(100, 2, (24, 6, 5)).astype("f4")
    frames[rng.random(frames.shape) < 0.05] += 50
    frames[0, 0, :2] = np.nan, np.inf
    masked = np.ma.array(frames, mask=rng.random(frames.shape) < 0.1)
    masked.mask[:, 5, 4] = True
    return masked


@pytest.mark.parametrize("name", ours.__all__)
def test_signatures(name):
    def arguments(module):
        return [(p.name, p.default, p.kind) for p in inspect.signature(getattr(module, name)).parameters.values()]

    assert arguments(ours) == arguments(theirs)


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("axis", some([None, 0], [(1, 2), -1, (0, 1, 2)]))
@pytest.mark.parametrize("masked", [True, False])
def test_sigma_clip(stack, options, axis, masked):
    mine, other = both("sigma_clip", stack, axis=axis, masked=masked, return_bounds=True, **options)
    assert_same_data(mine[0], other[0])
    assert np.shape(mine[1]) == np.shape(other[1])
    assert_allclose(mine[1:], other[1:], rtol=1e-6)


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("axis", some([None, 0], [(1, 2), -1]))
def test_sigma_clipped_stats(stack, options, axis):
    more = {"mask": stack.mask, "mask_value": stack.data[3, 3, 3], "std_ddof": 1}
    for mine, other in zip(*both("sigma_clipped_stats", stack.data, axis=axis, **more, **options)):
        assert_allclose(mine, other, rtol=1e-5, strict=axis is not None)


def test_the_two_rules_for_the_final_mask():
    values = np.ma.array([1, 5, 6, 10, 11, 22], "f4", mask=False)
    assert [found[0] for found in both("sigma_clipped_stats", values, **ROBUST)] == pytest.approx([6.6, 6.6])
    assert [found[0] for found in both("sigma_clipped_stats", values, axis=0, **ROBUST)] == pytest.approx([55 / 6] * 2)
    for masked, count in [(True, 6), (False, 5)]:
        assert [np.ma.count(found) for found in both("sigma_clip", values, masked=masked, **ROBUST)] == [count] * 2


def test_nothing_to_clip():
    for data in (np.zeros((0, 3)), np.ma.array([1.0, 2.0], mask=True)):
        for masked in (True, False):
            mine, other = both("sigma_clip", data, masked=masked, return_bounds=True)
            assert_same_data(mine[0], other[0])
            assert_array_equal(mine[1:], other[1:])
    assert all(value is np.ma.masked for value in ours.sigma_clipped_stats([1.0], mask=[True]))


def test_copy(stack):
    data = stack.filled(100)
    with pytest.warns(AstropyUserWarning, match="Input data contains invalid values"):
        assert not np.shares_memory(ours.sigma_clip(data, axis=0), data)
        assert np.shares_memory(ours.sigma_clip(data, axis=0, copy=False), data)
        expected = theirs.sigma_clip(data, axis=0, masked=False)
        assert ours.sigma_clip(data, axis=0, masked=False, copy=False) is data
    assert_array_equal(data, expected)


def test_units(stack):
    data = stack.filled(100)[1:] * units.adu
    for mine, other in zip(*both("sigma_clipped_stats", data, axis=0)):
        assert units.allclose(mine, other, rtol=1e-5)
    mine, other = both("sigma_clip", data, axis=0, masked=False, return_bounds=True)
    assert [part.unit for part in mine] == [units.adu] * 3
    assert_array_equal(mine[0], other[0])
    masked = ours.sigma_clip(data, axis=0)
    assert masked.data.unit == ours.sigma_clipped_stats(masked)[0].unit == units.adu


def test_columns_and_frames_give_plain_numbers(stack):
    values, mask = stack.data[1], stack.mask[1]
    for data in (MaskedColumn(values.ravel(), mask=mask.ravel(), unit="m"), CCDData(values, mask=mask, unit="adu")):
        mine, other = both("sigma_clipped_stats", data)
        assert not any(hasattr(value, "unit") for value in (*mine, *other))
        assert_allclose(mine, other, rtol=1e-6)


@pytest.mark.parametrize("function", [ours.sigma_clip, ours.sigma_clipped_stats])
def test_an_unknown_word_raises(function):
    with pytest.raises(ValueError, match="cenfunc is 'mode'"):
        function([1.0], cenfunc="mode")


@pytest.mark.parametrize("name", some(["a8280271"], ["gmos", "efz20040301.000010_s", "o4sp040b0_raw", "comp"]))
def test_real_frames(real_data, name):
    frame = fits.getdata(real_data / f"fits/{name}.fits")
    # astropy's own sums drift in float32.
    assert_allclose(ours.sigma_clipped_stats(frame), theirs.sigma_clipped_stats(frame.astype(float)), rtol=1e-12)
    assert_array_equal(ours.sigma_clip(frame).mask, theirs.sigma_clip(frame.astype(float)).mask)


def test_a_real_stack(real_data):
    cube = fits.getdata(real_data / "fits/visir_cube.fits")[:15:2]
    mine, lower, upper = ours.sigma_clip(cube, axis=0, return_bounds=True, **ROBUST)
    other = theirs.sigma_clip(cube, axis=0, **ROBUST)
    agrees = (mine.mask == other.mask).all(0)
    assert other.mask.mean() > 0.1 and agrees.mean() > 0.9999
    for ours_of, theirs_of in zip(*both("sigma_clipped_stats", cube, axis=0, **ROBUST)):
        assert_allclose(ours_of[agrees], theirs_of[agrees], rtol=1e-5, atol=1e-6 * abs(cube).max())

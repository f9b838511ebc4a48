"""The reductions that have NumPy's names, beside NumPy's own."""

import clstat
import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import exact_variance

RNG = np.random.default_rng(5)
FLOATS = RNG.normal(100, 10, (7, 6, 9)).astype("f4")
BYTES = RNG.integers(0, 6, (7, 6, 9), "u1")
HOLED = np.where(RNG.random(FLOATS.shape) < 0.1, np.float32("nan"), FLOATS)

forms = pytest.mark.parametrize("form", [np.asarray, lambda a: da.from_array(a, (3, 4, 9))], ids=["NumPy", "Dask"])
axes = pytest.mark.parametrize("axis", [None, 0, -1])


@forms
@axes
@pytest.mark.parametrize("name", ["min", "max", "argmin", "argmax"])
def test_extrema_are_numpys_with_ties_and_nan(name, axis, form):
    for a in (BYTES, HOLED):
        assert_array_equal(getattr(clstat, name)(form(a), axis), getattr(np, name)(a, axis))


def test_values_that_are_left_out_keep_their_places():
    a = np.float32([[9, 1, 5], [2, 8, 3]])
    assert clstat.argmax(a, where=a < 6) == 2
    assert_array_equal(clstat.argmin(a, 1, where=a > 8), [0, -1])


@forms
@axes
def test_variance(axis, form):
    assert_allclose(clstat.var(form(FLOATS), axis, ddof=1), FLOATS.astype(float).var(axis, ddof=1), rtol=2e-6)


def test_the_variance_of_a_whole_array_or_channel_is_rounded_once():
    assert clstat.var(np.uint8([0, 1, 2, 3, 4])) == 2
    assert clstat.var(FLOATS) == float(exact_variance(FLOATS))
    pixels = BYTES[..., :3]
    assert clstat.var(pixels, (0, 1)).tolist() == [float(exact_variance(pixels[..., c])) for c in range(3)]


@forms
@axes
def test_mad(axis, form):
    for a in (BYTES, FLOATS):
        wide = a.astype(float)
        expected = np.median(abs(wide - np.median(wide, axis, keepdims=True)), axis)
        assert_allclose(clstat.mad(form(a), axis), expected, rtol=1e-7)


@axes
def test_percentiles(axis):
    assert_allclose(clstat.percentile(BYTES, [0, 12.5, 99], axis), np.percentile(BYTES, [0, 12.5, 99], axis), 1e-15)
    assert_array_equal(
        clstat.percentile(BYTES, 30, axis, method="lower"), np.percentile(BYTES, 30, axis, method="lower")
    )
    for q in (101, [-1], [], np.nan):
        with pytest.raises(ValueError, match="from 0 to 100"):
            clstat.percentile(BYTES, q, axis)


@pytest.mark.parametrize("axis", [None, 0])
@pytest.mark.parametrize("name", ["sum", "mean", "std", "var", "min", "max", "median"])
def test_nan_is_left_out(name, axis):
    expected = getattr(np, "nan" + name)(HOLED.astype(float), axis)
    assert_allclose(getattr(clstat, "nan" + name)(HOLED, axis), expected, rtol=2e-6)


def test_only_nan_is_left_out():
    a = np.float32([1, np.nan, np.inf, 2, 4])
    assert clstat.nansum(a) == clstat.nanmean(a) == clstat.nanmax(a) == np.inf
    assert clstat.nanmin(-a) == -np.inf
    assert clstat.nanmedian(a) == 3
    assert clstat.nanquantile(a, [0, 1], method="lower").tolist() == [1, np.inf]
    assert clstat.nansum(a[1:2]) == 0 and np.isnan(clstat.nanmax(a[1:2]))
    assert clstat.nansum([2**52 + 1, 2**52 + 2]) == 2**53 + 3
    assert clstat.nansum(BYTES) == BYTES.sum()


def test_one_number_serves_for_a_list_of_equal_ones():
    options = {"axis": 0, "sigma": 2}
    one = clstat.sigma_clip(FLOATS, offset=100, scale=np.float32(2), weights=np.array(3), **options)
    listed = clstat.sigma_clip(FLOATS, offset=[100] * 7, scale=[2] * 7, weights=[3] * 7, **options)
    assert_array_equal(one.mean, listed.mean)
    assert abs(one.mean.mean()) < 1
    assert_array_equal(clstat.Regions.tiles((6, 9), 3).labels, clstat.Regions.tiles((6, 9), (3, 3)).labels)

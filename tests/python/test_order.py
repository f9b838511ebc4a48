"""Histograms, quantiles and clipping."""

import clstat
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from numpy.testing import assert_allclose, assert_array_equal
from support import clipped, finite_arrays, layouts_of, some, types

SHAPES = hnp.array_shapes(min_dims=1, max_dims=3, max_side=6)
METHODS = ["linear", "lower", "higher", "nearest"]


@pytest.mark.parametrize("dtype", types("f4"))
@given(data=st.data(), bins=st.integers(1, 40), ends=st.sampled_from([(-3, 100), (0.5, 0.75), (7, 7)]))
def test_histograms_are_those_of_numpy(dtype, data, bins, ends):
    array = data.draw(finite_arrays(dtype, SHAPES, limit=128))
    found = clstat.histogram(data.draw(layouts_of(array)), bins, ends)
    for ours, theirs in zip(found, np.histogram(array.astype(float), bins, ends)):
        assert_array_equal(ours, theirs, strict=True)


def test_histograms_find_their_range_and_take_even_edges(rng):
    array = rng.normal(size=100).astype("f4")
    for bins in (10, np.linspace(-1, 2, 8), range(4)):
        for ours, theirs in zip(
            clstat.histogram(np.append(array, np.float32("nan")), bins), np.histogram(array.astype(float), bins)
        ):
            assert_array_equal(ours, theirs)
    assert_array_equal(clstat.histogram(array[:0])[1], np.linspace(0, 1, 11))


@pytest.mark.parametrize("dtype", types("f4"))
@given(data=st.data(), q=st.lists(st.floats(0, 1), min_size=2, max_size=2), method=st.sampled_from(METHODS))
def test_quantiles_are_those_of_numpy(dtype, data, q, method):
    array = data.draw(finite_arrays(dtype, SHAPES, limit=2.0**100))
    assert_array_equal(clstat.quantile(array, q, method=method), np.quantile(array.astype(float), q, method=method))
    assert clstat.median(data.draw(layouts_of(array))) == np.median(array.astype(float))


def test_quantiles_have_the_shapes_of_numpy(rng):
    array = rng.normal(size=(12, 3, 5)).astype("f4")
    for q in (0.3, [[0.3], [1.0]]):
        for axis, keepdims in [(None, False), (None, True), (0, False), (0, True)]:
            ours, theirs = (f(array, q, axis, keepdims=keepdims) for f in (clstat.quantile, np.quantile))
            assert np.shape(ours) == np.shape(theirs)
            assert_allclose(ours, theirs, atol=1e-6)
    assert_array_equal(clstat.median(array, 0), np.median(array, 0), strict=True)
    assert np.isnan(clstat.median(array[:0]))


@pytest.mark.parametrize("dtype", some(["i4", "i8"], ["u1", "i2"]))
def test_quantiles_of_integers_lose_nothing_along_axes(rng, dtype):
    array = min(np.iinfo(dtype).max, 2**40) - rng.integers(0, 100, (12, 5)).astype(dtype)
    assert_array_equal(clstat.median(array, 0), np.median(array, 0), strict=True)
    for method in some(METHODS[:2], METHODS[2:]):
        ours, theirs = (f(array, [0.1, 0.7], 0, method=method) for f in (clstat.quantile, np.quantile))
        assert_array_equal(ours, theirs, strict=True)


@pytest.fixture
def stack(rng):
    frames = rng.normal(100, 2, (24, 6, 5)).astype("f4")
    frames[rng.random(frames.shape) < 0.03] += 50
    frames[0, 0, 0] = np.nan
    return frames


def test_clipping_a_whole_array(stack):
    kept = clipped(stack)
    found = clstat.sigma_clip(stack, with_rejected=True)
    assert_array_equal(found.rejected, ~kept & np.isfinite(stack), strict=True)
    assert (found.mean, found.std) == clstat.mean_std(stack[kept])
    assert (found.count, found.median) == (kept.sum(), np.median(stack[kept].astype(float)))
    assert_allclose([found.lower, found.upper], found.mean + np.array([-3, 3]) * found.std)


def test_clipping_along_an_axis(stack):
    kept = np.apply_along_axis(clipped, 0, stack)
    found = clstat.sigma_clip(stack, axis=0, with_rejected=True, ddof=1)
    left = np.where(kept, stack.astype(float), np.nan)
    assert_array_equal(found.rejected, ~kept & np.isfinite(stack))
    assert found.rejected.any()
    assert_array_equal(found.count, kept.sum(0), strict=True)
    for ours, theirs in zip(found, (np.nanmean(left, 0), np.nanmedian(left, 0), np.nanstd(left, 0, ddof=1))):
        assert_allclose(ours, theirs, rtol=1e-6)

    scattered = stack.reshape(2, 3, 4, 6, 5).transpose(0, 3, 1, 4, 2)
    again = clstat.sigma_clip(scattered, axis=(0, 2, 4), with_rejected=True, ddof=1)
    assert_array_equal(again.rejected, found.rejected.reshape(2, 3, 4, 6, 5).transpose(0, 3, 1, 4, 2))


def test_frames_are_corrected_first(stack):
    levels = np.arange(24) * 10.0
    drifting = stack + levels[:, None, None].astype("f4")
    for offset, numbers in [(levels, levels), ("median", np.nanmedian(drifting, (1, 2)))]:
        corrected = drifting - numbers[:, None, None]
        kept = np.apply_along_axis(clipped, 0, corrected)
        found = clstat.sigma_clip(drifting, axis=0, offset=offset, weights=levels + 1, with_median=False)
        expected = np.ma.average(np.ma.array(corrected, mask=~kept), 0, levels + 1)
        assert_allclose(found.mean, expected, atol=1e-4)
        assert found.median is found.rejected is None


def test_short_lines_get_a_warning(stack):
    with pytest.warns(RuntimeWarning, match="none of 10 values.*clstat.combine"):
        assert not clstat.sigma_clip(stack[:10], with_rejected=True, axis=0).rejected.any()

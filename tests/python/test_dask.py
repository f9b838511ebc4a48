"""Dask arrays against the same data in memory."""

import clstat
import dask
import dask.array as da
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from numpy.testing import assert_allclose, assert_array_equal
from patches import SEARCH, assert_same_matches
from support import IS_FULL, chunkings, some

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
fewer = settings(max_examples=100 if IS_FULL else 12)


def computed(result):
    """The values, which must be what the lazy arrays announced."""
    (values,) = dask.compute(result)
    for lazy, value in zip(result, values) if isinstance(result, tuple) else [(result, values)]:
        if lazy is not None:
            assert (lazy.shape, lazy.dtype) == (value.shape, value.dtype)
    return values


@pytest.fixture
def stack(rng):
    frames = rng.normal(100, 2, (24, 6, 5)).astype("f4")
    frames[rng.random(frames.shape) < 0.03] += 50
    return frames


@fewer
@given(data=st.data())
def test_whole_statistics_have_the_same_bits_for_any_chunks(data):
    array = data.draw(hnp.arrays("f4", (5, 6, 4)))
    where = data.draw(hnp.arrays(bool, (6, 1)))
    lazy = da.from_array(array, data.draw(chunkings(array.shape)))
    assert clstat.statistics(lazy, where=where, ddof=1).compute() == clstat.statistics(array, where=where, ddof=1)


def test_each_whole_function(stack):
    lazy = da.from_array(stack, (7, 4, 5))
    for function in (clstat.sum, clstat.mean, clstat.std, clstat.mean_std, clstat.min_max, clstat.count_nonzero):
        assert computed(function(lazy)) == function(stack)
    assert computed(clstat.statistics(lazy, keepdims=True)) == clstat.statistics(stack, keepdims=True)
    assert computed(clstat.norm(lazy)) == clstat.norm(stack)
    options = {"ord": 1, "other": stack[::-1], "relative": True}
    assert computed(clstat.norm(lazy, **options)) == clstat.norm(stack, **options)
    assert clstat.sum(lazy[lazy > 100]).compute() == clstat.sum(stack[stack > 100])
    assert clstat.sum(lazy[0, 0, 0]).compute() == stack[0, 0, 0]
    assert clstat.statistics(da.ma.masked_greater(lazy, 110)).compute() == clstat.statistics(stack, where=stack <= 110)
    assert clstat.statistics(da.from_array(np.array([1, 2**52 + 1, -3]), 1)).compute().sqr_sum == (2**52 + 1) ** 2 + 10


@pytest.mark.parametrize("scheduler", some(["synchronous"], ["processes"]))
def test_other_schedulers(stack, scheduler):
    assert clstat.statistics(da.from_array(stack, 7)).compute(scheduler=scheduler) == clstat.statistics(stack)


def test_nothing_is_read_before_compute():
    def refuse(block):
        raise AssertionError("a chunk was computed")

    lazy = da.zeros((12, 8, 8), chunks=4, dtype="f4").map_blocks(refuse, meta=np.zeros((0, 0, 0), "f4"))
    for function in (clstat.statistics, clstat.median, clstat.norm, clstat.sigma_clip):
        for axis in (None, 0):
            result = function(lazy, axis=axis)
            with pytest.raises(AssertionError, match="a chunk was computed"):
                dask.compute(result)
    assert all(map(dask.is_dask_collection, [*clstat.histogram(lazy), *clstat.patch_search(lazy)]))
    with pytest.raises(TypeError, match=r"compute\(\) it first"):
        clstat.denoise(lazy)


@fewer
@pytest.mark.parametrize("dtype", some(["f4"], ["u1", "f8"]))
@given(data=st.data(), keepdims=st.booleans(), ddof=st.integers(0, 1))
def test_statistics_along_cut_axes(dtype, data, keepdims, ddof):
    # A million times the spread, with ties, NaN and infinities.
    values = [1, 2, 3, 200] if dtype == "u1" else [1e6, 1e6 + 1, 1e6 + 2.5] * 20 + [np.nan, np.inf, -np.inf]
    array = data.draw(hnp.arrays(dtype, (4, 5, 5), elements=st.sampled_from(values), fill=st.nothing()))
    options = {"keepdims": keepdims, "ddof": ddof, "where": data.draw(hnp.arrays(bool, (4, 5, 1)))}
    axes = data.draw(st.sampled_from([0, (0, 2)]))
    lazy = da.from_array(array, data.draw(chunkings(array.shape)))
    expected = clstat.statistics(array, axes, **options)
    for name, ours, theirs in zip(expected._fields, computed(clstat.statistics(lazy, axes, **options)), expected):
        assert_allclose(ours, theirs, rtol=1e-6 if name in ("sum", "mean", "std") else 0, strict=True, err_msg=name)


def test_sums_of_parts_do_not_wrap():
    for sign in (1, -1):
        lazy = da.from_array(np.full((3000, 1), sign * 2**52), 1000)
        assert clstat.sum(lazy[:2000], 0).compute() == sign * 2000 * 2**52
        with pytest.raises(OverflowError, match="int64"):
            clstat.sum(lazy, 0).compute()


def test_other_functions_along_axes(stack):
    for chunks in ((5, 4, 5), (24, 2, 3)):
        lazy = da.from_array(stack, chunks)
        assert_array_equal(computed(clstat.count_nonzero(lazy // 101, 0)), np.count_nonzero(stack // 101, 0))
        assert_allclose(computed(clstat.norm(lazy, 1, 0)), stack.sum(0), rtol=1e-6)
        assert_array_equal(computed(clstat.median(lazy, 0)), np.median(stack, 0))
        assert_array_equal(computed(clstat.quantile(lazy, [0.2, 0.9], 0)), clstat.quantile(stack, [0.2, 0.9], 0))
        options = {"axis": 0, "with_rejected": True}
        for ours, theirs in zip(computed(clstat.sigma_clip(lazy, **options)), clstat.sigma_clip(stack, **options)):
            assert_array_equal(ours, theirs, strict=True)


@pytest.mark.parametrize("ends", [None, (95, 105)])
def test_histograms(stack, ends):
    stack[0, 0, :2] = np.nan, np.inf
    for array in (stack, stack[:0], stack[:, 1:] * 0):
        for ours, theirs in zip(
            computed(clstat.histogram(da.from_array(array, 5), 7, ends)), clstat.histogram(array, 7, ends)
        ):
            assert_array_equal(ours, theirs, strict=True)


@fewer
@given(data=st.data(), method=st.sampled_from(["linear", "lower", "higher", "nearest"]))
def test_whole_quantiles_are_exact(data, method):
    elements = st.floats(-3, 3, width=32) | st.floats(allow_nan=False, width=32)
    array = data.draw(hnp.arrays("f4", 30, elements=elements, fill=st.nothing()))
    q = data.draw(st.lists(st.floats(0, 1), min_size=2, max_size=2))
    lazy = da.from_array(array, data.draw(chunkings(array.shape)))
    options = {"ignore_value": 0, "valid_range": (-2, np.inf)}
    assert_array_equal(
        computed(clstat.quantile(lazy, q, method=method, **options)),
        clstat.quantile(array, q, method=method, **options),
    )
    assert_array_equal(computed(clstat.median(lazy, **options)), clstat.median(array, **options))


def test_a_whole_median_with_nan(stack):
    stack[9, 0, 0] = np.nan
    assert np.isnan(clstat.median(da.from_array(stack, 8)).compute())


@pytest.mark.parametrize(
    "options",
    some(
        [{}, {"center": "median", "spread": "mad", "final_mask": "last_bounds", "max_iterations": 2, "ddof": 1}],
        [{"center": "median", "sigma_lower": np.inf}, {"spread": "mad", "valid_range": (97, 200)}],
    ),
    ids=str,
)
def test_clipping_a_whole_array(stack, options):
    stack[0, 0, 0] = np.nan
    ours = computed(clstat.sigma_clip(da.from_array(stack, (13, 6, 5)), 2.5, with_rejected=True, **options))
    theirs = clstat.sigma_clip(stack, 2.5, with_rejected=True, **options)
    assert ours[:4] == theirs[:4]
    assert_allclose(ours[4:6], theirs[4:6], rtol=1e-14)
    assert_array_equal(ours.rejected, theirs.rejected)


@fewer
@given(data=st.data(), frame=st.sampled_from([None, 0, 2, -1]), region=st.sampled_from([None, (1, 2, 7, 9)]))
def test_search_by_overlapping_chunks(data, frame, region):
    video = np.random.default_rng(1).integers(0, 4, (5, 12, 13), "u1")
    options = {**SEARCH, "window": data.draw(st.sampled_from([4, 5])), "region": region}
    options["step"] = data.draw(st.sampled_from(some([1], [2, 4])))
    lazy = da.from_array(video, data.draw(chunkings(video.shape)))
    assert_same_matches(
        computed(clstat.patch_search(lazy, frame, **options)), clstat.patch_search(video, frame, **options)
    )


def test_what_chunks_cannot_do_is_refused(stack):
    lazy = da.from_array(stack, 4)
    for call, cause in [
        (lambda: clstat.sigma_clip(lazy, max_iterations=None), "max_iterations"),
        (lambda: clstat.sigma_clip(lazy, 2, axis=1, offset="median"), "only along axis 0"),
        (lambda: clstat.statistics(lazy[lazy > 0]), "compute_chunk_sizes"),
        (lambda: clstat.mean(lazy, where=np.ones(4, bool)), "broadcast"),
        (lambda: clstat.patch_search(lazy, 0), "must fit"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()

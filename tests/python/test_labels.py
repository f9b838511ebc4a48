"""Labels of any number of dimensions, on arrays in memory, on a device and in chunks."""

import clstat
import dask
import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

RNG = np.random.default_rng(7)


def spread_out(a):
    """On the device, with gaps between its planes."""
    return clstat.to_device(np.repeat(a, 2, 0))[::2]


forms = pytest.mark.parametrize("form", [np.asarray, spread_out, lambda a: da.from_array(a, 3)])


@forms
@pytest.mark.parametrize(
    ("frames", "size", "channels"),
    [((), (50,), ()), ((5,), (50,), (2,)), ((), (4, 5, 6), ()), ((5,), (1, 4, 5, 6), (2,)), ((2,), (7, 6), ())],
)
def test_each_region_is_its_values(frames, size, channels, form):
    labels = RNG.permutation(np.arange(np.prod(size)) % 4 - 1).reshape(size)
    a = RNG.normal(100, 10, frames + size + channels).astype("f4")
    where = RNG.random(size) < 0.9
    (found,) = dask.compute(clstat.region_statistics(form(a), labels, where=where, quantiles=[0, 0.5]))
    axis = len(frames)
    parts = [a[(slice(None),) * axis + (where & (labels == label),)].astype(float) for label in range(3)]
    assert_array_equal(found.max, np.stack([part.max(axis) for part in parts], axis))
    assert_allclose(found.mean, np.stack([part.mean(axis) for part in parts], axis), rtol=1e-6)
    assert_allclose(found.quantiles, np.stack([np.quantile(p, [0, 0.5], axis) for p in parts], axis + 1), rtol=1e-6)


@pytest.mark.parametrize("size", [(200_000,), (300, 300, 2)])
def test_long_and_tall_labels(size):
    labels = RNG.integers(0, 5, size)
    a = RNG.integers(0, 100, size).astype("f4")
    assert_array_equal(clstat.region_statistics(a, labels).sum, np.bincount(labels.ravel(), a.ravel()))


@forms
def test_clipping_a_volume_marks_its_outlier(form):
    labels = np.arange(120).reshape(4, 5, 6) % 2
    a = RNG.uniform(0, 1, (4, 5, 6, 2)).astype("f4")
    a[3, 1, 2, 1] = 1000
    (found,) = dask.compute(clstat.sigma_clip(form(a), labels=da.from_array(labels, 2), with_rejected=True))
    assert_array_equal(found.rejected, a > 1)
    assert_array_equal(found.count, [[60, 59], [60, 60]])


def test_labels_must_fit():
    with pytest.raises(ValueError, match=r"shape \(2, 3, 4\), which the data's \(3, 4\)"):
        clstat.region_statistics(np.ones((3, 4)), np.zeros((2, 3, 4), int))
    with pytest.raises(ValueError, match="an array of integers"):
        clstat.Regions(3)

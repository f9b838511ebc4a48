"""Regions, and standardising."""

import pickle

import clstat
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import clipped


def test_labelled_regions(rng):
    frames = rng.normal(5, 2, (2, 9, 10, 3)).astype("f4")
    labels = np.arange(90).reshape(9, 10) % 4 - 1
    regions = pickle.loads(pickle.dumps(clstat.Regions(labels, count=4)))
    found = clstat.region_statistics(frames, regions, with_median=np.True_, quantiles=[0.25], ddof=1)
    assert found.mean.shape == (2, 4, 3)
    for label in range(3):
        values = frames[:, labels == label].astype(float)
        expected = [values.shape[1], values.sum(1), values.mean(1), values.std(1, ddof=1), values.min(1), values.max(1)]
        for ours, theirs in zip(found, [*expected, np.median(values, 1)]):
            assert_allclose(ours[:, label], theirs, rtol=1e-6)
        assert_allclose(found.quantiles[0, :, label], np.quantile(values, 0.25, 1), rtol=1e-6)
    assert not found.count[:, 3].any() and np.isnan(found.mean[:, 3]).all()

    alone = clstat.region_statistics(frames[1, ..., 2], labels, with_median=True, quantiles=0.25, ddof=1)
    assert_allclose(alone.mean, found.mean[1, :3, 2], rtol=1e-6)


def test_rings_and_tiles():
    y, x = np.indices((7, 9))
    distance = np.hypot(y - 2.25, x - 5.5)
    assert_array_equal(
        clstat.Regions.rings((7, 9), (2.25, 5.5), 4, 6).labels, np.where(distance > 6, -1, distance * 4 // 6)
    )
    assert_array_equal(clstat.Regions.tiles((7, 9), (2, 3)).labels, (y >= 3) * 3 + x // 3)


def test_clipping_by_region(rng):
    image = rng.normal(100, 2, (12, 4)).astype("f4")
    image[[1, 8], 2] = 500
    found = clstat.sigma_clip(image, labels=clstat.Regions.tiles(image.shape, (2, 1)), with_rejected=np.True_)
    kept = np.concatenate([clipped(image[:6]), clipped(image[6:])])
    assert_array_equal(found.rejected, ~kept)
    assert_allclose(found.mean, [image[:6][kept[:6]].mean(), image[6:][kept[6:]].mean()], rtol=1e-6)


@pytest.mark.parametrize(
    "labels, cause",
    [(np.zeros((4, 4)), "integers"), (np.zeros((3, 4), int), "must end in"), (np.full((4, 4), 2**32), "below 2")],
)
def test_bad_labels_are_refused(labels, cause):
    with pytest.raises(ValueError, match=cause):
        clstat.region_statistics(np.zeros((4, 4), "f4"), labels)


def test_standardizing(rng):
    images = rng.integers(0, 256, (2, 6, 7, 3), "u1")
    where = rng.random((6, 7)) < 0.6
    chosen = images[:, where].astype(float)
    expected = (images - chosen.mean(1)[:, None, None]) / chosen.std(1)[:, None, None]
    assert_allclose(clstat.standardize(images, where=where), expected.astype("f4"), atol=1e-6, strict=True)

    bad = np.zeros(images.shape, bool)
    bad[:, ~where, 1] = True
    assert_allclose(clstat.standardize(np.ma.array(images, mask=bad)[0]), expected[0], atol=1e-6)

    held = clstat.standardize(images, [1, 2, 3], 50, dtype="f2", channels_first=True, on_device=True)
    assert_allclose(held.get(), ((images - [1, 2, 3]) / 50).transpose(0, 3, 1, 2).astype("f2"), rtol=1e-3, strict=True)


def test_results_on_the_device_outlive_later_calls():
    def standardized(value):
        return clstat.standardize(np.full((2, 2), value, "f4"), 2, 1, on_device=True)

    views = []
    for value in range(6):
        views.append(standardized(value)[0])
        standardized(-1)
    assert [view.get().tolist() for view in views] == [[value - 2] * 2 for value in range(6)]


@pytest.mark.parametrize(
    "dtype, level, unit",
    [
        ("f8", 2459000.5, 2**-12),
        ("f8", 0, 2.0**-660),
        ("f8", 0, 2.0**1016),
        ("f8", 0, 2.0**-1074),
        ("i4", -(10**9), 1),
        ("i8", 10**15, 1),
    ],
)
def test_standardizing_loses_nothing_to_an_offset_or_a_unit(rng, dtype, level, unit):
    steps = rng.integers(-99, 100, (9, 11))
    values = (level + steps * unit).astype(dtype)
    assert_array_equal(clstat.standardize(values), ((steps - steps.mean()) / steps.std()).astype("f4"), strict=True)
    assert_array_equal(clstat.standardize(values, level + 7 * unit, 3 * unit), ((steps - 7) / 3).astype("f4"))


def test_standardizing_dates(rng):
    dates = 2459000.5 + rng.normal(0, 0.01, (9, 11))
    days = dates - 2459000.5
    assert_array_equal(clstat.standardize(dates), ((days - days.mean()) / days.std()).astype("f4"))
    mean, std = 2459000.500123456, 0.0098765432101
    assert_array_equal(clstat.standardize(dates, mean, std), ((dates - mean) / std).astype("f4"))


def test_standardizing_selects_among_the_values_as_they_are():
    values = 10**9 + np.array([[1, 3, 4], [1, 3, 4]], "i4")
    assert clstat.standardize(values, ignore_value=10**9 + 4).tolist() == [[-1, 1, 2]] * 2
    assert clstat.standardize(values, valid_range=(10**9, 10**9 + 3)).tolist() == [[-1, 1, 2]] * 2


def test_standardizing_needs_images():
    with pytest.raises(ValueError, match="height, width"):
        clstat.standardize([1.0, 2.0])

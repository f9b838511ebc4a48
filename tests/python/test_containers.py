"""What values and selections mean, whatever holds them."""

import pickle
from collections import deque

import clstat
import dask
import dask.array as da
import numpy as np
import pytest
import xarray as xr
from astropy import units
from astropy.nddata import CCDData
from astropy.utils.masked import Masked
from clstat.compat.astropy import sigma_clipped_stats
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

NAT = -(2**63)


def test_a_true_byte_of_255_is_1():
    bits = np.arange(100).reshape(10, 10) < 25
    pillow = np.asarray(Image.fromarray(bits))
    assert pillow.view("u1").max() == 255
    for a in (pillow, clstat.to_device(pillow), [pillow], Image.fromarray(bits)):
        assert clstat.statistics(a).sum == 25
    assert clstat.norm(pillow, 1, other=bits) == 0
    assert_array_equal(clstat.sum(pillow, 1), bits.sum(1))


@pytest.mark.parametrize(
    "masked",
    [
        lambda values, mask: CCDData(values, unit="adu", mask=mask),
        lambda values, mask: Masked(values, mask),
        lambda values, mask: clstat.to_device(np.ma.array(values, mask=mask)),
        lambda values, mask: da.ma.masked_array(da.from_array(values), mask),
        lambda values, mask: [np.ma.array(row, mask=flags) for row, flags in zip(values, mask)],
    ],
    ids=["CCDData", "Masked", "DeviceArray", "Dask", "rows"],
)
@pytest.mark.parametrize("container", [list, tuple, deque, lambda items: [[item] for item in items]])
def test_masks_survive_containers(masked, container):
    frames = container([masked(np.full((2, 3), level, "f4"), np.full((2, 3), level > 5)) for level in (500, 5)])
    assert clstat.mean(frames) == 5
    assert_array_equal(clstat.mean(frames, 0).ravel(), [5] * 6)


def test_other_things_in_containers():
    assert repr(clstat.sum([2**52 + 1, np.ma.masked, 2**52 + 2])) == repr(2**53 + 3)
    frames = [CCDData(np.full((2, 3), level, "f4"), unit="adu", mask=np.full((2, 3), level > 5)) for level in (500, 5)]
    assert sigma_clipped_stats(frames)[0] == 5
    with pytest.raises(ValueError, match="units km, m"):
        clstat.mean([np.ones(3) * units.m, np.ones(3) * units.km])
    with pytest.raises(ValueError, match=r"shapes \(2,\) and \(3,\)"):
        clstat.mean([np.ma.ones(2), np.ma.ones(3)])


def test_items_are_judged_before_they_are_widened():
    frames = [np.float32([0.1, 0.3, 5]), np.float64([0.1, 0.3, 7])]
    assert clstat.statistics(frames, ignore_value=0.1).count == 4
    assert clstat.statistics(frames, valid_range=(0.1, 0.3)).count == 4


def test_a_masked_selection_survives_broadcasting_in_dask():
    where = np.ma.array([True, True, True], mask=[False, True, False])
    assert clstat.sum(da.ones((4, 3), chunks=2, dtype="f4"), where=where).compute() == 8


def test_dimension_names_line_arrays_up():
    image = xr.DataArray(np.arange(9, dtype="f4").reshape(3, 3), dims=("y", "x"), coords={"x": [10, 20, 30]})
    assert_array_equal(clstat.mean([image, image.T], 0), image)
    assert clstat.norm(image, other=image.T) == 0
    top = xr.DataArray([True, False, False], dims="y")
    assert clstat.sum(image, where=top) == 3
    assert clstat.sum([image, image.T], where=(image < 3).T) == 6
    assert_allclose(clstat.standardize(image, where=top)[0], np.array([-1, 0, 1]) * 1.5**0.5, atol=1e-6)
    rows = (image // 3).astype(int).T
    for labels in (rows, pickle.loads(pickle.dumps(clstat.Regions(rows)))):
        assert_array_equal(clstat.region_statistics(image, labels).sum, [3, 12, 21])
    with pytest.raises(ValueError, match="not all among"):
        clstat.sum(image, where=top.rename(y="t"))
    with pytest.raises(ValueError, match="other coordinates along 'x'"):
        clstat.sum([image, image[:, ::-1]])


def test_weights_are_no_mask():
    for where in ([1, 0.5, 0], clstat.to_device(np.float32([1, 0.5, 0])), np.ma.array([1, 0.5, 0], mask=[1, 0, 0])):
        with pytest.raises(ValueError, match="holds 0.5.*weights"):
            clstat.mean(np.float32([1, 2, 3]), where=where)
    assert clstat.mean(np.float32([1, 2, 3]), where=np.ma.array([1, 0.5, 255], mask=[0, 1, 0])) == 2


def test_what_is_left_out_is_never_refused():
    times = np.array([[1, 2, 3, NAT, 4]] * 2)
    assert clstat.sum(times, ignore_value=NAT) == 20
    assert_array_equal(clstat.sum(times, 1, valid_range=(0, 2**63 - 2)), [10, 10], strict=True)
    assert_array_equal(clstat.count_nonzero(times - (times == 1), 1, valid_range=(0, 9)), [3, 3])
    assert_array_equal(clstat.region_statistics(times, [[0, 0, 1, -1, 1]] * 2).sum, [6, 14])
    assert clstat.norm(np.ma.masked_equal(times, NAT), 1, other=times + 1) == 8
    assert clstat.sum(np.array([2**53, 2**53 + 1]), ignore_value=2**53 + 1) == 2**53
    standard = clstat.standardize(times, ignore_value=NAT)
    assert_allclose(standard, (times.astype(float) - 2.5) / 1.25**0.5, rtol=1e-6)
    assert_array_equal(clstat.standardize(np.ma.masked_equal(times, NAT))[:, :3], standard[:, :3])
    with pytest.raises(OverflowError, match=str(NAT)):
        clstat.sum(times, ignore_value=3)
    with pytest.raises(ValueError, match="lower one first"):
        clstat.sum(times, valid_range=(9, 0))


def test_a_frame_without_a_scale_is_named():
    stack = np.ones((4, 2, 5), "f4") * np.float32([3, 2, 0, 1])[:, None, None]
    for a in (stack, da.from_array(stack, (3, 1, 5))):
        with pytest.raises(ValueError, match="frame 2"):
            dask.compute(clstat.sigma_clip(a, 1, axis=0, scale="median"))

"""Sliding windows, SSIM and CLAHE."""

import clstat
import cv2
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal


def windows(image, size):
    return sliding_window_view(np.pad(image.astype(np.longdouble), size // 2, "reflect"), (size, size))


@pytest.mark.parametrize(
    ("dtype", "level", "spread", "result"),
    [
        ("u2", 60000, 3, "f4"),
        ("f2", 0, 1, "f4"),
        ("f4", 1e6, 1, "f4"),
        ("f4", 1e-24, 1e-30, "f4"),
        ("f4", -1e36, 1e30, "f4"),
        ("i4", 2e9, 5, "f8"),
        ("f8", 1e-190, 1e-200, "f8"),
    ],
)
def test_local_moments_at_any_level_and_scale(rng, dtype, level, spread, result):
    image = rng.normal(level, spread, (23, 31)).astype(dtype)
    for size in (3, 41):
        mean, std = clstat.local_mean_std(image, size)
        assert mean.dtype == std.dtype == result
        eps = np.finfo(result).eps
        assert_allclose(mean, windows(image, size).mean((2, 3)), rtol=eps, atol=8 * eps * spread)
        centred = windows(image, size) - image[0, 0]
        assert_allclose(std, centred.std((2, 3)), rtol=16 * eps)


def test_a_bright_or_bad_value_touches_only_its_own_windows(rng):
    image = rng.normal(0, 1, (40, 40)).astype("f4")
    image[7, 7], image[20, 22], image[30, 3] = -3e38, np.nan, np.inf
    mean, std = clstat.local_mean_std(image, 5)
    with np.errstate(invalid="ignore"):
        expected = windows(image, 5).std((2, 3))
    assert_allclose(std, expected, rtol=2e-6)
    assert_array_equal(np.isnan(mean), np.isnan(expected))


def test_frames_channels_and_views(rng):
    video = rng.integers(0, 256, (2, 9, 12, 3), "u1")[:, ::-1, ::2]
    mean, _ = clstat.local_mean_std(video, 3, on_device=True)
    assert_allclose(mean.get()[1, ..., 2], windows(video[1, ..., 2], 3).mean((2, 3)), rtol=1e-6)


def wang(a, b, data_range):
    bell = np.exp(-(np.arange(-5, 6) ** 2) / 4.5)
    weights = np.outer(bell, bell) / bell.sum() ** 2
    x, y = (sliding_window_view(image.astype("f8"), (11, 11)) for image in (a, b))
    mx, my = ((v * weights).sum((2, 3), keepdims=True) for v in (x, y))
    spread, product = (
        (v * weights).sum((2, 3), keepdims=True) for v in ((x - mx) ** 2 + (y - my) ** 2, (x - mx) * (y - my))
    )
    c1, c2 = (0.01 * data_range) ** 2, (0.03 * data_range) ** 2
    return ((2 * mx * my + c1) * (2 * product + c2) / ((mx**2 + my**2 + c1) * (spread + c2)))[..., 0, 0]


@pytest.mark.parametrize(("dtype", "unit", "level"), [("u1", 1, 0), ("u2", 1, 60000), ("f4", 1e-30, 0), ("f8", 1, 1e9)])
def test_ssim(rng, dtype, unit, level):
    scene = np.add.outer(np.arange(30), 3 * np.arange(40)) + 40
    a, b = ((level + unit * rng.normal(scene, 6)).astype(dtype) for _ in range(2))
    expected = wang(a, b, 255 * unit)
    mean, found = clstat.ssim(a, b, 255 * unit, full=True)
    assert_allclose(found, expected, atol=1e-4 if level else 1e-5)
    assert mean == pytest.approx(expected.mean(), abs=1e-5)
    assert clstat.ssim(a, a, 255 * unit) == 1


def test_ssim_has_a_default_range_only_for_short_integers(rng):
    a, b = rng.integers(0, 256, (2, 12, 15), "u1")
    assert clstat.ssim(a, b) == pytest.approx(wang(a, b, 255).mean(), abs=1e-6)
    with pytest.raises(ValueError, match="give a data_range"):
        clstat.ssim(a / 255, b / 255)
    with pytest.raises(ValueError, match="one type and shape"):
        clstat.ssim(a, b[1:])


@pytest.mark.parametrize(
    ("shape", "limit", "grid"),
    [
        ((240, 320), 2, (8, 8)),
        ((241, 320), 40, (8, 8)),
        ((97, 131), 0, (3, 5)),
        ((5, 3), 1.5, (8, 8)),
        ((70, 90), 3, (1, 1)),
    ],
)
def test_clahe_is_within_a_level_of_opencv(rng, shape, limit, grid):
    image = np.clip(rng.normal(np.linspace(20, 260, shape[1]), 9, shape), 0, 255).astype("u1")
    difference = clstat.clahe(image, limit, grid).astype(int) - cv2.createCLAHE(limit, grid[::-1]).apply(image)
    assert abs(difference).max() <= 1
    assert np.count_nonzero(difference) <= 0.02 * image.size + 1

"""Bayer frames, weighted channels and sharpness."""

from fractions import Fraction

import clstat
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import assert_same


@pytest.fixture
def quads(rng):
    """R, Gr, Gb and B, with many greens saturated."""
    return np.minimum(rng.integers(0, 1000, (20, 30, 1)) * [0.6, 1.5, 1.4, 0.3], 1023).astype("u2")


def mosaic(quads, order):
    red = order.index("r")
    frame = np.empty((2 * len(quads), 2 * quads.shape[1]), quads.dtype)
    (y, x) = divmod(red, 2)
    frame[y::2, x::2], frame[y::2, 1 - x :: 2], frame[1 - y :: 2, x::2], frame[1 - y :: 2, 1 - x :: 2] = quads.T.mT
    return frame


@pytest.mark.parametrize("order", ["rggb", "bggr", "grbg", "gbrg"])
@pytest.mark.parametrize("place", [np.asarray, clstat.to_device])
def test_white_balance_drops_whole_quads(quads, order, place):
    frame = clstat.bayer(place(mosaic(quads, order)), order)
    assert_array_equal(frame, quads)
    kept = quads[(quads < 1023).all(-1)]
    assert_array_equal(clstat.mean(frame, (0, 1), valid_range=(0, 1022)), kept.mean(0))
    assert clstat.sum(frame, ignore_value=1023) == clstat.sum(frame, where=quads < 1023) == kept.sum()


def test_a_masked_sample_takes_its_quad(quads):
    frame = clstat.bayer(np.ma.masked_equal(mosaic(quads, "gbrg"), 1023), "GBRG")
    assert clstat.sum(frame) == quads[(quads < 1023).all(-1)].sum()


@pytest.mark.parametrize("weights", [(0.25, 0.5, 0.125, 0.125), (2, 1, 1, 0.5)])
def test_a_histogram_of_weighted_channels(quads, weights):
    luma = quads @ np.array(weights, float)
    assert_same(clstat.histogram(quads, 16, channel_weights=weights), np.histogram(luma, 16))
    frames = np.stack([quads, quads])
    kept = np.tile(luma[(quads < 1023).all(-1)], 2)
    found = clstat.histogram(frames, 8, (100, 900), channel_weights=weights, ignore_value=1023)
    assert_same(found, np.histogram(kept, 8, (100, 900)))


def test_grey_keeps_its_level_under_any_weights_that_add_up_to_one():
    grey = np.repeat(np.arange(256, dtype="u1"), 3).reshape(16, 16, 3)
    assert (clstat.histogram(grey, 256, (0, 256), channel_weights=(0.299, 0.587, 0.114))[0] == 1).all()
    assert_same(clstat.histogram(grey[:1, 7:8], 2, channel_weights=(0.299, 0.587, 0.114)), np.histogram([7], 2))


def test_sharpness_is_that_of_opencv(rng):
    cv2 = pytest.importorskip("cv2")
    image = rng.integers(0, 256, (45, 62, 3), np.uint8)
    laplacian = cv2.Laplacian(image, cv2.CV_64F)
    energy = cv2.Sobel(image, cv2.CV_64F, 1, 0) ** 2 + cv2.Sobel(image, cv2.CV_64F, 0, 1) ** 2
    assert_allclose(clstat.sharpness(image[..., 1]), (laplacian[..., 1].var(), energy[..., 1].mean()), 1e-14)
    tiles = clstat.sharpness(image, (3, 2))
    assert_allclose(tiles.laplacian_variance, laplacian.reshape(3, 15, 2, 31, 3).var((1, 3)), 1e-14)
    assert_array_equal(tiles.sobel_energy, energy.reshape(3, 15, 2, 31, 3).mean((1, 3)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda a: clstat.bayer(a[..., 0], "rgbg"), "order is 'rgbg'"),
        (lambda a: clstat.bayer(a[1:, :, 0], "rggb"), "even height and width"),
        (lambda a: clstat.histogram(a, channel_weights=(1, 1)), "one weight for each"),
        (lambda a: clstat.histogram(a, channel_weights=(1, -1, 0, 0)), "not negative"),
        (lambda a: clstat.sharpness(a.astype("f4")), "must be uint8 or uint16"),
        (lambda a: clstat.sharpness(a, 21), "must not be finer"),
        (lambda a: clstat.sharpness(np.ma.masked_equal(a, 1023)), "masked values"),
    ],
)
def test_what_cannot_be_is_named(quads, call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(quads)


def test_covariance_is_exact_far_from_zero(rng):
    a, noise = rng.integers(-50, 50, (2, 500))
    b = noise - 2 * a
    exact = Fraction(int(500 * (a * b).sum() - a.sum() * b.sum()), 500 * 499)
    assert clstat.covariance(a + 1e15, b - 1e15, ddof=1) == float(exact)
    assert_allclose(clstat.correlation(a.astype("i2"), b.astype("f4")), np.corrcoef(a, b)[0, 1], 1e-15)
    masked = np.ma.masked_less(b, 0)
    assert clstat.covariance(a, masked, where=a < 10) == clstat.covariance(*(v[(b >= 0) & (a < 10)] for v in (a, b)))
    assert np.isnan([clstat.correlation(a, 0 * a), clstat.covariance([1.0, np.inf], [1.0, 2.0])]).all()


def test_running_statistics_learn_the_background_and_find_what_moves(rng):
    frames = rng.normal(100, 3, (40, 12, 50, 3)).astype("f4")
    running = clstat.RunningStatistics(0, threshold=8)
    for number, frame in enumerate(frames):
        assert not running.update(clstat.to_device(frame[::-1])[::-1] if number % 2 else frame).any()
    assert_allclose(running.mean, frames.mean(0), 1e-6)
    assert_allclose(running.variance, frames.var(0, dtype=float), 1e-4)
    frames[0, 3, 7, 1] += 60
    assert np.argwhere(running.update(frames[0], on_device=True).get()).tolist() == [[3, 7]]
    with pytest.raises(ValueError, match="the stream's are float32"):
        running.update(frames[0, 1:])

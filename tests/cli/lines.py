"""What the tests of `reduce` and `clip` share. Most use one type and line length, since each other builds a kernel."""

import numpy as np

FRAMES = 20


def noisy_stack(shape=(FRAMES, 9, 11), seed=1):
    """Normal(1000, 10) as float32, with outliers of every size on both sides."""
    random = np.random.default_rng(seed)
    outliers = (random.random(shape) < 0.1) * random.uniform(-100, 200, shape)
    return (random.normal(1000, 10, shape) + outliers).astype("f4")


def assert_means(found, expected, magnitude):
    """Within the bound of docs/numerics.md, for lines whose values are on average `magnitude` from 0."""
    assert found.shape == np.shape(expected)
    assert np.array_equal(np.isnan(found), np.isnan(expected))
    assert not np.any(np.abs(found.astype("f8") - expected) > 2.0**-22 * magnitude)


def assert_deviations(found, expected):
    assert found.shape == np.shape(expected)
    np.testing.assert_allclose(found, expected, rtol=1e-6, atol=0)

"""`background`, against photutils."""

import clstat
import numpy as np
import pytest
from astropy.io import fits
from numpy.testing import assert_allclose
from photutils import background as theirs


def sky(rng, shape):
    y, x = np.indices(shape)
    image = rng.normal(1000 + 0.05 * x + 4 * np.sin(y / 40), 6)
    return image + 500 * (rng.random(shape) < 0.01)


def check(image, box, options, their_options):
    found, expected = clstat.background(image, box, **options), theirs.Background2D(image, box, **their_options)
    assert_allclose(found.mesh, expected.background_mesh, rtol=1e-4)
    assert_allclose(found.rms_mesh, expected.background_rms_mesh, rtol=1e-4)
    assert_allclose(found.map, expected.background, rtol=1e-6)
    assert_allclose(found.rms_map, expected.background_rms, rtol=1e-4)


@pytest.mark.parametrize(
    ("options", "their_options"),
    [
        ({}, {}),
        (
            {"estimator": "median", "filter_size": (1, 5)},
            {"bkg_estimator": theirs.MedianBackground(), "filter_size": (1, 5)},
        ),
        ({"estimator": "mean", "sigma": None}, {"bkg_estimator": theirs.MeanBackground(), "sigma_clip": None}),
        (
            {"estimator": "mode", "filter_threshold": 1006},
            {"bkg_estimator": theirs.MMMBackground(), "filter_threshold": 1006},
        ),
        ({"rms_estimator": "mad"}, {"bkg_rms_estimator": theirs.MADStdBackgroundRMS()}),
    ],
)
def test_estimators(rng, options, their_options):
    check(sky(rng, (200, 297)), (25, 33), options, their_options)


def test_partial_boxes_and_masks(rng):
    image = sky(rng, (210, 310))
    options = {"mask": rng.random(image.shape) < 0.03, "exclude_percentile": 99}
    check(image, 32, options, options)


def test_excluded_boxes_are_filled_in(rng):
    image = sky(rng, (210, 310))
    mask = np.zeros(image.shape, bool)
    mask[60:130, 100:150] = True
    mask[rng.random(image.shape) < 0.06] = True
    for box in (8, 13, 32):
        check(image, box, {"mask": mask}, {"mask": mask})


def test_a_real_frame(real_data):
    check(fits.getdata(real_data / "fits/a8280271.fits").astype(float), 64, {}, {})


def test_a_box_larger_than_the_image():
    found = clstat.background(np.full((5, 7), 9, "u2"), 64)
    assert found.mesh.tolist() == [[9]] and (found.map == 9).all() and found.map.shape == (5, 7)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"box": 0}, "box is 0x0"), ({"box": 4, "filter_size": 2}, "odd"), ({"box": 4, "where": False}, "no background")],
)
def test_errors_name_their_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        clstat.background(np.ones((8, 8), "f4"), **options)

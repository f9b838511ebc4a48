"""`integrate`, and the drop-in for pyFAI."""

import clstat
import numpy as np
import pytest
import tifffile
from clstat.compat import pyfai as ours
from numpy.testing import assert_allclose
from pyFAI.integrator.azimuthal import AzimuthalIntegrator
from scipy import sparse


def test_overlapping_apertures(rng):
    image, dark, norm = rng.uniform(1, 9, (3, 30, 50))
    image[3, 4], norm[5, 6] = np.nan, 0
    matrix = sparse.random_array((7, image.size), density=0.4, rng=rng, dtype="f4").tolil()
    matrix[2] = 0
    found = clstat.integrate(image[:, ::-1], matrix, dark=dark, normalization=norm, error_model="poisson")
    usable = np.isfinite(image[:, ::-1]) & (norm != 0)
    weights = matrix.toarray().astype(float) * usable.ravel()
    raw = np.nan_to_num(image[:, ::-1])
    assert_allclose(found.signal, weights @ (raw - dark).ravel(), rtol=1e-11)
    assert_allclose(found.normalization, weights @ norm.ravel(), rtol=1e-12)
    assert_allclose(found.variance, weights**2 @ raw.ravel(), rtol=1e-12)
    assert np.isnan(found.mean[2]) and found.area[2] == 0


@pytest.mark.parametrize("model", ["azimuthal", "poisson", "hybrid"])
def test_a_faint_background_does_not_clip_to_zero(rng, model):
    image = rng.poisson(0.1, (200, 200)).astype("u2")
    image[::50, ::50] = 900
    found = clstat.integrate(image, sparse.csr_array(np.ones((1, image.size))), sigma=3, error_model=model)
    assert found.mean[0] == pytest.approx(0.1, rel=0.12)


def test_errors_name_their_cause():
    with pytest.raises(ValueError, match="pixel 6 lies outside"):
        clstat.RegionMatrix(([1.0], [6], [0, 1]), (2, 3))
    with pytest.raises(ValueError, match="starts must rise"):
        clstat.RegionMatrix(([1.0], [1], [0, 2]), (2, 3))
    with pytest.raises(ValueError, match="regions are for"):
        clstat.integrate(np.ones((3, 2)), clstat.RegionMatrix(([1.0], [1], [0, 1]), (2, 3)))


@pytest.fixture(scope="module")
def powder(real_data):
    place = {"dist": 0.208686, "poni1": 0.092051, "poni2": 0.080058, "rot1": -0.018083, "rot2": -0.003957}
    integrator = AzimuthalIntegrator(detector="Pilatus1M", wavelength=0.4066e-10, **place)
    return integrator, tifffile.imread(real_data / "xray/CeO2_Pilatus1M.tif")


def agreement(found, expected, name):
    return np.isclose(getattr(found, name), getattr(expected, name), rtol=1e-3, atol=0).mean()


@pytest.mark.parametrize(
    "options",
    [
        {"error_model": "azimuthal"},
        {"error_model": "poisson", "unit": "2th_deg", "polarization_factor": 0.95, "dummy": -2, "delta_dummy": 1.5},
        {"error_model": "hybrid", "thres": 0, "radial_range": (10, 60), "azimuth_range": (-90, 120), "max_iter": 3},
    ],
)
def test_clipping_agrees_with_pyfai(powder, options):
    integrator, image = powder
    found, expected = (
        ours.sigma_clip_ng(integrator, image, 800, **options),
        integrator.sigma_clip(image, 800, **options),
    )
    assert_allclose(found.radial, expected.radial, rtol=1e-6)
    assert agreement(found, expected, "intensity") >= 0.97
    assert np.isclose(found.sigma, expected.sigma, rtol=0.01).mean() >= 0.97


@pytest.mark.parametrize(
    "options", [{}, {"method": ("full", "csr", "cython"), "error_model": "poisson"}, {"method": "nosplit_csr"}]
)
def test_integration_agrees_with_pyfai(powder, rng, options):
    integrator, image = powder
    options = {"flat": rng.uniform(0.9, 1.1, image.shape), "dark": np.full(image.shape, 0.5), **options}
    found, expected = ours.integrate1d(integrator, image, 500, **options), integrator.integrate1d(image, 500, **options)
    assert len(found) == len(expected)
    for mine, theirs in zip(found, expected):
        assert_allclose(mine, theirs, rtol=1e-3)


def test_a_changed_geometry_is_noticed(rng):
    integrator = AzimuthalIntegrator(0.1, 0.003, 0.002, pixel1=1e-4, pixel2=1e-4, wavelength=1e-10)
    image = rng.poisson(50, (60, 50)).astype("f4")
    for distance in (0.1, 0.01):
        integrator.dist = distance
        for mine, theirs in zip(ours.integrate1d(integrator, image, 20), integrator.integrate1d(image, 20)):
            assert_allclose(mine, theirs, rtol=1e-5)

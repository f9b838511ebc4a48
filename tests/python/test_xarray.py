"""DataArrays: names as axes, coordinates, and laziness."""

import clstat
import dask
import numpy as np
import pytest
import xarray as xr
from xarray.testing import assert_allclose, assert_identical

VALUES = np.random.default_rng(6).normal(100, 10, (12, 5, 5)).astype("f4")
COORDINATES = {"time": np.arange(12) * 0.5, "x": list("abcde"), "area": (("y", "x"), np.eye(5)), "run": 7}
CUBE = xr.DataArray(VALUES, COORDINATES, ("time", "y", "x"), name="flux")
WINDOW = xr.DataArray(np.tri(5, dtype=bool), dims=("x", "y"))
LABELS = xr.DataArray(np.arange(25).reshape(5, 5) // 10, dims=("x", "y"))


def refuse_to_compute(*_, **__):
    raise AssertionError("a lazy array was computed")


@pytest.mark.parametrize("dims", ["time", "x", ("x", "time")])
def test_names_are_axes_and_coordinates_stay(dims):
    assert_identical(clstat.max(CUBE, dims), CUBE.max(dims))
    assert_allclose(clstat.mean_std(CUBE, dims)[1], CUBE.std(dims))
    assert_allclose(clstat.nanmedian(CUBE, axis=dims), CUBE.median(dims))
    assert_allclose(clstat.norm(CUBE, 1, dims), abs(CUBE).sum(dims))
    assert_identical(clstat.statistics(CUBE, dims, keepdims=True).min, CUBE.min(dims, keepdims=True))


def test_a_whole_array_gives_numbers():
    assert clstat.statistics(CUBE) == clstat.statistics(VALUES)
    assert clstat.sum(CUBE, CUBE.dims) == clstat.sum(VALUES)


def test_quantiles_get_a_dimension():
    found = clstat.percentile(CUBE, [25, 50], "time")
    assert found.dims == ("quantile", "y", "x") and found["quantile"].values.tolist() == [0.25, 0.5]
    assert_allclose(found.sel(quantile=0.5, drop=True), CUBE.median("time"))
    assert clstat.quantile(found.sel(quantile=0.5), [0, 1], "y")["quantile"].values.tolist() == [0, 1]
    with pytest.raises(ValueError, match="comes twice"):
        clstat.quantile(found, [0, 1], "y")
    with pytest.raises(ValueError, match="a number or a list"):
        clstat.quantile(CUBE, [[0, 1]], "y")


def test_clipping_lines_up_corrections_and_names_the_rejected():
    offset = CUBE.mean(("y", "x"))
    found = clstat.sigma_clip(CUBE, 1.5, axis="time", offset=offset, with_median=False, with_rejected=True)
    plain = clstat.sigma_clip(VALUES, 1.5, axis=0, offset=offset.values, with_median=False, with_rejected=True)
    assert isinstance(found, clstat.Clipped) and found.median is None
    assert_identical(found.mean, CUBE.isel(time=0, drop=True).copy(data=plain.mean))
    assert_identical(found.rejected, CUBE.copy(data=plain.rejected))
    with pytest.raises(ValueError, match="other coordinates along 'time'"):
        clstat.sigma_clip(CUBE, 1.5, axis="time", offset=offset[::-1])
    with pytest.raises(ValueError, match="frames lie along"):
        clstat.sigma_clip(CUBE, 1.5, axis="y", offset=CUBE[0, 0])


def test_a_lazy_array_and_its_mask_stay_lazy():
    def results(a, where):
        return (
            clstat.mean(a, "y", where=where),
            clstat.median(a, "y", where=where),
            clstat.region_statistics(a, LABELS, where=where).max,
            clstat.histogram(a, where=where)[0],
            clstat.sum(a, where=where),
        )

    with dask.config.set(scheduler=refuse_to_compute):
        lazy = results(CUBE.chunk(time=5, y=3), WINDOW.chunk(2))
    eager = results(CUBE, WINDOW)
    assert_allclose(eager[0], CUBE.where(WINDOW).mean("y"))
    assert all(map(dask.is_dask_collection, lazy))
    for found, expected in zip(dask.compute(*lazy), eager):
        np.testing.assert_allclose(found, expected, rtol=1e-6)
    assert_allclose(lazy[0].compute(), eager[0])


def test_regions_get_a_dimension():
    found = clstat.region_statistics(CUBE, LABELS, quantiles=[0.5])
    expected = CUBE.groupby(LABELS.rename("region")).max().drop_vars("region")
    assert_identical(found.max, expected.transpose("time", "region"))
    assert found.quantiles.dims == ("quantile", "time", "region") and found.median is None


def test_a_wrong_name_is_refused():
    with pytest.raises(ValueError, match=r"'t', which is not among .*\('time', 'y', 'x'\)"):
        clstat.mean(CUBE, "t")
    with pytest.raises(ValueError, match="twice"):
        clstat.mean(CUBE, ("time", 0))
    with pytest.raises(TypeError, match="only an xarray.DataArray"):
        clstat.mean(VALUES, "time")

"""Results as TIFF, read back with tifffile."""

import numpy as np
import pytest
import tifffile
from astropy.io import fits
from command import save
from reference import noise
from tiff_files import SHORT, geo_tags, lsm, stk

STACK = noise((4, 3, 2, 8, 12), "u2")
PIXEL_SCALE, TIE_POINTS, TRANSFORMATION = 33550, 33922, 34264


@pytest.fixture(autouse=True)
def needs_tiff(needs):
    needs("TIFF")


def result_of(clstat, *arguments, name="out.tif"):
    """The file, its series' axes and its values."""
    result = clstat.run(*arguments, "-o", name)
    assert result.returncode == 0, result.stderr
    with tifffile.TiffFile(name) as file:
        (series,) = file.series
        page = file.pages[0]
        facts = {"kind": series.kind, "axes": series.axes, "array": series.asarray(), "start": series.dataoffset}
        facts |= {tag.code: tag.value for tag in page.tags} | {"resolution": page.resolution}
        if file.is_ome:
            facts |= tifffile.xml2dict(file.ome_metadata)["OME"]["Image"]["Pixels"]
        return facts | (file.imagej_metadata or {}) | (file.geotiff_metadata or {})


def picked(facts, *keys):
    return [facts[key] for key in keys]


def test_a_hyperstack_stays_one_with_true_scales(clstat):
    metadata = {"axes": "TZCYX", "unit": "um", "spacing": 3, "finterval": 0.25}
    tifffile.imwrite("a.tif", STACK, imagej=True, resolution=(1 / 0.65, 4), metadata=metadata)

    out = result_of(clstat, "reduce", "a.tif", "--axis", "z", "--op", "max", "--roi", "2,1,6,5")
    np.testing.assert_array_equal(out["array"], STACK[..., 1:6, 2:8].max(1), strict=True)
    assert picked(out, "kind", "axes", "unit", "finterval") == ["imagej", "TCYX", "micron", 0.25]
    assert picked(out, "xorigin", "yorigin") == [-2, -1]
    assert out["resolution"] == pytest.approx((1 / 0.65, 4))
    assert "spacing" not in out
    # ImageJ reads all the pixels from the first page's place.
    assert out["start"] is not None

    out = result_of(clstat, "reduce", "a.tif", "--axis", "t", "--op", "max", name="out.ome.tif")
    np.testing.assert_array_equal(out["array"], STACK.max(0), strict=True)
    assert picked(out, "kind", "axes", "PhysicalSizeZ", "PhysicalSizeZUnit") == ["ome", "ZCYX", 3, "µm"]
    assert picked(out, "PhysicalSizeX", "PhysicalSizeY") == pytest.approx([0.65, 0.25])
    assert "TimeIncrement" not in out

    # Neither ImageJ nor OME has 64-bit integers. The scales survive that detour.
    out = result_of(clstat, "reduce", "a.tif", "--axis", "t", "--op", "sum", name="sum.tif")
    np.testing.assert_array_equal(out["array"], STACK.sum(0), strict=True)
    assert picked(out, "kind", "axes", 296) == ["shaped", "ZCYX", tifffile.RESUNIT.CENTIMETER]
    assert out["resolution"] == pytest.approx((1e4 / 0.65, 4e4))
    out = result_of(clstat, "reduce", "sum.tif", "--axis", "c", "--op", "count")
    assert picked(out, "kind", "axes", "PhysicalSizeZ", "PhysicalSizeY") == ["ome", "ZYX", 3, 0.25]


def test_scales_of_other_microscopes(clstat):
    metadata = {"axes": "CZTYX", "PhysicalSizeX": 90, "PhysicalSizeXUnit": "nm", "TimeIncrement": 2}
    tifffile.imwrite("a.ome.tif", STACK, photometric="minisblack", metadata=metadata)
    out = result_of(clstat, "reduce", "a.ome.tif", "--axis", "z", "--op", "max")
    np.testing.assert_array_equal(out["array"], STACK.max(1), strict=True)
    assert picked(out, "axes", "PhysicalSizeX", "PhysicalSizeXUnit", "TimeIncrement") == ["CTYX", 90, "nm", 2]

    out = result_of(clstat, "reduce", lsm("a.lsm", STACK), "--axis", "c", "--op", "max")
    np.testing.assert_array_equal(out["array"], STACK.max(2), strict=True)
    assert picked(out, "axes", "spacing", "finterval", "resolution") == ["TZYX", 2, 1.5, (2, 2)]

    out = result_of(clstat, "reduce", stk("a.stk", STACK[:, 0, 0], 2), "--axis", "z", "--op", "max")
    assert picked(out, "axes", "unit", "resolution") == ["YX", "micron", (2, 2)]


def test_any_number_of_channels(clstat):
    frames = noise((2, 5, 7, 6), "u2")
    out = result_of(clstat, "reduce", save("a.npy", frames), "--layout", "hwc", "--axis", 0, "--op", "max")
    np.testing.assert_array_equal(out["array"], frames.max(0), strict=True)
    assert picked(out, "axes", 277) == ["YXS", 6]


def test_a_geotiff_stays_georeferenced(clstat):
    bands = STACK[0, 0]
    placement = [(PIXEL_SCALE, [30, 20, 0]), (TIE_POINTS, [0, 0, 0, 5e5, 4e6, 0])]
    for name, is_point in [("area.tif", False), ("point.tif", True)]:
        tags = geo_tags(*placement, no_data="0", is_point=is_point)
        tifffile.imwrite(name, bands, photometric="minisblack", planarconfig="separate", extratags=tags)

    out = result_of(clstat, "reduce", "area.tif", "area.tif", "--axis", 0, "--op", "max", "--roi", "2,1,6,5")
    np.testing.assert_array_equal(out["array"], bands[:, 1:6, 2:8], strict=True)
    assert picked(out, 277, "ProjectedCSTypeGeoKey", "GTCitationGeoKey") == [2, 32633, "UTM"]
    assert picked(out, PIXEL_SCALE, TIE_POINTS) == [(30, 20, 0), (0, 0, 0, 5e5 + 60, 4e6 - 20, 0)]

    # The tie point is the first tile's corner, or its centre.
    for name, (x, y) in [("area.tif", (5e5, 4e6)), ("point.tif", (5e5 + 1.5 * 30, 4e6 - 0.5 * 20))]:
        out = result_of(clstat, "clip", name, "--grid", "3,4")
        assert out["array"].size == 2 * 4 * 3
        assert picked(out, PIXEL_SCALE, TIE_POINTS, 42113) == [(120, 40, 0), (0, 0, 0, x, y, 0), "nan"]

    out = result_of(clstat, "reduce", "area.tif", "--axis", "y", "--op", "max")
    assert TIE_POINTS not in out
    result = clstat.run("reduce", "area.tif", "point.tif", "--axis", 0, "--op", "max", "-o", "out.tif")
    assert "out.tif: it is not georeferenced" in result.stderr
    with tifffile.TiffFile("out.tif") as file:
        assert not file.is_geotiff
        assert "axis_scales" not in file.shaped_metadata[0]


def test_rotated_maps_and_control_points(clstat):
    bands, crop = STACK[0, 0], ["--axis", 0, "--op", "max", "--roi", "2,1,5,6"]
    options = {"photometric": "minisblack", "planarconfig": "separate"}
    matrix = np.array([[3.0, 1, 0, 100], [2, -4, 0, 200], [0, 0, 0, 0], [0, 0, 0, 1]])
    tags = [*geo_tags((TRANSFORMATION, matrix.ravel().tolist())), (274, SHORT, 1, 6)]
    tifffile.imwrite("turned.tif", bands, extratags=tags, **options)
    out = result_of(clstat, "reduce", "turned.tif", *crop)
    np.testing.assert_array_equal(out["array"], np.rot90(bands.max(0), -1)[1:7, 2:7])
    assert 274 not in out
    for row, column in [(0, 0), (5, 0), (0, 4)]:
        ((stored_row, stored_column),) = np.argwhere(bands.max(0) == out["array"][row, column])
        place = np.reshape(out[TRANSFORMATION], (4, 4)) @ [column + 0.5, row + 0.5, 0, 1]
        np.testing.assert_array_equal(place, matrix @ [stored_column + 0.5, stored_row + 0.5, 0, 1])

    points = np.array([[0, 0, 0, 10, 20, 0], [12, 0, 0, 15, 21, 0], [0, 8, 0, 11, 17, 0]])
    tifffile.imwrite("points.tif", bands, extratags=geo_tags((TIE_POINTS, points.ravel().tolist())), **options)
    out = result_of(clstat, "reduce", "points.tif", *crop)
    np.testing.assert_array_equal(np.reshape(out[TIE_POINTS], (3, 6)), points - [2, 1, 0, 0, 0, 0])


@pytest.mark.parametrize("other", [{"resolution": (8, 4)}, {"metadata": {"unit": "um", "xorigin": 5}}], ids=str)
def test_a_stack_keeps_only_what_its_files_share(clstat, other):
    options = {"imagej": True, "resolution": (4, 4), "metadata": {"unit": "um"}}
    tifffile.imwrite("a.tif", STACK[0, 0, 0], **options, extratags=[(274, "H", 1, 3)])
    tifffile.imwrite("b.tif", STACK[0, 0, 1], **options | other)
    command = ["--axis", 0, "--op", "max", "--no-rotate"]
    alike, mixed = (result_of(clstat, "reduce", "a.tif", name, *command) for name in ["a.tif", "b.tif"])
    assert (alike["resolution"], alike[274]) == ((4, 4), 3)
    assert not {"unit", 282, 274} & mixed.keys()


def test_fits_files_of_other_scales_leave_none(clstat, needs):
    needs("FITS")
    for step in [1, 2]:
        cards = {"CDELT1": step, "CDELT2": step, "CUNIT1": "mm", "CUNIT2": "mm", "CTYPE1": "X", "CTYPE2": "Y"}
        fits.writeto(f"{step}.fits", STACK[0, 0, 0], fits.Header(cards))
    command = ["reduce", "--axis", 0, "--op", "max", "2.fits"]
    assert result_of(clstat, *command, "2.fits")["resolution"] == (0.5, 0.5)
    assert 282 not in result_of(clstat, *command, "1.fits")

"""The headers of FITS results, with astropy's WCS as the judge of their coordinates."""

import warnings

import numpy as np
import pytest
import tifffile
from astropy.io import fits
from astropy.wcs import WCS

HEIGHT, WIDTH = 24, 32
SKY = {"CTYPE1": "RA---TAN", "CTYPE2": "DEC--TAN", "CRVAL1": 150.0, "CRVAL2": 40.0, "CRPIX1": 11.5, "CRPIX2": 7.25}
CDELT = {"CDELT1": -0.01, "CDELT2": 0.02}
CD = {"CD1_1": -0.01, "CD1_2": 0.004, "CD2_1": 0.003, "CD2_2": 0.02}
PC = {"PC1_1": 0.8, "PC1_2": 0.6, "PC2_1": -0.5, "PC2_2": 0.9}
SIP = {**SKY, **CD, "CTYPE1": "RA---TAN-SIP", "CTYPE2": "DEC--TAN-SIP", "A_ORDER": 3, "B_ORDER": 3}
SIP |= {"A_2_0": 1e-3, "A_1_2": -2e-4, "B_0_2": 3e-3, "B_2_1": 1e-4}
PLATE = {"PLTRAH": 10, "PLTRAM": 5, "PLTRAS": 3.0, "PLTDECSN": "+", "PLTDECD": 40, "PLTDECM": 1, "PLTDECS": 2.0}
PLATE |= {"XPIXELSZ": 25.0, "YPIXELSZ": 24.0, "CNPIX1": 5000, "CNPIX2": 9000, "PPO3": 177000.0, "PPO6": 176000.0}
PLATE |= {f"AMD{axis}{n}": {1: 67.0, 2: 0.3, 3: -90.0, 4: 1e-4}.get(n, 0.0) for axis in "XY" for n in range(1, 14)}
FORMS = [
    SKY | CDELT,
    SKY | CD,
    SKY | CDELT | PC,
    SKY | PC,
    SKY | CDELT | {"CROTA2": 30.0},
    SKY | CDELT | {"PC001001": 0.8, "PC001002": 0.6, "PC002001": -0.5, "PC002002": 0.9},
    SKY | CD | {"CTYPE1": "RA---TPV", "CTYPE2": "DEC--TPV", "PV1_1": 1.0, "PV1_4": 0.1, "PV2_1": 1.0, "PV2_5": 0.2},
    SKY | CDELT | {"CTYPE1": "GLON-ZPN", "CTYPE2": "GLAT-ZPN", "PV2_1": 1.0, "PV2_3": 40.0},
    {"CTYPE1": "WAVE-LOG", "CRVAL1": 5e-7, "CDELT1": 1e-9, "CTYPE2": "OFFSET"},
    SIP,
    PLATE,
]
ALTERNATE = {key + "A": value for key, value in (SKY | PC | CDELT | {"CRVAL1": 10.0}).items()}
SPECTRUM = {"CTYPE3": "FREQ", "CRVAL3": 1.4e9, "CRPIX3": 2.0, "CDELT3": 1e6, "CUNIT3": "Hz"}


@pytest.fixture(autouse=True)
def needs_fits(needs):
    needs("FITS")


def image(name, cards, *frames):
    values = np.random.default_rng(0).normal(100, 5, (*frames, HEIGHT, WIDTH)).astype("f4")
    fits.writeto(name, values, fits.Header(cards))
    return name


def header_of(name):
    with fits.open(name) as file:
        file.verify("exception")
        return file[0].header


def run(clstat, *arguments):
    """Its notices."""
    result = clstat.run(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stderr


def reduced(clstat, *arguments, op="sum"):
    run(clstat, "reduce", *arguments, "--op", op, "-o", "out.fits")
    return header_of("out.fits")


def world(header, pixels, key=" "):
    """For each type of coordinate, its values at these pixels, which count from 0."""
    with warnings.catch_warnings(action="ignore"):
        system = WCS(header, key=key)
    return dict(zip(system.wcs.ctype, system.all_pix2world(*pixels, 0), strict=True))


def assert_same_world(result, pixels, source, source_pixels, types=None, key=" "):
    found, expected = world(result, pixels, key), world(source, source_pixels, key)
    assert list(found) == (types or list(expected))
    for name in filter(None, found):
        np.testing.assert_allclose(found[name], expected[name], rtol=1e-11, atol=1e-20)


X, Y = np.array([0.0, 3, 1, 2]), np.array([0.0, 1, 1, 0])
ZERO = np.zeros(4)


def test_crops_and_tiles_in_every_form(clstat):
    names = [image(f"in{i}.fits", cards | (ALTERNATE if cards is not PLATE else {})) for i, cards in enumerate(FORMS)]
    run(clstat, "clip", *names, "--roi", "3,5,28,18", "--grid", "4,2", "-o", "map%d.fits", "--rejected", "bad%d.fits")
    for i, name in enumerate(names):
        source = header_of(name)
        for key in " A" if "CTYPE1A" in source else " ":
            assert_same_world(header_of(f"bad{i}.fits"), [X, Y], source, [3 + X, 5 + Y], key=key)
            assert_same_world(header_of(f"map{i}.fits"), [X, Y], source, [6 + 7 * X, 9 + 9 * Y], key=key)


def test_uneven_tiles_cover_the_image(clstat):
    run(clstat, "clip", image("a.fits", SKY | CD), "--grid", "5,7", "-o", "map.fits")
    corners = np.array([[0, 1, 0.5], [0, 1, 0.5]])
    tiles, pixels = (corners * np.array(size)[:, None] - 0.5 for size in [(5, 7), (WIDTH, HEIGHT)])
    assert_same_world(header_of("map.fits"), tiles, header_of("a.fits"), pixels)


def test_cards_on_pixels(clstat):
    cards = {"LTV1": -10.0, "LTM1_1": 0.5, "LTM2_2": 1.0, "DATASEC": "[1:30,1:24]", "TRIMSEC": "[30:5,2:10]"}
    cards |= {"BIASSEC": "[32:32,1:24]", "CCDSEC": "[21:80,1:24]", "XBINNING": 2, "BAYERPAT": "RGGB"}
    lookup = SIP | {"CPDIS1": "Lookup", "DP1.EXTVER": 1, "DP1.NAXES": 2, "D2IMDIS1": "Lookup", "D2IM1.EXTVER": 1}
    names = [image("a.fits", cards), image("b.fits", lookup)]
    arguments = ["--roi", "3,5,28,18", "--grid", "4,2", "-o", "map%d.fits", "--rejected", "bad%d.fits"]
    assert "a distortion could not be carried over" in run(clstat, "clip", *names, *arguments)
    crop, tiles = header_of("bad0.fits"), header_of("map0.fits")
    for header, (x, y) in [(crop, (4, 6)), (tiles, (7, 10))]:
        assert (1 - header["LTV1"]) / header["LTM1_1"] == pytest.approx((x + 10) / 0.5)
        assert (1 - header["LTV2"]) / header["LTM2_2"] == pytest.approx(y)
    assert (tiles["LTM1_1"], tiles["LTM2_2"]) == pytest.approx((0.5 / 7, 1 / 9))
    assert (crop["DATASEC"], crop["TRIMSEC"], crop["XBINNING"]) == ("[1:27,1:18]", "[27:2,1:5]", 2)
    assert not {"BIASSEC", "CCDSEC", "BAYERPAT"} & set(crop)
    assert not {"DATASEC", "TRIMSEC", "XBINNING"} & set(tiles)
    assert ["distortion" in str(header_of(f"map{i}.fits")["HISTORY"]) for i in range(2)] == [False, True]
    assert_same_world(header_of("map1.fits"), [X, Y], fits.Header(SIP), [6 + 7 * X, 9 + 9 * Y])


def test_a_reduced_axis_loses_its_coordinates(clstat):
    velocity = {"CTYPE3V": "VRAD", "CRVAL3V": 100.0, "CDELT3V": -20.0}
    cards = {"WCSAXES": 3, **SKY, **CDELT, **PC, **SPECTRUM, **velocity, "LONPOLE": 180.0, "EXPTIME": 60.0}
    source = header_of(image("cube.fits", cards, 8))
    spectrum = reduced(clstat, "cube.fits", "--axis", "1,2", "--frames", "1:8:2")
    assert_same_world(spectrum, [X], source, [X, X, 1 + 2 * X], ["FREQ"])
    assert_same_world(spectrum, [X], source, [X, X, 1 + 2 * X], ["VRAD"], key="V")
    assert (spectrum["CUNIT1"], spectrum["EXPTIME"], "LONPOLE" in spectrum) == ("Hz", 60, False)
    sky = reduced(clstat, "cube.fits", "--axis", "z")
    assert_same_world(sky, [X, Y], source, [X, Y, X], ["RA---TAN", "DEC--TAN"])
    # The planes of a spectrum are no exposures.
    assert (sky["EXPTIME"], "NCOMBINE" in sky) == (60, False)


def test_half_a_celestial_pair_keeps_the_other_as_one_pixel(clstat):
    source = header_of(image("cube.fits", SKY | CDELT | {"CROTA2": 30.0} | SPECTRUM, 8))
    slit = reduced(clstat, "cube.fits", "--axis", 1)
    assert_same_world(slit, [X, Y, ZERO], source, [X, ZERO + 11.5, Y], ["RA---TAN", "FREQ", "DEC--TAN"])
    source = header_of(image("sip.fits", SIP))
    column = reduced(clstat, "sip.fits", "--axis", 1)
    assert_same_world(column, [X, ZERO], source, [ZERO + 15.5, X], ["DEC--TAN-SIP", "RA---TAN-SIP"])


def test_axes_beyond_the_array_make_room(clstat):
    cards = {"WCSAXES": 3, **SKY, **CD, **SPECTRUM, "CD3_3": 1e6}
    source = header_of(image("a.fits", cards))
    run(clstat, "clip", "a.fits", "a.fits", "-o", "mean.fits", "--rejected", "bad.fits")
    assert_same_world(header_of("mean.fits"), [X, Y, ZERO], source, [X, Y, ZERO])
    types = ["RA---TAN", "DEC--TAN", "", "FREQ"]
    assert_same_world(header_of("bad.fits"), [X, Y, Y, ZERO], source, [X, Y, ZERO], types)
    other = image("b.fits", cards | {"CRVAL3": 2e9, "CRVAL1": 151.0})
    assert "world coordinates differ" in run(
        clstat, "reduce", "a.fits", other, "--axis", 0, "--op", "sum", "-o", "s.fits"
    )
    assert_same_world(header_of("s.fits"), [X, Y], source, [X, Y, ZERO], types[:2])


def test_cubes_that_follow_one_another(clstat):
    names = [image(f"{i}.fits", {"CTYPE3": "TIME", "CRVAL3": 100.0 * i, "CDELT3": 2.0}, 4) for i in range(2)]
    assert reduced(clstat, *names, "--axis", "1,2")["CTYPE1"] == "FRAME"
    later = reduced(clstat, *names, "--axis", "1,2", "--frames", "5:")
    assert_same_world(later, [X], header_of(names[1]), [X, X, 1 + X], ["TIME"])


def exposures():
    shared = {"BUNIT": "adu", "SATURATE": 60000, "DATAMAX": 120.0, "DARKTIME": 61.0, "GAIN": 2.0, "OBJECT": "M 31"}
    own = [(60.0, 5, "R"), (60.0, 1, "R"), (30.0, 9, "V"), (90.0, 3, "R")]
    return [
        image(f"{i}.fits", shared | {"EXPTIME": time, "FILTER": band, "MJD-OBS": day, "MJD-END": day + 0.5})
        for i, (time, day, band) in enumerate(own)
    ]


def cards_of(header, keywords="EXPTIME DARKTIME NCOMBINE BUNIT SATURATE GAIN"):
    return [header.get(keyword) for keyword in keywords.split()]


def test_exposures_add_up(clstat):
    names = exposures()
    total = reduced(clstat, *names, "--axis", 0)
    assert cards_of(total) == [240, 244, 4, "adu", None, 2]
    assert cards_of(total, "MJD-OBS MJD-END OBJECT FILTER DATAMAX") == [1, 9.5, "M 31", None, None]
    fits.writeto("total.fits", fits.getdata("out.fits"), total)
    assert cards_of(reduced(clstat, "total.fits", names[2], "--axis", 0), "EXPTIME NCOMBINE") == [270, 5]
    some = reduced(clstat, *names, "--axis", 0, "--frames", "1::2")
    assert cards_of(some, "EXPTIME NCOMBINE FILTER MJD-END") == [150, 2, "R", 3.5]
    each = reduced(clstat, *names, "--axis", "1,2")
    assert cards_of(each, "EXPTIME DARKTIME NCOMBINE") == [None, 61, None]
    cube = reduced(clstat, image("cube.fits", {"EXPTIME": 60, "XPOSURE": 240}, 4), "--axis", 0)
    assert cards_of(cube, "EXPTIME NCOMBINE XPOSURE") == [240, 4, None]


def test_each_output_of_clip_says_what_it_holds(clstat):
    names = exposures()
    expected = {
        "-o": [60, 61, 4, "adu", 60000, 2],
        "--median": [None, 61, 4, "adu", 60000, 2],
        "--stddev": [None, 61, 4, "adu", None, 2],
        "--upper": [None, 61, 4, "adu", None, 2],
        "--count": [None, None, 4, None, None, None],
        "--rejected": [None] * 6,
    }
    run(clstat, "clip", *names, *(word for option in expected for word in [option, f"out{option}.fits"]))
    assert {option: cards_of(header_of(f"out{option}.fits")) for option in expected} == expected
    run(clstat, "clip", *names, "--scale", "1,1,0.5,1.5", "-o", "scaled.fits")
    assert cards_of(header_of("scaled.fits")) == [None, None, 4, None, None, None]


def test_scales_pass_between_formats(clstat, needs):
    needs("TIFF")
    metadata = {"axes": "TZCYX", "spacing": 0.5, "unit": "um", "finterval": 2.0}
    values = np.ones((3, 4, 2, HEIGHT, WIDTH), "f4")
    tifffile.imwrite("a.tif", values, imagej=True, resolution=(4, 5), metadata=metadata)
    header = reduced(clstat, "a.tif", "--axis", "z", "--frames", "::2", "--roi", "8,5,8,8")
    assert world(header, [1, 1, 0, 1]) == pytest.approx({"X": 9.5 / 4, "Y": 6.5 / 5, "CHANNEL": 1, "TIME": 4})
    assert cards_of(header, "CUNIT1 CUNIT2 CUNIT4") == ["um", "um", "s"]
    run(clstat, "reduce", "out.fits", "--axis", "t", "--op", "sum", "-o", "back.tif")
    with tifffile.TiffFile("back.tif") as file:
        assert (file.series[0].axes, file.series[0].shape) == ("CYX", (2, 8, 8))
        assert file.pages[0].resolution == pytest.approx((4, 5))

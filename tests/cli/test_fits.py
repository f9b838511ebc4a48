"""FITS files, against astropy."""

import gzip
import os
from pathlib import Path

import numpy as np
import pytest
from astropy.io import fits
from command import write
from reference import noise

SHAPE = (3, 9, 14)


@pytest.fixture(autouse=True)
def needs_fits(needs):
    needs("FITS")


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "f4", "f8"])
def test_every_type(clstat, dtype):
    fits.writeto("a.fits", noise(SHAPE, dtype))
    clstat.assert_reads("a.fits", noise(SHAPE, dtype))


@pytest.mark.parametrize(
    ("dtype", "cards"),
    [
        ("i2", {"BSCALE": 0.37, "BZERO": 1234.5}),
        ("i2", {"BLANK": -32768}),
        ("i4", {"BSCALE": 0.1, "BLANK": -32768}),
        ("f4", {"BSCALE": 3.0, "BZERO": 0.1}),
    ],
)
def test_scaling_and_blanks(clstat, dtype, cards):
    values = noise(SHAPE, "i2").astype(dtype)
    values[1, 2, 3] = -32768
    image = fits.PrimaryHDU(values)
    image.header.update(cards)
    image.writeto("a.fits")
    expected = fits.getdata("a.fits", memmap=False)
    assert np.isnan(expected).sum() == ("BLANK" in cards)
    clstat.assert_reads("a.fits", expected)


@pytest.mark.parametrize(
    ("dtype", "options"),
    [
        ("u2", {"compression_type": "RICE_1"}),
        ("u2", {"compression_type": "HCOMPRESS_1", "tile_shape": (1, 5, 8)}),
        ("i4", {"compression_type": "GZIP_2", "tile_shape": (2, 4, 5)}),
        ("f4", {"compression_type": "GZIP_1", "quantize_level": 0}),
        ("f4", {"compression_type": "RICE_1", "quantize_method": 1}),
    ],
)
def test_tile_compression(clstat, dtype, options):
    values = np.random.default_rng(1).normal(40000, 300, SHAPE).astype(dtype)
    values[1, 2, 3] = np.nan if dtype == "f4" else 0
    fits.CompImageHDU(values, **options).writeto("a.fits")
    clstat.assert_reads("a.fits", fits.getdata("a.fits"))


@pytest.fixture
def extensions(clstat):
    frames = noise(SHAPE, "u2")
    parts = [fits.PrimaryHDU(), fits.BinTableHDU.from_columns([fits.Column("a", "J", array=[1])])]
    parts[0].header.update(TELESCOP="primary", EXPTIME=1.0)
    for version, frame in enumerate(frames, 1):
        parts += [fits.ImageHDU(frame, name="SCI", ver=version), fits.ImageHDU(frame[:5], name="ERR", ver=version)]
    parts[2].header.update({"EXPTIME": 2.0, "CRPIX1": 7.5, "HIERARCH ESO DET": "x", "NOTE": "long " * 30 + "end"})
    fits.HDUList(parts).writeto("a b.fits", checksum=True)
    return frames


def test_choice_of_images(clstat, extensions):
    write("a.FITS.GZ", gzip.compress(Path("a b.fits").read_bytes()))
    os.link("a b.fits", "[a][1]")
    for name, chosen in {
        "a b.fits": [0],
        "a b.fits[sci, 2]": [1],
        "a b.fits[6]": [2],
        "a.FITS.GZ[SCI,*]": [0, 1, 2],
        "[a][1]": [0],
        "[a][1][SCI,3]": [2],
    }.items():
        clstat.assert_reads(name, extensions[chosen])


def test_bad_choices(clstat, extensions):
    causes = {
        "[SCI,4]": "there is no image [SCI,4]; the file has [SCI,1], [ERR,1], [SCI,2]",
        "[1]": "there is no image [1]",
        "[*]": "extension 3 is (5, 14) of uint16 but extension 2 is (9, 14)",
        "[1:5,1:5]": "the brackets must hold",
    }
    message = clstat.error("stats", *(f"a b.fits{part}" for part in causes))
    for part, cause in causes.items():
        assert f"a b.fits{part}: {cause}" in message


def test_header_is_kept(clstat, extensions):
    clstat.noted("clip", "a b.fits[SCI,*]", "--roi", "2,0,9,9", "--center", "median", "-o", "out.fits")
    with fits.open("out.fits") as file:
        file.verify("exception")
        header = file[0].header
    assert (header["TELESCOP"], header["EXPTIME"], header["ESO DET"]) == ("primary", 4 / 3, "x")
    assert header["NOTE"] == "long " * 30 + "end"
    assert (header["BITPIX"], header["NAXIS"], header["CRPIX1"]) == (-32, 2, 5.5)
    assert not {"BZERO", "BSCALE", "CHECKSUM", "DATASUM", "XTENSION"} & set(header)
    history = " ".join(header["HISTORY"])
    assert "clip --roi 2,0,9,9 --center median" in history
    assert "sigma -3.0 +3.0, max-iters 5" in history


def test_input_is_safe_behind_its_brackets(clstat, extensions):
    assert "would overwrite the input" in clstat.error("clip", "a b.fits[SCI,*]", "-o", "a b.fits")


def test_bad_files(clstat):
    fits.writeto("a.fits", noise((60, 60), "i2"))
    fits.CompImageHDU(noise((60, 60), "i2")).writeto("b.fits")
    plain, packed = Path("a.fits").read_bytes(), Path("b.fits").read_bytes()
    cases = [
        (plain[:1000], "truncated"),
        (plain[:5000], "truncated"),
        (packed[:4000], "truncated"),
        (packed[:9000], "truncated"),
        (gzip.compress(plain)[:-20], "truncated"),
        (gzip.compress(bytes(10**6)), "not an image"),
        (plain.replace(b"        60", b"2000000000"), "truncated"),
        (packed[:2880], "holds no image"),
    ]
    names = [write(str(index), contents) for index, (contents, _) in enumerate(cases)]
    lines = clstat.error("stats", *names).splitlines()
    for name, (_, cause), line in zip(names, cases, lines, strict=True):
        assert line.startswith(f"clstat: {name}: ")
        assert cause in line


@pytest.mark.parametrize(
    ("compression", "keyword", "value", "cause"),
    [
        ("RICE_1", "ZTILE2", 0, "its ZTILE is not"),
        ("GZIP_1", "ZTILE1", "1D-5", "its ZTILE is not"),
        ("RICE_1", "ZVAL1", 0, "its ZVAL1 is not"),
        ("RICE_1", "ZVAL1", "32D-9", "its ZVAL1 is not"),
        ("RICE_1", "NAXIS1", "8x", "has no valid NAXIS1"),
        ("RICE_1", "NAXIS2", 10**19, "has no valid NAXIS2"),
        ("RICE_1", "PCOUNT", "", "has no valid PCOUNT"),
        ("GZIP_1", "GCOUNT", 2, "has no valid GCOUNT"),
        ("GZIP_1", "TFIELDS", -1, "has no valid TFIELDS"),
        ("RICE_1", "PCOUNT", 1, "tile 0 does not fit"),
        ("HCOMPRESS_1", "ZNAXIS1", 3, "tile 0 does not fit"),
    ],
)
def test_damage_that_cfitsio_would_trust(clstat, compression, keyword, value, cause):
    fits.CompImageHDU(noise((12, 16), "i2"), compression_type=compression).writeto("a.fits")
    contents = Path("a.fits").read_bytes()
    at = contents.index(f"{keyword:8}=".encode()) + 10
    assert cause in clstat.error(
        "stats", write("a.fits", contents[:at] + f"{value:>20}".encode() + contents[at + 20 :])
    )


def replace_cards(name, **cards):
    contents = Path(name).read_bytes()
    for keyword, card in cards.items():
        at = contents.index(f"{keyword:8}=".encode())
        contents = contents[:at] + f"{card:80}".encode() + contents[at + 80 :]
    return write(name, contents)


def with_cards(**cards):
    """A compressed image of ones, with each keyword's card replaced."""
    fits.CompImageHDU(np.ones((12, 16), "i2"), compression_type="RICE_1").writeto("a.fits", overwrite=True)
    return replace_cards("a.fits", **cards)


@pytest.mark.parametrize(
    ("cards", "cause"),
    [
        ({"ZNAXIS1": "ZNAXIS1 = 0", "ZTILE1": ""}, "its ZNAXIS1 is not"),
        ({"ZNAXIS1": "ZNAXIS1 = 0.5", "ZTILE1": ""}, "its ZNAXIS1 is not"),
        ({"ZTILE1": "HIERARCH ZTILE1 = 0"}, "its ZTILE is not"),
        ({"ZVAL1": "HIERARCH ZVAL1 = 0"}, "its ZVAL1 is not"),
        ({"TTYPE1": "TTYPE1  = " + "w" * 70}, "its TTYPE1 is not"),
        ({"ZTENSION": "end", "ZTILE2": "ZTILE2  = 0"}, "its ZTILE is not"),
    ],
)
def test_cards_that_cfitsio_would_crash_on(clstat, cards, cause):
    assert cause in clstat.error("stats", with_cards(**cards))


LONG_VALUES = ["w" * 40, f"'{'a/b' * 15}'", "9" * 40, f"1.{'0' * 40}E30", f"({'1/2,' * 10})"]


@pytest.mark.parametrize("keyword", ["BLANK", "ZBITPIX", "ZBLANK", "ZDITHER0", "ZNAXIS", "ZNAXIS2", "ZVAL2"])
def test_long_values_in_place_of_integers(clstat, keyword):
    for value in LONG_VALUES:
        name = with_cards(ZTENSION=f"{keyword:8}= {value}")
        assert f"its {keyword} is not an integer" in clstat.error("stats", name)


@pytest.mark.parametrize("card", ["", "ZTILE1  = 16.0 / a row", "ZTILE1  = 1.6D1"])
def test_a_tile_is_a_row_however_that_is_said(clstat, card):
    clstat.assert_reads(with_cards(ZTILE1=card), np.ones((1, 12, 16), "i2"))


CODINGS = [("RICE_1", "u1"), ("RICE_1", "i2"), ("RICE_1", "i4"), ("HCOMPRESS_1", "i2"), ("HCOMPRESS_1", "i4")]
CODINGS += [("PLIO_1", "i2"), ("PLIO_1", "i4")]


@pytest.mark.parametrize(("compression", "dtype"), CODINGS)
def test_every_code_of_a_whole_tile_is_accepted(clstat, compression, dtype):
    """Flat, sparse, smooth and random frames make the encoders use all their forms."""
    random = np.random.default_rng(2)
    shape = (39, 149)
    wild = random.integers(min(np.iinfo(dtype).max, 2**30 if compression == "RICE_1" else 2**24), size=shape)
    sparse = np.where(random.random(shape) < 0.01, wild, 0)
    # astropy's other encoders overrun their buffers on data that does not shrink.
    dense = wild if compression == "RICE_1" else wild % 500
    values = np.array([wild * 0, sparse, random.poisson(40, shape), dense]).astype(dtype)
    for tile_shape in [(1, 7, 16), (1, 11, 70), (1, *shape)]:
        hdu = fits.CompImageHDU(values, compression_type=compression, tile_shape=tile_shape)
        hdu.writeto("a.fits", overwrite=True)
        clstat.assert_reads("a.fits", values)


@pytest.mark.parametrize(("compression", "dtype"), CODINGS)
def test_damaged_tiles(clstat, compression, dtype):
    values = np.random.default_rng(3).poisson(100, (3, 20, 50)).astype(dtype)
    fits.CompImageHDU(values, compression_type=compression, tile_shape=(1, 10, 50)).writeto("a.fits")
    contents = Path("a.fits").read_bytes()
    with fits.open("a.fits", disable_image_compression=True) as parts:
        table, header = parts.fileinfo(1)["datLoc"], parts[1].header
    descriptor = table + 3 * header["NAXIS1"]
    length, offset = np.frombuffer(contents, ">i4", 2, descriptor).tolist()
    start = table + header["NAXIS1"] * header["NAXIS2"] + offset
    size = length * (2 if compression == "PLIO_1" else 1)
    changes = [
        (start, bytes(size)),
        (start, b"\x7f" * 12),
        (start + size // 2, b"\xff" * (size // 2)),
        (descriptor, (length // 2).to_bytes(4, "big")),
    ]
    names = [write(str(i), contents[:at] + new + contents[at + len(new) :]) for i, (at, new) in enumerate(changes)]
    cause = "the FITS file is damaged: compressed tile 3 does not fit its header"
    assert clstat.error("stats", *names, "--frames", "1:2").splitlines() == [f"clstat: {n}: {cause}" for n in names]
    clstat.assert_reads(names[0], values[::2], "--frames", "0:3:2")


@pytest.mark.parametrize("compression", ["GZIP_1", "GZIP_2"])
def test_a_gzip_tile_that_stops_short(clstat, compression):
    fits.CompImageHDU(noise((12, 16), "i2"), compression_type=compression).writeto("a.fits")
    contents = bytearray(Path("a.fits").read_bytes())
    # The table starts after two headers, with the length of the first tile.
    contents[5760:5764] = (20).to_bytes(4, "big")
    assert "tile 0 does not fit" in clstat.error("stats", write("a.fits", bytes(contents)))

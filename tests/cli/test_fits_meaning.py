"""FITS files as their owners mean them: unusual tiles, flawed headers, masks, checksums and named axes."""

import warnings
from pathlib import Path

import numpy as np
import pytest
from astropy.io import fits
from astropy.nddata import CCDData, StdDevUncertainty
from command import json_lines, write

VALUES = np.random.default_rng(0).integers(0, 100, (12, 16))


@pytest.fixture(autouse=True)
def needs_fits(needs):
    needs("FITS")


def sums(clstat, *arguments):
    """The sum of each file, and the notices."""
    result = clstat.run("stats", "--json", *arguments)
    assert result.returncode == 0, result.stderr
    totals = {}
    for record in json_lines(result.stdout):
        totals[record["file"]] = totals.get(record["file"], 0) + sum(channel["sum"] for channel in record["channels"])
    return totals, result.stderr


def assert_same_values(clstat, arrays):
    """That each compressed file gives what a plain one of its array does, down to the places of the extrema."""
    for name, array in arrays.items():
        fits.writeto(f"plain {name}", array)
    packed, plain = (clstat.json("stats", *(p + name for name in arrays), "--nan", "omit") for p in ["", "plain "])
    assert [{**record, "file": 0} for record in packed] == [{**record, "file": 0} for record in plain]


def test_tiles_that_cfitsio_does_not_read(clstat):
    random = np.random.default_rng(1)
    arrays = {}
    for dtype, method in [("i4", "NOCOMPRESS"), ("i8", "NOCOMPRESS"), ("i8", "GZIP_1"), ("i8", "GZIP_2")]:
        name = f"{dtype}{method}.fits"
        arrays[name] = random.integers(-(2**31), 2**31, (3, 9, 14)).astype(dtype)
        fits.CompImageHDU(arrays[name], compression_type=method, tile_shape=(2, 4, 5)).writeto(name)
    for shape, tile in [((3, 5, 4, 7), (2, 2, 3, 4)), ((3, 2, 3, 4, 7), (2, 2, 2, 3, 4)), ((2, 3, 4, 7), (1, 1, 1, 7))]:
        name = f"{tile}.fits"
        arrays[name] = random.integers(-(2**30), 2**30, shape).astype("i4")
        fits.CompImageHDU(arrays[name], tile_shape=tile).writeto(name)
    assert_same_values(clstat, arrays)


def test_floats_in_tiles_without_compression(clstat):
    values = np.random.default_rng(2).normal(0, 9, (210, 130)).astype("f4")
    values[3, 4:6] = np.nan, 0
    # A flat tile cannot be quantised. The others are large enough for the dither to start again.
    values[200:] = 7
    arrays = {}
    for index, options in enumerate([{"quantize_level": 0}, *({"quantize_method": m} for m in [-1, 1, 2])]):
        name = f"{index}.fits"
        hdu = fits.CompImageHDU(values, compression_type="NOCOMPRESS", tile_shape=(100, 130), **options)
        hdu.writeto(name)
        arrays[name] = fits.getdata(name)
    assert_same_values(clstat, arrays)


def test_tiles_that_cannot_be_right(clstat):
    fits.CompImageHDU(VALUES.astype("f4"), compression_type="RICE_1", quantize_level=0).writeto("floats.fits")
    for method in ["NOCOMPRESS", "GZIP_1"]:
        fits.CompImageHDU(VALUES, compression_type=method).writeto(method)
        contents = Path(method).read_bytes()
        # The table starts after two headers, with the length of the first tile.
        write(method, contents[:5760] + (20).to_bytes(4, "big") + contents[5764:])
    lines = clstat.error("stats", "floats.fits", "NOCOMPRESS", "GZIP_1").splitlines()
    assert "its floats have no ZSCALE" in lines[0]
    assert ["tile 0 does not fit" in line for line in lines[1:]] == [True, True]


START = ["SIMPLE  = T", "BITPIX  = 32", "NAXIS   = 2", "NAXIS1  = 16", "NAXIS2  = 12"]


def by_hand(name, cards, padding=b" ", tail=bytes(2880 - VALUES.size * 4)):
    header = b"".join(card.encode("latin1").ljust(80) for card in [*cards, "END"])
    return write(name, header.ljust(2880, padding) + VALUES.astype(">i4").tobytes() + tail)


FLAWED = ["OBJECT  = M 31", "OBSERVER= 'Jos\xe9", "exptime = 3", "date obs= 1", "AIRMASS=1.5e0", "\0" * 80]
FLAWED += ["HIERARCH ESO DET SPACE = 5.000e-05 / metres"]


def test_harmless_flaws(clstat):
    names = [
        by_hand("order", [START[0], "COMMENT first", *START[:0:-1]]),
        by_hand("reals", [*START[:3], "NAXIS1  = 16.", "NAXIS2  = 1.2D1"]),
        by_hand("copied", [*START, "BITPIX  = 8", "NAXIS1  = 4"]),
        by_hand("counts", [*START, "PCOUNT  = 1", "GCOUNT  = 0"]),
        by_hand("quoted", [*START, "BSCALE  = ''", "BZERO   = '0'", "EXTVER  = 'a'"]),
        by_hand("cards", [*START, *FLAWED], padding=b"\0"),
        by_hand("unpadded", START, tail=b""),
    ]
    assert sums(clstat, *names) == (dict.fromkeys(names, VALUES.sum()), "")
    assert "has no valid BZERO" in clstat.error("stats", by_hand("comma", [*START, "BZERO   = 0,5"]))


def test_a_keyword_with_a_number_sign_has_no_index(clstat):
    cards = [f"{keyword:8}= 1" for keyword in ["CRPIX#", "PC1_#", "CD#", "A_#_#", "LTV#", "LTM#_#", "CTYPE#"]]
    names = [by_hand("a.fits", [*START, *cards]), by_hand("b.fits", START)]
    clstat.output("reduce", *names, "--roi", "1,1,4,4", "--axis", 0, "--op", "max", "-o", "out.fits")
    assert (fits.getdata("out.fits") == VALUES[1:5, 1:5]).all()


def test_flawed_cards_are_mended_in_a_result(clstat):
    clstat.output("reduce", by_hand("a.fits", [*START, *FLAWED]), "--axis", 0, "--op", "max", "-o", "out.fits")
    with warnings.catch_warnings(action="error"), fits.open("out.fits") as file:
        file.verify("exception")
        header = file[0].header
    assert [header[key] for key in ["OBJECT", "OBSERVER", "EXPTIME", "AIRMASS"]] == ["M 31", "Jos?", 3, 1.5]


def test_masks(clstat):
    values, bad = VALUES.astype("i4"), VALUES % 3 == 0
    CCDData(values, unit="adu", mask=bad, uncertainty=StdDevUncertainty(values)).write("ccd.fits")

    def with_mask(name, *extensions):
        fits.HDUList([fits.PrimaryHDU(), *extensions]).writeto(name)
        return name

    def mask(flags, dtype="u1", kind=fits.ImageHDU, **options):
        return kind(flags.astype(dtype), name="MASK", **options)

    first, second = (fits.ImageHDU(values, name="SCI", ver=version) for version in [1, 2])
    expected = {
        "ccd.fits": values[~bad].sum(),
        with_mask("packed", fits.CompImageHDU(values), mask(bad, kind=fits.CompImageHDU)): values[~bad].sum(),
        with_mask("two", first, second, mask(~bad, ver=2), mask(bad, ver=1)) + "[SCI,2]": values[bad].sum(),
        "two[*]": values.sum(),
        with_mask("bits", first, mask(bad, "i4")): values.sum(),
        with_mask("other shape", first, mask(bad[:5])): values.sum(),
        write("cut", Path("ccd.fits").read_bytes()[:6000]): values.sum(),
    }
    totals, notices = sums(clstat, *expected)
    assert totals == expected
    assert "marked as bad by the MASK extension" in notices
    assert "bits: passing over a MASK of int32" in notices
    assert "cut: the file is damaged or truncated after its primary image" in notices
    assert sums(clstat, "ccd.fits", "--keep-bad")[0] == {"ccd.fits": values.sum()}
    assert sums(clstat, "ccd.fits", "--keep-bad", "--mask", "ccd.fits[MASK]")[0] == {"ccd.fits": values[bad].sum()}
    assert "truncated" in clstat.error("stats", write("in mask", Path("ccd.fits").read_bytes()[:8700]))


def test_datasum(clstat):
    values = np.random.default_rng(3).integers(-(2**31), 2**31, (301, 299)).astype("i4")
    fits.writeto("plain", values, checksum=True)
    fits.CompImageHDU(values).writeto("packed", checksum=True)
    assert sums(clstat, "plain", "packed") == (dict.fromkeys(["plain", "packed"], values.sum()), "")
    contents = bytearray(Path("plain").read_bytes())
    contents[2880 + values.nbytes - 1] ^= 1
    totals, notices = sums(clstat, write("edited", contents))
    assert totals == {"edited": fits.getdata("edited").sum()}
    assert notices.count("edited: the DATASUM is wrong") == 1


def test_colours_stay_apart(clstat):
    planes = np.array([VALUES, VALUES + 100, VALUES + 200], "i4")
    for name, cards in {"a": {"CTYPE3": "RGB"}, "b": {"COLORSPC": "RGB"}, "c": {}, "d": {}}.items():
        fits.writeto(name, planes, fits.Header(cards))
    assert clstat.run("reduce", "a", "b", "--axis", 0, "--op", "max", "-o", "named.fits").returncode == 0
    assert "--layout chw" in clstat.error("reduce", "c", "d", "--axis", 0, "--op", "max", "-o", "told.fits")
    clstat.output("reduce", "c", "d", "--layout", "chw", "--axis", 0, "--op", "max", "-o", "told.fits")
    for name in ["named.fits", "told.fits"]:
        np.testing.assert_array_equal(fits.getdata(name), planes)
        assert fits.getval(name, "NCOMBINE") == 2
    records = json_lines(clstat.run("stats", "named.fits", "told.fits", "--json").stdout)
    assert len(records) == 2
    for record in records:
        assert [channel["sum"] for channel in record["channels"]] == planes.sum((1, 2)).tolist()

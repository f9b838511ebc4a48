"""Reading CBF files, as fabio writes and reads them."""

import bz2
import re
from pathlib import Path

import fabio
import numpy as np
import pytest
from batch import assert_frames, assert_refused
from command import write
from reference import noise

PILATUS = {
    "_array_data.header_convention": "PILATUS_1.2",
    "_array_data.header_contents": "# Detector: PILATUS 100K, S/N 1-0001\r\n# Pixel_size 172e-6 m x 172e-6 m",
}


@pytest.fixture(autouse=True)
def needs_cbflib(needs):
    needs("CBF")


def cbf(name, image, header=None):
    fabio.cbfimage.CbfImage(image, dict(header or {})).write(name)
    return name


def counts():
    """With differences of one, two and four bytes, a gap, and a bad pixel."""
    image = noise((9, 11), "int32") % 2 ** np.arange(1, 23, 2, dtype="int32")
    image[4], image[0, 3] = -1, -2
    return image


def test_values_are_those_that_fabio_reads(clstat):
    names = [cbf("a.cbf", counts()), cbf("b.cbf", noise((9, 11), "uint16") // 4)]
    expected = {name: [fabio.open(name).data] for name in names}
    plain = Path("a.cbf").read_bytes()
    expected[write("a.cbf.bz2", bz2.compress(plain))] = [counts()]
    expected[write("no_digest.cbf", re.sub(rb"Content-MD5.*\n", b"", plain))] = [counts()]
    assert_frames(clstat, expected)


def test_a_detector_marks_gaps_and_bad_pixels_as_negative(clstat):
    eiger = {"_array_data.header_convention": "SLS_1.0", "_array_data.header_contents": "# Detector: Dectris 16M"}
    frames = np.ma.masked_less([counts()], 0)
    expected = {cbf("p.cbf", counts(), PILATUS): frames, cbf("e.cbf", counts(), eiger): frames}
    assert "negative" in assert_frames(clstat, expected)


def test_an_imgcif_describes_its_image_in_tables(clstat):
    tables = b"""_array_intensities.undefined_value -2
loop_
_array_structure_list.dimension
_array_structure_list.precedence
9 2
11 1
_array_data.data"""
    contents = re.sub(rb"X-Binary-Size-\w+-Dimension.*\n", b"", Path(cbf("a.cbf", counts())).read_bytes())
    write("a.cbf", contents.replace(b"_array_data.data", tables))
    assert_frames(clstat, {"a.cbf": np.ma.masked_equal([counts()], -2)})


def test_data_may_look_like_the_start_of_more_data(clstat):
    image = np.cumsum([[10, 59, 10, 12, 26, 4, -43, 0]], axis=1, dtype="int32")
    one = Path(cbf("a.cbf", image)).read_bytes()
    assert b"\n;\n\x0c\x1a\x04\xd5" in one
    assert_frames(
        clstat, {"a.cbf": [image], write("two.cbf", one + b"\r\n" + one.replace(b"data_a", b"data_b")): [image] * 2}
    )


def test_binary_data_without_a_mime_header_is_refused(clstat):
    whole = Path(cbf("a.cbf", counts())).read_bytes()
    boundary = b"\n--CIF-BINARY-FORMAT-SECTION--"
    start = whole.index(boundary) + 1
    damaged = [whole[:at] + b"x" + whole[at + 1 :] for at in range(start, start + len(boundary) - 1)]
    # Such data starts with its identifier, size and compression.
    bare = b"###CBF: VERSION 0.1\ndata_b\n_array_data.data\n;\n\x0c\x1a\x04\xd5" + bytes(24) + b"\n;\n"
    damaged += [bare, bare.replace(b"\n", b"\r"), whole + b"\r\n" + bare]
    assert_refused(clstat, {write(f"{n}.cbf", contents): "no MIME header" for n, contents in enumerate(damaged)})


def test_bad_files(clstat):
    whole = Path(cbf("a.cbf", counts())).read_bytes()
    start = whole.index(b"\x0c\x1a\x04\xd5") + 4
    unchecked = re.sub(rb"Content-MD5.*\n", b"", whole)

    def resized(contents, height):
        contents = contents.replace(b"Elements: 99", b"Elements: %d" % (11 * height))
        return contents.replace(b"Second-Dimension: 9", b"Second-Dimension: %d" % height)

    causes = {
        write("header.cbf", whole[:40]): "truncated",
        write("cut.cbf", whole[: start + 50]): "truncated",
        write("flipped.cbf", whole[:start] + bytes([whole[start] ^ 1]) + whole[start + 1 :]): "digest",
        write("sizes.cbf", whole.replace(b"Second-Dimension: 9", b"Second-Dimension: 8")): "claims 99 values",
        write("huge.cbf", resized(whole, 10**8)): "its header calls for 1100000000",
        write("long.cbf", resized(unchecked, 1)): "damaged",
        write("short.cbf", resized(unchecked, 10)): "truncated",
    }
    assert_refused(clstat, causes)

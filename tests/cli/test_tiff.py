"""TIFF files as tifffile and Pillow write them."""

import struct

import numpy as np
import pytest
import tifffile
from command import write
from PIL import Image
from reference import noise

SHAPE = (3, 37, 21)


@pytest.fixture(autouse=True)
def needs_tiff(needs):
    needs("TIFF")


@pytest.mark.parametrize(
    ("dtype", "channels", "options"),
    [
        ("u1", 1, {}),
        ("i1", 1, {"compression": "packbits"}),
        ("u2", 1, {"byteorder": ">", "rowsperstrip": 5}),
        ("u2", 3, {"planarconfig": "separate", "byteorder": ">", "bigtiff": True}),
        ("u2", 3, {"planarconfig": "separate", "tile": (16, 16), "compression": "zlib"}),
        ("u1", 3, {"tile": (16, 16)}),
        ("i2", 1, {"compression": "lzw", "predictor": True, "byteorder": ">", "rowsperstrip": 8}),
        ("u4", 1, {"compression": "zstd", "bigtiff": True}),
        ("i4", 1, {"tile": (32, 16), "byteorder": ">"}),
        ("f2", 1, {}),
        ("f4", 1, {"compression": "zlib", "predictor": True}),
        ("f8", 1, {"byteorder": ">"}),
    ],
)
def test_every_value(clstat, dtype, channels, options):
    frames = noise(SHAPE + (channels,) * (channels > 1), dtype)
    stored = np.moveaxis(frames, -1, 1) if "planarconfig" in options else frames
    tifffile.imwrite("a.tif", stored, photometric="rgb" if channels > 1 else "minisblack", **options)
    clstat.assert_reads("a.tif", frames)


def test_wide_and_packed_integers(clstat):
    values = noise(SHAPE[1:], "u2")
    for array, options in [
        (values.astype("i8") - 7, {}),
        (values.astype("u8") << 30, {"compression": "zlib"}),
        (values >> 4, {"bitspersample": 12}),
        (values > 30000, {}),
    ]:
        tifffile.imwrite("a.tif", array, **options)
        clstat.assert_reads("a.tif", array[None])


def test_jpeg_compression(clstat):
    tifffile.imwrite("a.tif", noise((48, 32, 3), "u1"), compression="jpeg")
    clstat.assert_reads("a.tif", np.asarray(Image.open("a.tif"))[None])


def test_thumbnails_are_no_frames(clstat):
    frames = noise(SHAPE, "u2")
    with tifffile.TiffWriter("a.tif") as file:
        for frame in frames:
            file.write(frame[::4, ::4], subfiletype=1)
            file.write(frame)
    clstat.assert_reads("a.tif", frames)


@pytest.mark.parametrize(("compression", "cause"), [(1, "truncated"), (8, "do not hold"), (34925, "the limit")])
def test_header_that_claims_too_much(clstat, compression, cause):
    tags = {256: 2**20, 257: 2**20, 258: 8, 259: compression, 262: 1, 273: 8, 278: 2**20, 279: 4}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    write("a.tif", b"II*\0" + struct.pack("<IIH", 12, 0, len(tags)) + entries + bytes(4))
    assert cause in clstat.error("stats", "a.tif")

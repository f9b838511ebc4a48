"""Reading PNG files."""

import struct
import zlib

import numpy as np
import pytest
from command import write
from PIL import Image
from reference import channels_of, noise, statistics

COLOUR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}
# Each pass of Adam7: first row, first column, row step, column step.
ADAM7 = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2), (1, 0, 2, 1)]


@pytest.fixture(autouse=True)
def needs_png(needs):
    needs("PNG")


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def encode(image, depth, interlaced=False, extra=b"", size=None):
    """Pillow writes neither 16-bit colour, nor 2- and 4-bit grey, nor interlaced files."""

    def pack(row):
        bits = (row.reshape(-1, 1).astype(int) >> np.arange(depth)[::-1]) & 1
        return b"\0" + np.packbits(bits).tobytes()

    passes = [image[y::down, x::across] for y, x, down, across in ADAM7] if interlaced else [image]
    rows = b"".join(pack(row) for part in passes for row in part if row.size)
    height, width = size or image.shape[:2]
    header = struct.pack(">IIBBBBB", width, height, depth, COLOUR_TYPES[image.shape[2]], 0, 0, interlaced)
    parts = [chunk(b"IHDR", header), extra, chunk(b"IDAT", zlib.compress(rows)), chunk(b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(parts)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("depth", [8, 16])
def test_stored_values(clstat, depth, channels):
    image = noise((11, 19, channels), f"uint{depth}")
    gamma = chunk(b"gAMA", struct.pack(">I", 25000))
    files = write("a.png", encode(image, depth, extra=gamma)), write("b.png", encode(image, depth, interlaced=True))
    assert channels_of(clstat.json("stats", *files)) == [statistics(image)] * 2


@pytest.mark.parametrize("depth", [1, 2, 4])
def test_shallow_grey_is_scaled(clstat, depth):
    image = noise((11, 19, 1), "uint8") >> (8 - depth)
    records = clstat.json("stats", write("a.png", encode(image, depth)))
    assert channels_of(records) == [statistics(image * (255 // (2**depth - 1)))]


def test_transparent_grey_adds_no_channel(clstat):
    image = noise((11, 19, 1), "uint8") >> 4
    records = clstat.json("stats", write("a.png", encode(image, 4, extra=chunk(b"tRNS", b"\0\3"))))
    assert channels_of(records) == [statistics(image * 17)]


@pytest.mark.parametrize("channels", [3, 4])
def test_palette_is_expanded(clstat, channels):
    indices, palette = noise((11, 19), "uint8") % 16, noise((16, channels), "uint8")
    image = Image.fromarray(indices)
    image.putpalette(palette[:, :3].tobytes())
    image.save("a.png", bits=4, **({"transparency": palette[:, 3].tobytes()} if channels == 4 else {}))
    assert channels_of(clstat.json("stats", "a.png")) == [statistics(palette[indices])]


def test_highly_compressed(clstat):
    Image.new("L", (3_000_000, 2), 0).save("a.png", compress_level=9)
    assert clstat.json("stats", "a.png")[0]["channels"][0]["count"] == 6_000_000


def test_flipped_bit(clstat):
    contents = bytearray(encode(noise((11, 19, 1), "uint8"), 8))
    contents[100] ^= 1
    assert "a.png: cannot decode the PNG: IDAT" in clstat.error("stats", write("a.png", contents))


@pytest.mark.parametrize(
    ("size", "cause"),
    [((2**31 - 1, 2**31 - 1), "cannot hold the 2147483647x2147483647 pixels"), ((3, 2), "Not enough image data")],
)
def test_header_that_claims_too_much(clstat, size, cause):
    assert cause in clstat.error("stats", write("a.png", encode(noise((2, 2, 1), "uint8"), 8, size=size)))


def test_flaws_in_ancillary_chunks_are_passed_over(clstat):
    image = noise((11, 19, 3), "uint8")
    flaws = {
        "checksum": chunk(b"tEXt", b"a\0b")[:-1] + b"?",
        "length": chunk(b"pHYs", b"\0"),
        "profile": chunk(b"iCCP", b"a\0\0not deflated"),
        "exif": chunk(b"eXIf", b"MM\0*\xff\xff\xff\xff"),
        "huge": chunk(b"prVt", bytes(9 << 20)),
    }
    assert clstat.assert_reads_all({write(n, encode(image, 8, extra=flaw)): [image] for n, flaw in flaws.items()}) == ""

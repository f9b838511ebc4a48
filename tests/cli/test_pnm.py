"""Reading PGM, PPM, PAM and PFM files."""

import numpy as np
import pytest
from command import write
from PIL import Image
from reference import channels_of, noise, statistics


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
@pytest.mark.parametrize("magic", ["P2", "P3", "P5", "P6"])
def test_variants(clstat, magic, dtype):
    frames = noise((2, 30, 41, 3 if magic in ["P3", "P6"] else 1), dtype)

    def encode(image):
        plain = " ".join(map(str, image.flat)).encode() + b"\n"
        binary = image.astype(image.dtype.newbyteorder(">")).tobytes()
        return f"{magic}\n41 30\n{np.iinfo(dtype).max}\n".encode() + (plain if magic in ["P2", "P3"] else binary)

    records = clstat.json("stats", write("one", encode(frames[0])), write("two", b"".join(map(encode, frames))))
    assert {(record["width"], record["height"], record["dtype"]) for record in records} == {(41, 30, dtype)}
    assert channels_of(records) == [statistics(frames[i]) for i in [0, 0, 1]]


@pytest.mark.parametrize(
    "contents",
    [
        b"P5 3 1 255\n\n #",
        b"P5\n# 9 9\n3#width\n\t1\n255#maximum\n\n #",
        b"P5\r\n3 1\r\n255\r\n\n #",
        b"P5\r3 1\r255\r\n #",
        b"P5 3 1 40\n\n #\n",
        b"P5 3 1 1000\n\0\n\0 \0#",
        b"P2\r\n# plain\r\n3 1\r\n99\r\n010 # ten\r\n32\t35",
    ],
    ids=["bare", "comments", "crlf", "cr", "unscaled", "16-bit", "plain"],
)
def test_spellings(clstat, contents):
    """The pixels are those that look like white space and a comment."""
    assert channels_of(clstat.json("stats", write("a.pgm", contents))) == [statistics(np.uint8([[10, 32, 35]]))]


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"P5 0 1 255\n", "the width at byte 3 must be a whole number from 1"),
        (b"P5 1 -1 255\n1", "the height at byte 5"),
        (b"P5 1 99999999999999999999999 255\n1", "the height at byte 5"),
        (b"P5 1 1 65536\n11", "the maximum value at byte 7"),
        (b"P5 2 2", "truncated: it ends where the maximum value should be"),
        (b"P6 2000000000 2000000000 65535\n1", "truncated: it has 32 bytes but its header calls for 2^64 or more"),
        (b"P2 2000000000 2000000000 255\n1", "truncated: it ends where a pixel value should be"),
        (b"P2 2 1 9\n1 10", "a pixel value at byte 11 must be a whole number from 0 to 9"),
        (b"P2 2 1 9\n1 2.5", "a pixel value at byte 11"),
        (b"P5 1 1 4095\n\xff\x0f", "it holds the value 65295 but its header allows at most 4095"),
        (b"P5 1 1 255\n1234", "ends at byte 12, but the file has 15 bytes"),
        (b"P2 1 1 255\n1 2", "ends at byte 13"),
        (b"P7\nWIDTH 1\nHEIGHT 1\nENDHDR\n1", "needs WIDTH, HEIGHT, DEPTH and MAXVAL"),
        (b"Pf 1 1 0.0\n1234", "its scale must be a number other than 0"),
        (b"P5 1 1 255\n1P5 2 1 255\n12", "frame 1 differs from frame 0"),
    ],
)
def test_damaged(clstat, contents, cause):
    message = clstat.error("stats", write("a.pgm", contents))
    assert "a.pgm: " in message
    assert cause in message


def test_floats_named_fields_and_spare_bytes(clstat):
    grey, colour, deep = noise((5, 7), "u1"), noise((5, 7, 3), "u2").astype("f4") / 4, noise((5, 7, 2), "u2") >> 4
    Image.fromarray(colour[..., 0]).save("grey.pfm")
    fields = b"P7\n# 12 bits\nWIDTH 7\nHEIGHT 5\nDEPTH 2\nMAXVAL 4095\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n"
    expected = {
        "grey.pfm": [colour[..., 0]],
        write("colour.pfm", b"PF\n7 5\n1.0\n" + colour[::-1].astype(">f4").tobytes()): [colour],
        write("a.pam", (fields + deep.astype(">u2").tobytes()) * 2): [deep, deep],
        write("spare.pgm", b"P5 7 5 255\n" + grey.tobytes() + b"P"): [grey],
        write("padded.pgm", b"P5 7 5 255\n" + grey.tobytes() + bytes(18)): [grey],
    }
    assert clstat.assert_reads_all(expected) == ""


def test_text_is_no_picture(clstat):
    texts = [b"P1,P2\n3,4\n", b"P2 results\n", b"PH\n7.1\n", b"P7 was late\n", b"qoif or png?\n", b"SDPX notes\n"]
    clstat.assert_refuses_all({write(f"{i}.txt", text): "not an image" for i, text in enumerate(texts)})

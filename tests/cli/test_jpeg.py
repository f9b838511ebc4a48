"""Reading JPEG files."""

import io
import struct

import numpy as np
import pytest
from command import write
from PIL import Image
from reference import channels_of, noise, statistics


@pytest.fixture(autouse=True)
def needs_jpeg(needs):
    needs("JPEG")


def encode(mode, **options):
    contents = io.BytesIO()
    Image.fromarray(noise((35, 51, 3), "uint8")).convert(mode).save(contents, "JPEG", **options)
    return contents.getvalue()


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("mode", ["L", "RGB", "CMYK"])
def test_agrees_with_pillow(clstat, mode, progressive):
    records = clstat.json("stats", write("a.jpg", encode(mode, progressive=progressive)))
    assert channels_of(records) == [statistics(np.asarray(Image.open("a.jpg")))]


def test_data_after_the_image_is_left_alone(clstat):
    records = clstat.json("stats", write("a.jpg", encode("L") + b"a camera's notes"))
    assert channels_of(records) == [statistics(np.asarray(Image.open("a.jpg")))]


def test_highly_compressed(clstat):
    Image.new("L", (2048, 2048), 128).save("a.jpg", progressive=True)
    assert clstat.json("stats", "a.jpg")[0]["channels"][0]["sum"] == 128 * 2048**2


def test_missing_data_is_not_filled_in(clstat):
    contents = encode("RGB")
    message = clstat.error("stats", write("a.jpg", contents[:-300] + contents[-2:]))
    assert "a.jpg: cannot decode the JPEG: Corrupt JPEG data" in message


def test_header_that_claims_too_much(clstat):
    contents = encode("L").replace(struct.pack(">HH", 35, 51), struct.pack(">HH", 60000, 60000), 1)
    assert "cannot hold the 60000x60000 pixels" in clstat.error("stats", write("a.jpg", contents))

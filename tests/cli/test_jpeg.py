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


def pictures(count, size=(24, 16), **options):
    """Their bytes, and their pixels."""
    files = [io.BytesIO() for _ in range(count)]
    for file, frame in zip(files, noise((count, *size[::-1], 3), "u1"), strict=True):
        Image.fromarray(frame).save(file, "JPEG", **options)
    return [file.getvalue() for file in files], [np.asarray(Image.open(file)) for file in files]


def test_frames_attachments_and_harmless_flaws(clstat):
    plain, frames = pictures(5)
    exif = Image.Exif()
    exif[271] = "a maker"
    photos, _ = pictures(5, exif=exif)
    (preview,), _ = pictures(1, (8, 8))
    first, *others = map(Image.fromarray, noise((5, 16, 24, 3), "u1"))
    first.save("stereo.mpo", save_all=True, append_images=others[:1])
    first.save("phone.jpg", "MPO", save_all=True, append_images=[first.resize((8, 8))])
    expected = {
        write("a.mjpeg", b"".join(plain)): frames,
        write("padded.mjpeg", b"\0\0\0".join(plain)): frames,
        write("photos.mjpeg", b"".join(photos)): frames,
        "a.mjpeg[3]": frames[3:4],
        "stereo.mpo": frames[:1],
        "stereo.mpo[*]": frames[:2],
        "phone.jpg": frames[:1],
        write("trailer.jpg", photos[0] + b"a maker's notes" + photos[1] + preview): frames[:1],
        write("zeros.jpg", plain[0].replace(b"\xff\xdb", b"\0\0\xff\xdb")): frames[:1],
        write("late_zeros.jpg", plain[0][:-2] + bytes(40) + plain[0][-2:]): frames[:1],
    }
    notices = clstat.assert_reads_all(expected).splitlines()
    assert [line.split(": ")[1] for line in notices if "passing over" in line] == ["stereo.mpo", "trailer.jpg"]


def test_no_frame_is_lost_in_silence(clstat):
    (a, b, c), _ = pictures(3)
    (small,), _ = pictures(1, (8, 8))
    causes = {
        write("cut", a + b + c[:-20]): "frame 2 has no end",
        write("headless", a + b[2:] + c): "what follows frame 0 is no picture",
        write("last_headless", a + b + c[2:]): "last frame has no start",
        write("resized", a + b + small): "frame 2 differs from frame 0",
        write("left_over", a[:-2] + b"\1\2" * 20 + a[-2:]): "extraneous bytes",
        "resized[3]": "no such picture; the file has 3",
    }
    clstat.assert_refuses_all(causes)

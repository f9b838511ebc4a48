"""WebP, animations, and the still formats that FFmpeg decodes."""

import struct
from pathlib import Path

import numpy as np
from command import ffmpeg, write
from PIL import Image
from reference import noise

RGB, RGBA, GREY = noise((10, 18, 3), "u1"), noise((10, 18, 4), "u1"), noise((10, 18), "u1")


def saved(name, image, **options):
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(name, **options)
    return name


def moving_box():
    """Encoders store only what changes, with holes for the rest."""
    frames = np.stack([RGB // 128 * 255] * 4)
    for i, frame in enumerate(frames):
        frame[3:6, 4 * i : 4 * i + 3] = 60 * i
    return frames


def animated(name, frames, mode="RGB", **options):
    first, *others = (Image.fromarray(frame).convert(mode, palette=Image.Palette.ADAPTIVE) for frame in frames)
    return saved(name, first, save_all=True, append_images=others, duration=40, **options)


def test_webp(clstat, needs):
    needs("WebP")
    exact = {"lossless": True, "exact": True}
    clear = np.stack([RGBA | 1, RGBA[::-1] | 1])
    expected = {
        saved("lossless.webp", RGB, **exact): [RGB],
        saved("alpha.webp", RGBA, **exact): [RGBA],
        saved("lossy.webp", RGB): [np.asarray(Image.open("lossy.webp"))],
        animated("moving.webp", moving_box(), **exact): moving_box(),
        animated("clear.webp", clear, "RGBA", **exact): clear,
    }
    assert clstat.assert_reads_all(expected) == ""


def test_animations_and_palettes(clstat, needs):
    needs("video")
    frames, palette = moving_box(), Image.fromarray(RGB).quantize(20)
    expected = {
        animated("a.png", frames): frames,
        animated("palette.png", frames[[1, 1]], "P", default_image=True): frames[1:2],
        animated("poster.png", frames, default_image=True): frames[1:],
        animated("a.gif", frames): frames,
        write("padded.gif", Path("a.gif").read_bytes() + bytes(7)): frames,
        saved("palette.bmp", palette): [np.asarray(palette.convert("RGB"))],
        saved("grey.bmp", GREY): [GREY],
        saved("bits.bmp", GREY > 99): [np.uint8(255) * (GREY > 99)],
    }
    assert clstat.assert_reads_all(expected) == ""
    (record,) = clstat.json("stats", saved("clear.gif", palette, transparency=3))
    assert record["channels"][3]["nonzero"] == np.count_nonzero(np.asarray(palette) != 3)


def test_stored_values_and_truncation(clstat, needs):
    needs("video")
    deep, signed = noise((10, 18, 3), "u2") >> 6, noise((10, 18), "i2")
    planes = deep.transpose(2, 0, 1)[[1, 2, 0]]
    floats = planes.astype("<f4") / 4 - 20
    sources = {"gbrp10le": planes, "gbrpf32le": floats, "rgb24": RGB}
    inputs = [
        f"-f rawvideo -s 18x10 -pix_fmt {kind} -i {write(kind, data.tobytes())}" for kind, data in sources.items()
    ]
    outputs = "-map 0 a.dpx -map 1 a.exr -map 2 a.ras -map 2 a.xwd -map 2 a.jls"
    ffmpeg(*" ".join([*inputs, outputs]).split())
    # The same codes, with the sign bit set in the header, stand for values that are 32768 lower.
    codes = bytearray(Path(saved("signed.j2k", signed.view("u2") ^ 0x8000, no_jp2=True)).read_bytes())
    codes[42] |= 0x80
    expected = {
        "a.dpx": [deep],
        "a.exr": [deep.astype("f4") / 4 - 20],
        **{name: [RGB] for name in ["a.ras", "a.xwd", "a.jls"]},
        **{saved(f"a.{kind}", RGB): [RGB] for kind in ["tga", "sgi", "qoi", "pcx", "jp2", "dds"]},
        saved("runs.tga", RGBA, rle=True): [RGBA],
        write("signed.j2k", codes): [signed],
    }
    assert clstat.assert_reads_all(expected) == ""
    cut = {write(f"cut_{name}", Path(name).read_bytes()[:-30]) for name in expected}
    clstat.assert_refuses_all(dict.fromkeys(cut, "truncated"))


def exr(name, planes):
    """Writes uncompressed float32 channels, by their names."""
    planes = dict(sorted(planes.items()))
    height, width = GREY.shape
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    attributes = {
        b"compression\0compression": b"\0",
        b"channels\0chlist": b"".join(key.encode() + struct.pack("<x4i", 2, 0, 1, 1) for key in planes) + b"\0",
        b"dataWindow\0box2i": window,
        b"displayWindow\0box2i": window,
        b"lineOrder\0lineOrder": b"\0",
    }
    head = b"".join(key + struct.pack("<xi", len(value)) + value for key, value in attributes.items())
    head = b"v/1\1\2\0\0\0" + head + b"\0"
    rows = np.stack(list(planes.values()), axis=1).astype("<f4")
    lines = [struct.pack("<2i", y, row.nbytes) + row.tobytes() for y, row in enumerate(rows)]
    offsets = len(head) + 8 * height + len(lines[0]) * np.arange(height, dtype="<i8")
    return write(name, head + offsets.tobytes() + b"".join(lines))


def test_an_exr_loses_no_channel_in_silence(clstat, needs):
    needs("video")
    colours = dict(zip("RGB", RGB.transpose(2, 0, 1), strict=True))
    expected = {
        exr("plain.exr", colours): [RGB.astype("f4")],
        exr("depth.exr", colours | {"Z": GREY}): [RGB.astype("f4")],
        exr("layers.exr", {"Y": GREY, "normal.X": GREY // 2, "normal.Y": GREY // 3}): [GREY.astype("f4")],
    }
    assert clstat.assert_reads_all(expected).splitlines() == [
        "clstat: depth.exr: passing over 1 channel that FFmpeg does not read: Z",
        "clstat: layers.exr: passing over 2 channels that FFmpeg does not read, such as normal.X",
    ]
    assert "beside its colours" in clstat.error("stats", exr("both.exr", colours | {"Y": GREY}))

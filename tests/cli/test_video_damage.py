"""Damage in a video is an error, a clean cut is not, and a false header takes no memory."""

import io
import struct
from pathlib import Path

import numpy as np
import pytest
from command import ffmpeg, write
from PIL import Image
from reference import noise

SOURCE = ["-f", "lavfi", "-i", "testsrc2=size=64x48:rate=25:duration=1"]
X265 = "-c:v libx265 -preset ultrafast -x265-params log-level=0"


@pytest.fixture(autouse=True)
def needs_video(needs):
    needs("video")


def encode(options):
    ffmpeg(*SOURCE, *(word for name, text in options.items() for word in [*text.split(), name]))
    return {name: Path(name).read_bytes() for name in options}


def test_truncated(clstat):
    options = dict.fromkeys(["late.mp4", "a.mkv", "a.avi", "a.y4m", "a.ts", "a.mxf", "a.ogv", "a.gif", "a.apng"], "")
    files = encode(options | {"early.mp4": "-movflags faststart", "a.nut": "-c:v rawvideo"})
    clstat.assert_refuses_all({write(n, data[: len(data) * 7 // 8 | 1]): "truncated" for n, data in files.items()})


def test_damaged(clstat):
    lose = r"-bsf:v noise=drop=eq(n\,5)"
    files = encode(
        {
            "ffv1.mkv": "-c:v ffv1 -level 3 -slicecrc 1",
            "hevc.mkv": f"{X265}:bframes=0 {lose}",
            "h264.mkv": f"-c:v libx264 -bf 0 {lose}",
            "hevc.ts": X265,
            "mpeg4.m4v": "-c:v mpeg4 -f m4v",
        }
    )
    flipped = bytearray(files["ffv1.mkv"])
    flipped[len(flipped) // 2] ^= 4
    packets = [files["hevc.ts"][i : i + 188] for i in range(0, len(files["hevc.ts"]), 188)]
    lost = [i for i, packet in enumerate(packets) if packet[1:3] == b"\1\0"][-2]
    causes = {
        write("ffv1.mkv", flipped): "CRC mismatch",
        "hevc.mkv": "Could not find ref",
        "h264.mkv": "damaged",
        write("hevc.ts", b"".join(packets[:lost] + packets[lost + 1 :])): "a packet is incomplete",
        write("mpeg4.m4v", files["mpeg4.m4v"][:-50]): "damaged",
    }
    clstat.assert_refuses_all(causes)


def test_a_cut_at_an_open_gop_is_whole(clstat):
    options = {
        "h264.ts": "-c:v libx264 -x264-params open-gop=1:keyint=8:b-adapt=0:bframes=2",
        "hevc.ts": f"{X265}:keyint=8:b-adapt=0:bframes=2",
        "mpeg2.ts": "-c:v mpeg2video -g 9 -bf 2",
    }
    expected = {}
    for name, data in encode(options).items():
        # The tables, and all from a packet within the first GOP on.
        starts = [i for i in range(0, len(data), 188) if data[i + 1 : i + 3] == b"\x41\0"]
        write(f"cut_{name}", data[: starts[0]] + data[starts[3] :])
        whole = np.frombuffer(ffmpeg("-i", name, "-pix_fmt", "rgb24", "-f", "rawvideo", "-"), "u1")
        expected[f"cut_{name}"] = whole.reshape(25, 48, 64, 3)[9 if name == "mpeg2.ts" else 8 :]
    assert "so it is read from its first key frame" in clstat.assert_reads_all(expected)


def test_a_frame_that_its_bytes_cannot_hold_is_not_decoded(clstat, needs):
    needs("WebP")
    codecs = ["mjpeg", "huffyuv", "png", "utvideo", "magicyuv"]
    files = encode({f"{codec}.avi": f"-frames:v 1 -c:v {codec}" for codec in codecs})
    for name, options in {"BMP": {}, "GIF": {}, "TGA": {}, "QOI": {}, "WEBP": {}, "WebP": {"lossless": True}}.items():
        Image.fromarray(noise((48, 64, 3), "u1")).save(file := io.BytesIO(), name, **options)
        files[name] = file.getvalue()
    for name, data in files.items():
        for layout in ["<II", ">II", "<HH"]:
            data = data.replace(struct.pack(layout, 64, 48), struct.pack(layout, 15000, 15000))
        data = data.replace(struct.pack(">HH", 48, 64), struct.pack(">HH", 15000, 15000))
        write(name, data.replace(struct.pack("<BI", 47, 63 | 47 << 14), struct.pack("<BI", 47, 14999 | 14999 << 14)))
    clstat.assert_refuses_all(dict.fromkeys(files, "its header claims more pixels than its bytes can hold"))
    assert clstat.peak_bytes("stats", *files, status=1) < 400 << 20

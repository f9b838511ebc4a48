"""Video files, against the ffmpeg command, and the rule that only local files are opened."""

import socket

import numpy as np
import pytest
from command import ffmpeg, write
from PIL import Image

SOURCE = ["-f", "lavfi", "-i", "testsrc2=size=64x48:rate=12:duration=1"]


@pytest.fixture(autouse=True)
def needs_video(needs):
    needs("video")


def decoded(name):
    raw = ffmpeg("-i", name, "-vsync", "passthrough", "-pix_fmt", "rgb24", "-f", "rawvideo", "-")
    return np.frombuffer(raw, "u1").reshape(-1, 48, 64, 3)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", "-c:v libx264 -colorspace bt709"),
        ("a.avi", "-c:v mjpeg"),
        ("a.ts", "-c:v mpeg2video -bf 2"),
        ("a.webm", "-c:v libvpx"),
    ],
)
def test_colour(clstat, name, options):
    ffmpeg(*SOURCE, *options.split(), name)
    assert len(decoded(name)) == 12
    clstat.assert_reads(name, decoded(name))


def test_cut_without_encoding_again(clstat):
    ffmpeg(*SOURCE, "whole.mp4")
    ffmpeg("-ss", "0.4", "-i", "whole.mp4", "-c", "copy", "a.mp4")
    assert len(decoded("a.mp4")) < 12
    clstat.assert_reads("a.mp4", decoded("a.mp4"))
    clstat.assert_reads("a.mp4", decoded("a.mp4")[1::3], "--frames", "1::3")


def test_only_local_files_are_opened(clstat, needs):
    needs("FITS")
    ffmpeg(*SOURCE, "real.mp4")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/a"
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}.ts\n#EXT-X-ENDLIST\n"
        causes = {
            f"{url}.mp4": "only local files",
            f"{url}.fits": "only local files",
            f"{url}.fits[1]": "only local files",
            "concat:real.mp4|real.mp4": "No such file",
            write("list.m3u8", playlist.encode()): "playlist",
            write("list.mp4", playlist.encode()): "playlist",
            write("script.mp4", b"ffconcat version 1.0\nfile real.mp4\n"): "playlist",
        }
        lines = clstat.error("stats", *causes).splitlines()
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    for (name, cause), line in zip(causes.items(), lines, strict=True):
        assert line.startswith(f"clstat: {name}: ")
        assert cause in line


@pytest.mark.parametrize(
    ("kind", "mode", "options"), [("BMP", "1", {}), ("GIF", "L", {}), ("WEBP", "L", {"lossless": True})]
)
def test_a_large_flat_picture_in_few_bytes_is_read(clstat, kind, mode, options):
    Image.new(mode, (4200, 4100)).save("flat", kind, **options)
    (record,) = clstat.json("stats", "flat", "--roi", "4199,4099,1,1")
    assert record["channels"][0]["max"] == 0

"""Which values, channels and streams a video gives."""

import pytest
from command import ffmpeg, write
from reference import noise


@pytest.fixture(autouse=True)
def needs_video(needs):
    needs("video")


def encode(videos):
    """For each name, the bytes of its frames of 34x32, their pixel format, and the encoder's options."""
    inputs, outputs = [], []
    for number, (name, (frames, pixels, options)) in enumerate(videos.items()):
        inputs += ["-f", "rawvideo", "-s", "34x32", "-pix_fmt", pixels, "-i", write(f"{name}.raw", frames.tobytes())]
        outputs += ["-map", number, *options.split(), name]
    ffmpeg(*inputs, *outputs)


def test_stored_values(clstat):
    deep, colour = noise((2, 32, 34), "u2"), noise((2, 32, 34, 3), "u2") >> 6
    shallow = (deep >> 8).astype("u1")
    videos = {
        "be.nut": ((deep >> 4).astype(">u2"), "gray12be", "-c copy"),
        "le.mkv": (deep >> 4, "gray12le", "-c:v ffv1"),
        "bayer16.nut": (deep.astype(">u2"), "bayer_rggb16be", "-c copy"),
        "bayer8.nut": (shallow, "bayer_grbg8", "-c copy"),
        "rgb10.mkv": (colour.transpose(0, 3, 1, 2)[:, [1, 2, 0]], "gbrp10le", "-c:v ffv1"),
        "h264.mp4": (shallow, "gray", "-c:v libx264 -qp 0"),
        "h264.ts": (deep >> 6, "gray10le", "-c:v libx264 -qp 0"),
        "jpeg2000.mov": (deep >> 4, "gray12le", "-c:v libopenjpeg"),
        "float.mov": (deep.astype("f4") / 8, "grayf32le", "-c:v exr"),
    }
    encode(videos)
    expected = {name: frames.astype(frames.dtype.newbyteorder("=")) for name, (frames, _, _) in videos.items()}
    notices = clstat.assert_reads_all(expected | {"rgb10.mkv": colour}).splitlines()
    assert [line.split(": ", 1)[1] for line in notices] == [
        "bayer16.nut: its Bayer mosaic (rggb) is read as one channel",
        "bayer8.nut: its Bayer mosaic (grbg) is read as one channel",
    ]


def test_brackets_choose_streams(clstat):
    frames = noise((5, 32, 34), "u1")
    raw = "-f rawvideo -s 34x32 -pix_fmt gray -i"
    inputs = f"{raw} {write('left', frames[:3].tobytes())} {raw} {write('right', frames[3:].tobytes())}"
    streams = "-map 2 -map 0 -map 1 -c:v ffv1 -metadata:s:v:1 title=Right"
    ffmpeg(*f"{inputs} -f lavfi -i anullsrc=d=0.1 -c:a flac {streams} a.mkv".split())
    expected = {"a.mkv": frames[:3], "a.mkv[1]": frames[3:], "a.mkv[right]": frames[3:], "a.mkv[*]": frames}
    (notice,) = clstat.assert_reads_all(expected).splitlines()
    assert "a.mkv: taking video stream 0 of its 2" in notice
    assert "no such video stream; the file has 2" in clstat.error("stats", "a.mkv[2]")

"""Video that is written, against ffprobe and the ffmpeg command."""

import json
import subprocess

import numpy as np
import pytest
from command import ffmpeg, full_only, save, write
from reference import noise

TIMES = [0, 0.04, 0.2, 0.24, 0.88, 1.0, 1.76]


@pytest.fixture(autouse=True)
def needs_video(needs):
    needs("video")


def decoded(name, pixels, like):
    raw = ffmpeg("-i", name, "-vsync", "passthrough", "-pix_fmt", pixels, "-f", "rawvideo", "-")
    return np.frombuffer(raw, like.dtype).reshape(-1, *like.shape[1:])


def probed(name):
    """The stream's fields, with the frames' times and the file's duration."""
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_format", "-show_packets", name]
    found = json.loads(subprocess.check_output(command))
    times = sorted(float(packet.get("pts_time", packet.get("dts_time"))) for packet in found["packets"])
    return found["streams"][0] | {"times": times, "length": float(found["format"]["duration"])}


def denoised(clstat, source, output, *options):
    """Far below the noise, denoising writes its input as it is."""
    result = clstat.run("denoise", source, "--patch", 1, "--window", 1, "--sigma", 1e-6, "-o", output, *options)
    assert result.returncode == 0, result.stderr
    return result.stderr


@pytest.mark.parametrize(
    ("name", "dtype", "shape", "pixels"),
    [("a.mkv", "u1", (9, 13, 3), "rgb24"), ("a.AVI", "u2", (9, 13), "gray16le")],
)
def test_lossless(clstat, name, dtype, shape, pixels):
    frames = noise((5, *shape), dtype)
    assert denoised(clstat, save("a.npy", frames), name) == ""
    np.testing.assert_array_equal(decoded(name, pixels, frames), frames)


def test_depth_and_rate_are_kept(clstat):
    frames = noise((5, 9, 13), "u2") >> 4
    raw = f"-f rawvideo -s 13x9 -pix_fmt gray12le -r 30000/1001 -i {write('a.raw', frames.tobytes())}"
    ffmpeg(*f"{raw} -c:v ffv1 in.mkv".split())
    denoised(clstat, "in.mkv", "a.mkv", "--frames", "::2")
    found = probed("a.mkv")
    assert (found["pix_fmt"], found["avg_frame_rate"]) == ("gray12le", "15000/1001")
    np.testing.assert_array_equal(decoded("a.mkv", "gray12le", frames), frames[::2])


def make_phone_video():
    """Of 1.8 s at a variable rate, on its side, with wide pixels and HLG's tags. Returns the upright frames."""
    ticks = "+".join(rf"{round(25 * time)}*eq(N\,{i})" for i, time in enumerate(TIMES))
    tags = "-color_primaries bt2020 -color_trc arib-std-b67 -colorspace bt2020nc"
    source = f"-f lavfi -i testsrc2=size=48x32:duration=0.28 -vf setpts={ticks},setsar=4/3 -vsync passthrough"
    ffmpeg(*f"{source} {tags} -bf 0 stored.mp4".split())
    ffmpeg("-i", "stored.mp4", "-c", "copy", "-metadata:s:v", "rotate=90", "in.mp4")
    return decoded("in.mp4", "rgb24", np.empty((0, 48, 32, 3), "u1"))


def test_description_is_kept(clstat):
    shown = make_phone_video()
    denoised(clstat, "in.mp4", "a.mkv")
    np.testing.assert_array_equal(decoded("a.mkv", "rgb24", shown), shown)
    notices = denoised(clstat, "in.mp4", "a.mp4", "--frames", "1::2", "--no-rotate")
    assert "a.mp4: this format holds only 8-bit colours, with lossy compression" in notices
    assert np.abs(decoded("a.mp4", "rgb24", shown).astype(int) - shown[1::2]).mean() < 4

    upright, stepped = probed("a.mkv"), probed("a.mp4")
    assert (upright["times"], upright["length"], upright["sample_aspect_ratio"]) == (TIMES, 1.8, "3:4")
    assert (stepped["times"], stepped["length"], stepped["sample_aspect_ratio"]) == ([0, 0.2, 0.96], 1.76, "4:3")
    assert stepped["side_data_list"] == probed("in.mp4")["side_data_list"]
    for found, matrix in [(upright, "gbr"), (stepped, "bt2020nc")]:
        tags = found["color_primaries"], found["color_transfer"], found["color_space"]
        assert tags == ("bt2020", "arib-std-b67", matrix)


@full_only
def test_avi_keeps_a_variable_rate(clstat):
    make_phone_video()
    assert "AVI has no colour tags" in denoised(clstat, "in.mp4", "a.avi")
    found = probed("a.avi")
    assert (found["times"], found["length"], found["sample_aspect_ratio"]) == (TIMES, 1.8, "3:4")


@full_only
def test_tags_are_neither_invented_nor_left_false(clstat):
    ffmpeg("-f", "lavfi", "-i", "testsrc2=size=48x32:duration=0.2", "in.mp4")
    denoised(clstat, "in.mp4", "a.mp4")
    assert "color_space" not in probed("a.mp4")
    assert clstat.run("reduce", "in.mp4", "--axis", "c", "--op", "max", "-o", "grey.mkv").returncode == 0
    found = probed("grey.mkv")
    assert (found["pix_fmt"], found.get("color_range"), found["length"]) == ("gray", None, 0.2)

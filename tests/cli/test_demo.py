"""`clstat demo`."""

import re
from pathlib import Path

import numpy as np
import pytest
from command import json_lines
from PIL import Image
from reference import channels_of, statistics

PHOTO = np.asarray(Image.open(Path(__file__).resolve().parents[2] / "tools/clstat/demo/coffee.ppm"))


def test_names_the_device_and_prints_exact_statistics(clstat):
    (device,) = [device["name"] for device in clstat.json("devices") if device["selected"]]
    expected = statistics(PHOTO)

    text = clstat.output("demo")
    assert f"Device: {device}" in text
    assert "Rachel Michetti (CC0)" in text
    assert "\x1b" not in text
    for key in ["sum", "sqr_sum", "mean"]:
        assert [key, *(str(channel[key]) for channel in expected)] in [line.split() for line in text.splitlines()]

    result = clstat.run("demo", "--json")
    assert result.returncode == 0
    assert device in result.stderr
    assert channels_of(json_lines(result.stdout)) == [expected]


def pictures(screen):
    """Each run of coloured lines, with two rows of pixels to a line."""
    for block in re.findall(r"(?:\x1b.*\n)+", screen):
        lines = [re.findall(r"38;2;(\d+);(\d+);(\d+);48;2;(\d+);(\d+);(\d+)m", line) for line in block.splitlines()]
        yield np.array(lines, int).reshape(len(lines), -1, 2, 3).transpose(0, 2, 1, 3).reshape(2 * len(lines), -1, 3)


def test_hot_pixels_are_removed(clstat):
    screen = clstat.on_terminal("demo", env={"COLORTERM": "24bit"})
    _, both = pictures(screen)
    scene = PHOTO.reshape(20, 20, 30, 20, 3).mean(axis=(1, 3))
    errors = [np.abs(half - scene).max() for half in (both[:, :30], both[:, -30:])]
    assert errors[0] > 200
    assert errors[1] <= 4
    stated = re.search(r"up to (\S+) levels wrong.*at most (\d+\.\d)", screen, re.DOTALL).groups()
    assert list(map(float, stated)) == pytest.approx(errors, abs=0.55)


def test_picture_shows_the_means_of_tiles(clstat):
    picture, _ = pictures(clstat.on_terminal("demo", env={"COLORTERM": "24bit"}))
    assert np.array_equal(picture, np.floor(PHOTO.reshape(40, 10, 60, 10, 3).mean(axis=(1, 3)) + 0.5))


@pytest.mark.parametrize(
    ("env", "coloured"),
    [({"TERM": "xterm-256color"}, True), ({"TERM": "dumb"}, False), ({"COLORTERM": "24bit", "NO_COLOR": "1"}, False)],
)
def test_colour_follows_the_terminal(clstat, env, coloured):
    assert ("\x1b[38;" in clstat.on_terminal("demo", env=env)) == coloured

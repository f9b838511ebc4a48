"""Gives one run of `stats` many files, since a run costs far more than a small file."""

import numpy as np
from command import json_lines
from reference import statistics


def assert_frames(clstat, expected, *options):
    """That each name has the statistics of its frames, without those that are masked. Returns the notices."""
    result = clstat.run("stats", *expected, *options, "--json")
    assert result.returncode == 0, result.stderr
    records = json_lines(result.stdout)
    for name, frames in expected.items():
        frames = np.ma.asarray(frames)
        frames = frames.reshape(*frames.shape[:3], -1)
        found = [record for record in records if record["file"] == name]
        assert [(record["height"], record["width"]) for record in found] == [frames.shape[1:3]] * len(frames), name
        wanted = [statistics(frame.data, ~np.ma.getmaskarray(frame)) for frame in frames]
        assert [record["channels"] for record in found] == wanted, name
    return result.stderr


def assert_refused(clstat, causes):
    """That each name gets one line, with the name and its cause, and that no library prints another."""
    lines = clstat.error("stats", *causes).splitlines()
    assert len(lines) == len(causes), lines
    for (name, cause), line in zip(causes.items(), lines, strict=True):
        assert line.startswith(f"clstat: {name}: ")
        assert cause in line

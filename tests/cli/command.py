"""Runs clstat, and holds every run to its rules on exit status and streams."""

import json
import os
import shutil
import subprocess
from contextlib import suppress

import numpy as np
import pytest
from reference import statistics

IS_FULL = os.environ.get("CLSTAT_TEST_FULL") == "1"
full_only = pytest.mark.skipif(not IS_FULL, reason="only with CLSTAT_TEST_FULL=1")


def cases(quick, more):
    """Parameters, of which a quick run takes only the first list: each new kernel takes a second to compile."""
    return [*quick, *more] if IS_FULL else quick


def save(name, array):
    """Writes a .npy file and returns its name."""
    with open(name, "wb") as file:
        np.save(file, array)
    return name


def write(name, contents):
    """Writes bytes and returns the file's name."""
    with open(name, "wb") as file:
        file.write(contents)
    return name


def ffmpeg(*arguments):
    """Runs the ffmpeg command, and returns its standard output."""
    if not shutil.which("ffmpeg"):
        pytest.skip("the ffmpeg command is not installed")
    return subprocess.check_output(["ffmpeg", "-nostdin", "-v", "error", *map(str, arguments)])


def json_lines(text):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return [json.loads(line, parse_constant=refuse) for line in text.splitlines()]


class Command:
    def __init__(self, binary):
        self.binary = binary

    def run(self, *arguments, env=None, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL):
        return subprocess.run(
            [self.binary, *map(str, arguments)],
            env={**os.environ, **(env or {})},
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=300,
            check=False,
        )

    def output(self, *arguments, **options):
        """The standard output of a run that succeeds without a word of its own."""
        result = self.run(*arguments, **options)
        assert result.returncode == 0, result.stderr
        assert "clstat:" not in result.stderr
        return result.stdout

    def on_terminal(self, *arguments, env=None):
        controller, terminal = os.openpty()
        plain = {name: value for name, value in os.environ.items() if name not in ["NO_COLOR", "COLORTERM"]}
        with subprocess.Popen([self.binary, *arguments], stdout=terminal, env={**plain, **(env or {})}) as process:
            os.close(terminal)
            screen = b""
            # Linux ends a terminal's output with an error.
            with suppress(OSError):
                while block := os.read(controller, 65536):
                    screen += block
        os.close(controller)
        assert process.returncode == 0
        return screen.decode()

    def json(self, *arguments, **options):
        return json_lines(self.output(*arguments, "--json", **options))

    def noted(self, *arguments, **options):
        """The results of a run that succeeds, as records if they are JSON, and its notices."""
        result = self.run(*arguments, **options)
        assert result.returncode == 0, result.stderr
        notices = [line.removeprefix("clstat: ") for line in result.stderr.splitlines() if line.startswith("clstat: ")]
        return json_lines(result.stdout) if "--json" in arguments else result.stdout, notices

    def error(self, *arguments, status=1, **options):
        """The message of a run that fails without any result."""
        result = self.run(*arguments, **options)
        assert (result.returncode, result.stdout) == (status, ""), result.stderr
        assert "clstat: " in result.stderr
        return result.stderr

    def peak_bytes(self, *arguments, status=0, env=None):
        """The most memory that a run takes. Its standard output is left in out.txt."""
        command = ["time", "--format=%M", self.binary, *map(str, arguments)]
        with open("out.txt", "wb") as out:
            result = subprocess.run(command, env={**os.environ, **(env or {})}, stdout=out, stderr=subprocess.PIPE)
        assert result.returncode == status, result.stderr
        return 1024 * int(result.stderr.split()[-1])

    def assert_reads_all(self, expected, *arguments):
        """That each file has the exact statistics of its frames, in one run. Returns the notices."""
        result = self.run("stats", *expected, *arguments, "--json")
        assert result.returncode == 0, result.stderr
        records = json_lines(result.stdout)
        for name, frames in expected.items():
            frames = np.asarray(frames)
            found = [record["channels"] for record in records if record["file"] == name]
            assert found == [statistics(frame) for frame in frames.reshape(*frames.shape[:3], -1)], name
        return result.stderr

    def assert_refuses_all(self, causes):
        """That each file gets an error with its cause, in one run."""
        result = self.run("stats", *causes, "--json")
        assert result.returncode == 1
        errors = dict(line.split(": ", 2)[1:] for line in result.stderr.splitlines())
        assert {name: cause for name, cause in causes.items() if cause not in errors.get(name, "")} == {}, result.stderr

    def assert_reads(self, name, frames, *arguments):
        """That the input has the exact statistics of these frames, whether it is read whole or in bands."""
        frames = np.asarray(frames)
        frames = frames.reshape(*frames.shape[:3], -1)
        expected = [statistics(frame, np.isfinite(frame)) for frame in frames]
        for limit in [[], ["--memory-limit", "1K"]] if 1024 < frames[0].nbytes < 8192 else [[]]:
            records = self.json("stats", name, *arguments, *limit, "--nan", "omit")
            assert [record["channels"] for record in records] == expected
            assert {(record["height"], record["width"]) for record in records} == {frames.shape[1:3]}

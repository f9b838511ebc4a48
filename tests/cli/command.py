"""Runs clstat, and holds every run to its rules on exit status and streams."""

import json
import os
import subprocess

import numpy as np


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

    def json(self, *arguments, **options):
        return json_lines(self.output(*arguments, "--json", **options))

    def error(self, *arguments, status=1, **options):
        """The message of a run that fails without any result."""
        result = self.run(*arguments, **options)
        assert (result.returncode, result.stdout) == (status, ""), result.stderr
        assert "clstat: " in result.stderr
        return result.stderr

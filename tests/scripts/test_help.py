"""Asking a script for help, or mistyping a step, installs nothing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"


@pytest.fixture
def tools(tmp_path):
    """A folder for PATH on a machine with no packages, whose apt-get leaves a mark and fails."""
    for name in ("bash", "dirname", "env", "grep", "sed"):
        (tmp_path / name).symlink_to(shutil.which(name))
    for name in ("apt-get", "sudo"):
        (tmp_path / name).write_text(f"#!/bin/sh\n: > {tmp_path}/installed\nexit 1\n")
        (tmp_path / name).chmod(0o755)
    return tmp_path


def run(tools, script, argument):
    environment = {**os.environ, "PATH": str(tools)}
    result = subprocess.run([SCRIPTS / script, argument], env=environment, capture_output=True, text=True, timeout=60)
    assert not (tools / "installed").exists()
    return result


@pytest.mark.parametrize("script", ["test.sh", "benchmark.sh", "package.sh", "mali.sh", "wheel.sh"])
def test_help_needs_no_python(tools, script):
    result = run(tools, script, "--help")
    assert result.returncode == 0
    assert result.stdout.startswith(f"Usage: scripts/{script}")
    assert "pipefail" not in result.stdout


def test_with_python_the_steps_are_listed(tools):
    (tools / "python3").symlink_to(sys.executable)
    helped, mistyped = run(tools, "test.sh", "-h"), run(tools, "test.sh", "valdation")
    assert helped.returncode == 0 and "validation" in helped.stdout
    assert mistyped.returncode == 2 and "there is no step valdation" in mistyped.stderr


@pytest.mark.parametrize("status", [0, 3])
def test_a_step_shows_its_log_only_if_it_fails(status):
    work = f"sh -c 'echo compiling; echo a line; exit {status}'"
    script = f"set -eu; source {SCRIPTS}/dependencies.sh; step Working compiling 2 {work}"
    result = subprocess.run(["bash", "-c", script], capture_output=True, text=True, timeout=60)
    assert result.returncode == status and result.stdout == ""
    assert result.stderr.startswith("Working ...") and ("a line" in result.stderr) == (status != 0)
    assert "compiling" not in result.stderr

"""The wheel that scripts/wheel.sh has made, in a clean environment outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLSTAT_BIN", ROOT / "build/bin/clstat")).resolve().parents[1]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    venv.create(folder, with_pip=True)
    (wheel,) = (BUILD / "wheels").glob("*manylinux*.whl")
    subprocess.run([folder / "bin/pip", "install", "--quiet", "--only-binary=:all:", wheel], check=True)
    return folder


def run(home, *command, **variables):
    environment = {"HOME": str(home), "PATH": f"{home}/bin:{os.defpath}", **variables}
    return subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True)


def test_the_package_and_the_command_agree(home):
    run(home, "python", "-c", "import numpy; numpy.save('a.npy', numpy.arange(12, dtype='u1').reshape(3, 4))")
    assert run(home, "python", "-c", "import clstat, numpy; print(clstat.mean(numpy.load('a.npy')))").stdout == "5.5\n"
    assert '"mean": 5.5' in json.dumps(json.loads(run(home, "clstat", "stats", "a.npy", "--json").stdout))
    assert "mean" in run(home, "clstat", "stats", shutil.copy(ROOT / "docs/images/denoise.png", home)).stdout


def test_it_needs_only_what_every_system_has(home):
    binaries = [*home.rglob("_native*.so"), *home.rglob("clstat.scripts/clstat")]
    assert len(binaries) == 2
    outside = {
        name
        for binary in binaries
        for name, path in re.findall(r"lib(\S+?)\.so\S* => (\S+)", run(home, "ldd", binary).stdout)
        if not path.startswith(str(home))
    }
    assert outside <= {"c", "m", "dl", "pthread", "resolv", "gcc_s", "stdc++", "z"}


def test_without_a_driver_it_says_how_to_get_one(home, tmp_path):
    for command in ["clstat", "demo"], ["python", "-c", "import clstat; clstat.mean([1.0])"]:
        done = run(home, *command, OCL_ICD_VENDORS=str(tmp_path))
        assert done.returncode == 1 and "apt install pocl" in done.stderr and "without root" in done.stderr

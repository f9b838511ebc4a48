"""The guides, followed from top to bottom."""

import os
import re
import runpy
import subprocess
from pathlib import Path

import numpy as np
import pytest
from astropy.io import fits
from numpy.testing import assert_allclose

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(os.environ.get("CLSTAT_BIN", ROOT / "build/bin/clstat")).resolve()


def follow(page):
    """Runs its shell and Python blocks, and returns the names that the latter leave."""
    names = {}
    path = f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}"
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL):
        if language == "sh":
            subprocess.run(["bash", "-ec", code], check=True, env=os.environ | {"PATH": path})
        else:
            exec(code, names)
    return names


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_getting_started():
    if not COMMAND.is_file():
        pytest.skip("the command has not been built")
    Path("tools").symlink_to(ROOT / "tools")
    names = follow("start.md")
    assert names["brightest"][20, 30] == 5000 and names["clean"][20, 30] == pytest.approx(100, abs=8)


def test_stacking():
    if not COMMAND.is_file():
        pytest.skip("the command has not been built")
    night = runpy.run_path(ROOT / "examples/synthetic_night.py")
    names = follow("stacking.md")
    assert_allclose(names["stack"].image, fits.getdata("stack.fits"), rtol=1e-6)
    assert_allclose(names["sky"].map, fits.getdata("sky.fits"), rtol=1e-6)
    assert_allclose(names["sky"].map, (300 + 0.1 * night["x"]) * night["response"].mean(), rtol=0.02)
    between_stars = night["sky"](1.8) - 0.1 * night["x"] < 300.1
    assert abs(names["sources"][between_stars]).max() < 70


def test_diffraction(real_data):
    Path("CeO2_Pilatus1M.tif").symlink_to(real_data / "xray/CeO2_Pilatus1M.tif")
    names = follow("diffraction.md")
    for result in names["profile"], names["powder"]:
        # The 111 reflection of cerium oxide, whose cell has 5.4117 angstroms.
        bragg = 2 * np.degrees(np.arcsin(0.4066 * np.sqrt(3) / (2 * 5.4117)))
        assert result.radial[result.intensity.argmax()] == pytest.approx(bragg, abs=0.03)
    assert_allclose(names["flux"], np.array(names["discs"]) @ names["frame"].clip(0).ravel(), rtol=1e-6)

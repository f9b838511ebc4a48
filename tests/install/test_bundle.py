"""The bundle for a board, made of this machine's benchmark."""

import json
import sys
import tarfile

import pytest
from installed import BUILD, ROOT, run

WORKLOAD = "mean_stddev/U8x1/1920x1080"


def test_one_command_prints_measured_beside_estimated_and_opencv(tmp_path):
    run(sys.executable, ROOT / "packaging/make_bundle.py", tmp_path / "board.tar.gz", BUILD / "bin/clstat_benchmark")
    with tarfile.open(tmp_path / "board.tar.gz") as archive:
        archive.extractall(tmp_path)
    output = run(tmp_path / "board/check_estimates", WORKLOAD, cwd="/", PYTHON=sys.executable)

    heading, row = (line.split() for line in output.splitlines() if line.startswith(("Workload", WORKLOAD)))
    assert " ".join(heading).startswith("Workload Measured Estimated Ratio Plain read OpenCV CPU")
    measured, estimated, ratio, plain_read, opencv = map(float, row[1:6])
    saved = json.loads((ROOT / "docs/mali-estimates.json").read_text())["runs"]["g610, mesa"][WORKLOAD]
    assert estimated == pytest.approx(saved["measures"]["microseconds"] / 1000)
    assert ratio == pytest.approx(measured / estimated, abs=0.01)
    assert min(measured, plain_read, opencv) > 0

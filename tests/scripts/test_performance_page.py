"""From a run of compare.py to the page. A script stands in for clstat_benchmark, and another for pyFAI's runner."""

import math
import os
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/benchmark"))
import measurements  # noqa: E402
import page  # noqa: E402
import tables  # noqa: E402
from peers.hard_inputs import hard_inputs  # noqa: E402

FORMAT_1 = Path(__file__).parent / "data/measurements_1.json"
PAGE = """Before.
<!-- begin setup Toy -->
<!-- end -->
<!-- begin overview Toy -->
<!-- end -->
<!-- begin times Toy whole_image -->
stale
<!-- end -->
Between, with a \\1.
<!-- begin times Toy tiles -->
<!-- end -->
<!-- begin sweeps Toy -->
<!-- end -->
<!-- begin errors -->
<!-- end -->
<!-- begin times Other -->
kept
<!-- end -->
After.
"""

BENCHMARK = """
import json, os, re, sys
def workload(length):
    definition = {"family": "axis", "task": "clip", "type": "F32", "shape": [1, 2, length], "axis": 2,
                  "center": "mean", "spread": "std", "plausible": {"mean": [900, 1100]}}
    return {"name": f"clip/{length}", "targets": {}, "definition": definition}
workloads = [workload(length) for length in (8, 16, 32, 64, 128, 256)]
if "--describe" in sys.argv:
    device = {"name": "Toy GPU", "platform": "Toys", "driver": "1", "compute_units": 4, "is_gpu": True}
    suite = "smoke" if "--suite=smoke" in sys.argv else "gpu"
    print(json.dumps({"device": device, "suite": suite, "seconds": 0.001, "workloads": workloads}))
else:
    (wanted,) = [word.partition("=")[2] for word in sys.argv if word.startswith("--benchmark_filter")]
    names = [each["name"] + "/iterations:1/manual_time" for each in workloads]
    times = {"real_time": float(os.environ["MICROSECONDS"]), "GB/s": 1, "limit_us": 500}
    print(json.dumps({"benchmarks": [{"name": name, **times} for name in names if re.search(wanted, name)]}))
"""
RUNNER = """
import os
def sigma_clip(device, data, vertical):
    if data.shape[1] == 16:
        raise OSError(f"cannot read {__file__}")
    if data.shape[1] == 32:
        os._exit(3)
    return 7.0, data.mean(axis=1) * (data.shape[1] != 64)
"""


@pytest.fixture
def docs(tmp_path):
    (tmp_path / "measurements").mkdir()
    shutil.copy(FORMAT_1, tmp_path / "measurements/toy-gpu.json")
    (tmp_path / "performance.md").write_text(PAGE)
    return tmp_path


@pytest.fixture
def compare(tmp_path):
    binary = tmp_path / "bin/clstat_benchmark"
    binary.parent.mkdir()
    binary.write_text(f"#!{sys.executable}\n{BENCHMARK}")
    binary.chmod(0o755)
    (tmp_path / "baselines.py").write_text(RUNNER)
    (tmp_path / "ocl.py").write_text("class Device:\n    name = 'Toy GPU'\n")

    def run(*arguments, microseconds=1000):
        command = [sys.executable, "-B", ROOT / "tests/benchmark/compare.py", binary, "--baselines", tmp_path]
        environment = {**os.environ, "MICROSECONDS": str(microseconds)}
        return subprocess.run(
            [*command, "--record", tmp_path / "out", *arguments], env=environment, capture_output=True, text=True
        )

    return run


def recorded(folder):
    return {
        name: entry and entry["ms"]
        for name, entry in measurements.load(folder / "out/toy-gpu.json")["workloads"].items()
    }


def test_tables_show_wins_losses_and_errors(docs):
    page.regenerate(docs)
    lines = (docs / "performance.md").read_text().splitlines()
    for line in [
        "**Toy GPU** (Toys, driver 1, 4 compute units). Peers: CUB 3.0.1, NPP 13.0.",
        "| Workload | Ours | Limit | Of limit | Fastest peer | Its time | Ratio |",
        "| `mean_stddev/U8x1` | 0.100 | 0.0950 | 95% | CUB | 0.250 | 2.50x |",
        "| `mean_stddev/F32x1` | 1.00 | 0.500 | 50% | NPP | 0.999 | **0.99x** |",
        "| `all/F64x1` | skipped | - | - | - | - | - |",
        "| Workload | Ours | Plain |",
        "| `tiles/U8` | 1,234 | 10.0 |",
        "| `row_mean/F32` | 3 | 25% | 100 | 1 |",
        "| Input | Answer | CLStat | CUB | NPP |",
        "| Count | 16777217 | exact | failed | 6e-8 |",
        "| Flat | 0 | exact | - | **gives nan** |",
        "| Least | nan | exact | **gives 3.403e+38** | exact |",
    ]:
        assert line in lines
    assert "A peer is faster in 1 of the 2 workloads" in " ".join(lines)
    assert not any("sweep/" in line for line in lines)


def test_prose_and_blocks_without_measurements_survive(docs):
    page.regenerate(docs)
    text = (docs / "performance.md").read_text()
    assert page.BLOCK.sub(r"\1", text) == page.BLOCK.sub(r"\1", PAGE)
    assert "stale" not in text and "<!-- begin times Other -->\nkept\n<!-- end -->" in text
    page.regenerate(docs)
    assert (docs / "performance.md").read_text() == text


def test_charts_place_a_loss_left_of_a_win(docs):
    page.regenerate(docs)

    def dots(picture, workload):
        circles = ElementTree.parse(docs / "images" / picture).iterfind(".//{*}circle")
        return [circle.attrib for circle in circles if circle[0].text == workload]

    won, lost = dots("overview-toy.svg", "mean_stddev/U8x1"), dots("overview-toy.svg", "mean_stddev/F32x1")
    assert len(won) == len(lost) == 2
    assert all(float(a["cx"]) > float(b["cx"]) and a["fill"] != b["fill"] for a, b in zip(won, lost))
    peer, ours = dots("sweeps-toy.svg", "sweep/row_mean/F32/100x10")
    assert float(peer["cy"]) < float(ours["cy"])


def test_workloads_that_no_block_shows_are_reported(docs, capsys):
    (docs / "performance.md").write_text(PAGE.replace("Toy tiles", "Toy axis"))
    page.regenerate(docs)
    assert "such as tiles/U8" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("performance.md", "stale\n<!-- end -->", "prose", "needs an '<!-- end -->'"),
        ("performance.md", "begin sweeps", "begin swoops", "asks for 'swoops Toy'"),
        ("measurements/toy-gpu.json", '"format": 1', '"format": 2', "no measurements of format 1"),
        ("measurements/toy-gpu.json", "}", "", "is not JSON"),
    ],
)
def test_bad_input_leaves_the_page_alone(docs, file, old, new, message):
    (docs / file).write_text((docs / file).read_text().replace(old, new))
    before = (docs / "performance.md").read_text()
    with pytest.raises(measurements.MeasurementsError, match=message):
        page.regenerate(docs)
    assert (docs / "performance.md").read_text() == before


def test_merging_keeps_what_was_not_measured_and_drops_what_left_the_suite():
    earlier = measurements.load(FORMAT_1)
    fresh = {"family": "tiles", "ms": {"ours": 1}}
    workloads = {"mean_stddev/U8x1": None, "tiles/U8": fresh, "new": None}
    later = {**earlier, "versions": {"npp": "14"}, "workloads": workloads, "errors": {}}
    result = measurements.merged(earlier, later)
    assert result["workloads"] == {**workloads, "mean_stddev/U8x1": earlier["workloads"]["mean_stddev/U8x1"]}
    assert result["errors"] == earlier["errors"]
    assert result["versions"] == {"cub": "3.0.1", "npp": "13.0 and 14", "ours": "0.1.0"}
    whole = {**earlier, "versions": {"npp": "14"}}
    assert measurements.merged(result, whole)["versions"] == {"npp": "14"}


def test_a_peers_fault_costs_one_cell(compare, tmp_path):
    finished = compare("--filter", "clip", "--peers", "pyfai")
    assert finished.returncode == 0 and "OSError: cannot read" in finished.stdout
    assert [times["pyfai"] for times in recorded(tmp_path).values()] == [7, "failed", "failed", "wrong", 7, 7]
    assert str(tmp_path) not in (tmp_path / "out/toy-gpu.json").read_text()


def test_a_filter_updates_only_its_own_entries(compare, tmp_path):
    compare("--filter", "/(8|16)$", "--peers")
    compare("--filter", "/(16|32)$", "--peers", microseconds=2000)
    assert [times and times["ours"] for times in recorded(tmp_path).values()] == [1, 2, 2, None, None, None]
    assert "no workload's name matches" in compare("--filter", "nothing").stderr
    assert "would wipe out" in compare("--suite", "smoke").stderr


def test_the_projects_page_is_that_of_its_measurements():
    found = page.Page([measurements.load(path) for path in sorted((ROOT / "docs/measurements").glob("*.json"))])
    texts = [path.read_text() for path in (ROOT / "docs").glob(page.PAGES)]
    assert [found.rewrite(text) for text in texts] == texts, "run tests/benchmark/page.py"
    assert not found.unseen
    assert all(f"| {title} |" in "".join(texts) for title in tables.HIGHLIGHTS.values())
    assert {name: (ROOT / "docs" / name).read_text() for name in found.pictures} == found.pictures


def exact_answer(case, image):
    """By the definitions, in fractions."""
    values = image.ravel() if case.mask is None else image[case.mask != 0]
    if case.task in ("min", "argmax", "median"):
        return getattr(np, case.task)(values.astype(np.float64))
    if case.task == "last_bin":
        return np.count_nonzero((values >= sum(case.range) / 2) & (values <= case.range[1]))
    if case.subtracted is not None:
        values = values.astype(np.int64) - case.subtracted.ravel()
    counts = {Fraction(value.item()): int(count) for value, count in zip(*np.unique(values, return_counts=True))}
    for _ in range(6 if case.task == "clipped_mean" else 1):
        total = sum(value * count for value, count in counts.items())
        l1 = sum(abs(value) * count for value, count in counts.items())
        mean = total / sum(counts.values())
        variance = sum((value - mean) ** 2 * count for value, count in counts.items()) / sum(counts.values())
        counts = {value: count for value, count in counts.items() if (value - mean) ** 2 <= 9 * variance}
    return {"sum": total, "l1": l1, "mean": mean, "clipped_mean": mean, "stddev": math.sqrt(variance)}[case.task]


@pytest.mark.parametrize("case", hard_inputs(), ids=lambda case: case.title)
def test_the_hard_inputs_have_the_answers_that_they_claim(case):
    assert repr(float(exact_answer(case, case.images[-1]))) == repr(float(case.exact))


def test_the_worst_answer_counts():
    flat = hard_inputs()[0]
    assert flat.worst([0, 0.5, 0.25]) == 0.5 and math.isnan(flat.worst([0, math.nan, 9]))
    assert tables.error_cell(["1.0", "1.0001"], "1.0") == "1e-4"

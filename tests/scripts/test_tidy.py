"""Checking several files at once must find what checking each alone does, and nothing else."""

import shutil
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
from checks import tidy  # noqa: E402
from checks.harness import ROOT, Harness, sources  # noqa: E402

needs_tidy = pytest.mark.skipif(not shutil.which("clang-tidy-14"), reason="clang-tidy-14 is not installed")

PLAIN = "int sign(int x) { if (x < 0) return -1; return 1; }"
TEMPLATE = "template <class T> T sign(T x) { if (x < 0) return -1; return 1; } int one = sign(1);"


def check(folder, texts, is_full=False):
    shutil.copy(ROOT / ".clang-tidy", folder)
    (folder / "compile_flags.txt").write_text("-std=c++17\n")
    (folder / "src").mkdir()
    files = [folder / f"src/file{index}.cpp" for index in range(len(texts))]
    for path, text in zip(files, texts, strict=True):
        path.write_text(text)
    return tidy.check(Harness(folder, is_full), files)


@needs_tidy
@pytest.mark.parametrize("fault", [PLAIN, TEMPLATE], ids=["plain", "template"])
@pytest.mark.parametrize("place", range(3))
def test_a_fault_is_found_in_any_file_of_a_batch(tmp_path, place, fault):
    outcome = check(tmp_path, [fault if index == place else f"int fine{index};" for index in range(3)])
    assert outcome.failed == 1
    assert f"file{place}.cpp:1" in outcome.output
    assert "readability-braces-around-statements" in outcome.output


@needs_tidy
def test_files_may_share_a_private_name(tmp_path):
    outcome = check(tmp_path, ["static int name = 1;", "static int name = 2;"])
    assert (outcome.passed, outcome.failed) == (2, 0)


@needs_tidy
def test_a_full_run_reads_unused_templates(tmp_path):
    assert check(tmp_path, ["int fine;", TEMPLATE.partition(" int one")[0]], is_full=True).failed == 1


def test_every_source_is_in_one_batch_of_its_folder():
    files = [ROOT / path for path in sources("*.cpp")]
    batches = tidy.batches(files)
    assert sorted(path for batch in batches for path in batch) == files
    assert all(len({path.parent for path in batch}) == 1 and len(batch) <= tidy.BATCH for batch in batches)
    assert [ROOT / "src/opencl_loader/EntryPoints.cpp"] in batches

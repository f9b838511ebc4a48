"""The parts of scripts/mali.sh that need no Mesa. tests/mali has the others."""

import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts"))

from mali import budgets, checks, page  # noqa: E402
from mali.figures import Figures, Sweep  # noqa: E402
from mali.goals import G52, G610  # noqa: E402
from mali.gpus import DESKTOP  # noqa: E402
from mali.listing import block_of  # noqa: E402
from mali.store import made_once  # noqa: E402

MEAN = "mean_stddev/U8x1/4096x8192"
GOOD = {
    "scratch": 0,
    "private_bytes": 256,
    "largest_kernel": 8000,
    "main_loop": 2.5,
    "share": 90,
    "compile_seconds": 99,
}


def faults(limits, target=G610, **changes):
    return budgets.faults(MEAN, target, Figures(GOOD | changes), limits)


def test_a_run_that_meets_its_goals_passes_however_long_it_took_to_compile():
    assert faults({}) == []


@pytest.mark.parametrize(
    "change", [{"scratch": 0.01}, {"private_bytes": 272}, {"largest_kernel": 8001}, {"main_loop": 2.6}, {"share": 89}]
)
def test_each_goal_is_a_budget(change):
    assert len(faults({}, **change)) == 1


def test_a_g52_is_held_to_its_scratch_alone():
    assert len(faults({}, G52, scratch=1, main_loop=9)) == 1


def test_a_run_that_ends_in_an_error_fails():
    assert budgets.faults(MEAN, G610, Figures(error="a wrong answer"), {}) == ["a wrong answer"]


def test_a_missed_goal_gets_the_true_figure_as_its_budget(tmp_path):
    sweep = Sweep()
    sweep.on(G610)[MEAN] = Figures(GOOD | {"main_loop": 10, "share": 42})
    budgets.save(tmp_path / "budgets.csv", budgets.of_sweep(sweep))
    limits = budgets.load(tmp_path / "budgets.csv")
    assert len(limits) == 2
    assert faults(limits, main_loop=10, share=42) == []
    assert len(faults(limits, main_loop=11, share=38)) == 2


def test_a_kernel_that_no_workload_makes_is_found():
    def collect(workload, target):
        return [SimpleNamespace(name=f"{workload}_tiles" if target == DESKTOP else workload)]

    benchmark = SimpleNamespace(workloads=["mean", "search"], collect=collect)
    assert checks.uncovered(benchmark, ["mean", "search", "search_tiles", "forgotten"]) == ["forgotten"]


def test_the_page_and_the_budgets_follow_from_the_saved_figures():
    sweep = Sweep.load(checks.FIGURES)
    text = checks.PAGE.read_text()
    assert set(page.BLOCK.findall(text)) == set(page.TABLES)
    assert page.rewritten(text, sweep) == text
    assert budgets.of_sweep(sweep) == budgets.load(checks.BUDGETS)


def test_instructions_are_sorted_into_pipes():
    block = block_of("""
        NOP.flow1
        r2:r3 = SHADDX.s64.flow1 r4:r5^, r2:r3^, shift:0
        r2:r3:r4:r5 = LOAD.i128.flow2 r2^, r3^, byte_offset:0
        r6 = IMUL.i32 r2, r3
        r6 = FMAX.f32 r2, r3
        r6 = FMA.f32 r2, r3, r6
        STORE.i64.tl r0:r1, r4^, r5^, byte_offset:0
    """)
    assert (block.instructions, block.scratch, block.scratch_bytes) == (6, 1, 8)
    assert block.pipes == {"cvt": 3, "ls": 2, "sfu": 1, "fma": 1}


def test_a_result_is_made_once_and_never_seen_half_made(tmp_path):
    def fail(folder):
        (folder / "half").touch()
        raise OSError

    with pytest.raises(OSError):
        made_once(tmp_path / "result", fail)
    made_once(tmp_path / "result", lambda folder: (folder / "whole").touch())
    assert [path.name for path in made_once(tmp_path / "result", fail).iterdir()] == ["whole"]


def test_kernels_convert_halves_only_in_ways_that_are_mended_for_embedded_devices():
    files = [*checks.KERNELS.rglob("*.h"), *checks.KERNELS.rglob("*.cl")]
    used = {name for file in files for name in re.findall(r"\bv(?:load|store)a?_half\w*", file.read_text())}
    assert used == set(re.findall(r"#define (v\w+)", (checks.KERNELS / "common/subnormal_halves.h").read_text()))

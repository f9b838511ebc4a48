"""The commands that go through many workloads: `check` and `update`."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from embed_kernels import find_kernels

from mali import budgets, page
from mali.figures import Figures, Sweep, measure, of_compilation
from mali.goals import G610, GOALS, MAIN, OTHER_TARGETS, matching
from mali.gpus import CPU, DESKTOP, Target
from mali.session import Benchmark

ROOT = Path(__file__).resolve().parents[2]
KERNELS = ROOT / "src/core/CL/cl_kernels"
BUDGETS = Path(__file__).with_name("budgets.csv")
FIGURES = ROOT / "docs/mali-estimates.json"
PAGE = ROOT / "docs/internals/mali.md"
MALIS = [Target(gpu, driver) for gpu in ("g610", "g57", "g52") for driver in ("mesa", "arm")]

Job = tuple[str, Target]


def results(
    benchmark: Benchmark, work: Callable[[Benchmark, str, Target], Figures], jobs: Sequence[Job], threads: int
) -> Iterator[tuple[Job, Figures]]:
    with ThreadPoolExecutor(threads or len(os.sched_getaffinity(0))) as pool:
        yield from zip(jobs, pool.map(lambda job: work(benchmark, *job), jobs))


def all_jobs(benchmark: Benchmark) -> list[Job]:
    return [(name, G610) for name in benchmark.workloads] + [(name, one) for one in OTHER_TARGETS for name in MAIN]


def uncovered(benchmark: Benchmark, kernels: Collection[str]) -> list[str]:
    """The kernels that no workload makes, on a Mali, a desktop GPU or a CPU."""
    # The stand-in has no coherent memory, which this one needs.
    left = set(kernels) - {"post_words"}
    for target in (G610, DESKTOP, CPU, Target(driver="arm"), Target("g52")):
        for workload in benchmark.workloads:
            left -= {made.name for made in benchmark.collect(workload, target)} if left else set()
    return sorted(left)


def gaps(benchmark: Benchmark) -> list[str]:
    kernels = find_kernels(sorted(KERNELS.rglob("*.cl")))
    found = [f"no workload of the mobile suite uses the kernel {name}" for name in uncovered(benchmark, kernels)]
    patterns = {*MAIN, *(pattern for goal in GOALS for pattern in goal.patterns)}
    return found + [
        f"no workload is called {one}" for one in sorted(patterns) if not matching(benchmark.workloads, [one])
    ]


def check(benchmark: Benchmark, is_full: bool, threads: int) -> bool:
    """What Mesa cannot build for a target that has no budgets is named, and counts as skipped."""
    verdicts: Counter[str] = Counter()
    limits = budgets.load(BUDGETS)

    def judge(title: str, faults: Sequence[str], may_skip: bool = False) -> None:
        verdict = "ok" if not faults else "skip" if may_skip else "FAIL"
        verdicts[verdict] += 1
        print(f"{verdict:<5} {title}", *faults, sep="\n      ", flush=True)

    judge("every kernel and every goal has a workload", gaps(benchmark))
    jobs = all_jobs(benchmark) if is_full else [(name, G610) for name in MAIN]
    for (name, target), figures in results(benchmark, measure, jobs, threads):
        may_skip = target not in {goal.target for goal in GOALS} and figures.error.startswith("Mesa cannot compile")
        judge(f"{name} ({target})", budgets.faults(name, target, figures, limits), may_skip)
    others = [(name, target) for target in MALIS for name in benchmark.workloads if (name, target) not in jobs]
    for (name, target), figures in results(benchmark, of_compilation, others if is_full else [], threads):
        sizes = ", ".join(f"{measure} {value:g}" for measure, value in figures.measures.items())
        judge(f"{name} ({target}) compiles: {sizes}", [figures.error] if figures.error else [], may_skip=True)
    print(f"{verdicts['ok']} passed, {verdicts['FAIL']} failed, {verdicts['skip']} skipped")
    return not verdicts["FAIL"]


def update(benchmark: Benchmark, patterns: Sequence[str], threads: int) -> bool:
    """The figures of workloads that match no pattern stay. Each is saved at once, so the command may be cut short."""
    sweep = Sweep.load(FIGURES)
    sweep.mesa = benchmark.toolchain.version
    jobs = all_jobs(benchmark)

    def write() -> None:
        kept = Sweep(sweep.mesa)
        for name, target in jobs:
            if name in sweep.on(target):
                kept.on(target)[name] = sweep.on(target)[name]
        kept.save(FIGURES)
        budgets.save(BUDGETS, budgets.of_sweep(kept))
        PAGE.write_text(page.rewritten(PAGE.read_text(), kept))

    named = matching(benchmark.workloads, [one for goal in GOALS for one in goal.patterns if one != "*"])
    chosen = [job for job in jobs if matching([job[0]], patterns)]
    chosen.sort(key=lambda job: (job[0] not in MAIN, job[0] not in named))
    for (name, target), figures in results(benchmark, measure, chosen, threads):
        sweep.on(target)[name] = figures
        print(f"{name} ({target})", figures.error, flush=True)
        write()
    write()
    return not any(figures.error for figures in sweep.on(G610).values())

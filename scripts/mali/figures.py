"""The figures that are kept of each run, for the budgets, the documentation and the bundle for a board."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from mali.gpus import Target
from mali.session import Benchmark, Made, Run, compiled


@dataclass
class Figures:
    """Of one workload on one target."""

    measures: dict[str, float] = field(default_factory=dict)
    kernels: list[str] = field(default_factory=list)
    """Each one's name, instructions, registers, spills, private bytes and seconds of compilation."""
    bound: str = ""
    error: str = ""


@dataclass
class Sweep:
    mesa: str = ""
    runs: dict[str, dict[str, Figures]] = field(default_factory=dict)
    """By target, and then by workload."""

    @classmethod
    def load(cls, path: Path) -> Sweep:
        if not path.exists():
            return cls()
        saved = json.loads(path.read_text())
        runs = {target: {name: Figures(**one) for name, one in some.items()} for target, some in saved["runs"].items()}
        return cls(saved["mesa"], runs)

    def save(self, path: Path) -> None:
        """With a line for each run, so that a change is easy to review."""

        def lines(some: dict[str, Figures]) -> str:
            return ",\n".join(f"  {json.dumps(name)}: {json.dumps(asdict(one))}" for name, one in some.items())

        targets = ",\n".join(f" {json.dumps(target)}: {{\n{lines(some)}\n }}" for target, some in self.runs.items())
        path.write_text(f'{{"mesa": {json.dumps(self.mesa)}, "runs": {{\n{targets}\n}}}}\n')

    def on(self, target: Target) -> dict[str, Figures]:
        return self.runs.setdefault(str(target), {})


def of_kernels(made: list[Made]) -> Figures:
    if errors := [one.error for one in made if one.error] if made else ["it makes no kernel"]:
        return Figures(error=errors[0])
    kernels = [one.kernel for one in made if one.kernel]
    measures: dict[str, float] = {
        "largest_kernel": max(kernel.instructions for kernel in kernels),
        "registers": max(kernel.registers for kernel in kernels),
        "private_bytes": max(kernel.private_bytes for kernel in kernels),
        "compile_seconds": round(max(kernel.seconds for kernel in kernels), 1),
    }
    rows = (f"{k.name} {k.instructions} {k.registers} {k.spills} {k.private_bytes} {k.seconds:.1f}" for k in kernels)
    return Figures(measures, sorted(set(rows)))


def of_run(run: Run) -> Figures:
    if run.error:
        return Figures(error=run.error)
    figures = of_kernels(run.kernels)
    figures.measures |= {
        "launches": run.commands,
        "main_loop": round(run.main_loop.instructions / run.values, 2),
        "scratch": round(run.scratch_per_value, 2),
    }
    figures.measures |= {
        pipe: round(getattr(run.main_loop, pipe) / run.values, 2) for pipe in ("fma", "cvt", "sfu", "ls")
    }
    if run.target.gpu == "g610":
        figures.bound = max(run.launches, key=lambda launch: launch.seconds).bound
        figures.measures |= {
            "microseconds": round(1e6 * run.seconds),
            "per_second": round(1 / run.seconds, 1),
            "share": round(100 * run.share, 1),
        }
    return figures


def of_compilation(benchmark: Benchmark, workload: str, target: Target) -> Figures:
    return of_kernels([compiled(benchmark.toolchain, target, made) for made in benchmark.collect(workload, target)])


def measure(benchmark: Benchmark, workload: str, target: Target) -> Figures:
    """The simulator knows only a Mali's code."""
    if target.gpu == "adreno":
        return of_compilation(benchmark, workload, target)
    return of_run(benchmark.simulate(workload, target))

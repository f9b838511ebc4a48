"""Compiles the kernels with Mesa's Mali compiler, and estimates their cost, as docs/internals/mali.md describes."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from embed_kernels import SourceError, pieces_of, text_of

from mali import checks, report
from mali.checks import KERNELS, ROOT
from mali.compiler import build
from mali.goals import matching
from mali.gpus import GPUS, Target
from mali.session import Benchmark
from mali.store import Failure
from mali.toolchain import Toolchain


def parse_arguments() -> argparse.Namespace:
    places = argparse.ArgumentParser(add_help=False)
    folder = os.environ.get("CLSTAT_MALI_DIR") or ROOT / "build/mali"
    places.add_argument("--folder", type=Path, default=folder, help="for Mesa and what it compiled; $CLSTAT_MALI_DIR")
    places.add_argument("--benchmark", type=Path, default=ROOT / "build/bin/clstat_benchmark", help="do not build one")
    target = argparse.ArgumentParser(add_help=False)
    target.add_argument("--gpu", choices=list(GPUS), default="g610")
    target.add_argument("--driver", choices=["mesa", "arm"], default="mesa", help="whose capabilities the GPU has")
    target.add_argument("--llvm", action="store_true", help="optimise with LLVM's -O2 first")

    parser = argparse.ArgumentParser(prog="scripts/mali.sh", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("list", parents=[places], help="name the workloads")
    estimate = commands.add_parser("estimate", parents=[places, target], help="simulate workloads, and cost them")
    estimate.add_argument("patterns", nargs="+", metavar="WORKLOAD", help="a name, in which * stands for anything")
    estimate.add_argument("--blocks", action="store_true", help="show each kernel's busy blocks, by pipe")
    one = commands.add_parser("compile", parents=[places, target], help="compile one file, and show its blocks by pipe")
    one.add_argument("file", type=Path, help="OpenCL C, which may include the library's headers")
    one.add_argument("options", nargs=argparse.REMAINDER, help="its build options")
    check = commands.add_parser("check", parents=[places], help="hold the main workloads to their budgets")
    check.add_argument("--full", action="store_true", help="all workloads, and the other GPUs, drivers and compilers")
    update = commands.add_parser(
        "update", parents=[places], help="estimate all; rewrite the budgets and docs/internals/mali.md"
    )
    update.add_argument("patterns", nargs="*", metavar="WORKLOAD", default=["*"], help="estimate only these anew")
    for command in (check, update):
        command.add_argument("--jobs", type=int, default=0, metavar="N", help="by default, one for each core")
    return parser.parse_args()


def compile_file(toolchain: Toolchain, target: Target, file: Path, options: list[str]) -> bool:
    source = text_of(pieces_of(file.resolve(), KERNELS))
    standard = [] if any(option.startswith("-cl-std=") for option in options) else ["-cl-std=CL1.2"]
    result = build(toolchain, target, source, " ".join([*standard, *options]))
    for kernel in result.kernels.values():
        print(report.kernel_table([kernel]), report.block_table(kernel.shader()), sep="\n")
    print(f"{result.error}\nMesa's listing is {result.listing}".lstrip())
    return not result.error


def estimate(benchmark: Benchmark, target: Target, patterns: list[str], with_blocks: bool) -> bool:
    names = matching(benchmark.workloads, patterns)
    if not names:
        raise Failure(f"no workload is called {' or '.join(patterns)}; `scripts/mali.sh list` names them")
    if target.gpu == "adreno":
        raise Failure("only a Mali's code can be simulated; `compile` and `check --full` take an Adreno")
    errors = []
    for name in names:
        run = benchmark.simulate(name, target)
        print(report.describe(run, with_blocks), end="\n\n", flush=True)
        errors.append(run.error)
    return not any(errors)


def carry_out(arguments: argparse.Namespace) -> bool:
    toolchain = Toolchain(arguments.folder)
    target = Target(arguments.gpu, arguments.driver, arguments.llvm) if "gpu" in arguments else Target()
    if arguments.command == "compile":
        return compile_file(toolchain, target, arguments.file, arguments.options)
    benchmark = Benchmark(toolchain, arguments.benchmark)
    if arguments.command == "estimate":
        return estimate(benchmark, target, arguments.patterns, arguments.blocks)
    if arguments.command == "check":
        return checks.check(benchmark, arguments.full, arguments.jobs)
    if arguments.command == "update":
        return checks.update(benchmark, arguments.patterns, arguments.jobs)
    print(*benchmark.workloads, sep="\n")
    return True


if __name__ == "__main__":
    try:
        sys.exit(0 if carry_out(parse_arguments()) else 1)
    except (Failure, SourceError, FileNotFoundError) as failure:
        sys.exit(f"mali: {failure}")

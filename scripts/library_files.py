"""What the library is made of, for both SCons and CMake. As a command it prints one list, in CMake's form."""

from __future__ import annotations

import argparse
import os
import re
from pathlib import Path

from embed_kernels import generated_names, kernel_files

VERSION = "0.1.0"
# It rises in each release that changes the layout of a public class.
SONAME_NUMBER = 1

ROOT = Path(__file__).resolve().parents[1]
KERNELS = ROOT / "src/core/CL/cl_kernels"
# Programs written for the Arm Compute Library include these from src.
HEADERS_IN_SRC = [
    "CL/ICLKernel.h",
    "CL/kernels/CLMeanStdDevKernel.h",
    "helpers/AutoConfiguration.h",
    "helpers/WindowHelpers.h",
]


def find(*patterns: str) -> list[str]:
    return [path.relative_to(ROOT).as_posix() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


# Code that checks and plans is built for size. Most of it makes messages, which -O2 makes twice as large.
SET_UP = find(
    "src/core/*.cpp",
    "src/core/CL/*.cpp",
    "src/core/CL/tuning/*.cpp",
    "src/core/CL/kernels/**/*.cpp",
    "src/core/axis/*.cpp",
    "src/core/*/*Problem.cpp",
    "src/core/video/*.cpp",
    "src/core/statistics/StatisticsRequest.cpp",
    "src/runtime/**/*.cpp",
)
# But these, in the same folders, loop over data or take much of each run()'s time.
HOT = re.compile(
    "Exact|WideInteger|Half|StagedCopies|Transfers|CLRegions|KernelLaunch|ICLKernel|ICLTensor|ITensorInfo|TensorShape|"
    "Window|RunMemory|Mailbox|StatisticsPass|AsyncResult|MemoryPool|Crew|Iterator|FrameRing|/pieces/|CLStatistics|"
    "CLMeanStdDev(Kernel)?.cpp|InputWalk|LaunchPlan|KernelShape|ConfiguredTensor|Overlap"
)

LISTS = {
    "version": [VERSION],
    "soname_number": [str(SONAME_NUMBER)],
    # Fused multiply-adds would make the host's arithmetic differ between processors. Sections let a static link drop
    # the functions that it does not call.
    "flags": ["-ffp-contract=off", "-ffunction-sections", "-fdata-sections"],
    "sources": find("src/core/**/*.cpp", "src/runtime/**/*.cpp"),
    "sources_for_size": [path for path in sorted(set(SET_UP)) if not HOT.search(path)],
    "loader_sources": find("src/opencl_loader/*.cpp"),
    "kernel_sources": [path.relative_to(ROOT).as_posix() for path in kernel_files(KERNELS)],
    "generated_sources": generated_names(KERNELS),
    "headers": find("arm_compute/**/*.h", *(f"src/core/{name}" for name in HEADERS_IN_SRC)),
}


def copy_header(header: str, target: Path) -> None:
    """The copy's includes are relative, so they never reach the Arm Compute Library's headers of the same names."""
    text = re.sub(
        r'(?<=#include ")[^"]+',
        lambda name: os.path.relpath(name[0], Path(header).parent),
        (ROOT / header).read_text(encoding="utf-8"),
    )
    if not target.exists() or target.read_text(encoding="utf-8") != text:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", choices=LISTS)
    parser.add_argument("--copy-headers", type=Path, metavar="FOLDER", help="also copy the public headers there")
    arguments = parser.parse_args()
    for header in LISTS["headers"] if arguments.copy_headers else []:
        copy_header(header, arguments.copy_headers / header)
    print(";".join(LISTS[arguments.list]), end="")


if __name__ == "__main__":
    main()

"""Compiles a program for a target, once for each text."""

from __future__ import annotations

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from embed_kernels import without_comments

from mali.gpus import GPUS, Target
from mali.listing import Kernel, kernels_of, shortened
from mali.store import Failure, digest, made_once
from mali.toolchain import NATIVE, Toolchain, run

CL_DEVICE_EXTENSIONS = 0x1030
LLVM = "usr/lib/llvm-19"


@dataclass
class Build:
    kernels: dict[str, Kernel]
    error: str
    """Why there are no kernels."""
    listing: Path


def reason_in(output: str) -> str:
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    telling = [line for line in lines if re.search(r"error:|Assertion|panicked|[Uu]nhandled|[Uu]nsupported", line)]
    return (telling or lines[-1:] or ["Mesa ended without a word"])[0][:200]


def through_llvm(toolchain: Toolchain, target: Target, source: Path, options: str) -> Path:
    """The source as SPIR-V, after LLVM's -O2, with the extensions that Mesa has."""
    extensions = toolchain.answers(GPUS[target.gpu])[CL_DEVICE_EXTENSIONS].decode().strip("\0").split()
    features = ["__opencl_c_integer_dot_product_input_4x8bit", "__opencl_c_integer_dot_product_input_4x8bit_packed"]
    offered = ",".join(f"+{name}" for name in ["__opencl_c_int64", *extensions])
    front_end = ["-cc1", "-triple", "spir64", "-finclude-default-header", f"-cl-ext=-all,{offered}"]
    front_end += ["-internal-isystem", f"/{LLVM}/lib/clang/19/include", "-U__SPIR__", "-U__SPIR64__"]
    front_end += [f"-D{name}" for name in ["cl_khr_integer_dot_product", *features]]
    bitcode, result = source.with_suffix(".bc"), source.with_suffix(".spv")
    output = ["-O2", "-emit-llvm-bc", "-o", str(bitcode), str(source)]
    run(toolchain.emulated([toolchain.root / LLVM / "bin/clang", *front_end, *shlex.split(options), *output]))
    translator = toolchain.root / "usr/bin/llvm-spirv-19"
    run(toolchain.emulated([translator, "--spirv-ext=+SPV_KHR_integer_dot_product", bitcode, "-o", result]))
    return result


def build(toolchain: Toolchain, target: Target, source: str, options: str) -> Build:
    gpu = GPUS[target.gpu]
    if target.driver == "arm" and re.search(r"\b(atom_|sub_group|get_sub_group|arm_dot)", source):
        macros = "".join(f"#define {name} 1\n" for name in gpu.arm_extensions)
        source = macros + (NATIVE / "arm_driver.cl").read_text() + source

    def make(folder: Path) -> None:
        file = folder / "source.cl"
        file.write_text(source)
        try:
            file = through_llvm(toolchain, target, file, options) if target.llvm else file
        except Failure as failure:
            output = str(failure)
        else:
            output = toolchain.compile(gpu, file, "" if target.llvm else options)
        (folder / "listing.txt").write_text(shortened(output))

    lines = (line.strip() for line in without_comments(source).splitlines())
    code = "\n".join(line for line in lines if line and not line.startswith("#line"))
    key = digest(toolchain.compiler.parent.name, gpu.name, str(target.llvm), options, code)
    listing = made_once(toolchain.folder / "kernels" / key, make) / "listing.txt"
    output = listing.read_text()
    kernels = kernels_of(output)
    return Build(kernels, "" if kernels else reason_in(output), listing)

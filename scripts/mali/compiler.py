"""Compiles a program for a target, once for each text."""

from __future__ import annotations

import inspect
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from embed_kernels import without_comments

from mali.answers import CL_DEVICE_EXTENSIONS
from mali.gpus import GPUS, Target
from mali.listing import Kernel, kernels_of, shortened
from mali.store import Failure, digest, made_once
from mali.toolchain import NATIVE, Toolchain, run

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
    return (telling or lines[:1] or ["Mesa ended without a word"])[0][:200]


def through_llvm(toolchain: Toolchain, target: Target, source: Path, options: str) -> Path:
    """The source as SPIR-V, after LLVM's -O2, with the extensions that Mesa has."""
    extensions = toolchain.answers(GPUS[target.gpu])[CL_DEVICE_EXTENSIONS].decode().strip("\0").split()
    features = ["__opencl_c_integer_dot_product_input_4x8bit", "__opencl_c_integer_dot_product_input_4x8bit_packed"]
    offered = ",".join(f"+{name}" for name in ["__opencl_c_int64", *extensions] if "image" not in name)
    front_end = [
        "-cc1",
        "-triple",
        "spir64",
        "-finclude-default-header",
        "-fdeclare-opencl-builtins",
        f"-cl-ext=-all,{offered}",
    ]
    front_end += ["-internal-isystem", f"/{LLVM}/lib/clang/19/include", "-U__SPIR__", "-U__SPIR64__"]
    front_end += [f"-D{name}" for name in ["cl_khr_integer_dot_product", *features]]
    clang, opt = (toolchain.root / LLVM / "bin" / name for name in ("clang", "opt"))
    text, bitcode, result = map(source.with_suffix, (".ll", ".bc", ".spv"))
    run(toolchain.emulated([clang, *front_end, *shlex.split(options), "-O2", "-emit-llvm", "-o", text, source]))
    # The translator makes invalid SPIR-V of hints on loops, which LLVM has used by now, and of some switches.
    text.write_text(re.sub(r", !llvm.loop !\d+", "", text.read_text()))
    run(toolchain.emulated([opt, "-passes=lower-switch", text, "-o", bitcode]))
    dialect = ["--spirv-max-version=1.3", "--spirv-ext=+SPV_KHR_integer_dot_product"]
    run(toolchain.emulated([toolchain.root / "usr/bin/llvm-spirv-19", *dialect, bitcode, "-o", result]))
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
    route = inspect.getsource(through_llvm) if target.llvm else "False"
    key = digest(toolchain.compiler.parent.name, gpu.name, route, options, code)
    listing = made_once(toolchain.folder / "kernels" / key, make) / "listing.txt"
    output = listing.read_text()
    kernels = kernels_of(output)
    return Build(kernels, "" if kernels else reason_in(output), listing)

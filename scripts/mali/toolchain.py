"""Fetches Mesa from Debian, and builds the programs in native/. Nothing is installed.

Debian builds Mesa's Mali compiler for Arm alone, so its arm64 packages run under qemu-user.
"""

from __future__ import annotations

import getpass
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Union

from mali.gpus import Gpu
from mali.store import Failure, digest, made_once

NATIVE = Path(__file__).with_name("native")
SUITES = ("trixie", "trixie-backports")
MESA = ("mesa-opencl-icd", "mesa-drm-shim", "ocl-icd-libopencl1")
# Without what they depend on, which is either here already or not needed.
TOOLS = ("libc6-dev", "clang-19", "llvm-19", "llvm-spirv-19")
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
LIBRARIES = "usr/lib/aarch64-linux-gnu"
DRIVER_FLAGS = (
    *("-std=c++17", "-O2", "-ftree-vectorize", "-fvect-cost-model=dynamic", "-march=native"),
    *("-fno-math-errno", "-fno-trapping-math", "-ffp-contract=off", "-Wall", "-Wextra", "-shared", "-fPIC"),
)

Command = Sequence[Union[str, Path]]


def run(command: Command, folder: Path | None = None) -> str:
    try:
        process = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from error
    if process.returncode != 0:
        raise Failure(f"{command[0]} failed:\n{process.stdout}{process.stderr}")
    return process.stdout


def debian_mirror() -> str:
    """The one that this machine uses, if it is a Debian."""
    addresses = run(["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]).split()
    return next((address for address in addresses if address.endswith("/debian/")), "https://deb.debian.org/debian/")


def fetch(folder: Path) -> None:
    if platform.machine() != "x86_64":
        raise Failure(f"this needs an x86-64 machine, and this one is {platform.machine()}")
    print(f"Fetching Mesa from Debian into {folder.parent}; this is needed once.", file=sys.stderr)
    state = folder / "apt"
    for name in ("lists/partial", "archives/partial"):
        (state / name).mkdir(parents=True)
    (state / "status").touch()
    mirror = debian_mirror()
    (state / "sources.list").write_text(
        f"deb [arch=arm64,amd64 signed-by={KEYRING}] {mirror} {SUITES[0]} main\n"
        f"deb [arch=arm64 signed-by={KEYRING}] {mirror} {SUITES[1]} main\n"
    )
    # This machine's proxies still count, but not its hooks.
    (state / "apt.conf").write_text(
        f"""
        #clear APT::Update;
        #clear APT::Architectures;
        APT {{ Architecture "arm64"; Architectures {{ "arm64"; "amd64"; }}; Sandbox::User "{getpass.getuser()}"; }};
        Acquire {{ Languages "none"; GzipIndexes "false"; }};
        Dir {{ State "{state}"; State::status "{state}/status"; Cache "{state}"; }};
        Dir::Cache {{ pkgcache "pkgcache.bin"; srcpkgcache "srcpkgcache.bin"; }};
        Dir::Etc {{ sourcelist "{state}/sources.list"; sourceparts "-"; }};
    """.replace("\n        ", "\n")
    )
    apt: Command = ["apt-get", "-qq", "--config-file", state / "apt.conf"]
    run([*apt, "update"])
    run([*apt, "install", "--download-only", "--no-install-recommends", "--target-release", SUITES[1], *MESA])
    run([*apt, "download", *TOOLS, "qemu-user:amd64"], state / "archives")
    for package in sorted(state.glob("archives/*.deb")):
        run(["dpkg-deb", "--extract", package, folder])
    version = run(["dpkg-deb", "--field", next(state.glob(f"archives/{MESA[0]}_*.deb")), "Version"])
    (folder / "version").write_text(version.partition("-")[0])
    (folder / "lib").symlink_to("usr/lib")
    shutil.rmtree(state)


class Toolchain:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()

    @cached_property
    def root(self) -> Path:
        return made_once(self.folder / f"mesa-{digest(*SUITES, *MESA, *TOOLS)}", fetch)

    @cached_property
    def version(self) -> str:
        return (self.root / "version").read_text()

    @cached_property
    def driver(self) -> Path:
        """The folder of the libOpenCL.so.1 that simulates."""
        files = sorted([*NATIVE.glob("*.cpp"), *NATIVE.glob("*.h")])

        def build(folder: Path) -> None:
            (folder / "all.cpp").write_text("".join(f'#include "{file}"\n' for file in files if file.suffix == ".cpp"))
            run(["g++", *DRIVER_FLAGS, "all.cpp", "-Wl,-soname,libOpenCL.so.1", "-o", "libOpenCL.so.1"], folder)

        processor = run(["g++", "-march=native", "-Q", "--help=target"])
        key = digest(processor, *DRIVER_FLAGS, *(file.read_bytes() for file in files))
        return made_once(self.folder / f"driver-{key}", build)

    @cached_property
    def compiler(self) -> Path:
        def build(folder: Path) -> None:
            libraries = self.root / LIBRARIES
            headers: Command = [f"--sysroot={self.root}", "-idirafter", "/usr/include"]
            inputs = [NATIVE / "compile.c", *(libraries / name for name in ("Scrt1.o", "libc.so.6", "libOpenCL.so.1"))]
            link = ["-fuse-ld=lld", "-nostdlib", "-fPIE", "-pie", "-rdynamic", "-o", "compile"]
            run(["clang-14", "--target=aarch64-linux-gnu", "-Wall", *headers, *inputs, *link], folder)

        key = digest(self.version, (NATIVE / "compile.c").read_bytes())
        return made_once(self.folder / f"compiler-{key}", build) / "compile"

    def emulated(self, command: Command, **environment: str) -> Command:
        options = [word for name, value in environment.items() for word in ("-E", f"{name}={value}")]
        return [self.root / "usr/bin/qemu-aarch64", "-cpu", "cortex-a72", "-L", self.root, *options, *command]

    def run_mesa(self, gpu: Gpu, cache: Path, *arguments: str | Path) -> str:
        """All that native/compile.c and Mesa print."""
        shim = f"lib{gpu.mesa_driver}_noop_drm_shim.so"
        environment = {"RUSTICL_ENABLE": gpu.mesa_driver, "OCL_ICD_VENDORS": "libRusticlOpenCL.so.1"}
        environment |= {"MESA_SHADER_CACHE_DIR": str(cache), "PATH": os.defpath, **gpu.environment}
        command = self.emulated([self.compiler, *arguments], LD_PRELOAD=shim)
        process = subprocess.run(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        # Its own crash is a result to keep, but not an end that came from outside.
        if -process.returncode in (signal.SIGKILL, signal.SIGTERM, signal.SIGINT):
            raise Failure("Mesa's compiler was stopped")
        return process.stdout.decode(errors="replace")

    def started(self, gpu: Gpu) -> Path:
        """What Mesa's first start leaves: its answers, and in its cache the built-in functions, which take seconds."""

        def start(folder: Path) -> None:
            output = self.run_mesa(gpu, folder / "cache")
            if "ANSWER" not in output:
                raise Failure(f"Mesa does not start for the {gpu.name}:\n{output}")
            (folder / "answers").write_text(output)
            (folder / "cache").mkdir(exist_ok=True)

        return made_once(self.compiler.with_name(gpu.name), start)

    def answers(self, gpu: Gpu) -> dict[int, bytes]:
        """What Mesa says to each query of clGetDeviceInfo."""
        lines = re.findall(r"^ANSWER (\d+) (\w*)$", (self.started(gpu) / "answers").read_text(), re.MULTILINE)
        return {int(query): bytes.fromhex(value) for query, value in lines}

    def compile(self, gpu: Gpu, file: Path, options: str) -> str:
        # Mesa prints nothing of a kernel that it finds in its cache, so each run gets a copy of the first one.
        with tempfile.TemporaryDirectory() as folder:
            cache = shutil.copytree(self.started(gpu) / "cache", Path(folder, "cache"))
            return self.run_mesa(gpu, cache, file, options)

"""What users get: the installed tree, the Debian package, and builds for other processors and systems."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tarfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from checks.harness import (
    OPENCV_HEADERS,
    POCL,
    ROOT,
    UNOPTIMISED,
    Command,
    Harness,
    Outcome,
    Step,
    sources,
    tool,
    total_of,
)

MAX_LIBRARY_BYTES = 2 << 20
CACHE = ["compiler_cache=ccache"] if shutil.which("ccache") else []
NO_DRIVER = "libmali.so: cannot open shared object file"
NO_FORMATS = ["png=0", "jpeg=0", "webp=0", "tiff=0", "fits=0", "hdf5=0", "cbf=0", "archive=0", "video=0"]
# An emulated compiler takes many seconds for each kernel, so these are a few cases for each family of functions.
# Each part is a process: its selections, and its device profile.
EMULATED_PARTS = {
    "host": (["Framework", "ResultValues", "BadInput", "VideoBadInput", "!Framework/Tuner"], ""),
    "mali-g52": (["@profiles"], "mali-g52"),
    "tiny": (["@oclgrind"], ""),
}


def expect(holds: bool, complaint: str) -> Outcome:
    return Outcome(1, 0) if holds else Outcome(0, 1, f"{complaint}\n")


def refuses(command: Command, cause: str, harness: Harness) -> Outcome:
    """Passes if the command fails with status 1, and names the cause."""
    output = harness.run(command).output
    return expect(cause in output and output.endswith("status 1\n"), f"{command} should fail with {cause!r}:\n{output}")


def install(harness: Harness) -> Outcome:
    for name in ("cmake", "make", "pkg-config", "doxygen"):
        tool(name)
    prefix = harness.build_dir / "installed"
    shutil.rmtree(prefix, ignore_errors=True)
    targets = ["install", "reference", *(["deb"] if shutil.which("dpkg") else [])]
    built = harness.scons(harness.build_dir, "Werror=1", f"install_dir={prefix}", *targets)
    return built if built.failed else built + harness.pytest("tests/install")


def in_an_apps_build(harness: Harness) -> Outcome:
    folder = harness.build_dir / "subdirectory"
    total = harness.run([tool("cmake"), "-S", ROOT / "tests/install/app", "-B", folder, f"-DCLSTAT_SOURCE={ROOT}"])
    total += harness.run(["cmake", "--build", folder, "--parallel", str(os.cpu_count())])
    for name in [] if total.failed else ["app", "static_app"]:
        _, output = harness.execute([folder / name], POCL_EXTRA_BUILD_FLAGS=UNOPTIMISED)
        total += expect("sum 806" in output, f"{name} printed:\n{output}")
    return total


def wheel(harness: Harness) -> Outcome:
    wheels = harness.build_dir / "wheels"
    shutil.rmtree(wheels, ignore_errors=True)
    total = harness.run([ROOT / "scripts/wheel.sh", f"build_dir={harness.build_dir}", "Werror=1", *CACHE])
    return total if total.failed else total + harness.pytest("tests/wheel")


def without_formats(harness: Harness) -> Outcome:
    """Those options change only the file readers and writers, so the rest of the command is not compiled again."""
    folder = harness.build_dir / "no-formats"
    readers = folder / "utils/libclstat_utils.a"
    total = harness.scons(folder, *NO_FORMATS, "Werror=1", "extra_cxx_flags=-O0", str(readers))
    tools = [path.with_suffix(".o") for path in sources("*.cpp") if path.parts[0] == "tools"]
    objects = [harness.build_dir / path for path in [*tools, Path("tools/generated/Photograph.o")]]
    libraries: Command = [readers, harness.build_dir / "lib/libclstat.a", "-lOpenCL", "-pthread"]
    total += harness.run(["g++", *objects, *libraries, "-o", folder / "clstat"])
    if total.failed:
        return total
    total += harness.run([folder / "clstat", "stats", ROOT / "tools/clstat/demo/coffee.ppm"])
    return total + refuses([folder / "clstat", "stats", ROOT / "docs/images/denoise.png"], "png=1", harness)


def from_opencv(harness: Harness) -> Outcome:
    program = harness.build_dir / "opencv_program"
    libraries: Command = [harness.build_dir / "lib/libclstat.a", "-lopencv_imgproc", "-lopencv_core", "-lOpenCL"]
    source = ROOT / "tests/install/opencv_program.cpp"
    built = harness.run(["g++", "-std=c++17", f"-I{ROOT}", OPENCV_HEADERS, source, *libraries, "-o", program])
    return built if built.failed else harness.run([program], POCL_EXTRA_BUILD_FLAGS=UNOPTIMISED)


@dataclass(frozen=True)
class Board:
    arch: str
    debian: str
    triplet: str
    emulator: str

    @property
    def folder(self) -> Path:
        """Where scripts/bundle.sh builds."""
        return ROOT / "build" / self.arch

    @property
    def toolchain(self) -> Path:
        """The C and C++ libraries and nothing else, as on a bare board."""
        return Path("/usr", self.triplet)

    @property
    def packages(self) -> list[str]:
        return [f"g++-{self.triplet}", "qemu-user"]

    def unpack(self, harness: Harness, name: str, *packages: str) -> Outcome:
        return harness.run([ROOT / "scripts/sysroot.sh", self.debian, self.folder / name, *packages])


ARM64 = Board("arm64-v8a", "arm64", "aarch64-linux-gnu", "qemu-aarch64")
ARMV7 = Board("armv7a", "armhf", "arm-linux-gnueabihf", "qemu-arm")


def emulated_pocl(board: Board) -> tuple[Command, dict[str, str]]:
    """The start of a command that runs with the board's PoCL, and its environment."""
    root = board.folder / "pocl"
    libgcc = subprocess.check_output([f"{board.triplet}-g++", "-print-libgcc-file-name"], text=True).strip()
    # PoCL looks for its files from its own path, with calls that the emulator does not redirect.
    libraries = f"{root}/usr/lib/{board.triplet}"
    return [board.emulator, "-L", root, "-E", f"LD_LIBRARY_PATH={libraries}"], {
        "CLSTAT_DEVICE": POCL,
        "CLSTAT_TEST_FULL": "",
        "OCL_ICD_VENDORS": f"{root}/etc/OpenCL/vendors/pocl.icd",
        "POCL_CACHE_DIR": f"{board.folder}/pocl-cache",
        "POCL_EXTRA_BUILD_FLAGS": UNOPTIMISED,
        # It starts a linker for each kernel, and that runs outside the emulator.
        "COMPILER_PATH": f"{board.toolchain}/bin",
        "LIBRARY_PATH": f"{Path(libgcc).parent}:{board.toolchain}/lib",
    }


def beside_the_real_acl(harness: Harness, board: Board, bundle: Path) -> Outcome:
    """Debian has v20.08, from before the functions that we keep were removed."""
    unpacked = board.unpack(harness, "acl", "libarm-compute-dev", "opencl-clhpp-headers")
    if unpacked.failed:
        return unpacked
    root = board.folder / "acl"

    def exports(*libraries: Path) -> set[str]:
        command: Command = [f"{board.triplet}-nm", "--dynamic", "--defined-only", *libraries]
        return set(re.findall(r"^\w+ \w (\w+)", subprocess.check_output(command, text=True), re.MULTILINE))

    theirs = exports(*root.glob(f"usr/lib/{board.triplet}/libarm_compute*.so"))
    shared = theirs & exports(*bundle.glob("lib/libclstat.so*"))
    apart = expect("clCreateBuffer" in theirs and not shared, f"Both libraries export: {sorted(shared)}")

    # These headers moved between v20.08 and v21.02.
    for header in ("core/CL/ICLKernel.h", "core/CL/kernels/CLMeanStdDevKernel.h"):
        moved = root / "usr/include/src" / header
        moved.parent.mkdir(parents=True, exist_ok=True)
        moved.write_text(f'#include "arm_compute/{header}"\n')
    compiler = [f"{board.triplet}-g++", f"--sysroot={root}", "-std=c++14", "-w", "-fsyntax-only"]
    return apart + harness.run([*compiler, ROOT / "tests/install/acl_program.cpp"])


def cross(board: Board, harness: Harness) -> Outcome:
    for name in (f"{board.triplet}-g++", board.emulator, "apt-get"):
        tool(name)
    total = harness.run([ROOT / "scripts/bundle.sh", board.arch, "--keep-going", "Werror=1", "precompile=1", *CACHE])
    total += board.unpack(harness, "pocl", "pocl-opencl-icd", "ocl-icd-libopencl1")
    if total.failed:
        return total

    shutil.rmtree(board.folder / "board", ignore_errors=True)
    with tarfile.open(max(board.folder.glob("*.tar.gz"), key=lambda path: path.stat().st_mtime)) as archive:
        archive.extractall(board.folder / "board")
    (bundle,) = (board.folder / "board").iterdir()

    (size,) = (path.stat().st_size for path in bundle.glob("lib/libclstat.so*"))
    total += expect(size < MAX_LIBRARY_BYTES, f"The stripped library has {size} bytes; it must be under 2 MiB.")
    total += refuses([board.emulator, "-L", board.toolchain, bundle / "bin/clstat", "demo"], NO_DRIVER, harness)
    if board is ARM64:
        total += beside_the_real_acl(harness, board, bundle)

    emulator, environment = emulated_pocl(board)

    def validate(name: str, selections: list[str], profile: str) -> Outcome:
        command = [*emulator, bundle / "bin/clstat_validation", *(f"--run_test={each}" for each in selections)]
        return harness.boost_test(f"{board.arch}-{name}", command, CLSTAT_DEVICE_PROFILE=profile, **environment)

    total += harness.run([*emulator, bundle / "bin/clstat_benchmark", "--describe"], **environment)
    return total + total_of([partial(validate, name, *part) for name, part in EMULATED_PARTS.items()])


def android(harness: Harness) -> Outcome:
    """With the NDK if it is on PATH. Else with its compiler and C++ library, but glibc in Bionic's place."""
    folder = ROOT / "build/android"
    build = ["scons", "--silent", "os=android", "arch=arm64-v8a", "Werror=1", f"build_dir={folder}", *CACHE]
    if shutil.which("aarch64-linux-android24-clang++"):
        # The NDK has neither OpenCL's headers nor CLI11, and must not see the rest of this system's.
        (folder / "include").mkdir(parents=True, exist_ok=True)
        for name in ("CL", "CLI"):
            shutil.copytree(f"/usr/include/{name}", folder / "include" / name, dirs_exist_ok=True)
        return harness.run([*build, f"extra_cxx_flags=-isystem {folder}/include"])

    compiler = f"{tool('clang++-14')} --target={ARM64.triplet} -stdlib=libc++ -fuse-ld=lld -Qunused-arguments"
    sysroot = folder / "sysroot"
    packages = [
        "libc++-14-dev",
        "libc++abi-14-dev",
        "libgcc-12-dev",
        "libc6-dev",
        "opencl-clhpp-headers",
        "libcli11-dev",
    ]
    total = harness.run([ROOT / "scripts/sysroot.sh", ARM64.debian, sysroot, *packages])
    # Clang's warnings do not depend on its optimiser.
    total += harness.run([*build, f"sysroot={sysroot}", "extra_cxx_flags=-O0"], CXX=compiler)
    return (
        total
        if total.failed
        else total + refuses([tool(ARM64.emulator), "-L", sysroot, folder / "bin/clstat", "demo"], NO_DRIVER, harness)
    )


STEPS = [
    Step("install", install, 70, packages=["cmake", "make", "pkg-config", "doxygen", "dpkg-dev", "oclgrind"]),
    Step("subdirectory", in_an_apps_build, 200, ["cmake", "make"], targets=(), is_full_only=True),
    Step("wheel", wheel, 120, is_full_only=True),
    Step("no-formats", without_formats, 30),
    Step("from-opencv", from_opencv, 20, ["libopencv-imgproc-dev"], is_full_only=True),
    Step("arm64", partial(cross, ARM64), 900, ARM64.packages, targets=(), is_full_only=True),
    Step(
        "android",
        android,
        280,
        ["clang-14", "lld-14", "llvm-14", *ARM64.packages],
        targets=(),
        is_full_only=True,
    ),
    Step("armv7", partial(cross, ARMV7), 900, ARMV7.packages, targets=(), is_full_only=True),
]

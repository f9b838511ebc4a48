"""Builds CLStat into build/lib and build/bin. `scons --help` lists the options."""

import os
import platform
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from SCons.Script import (
    ARGUMENTS,
    COMMAND_LINE_TARGETS,
    BoolVariable,
    CScanner,
    DefaultEnvironment,
    EnsureSConsVersion,
    EnumVariable,
    Environment,
    Export,
    Help,
    SetOption,
    Variables,
)

EnsureSConsVersion(4, 0)

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.abspath("scripts"))
from library_files import LISTS, SONAME_NUMBER, VERSION  # noqa: E402

# arch: (what `uname -m` says there, Debian's cross toolchain, the NDK's, compiler flags)
ARCHITECTURES = {
    "x86_64": (["x86_64"], "x86_64-linux-gnu-", "x86_64-linux-android24-", []),
    "arm64-v8a": (
        ["aarch64", "arm64"],
        "aarch64-linux-gnu-",
        "aarch64-linux-android24-",
        ["-march=armv8-a", "-Wno-psabi"],
    ),
    "armv7a": (
        ["armv7l", "armv8l"],
        "arm-linux-gnueabihf-",
        "armv7a-linux-androideabi24-",
        ["-march=armv7-a", "-mfpu=neon", "-Wno-psabi", "-D_FILE_OFFSET_BITS=64"],
    ),
}
IS_ANDROID = ARGUMENTS.get("os") == "android"

WARNINGS = [
    "-Wall",
    "-Wextra",
    "-Wpedantic",
    "-Wshadow",
    "-Wformat=2",
    "-Wnon-virtual-dtor",
    "-Woverloaded-virtual",
    "-Wno-overlength-strings",  # Embedded kernels are long literals.
]

TARGETS = """Targets: library, clstat, examples, validation, benchmark, cub (with benchmark; needs nvcc), python, fuzz;
install and install_library (with install_dir), deb, bundle (for a board), reference (Doxygen).
"""

options = Variables(args=ARGUMENTS)
options.AddVariables(
    EnumVariable("arch", "Target processor", "native", ["native", *ARCHITECTURES]),
    EnumVariable("os", "Target system", "linux", ["linux", "android"]),
    EnumVariable(
        "build", "auto cross-compiles if arch is not this machine's", "auto", ["auto", "native", "cross_compile"]
    ),
    BoolVariable("debug", "Debug symbols, no optimisation, and asserts", False),
    BoolVariable("asserts", "Internal and standard library assertions; input is checked regardless", False),
    BoolVariable("Werror", "Treat warnings as errors", False),
    BoolVariable("embed_kernels", "Keep kernels in the library, not in lib/clstat_kernels or CLSTAT_KERNEL_PATH", True),
    BoolVariable("opencl_loader", "Open the driver at run time, and do not link libOpenCL", IS_ANDROID),
    BoolVariable("examples", "Build the examples", True),
    BoolVariable("validation_tests", "Build clstat_validation (needs Boost.Test)", False),
    BoolVariable("benchmark_tests", "Build the benchmarks (needs Google Benchmark)", False),
    BoolVariable("png", "Read and write PNG files (needs libpng)", not IS_ANDROID),
    BoolVariable("jpeg", "Read JPEG files (needs libjpeg-turbo)", not IS_ANDROID),
    BoolVariable("webp", "Read WebP files (needs libwebp)", not IS_ANDROID),
    BoolVariable("tiff", "Read and write TIFF files (needs libtiff)", not IS_ANDROID),
    BoolVariable("fits", "Read and write FITS files (needs CFITSIO)", not IS_ANDROID),
    BoolVariable("hdf5", "Read and write HDF5 files (needs libhdf5)", not IS_ANDROID),
    BoolVariable("cbf", "Read CBF files (needs CBFlib)", not IS_ANDROID),
    BoolVariable("archive", "Read .npz, gzip, bzip2, xz and Zstandard files (needs libarchive)", not IS_ANDROID),
    BoolVariable("video", "Read video files (needs FFmpeg's libraries)", not IS_ANDROID),
    BoolVariable("precompile", "Precompile common headers, which shortens a first build with GCC", False),
    ("python_executable", "The interpreter that `scons python` builds the module for", sys.executable),
    ("build_dir", "Folder for everything that the build writes", "build"),
    ("install_dir", "Folder to install the headers, the libraries, their package files and clstat in", ""),
    ("toolchain_prefix", "Prefix of the compiler's and the archiver's names", ""),
    ("sysroot", "Folder with the target's headers and libraries", ""),
    ("extra_cxx_flags", "More compiler flags", ""),
    ("extra_link_flags", "More linker flags", ""),
    ("compiler_cache", "Command to run the compiler through, such as ccache", ""),
)

DefaultEnvironment(tools=[])
env = Environment(
    variables=options, ENV=dict(os.environ), tools=["gcc", "g++", "gnulink", "ar", "compilation_db", "install"]
)
Help(f"{TARGETS}{options.GenerateHelpText(env)}")
if options.UnknownVariables():
    sys.exit(f"Unknown option: {', '.join(options.UnknownVariables())}. `scons --help` lists the options.")
SetOption("num_jobs", len(os.sched_getaffinity(0)))

build_dir = env.Dir(env["build_dir"])
os.makedirs(build_dir.abspath, exist_ok=True)
env.SConsignFile(os.path.join(build_dir.abspath, ".sconsign"))
env["bin_dir"] = build_dir.Dir("bin")
env["lib_dir"] = build_dir.Dir("lib")
env["version"] = VERSION
env["soname_number"] = SONAME_NUMBER


def ask_compiler(env, question):
    command = [*shlex.split(env["LINK"]), *env["target_flags"], question]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def choose_toolchain():
    machines, linux_prefix, android_prefix, flags = ARCHITECTURES.get(env["arch"], ([platform.machine()], "", "", []))
    is_foreign = platform.machine() not in machines or (IS_ANDROID and env["arch"] != "native")
    env["is_cross"] = env["build"] == "cross_compile" or (env["build"] == "auto" and is_foreign)
    if IS_ANDROID and env["arch"] == "native" and env["build"] != "native":
        sys.exit(f"os=android needs an arch, one of: {', '.join(ARCHITECTURES)}")
    cross_prefix = android_prefix if IS_ANDROID else linux_prefix
    prefix = env["toolchain_prefix"] or (cross_prefix if env["is_cross"] else "")

    compiler = os.environ.get("CXX", "clang++" if IS_ANDROID else "g++")
    # An SDK's environment names its compiler in full.
    is_named_in_full = shutil.which(shlex.split(compiler)[0]) and not shutil.which(shlex.split(prefix + compiler)[0])
    compiler = compiler if "CXX" in os.environ and is_named_in_full else prefix + compiler
    if not shutil.which(shlex.split(compiler)[0]):
        advice = "put the NDK's toolchains/llvm/prebuilt/*/bin on PATH" if IS_ANDROID else "install it"
        sys.exit(f"There is no {compiler}; {advice}, or name another with toolchain_prefix or CXX.")
    env.Replace(CXX=f"{env['compiler_cache']} {compiler}".strip(), LINK=compiler)

    env["target_flags"] = [f"--sysroot={env.Dir(env['sysroot']).abspath}"] if env["sysroot"] else []
    env.Append(CXXFLAGS=[*flags, *env["target_flags"]], LINKFLAGS=env["target_flags"])
    machine = ask_compiler(env, "-dumpmachine")
    expected = (linux_prefix or machine).split("-")[0]
    if not machine.startswith(expected):
        sys.exit(f"{compiler} compiles for {machine}, but arch={env['arch']} needs a compiler for {expected}.")
    for name in ["ar", "ranlib", "nm", "objcopy", "strip"]:
        if shutil.which(prefix + name):
            env[name.upper()] = prefix + name
        else:
            env[name.upper()] = ask_compiler(env, f"-print-prog-name={'llvm-' if IS_ANDROID else ''}{name}")


def choose_flags():
    env.Append(CXXFLAGS=["-std=c++17", "-pthread", *WARNINGS], LINKFLAGS=["-pthread"])
    loader = [env["lib_dir"].File("libclstat_opencl.a"), "dl"]
    env.Append(CPPPATH=["#"], LIBS=loader if env["opencl_loader"] else ["OpenCL"])
    env.Append(CXXFLAGS=["-O0", "-g"] if env["debug"] else ["$optimisation"])
    env["optimisation"] = "-O2"
    env.Append(CPPDEFINES=["_GLIBCXX_ASSERTIONS" if env["debug"] or env["asserts"] else "NDEBUG"])
    if is_named("bundle"):
        # The old kind of path, since it also serves the libraries that libraries need.
        env.Append(RPATH=[env.Literal("\\$$ORIGIN/../lib")], LINKFLAGS=["-Wl,--disable-new-dtags"])
    if env["Werror"]:
        env.Append(CXXFLAGS=["-Werror"])
    given = {name: shlex.split(os.environ.get(name, "")) for name in ("CPPFLAGS", "CXXFLAGS", "LDFLAGS")}
    # The library's own come after those, since right results depend on one of them.
    env.Append(CXXFLAGS=[*given["CPPFLAGS"], *given["CXXFLAGS"], *LISTS["flags"]], LINKFLAGS=given["LDFLAGS"])
    env.Append(CXXFLAGS=shlex.split(env["extra_cxx_flags"]), LINKFLAGS=shlex.split(env["extra_link_flags"]))


def find_library(env, file_name):
    """Where the linker would find a library, or None."""
    path = Path(ask_compiler(env, f"-print-file-name={file_name}"))
    return path.resolve() if path.is_absolute() else None


def read_part(folder):
    """Runs a folder's SConscript with its outputs under the build folder, and returns what it returns."""
    if not Path(folder, "SConscript").exists():
        return None
    return env.SConscript(f"{folder}/SConscript", variant_dir=build_dir.Dir(folder), duplicate=False)


def is_named(*aliases):
    return any(alias in COMMAND_LINE_TARGETS for alias in aliases)


def is_asked_for(alias, folder):
    """Whether the command line names a part, one of its objects, or one of its programs."""
    paths = [Path(env.Entry(target).abspath) for target in COMMAND_LINE_TARGETS if "/" in target]
    home = Path(build_dir.Dir(folder).abspath)
    return is_named(alias) or any(path.is_relative_to(home) or alias in path.name for path in paths)


choose_toolchain()
choose_flags()
if env["precompile"]:
    precompile_headers = runpy.run_path("scripts/precompiled_headers.py")["precompile_headers"]
    precompile_headers(env, build_dir.Dir("precompiled"), CScanner)
env.AddMethod(find_library, "FindLibrary")
env.AddMethod(ask_compiler, "AskCompiler")

Export(env=env, is_named=is_named)
libraries = read_part("src")
Export(libraries=libraries, libclstat=libraries["static"], libclstat_shared=libraries["shared"])
Export(utils=read_part("utils"))
env.Default(env.Alias("library", list(libraries.values())))

read_part("tools")
env.Default(env.Alias("clstat", env["bin_dir"].File("clstat")))

has_validation = env["validation_tests"] or is_named("bundle") or is_asked_for("validation", "tests/validation")
# (alias, folder, whether it is built without being named)
for alias, folder, is_default in [
    ("examples", "examples", env["examples"]),
    ("validation", "tests/validation", has_validation),
    ("benchmark", "tests/benchmark", env["benchmark_tests"] or is_named("bundle")),
    ("fuzz", "tests/fuzz", False),
    ("python", "python", False),
]:
    if is_default or is_asked_for(alias, folder):
        env.Default(env.Alias(alias, read_part(folder) or []))

env.Default(env.Alias("compile_commands", env.CompilationDatabase(build_dir.File("compile_commands.json"))))
read_part("packaging")

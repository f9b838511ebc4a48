"""What stands in for a Mali or an Adreno: device profiles, and the paths for subgroups and dot products."""

from __future__ import annotations

from functools import partial

from checks.devices import under_oclgrind
from checks.harness import Command, Harness, Outcome, Step, tool, total_of

# Each one's largest work-group. Oclgrind refuses a launch beyond that or its local memory, which PoCL would let pass.
PROFILES = {"mali-t860": 256, "mali-g52": 384, "mali-g610": 1024, "adreno-650": 1024}
LOCAL_MEMORY = 32768

# Relative, since Oclgrind splits its options at every space.
ARM_DOT = "tests/validation/cl_kernels/arm_dot.h"


def cases(harness: Harness, selection: str) -> Command:
    return [harness.bin_dir / "clstat_validation", f"--run_test={selection}"]


def profiles(harness: Harness) -> Outcome:
    # One after another, so that each finds the kernels that it shares with the last.
    command = cases(harness, "@profiles")
    runs = (harness.boost_test(name, command, CLSTAT_DEVICE_PROFILE=name, **harness.pocl_flags()) for name in PROFILES)
    return sum(runs, Outcome())


def profile_limits(harness: Harness) -> Outcome:
    def run(name: str, group: int) -> Outcome:
        limits = ["--max-wgsize", str(group), "--local-mem-size", str(LOCAL_MEMORY)]
        return under_oclgrind(harness, f"oclgrind-{name}", "@limits", limits, CLSTAT_DEVICE_PROFILE=name)

    return total_of([partial(run, name, group) for name, group in PROFILES.items()])


def arm_dot(harness: Harness) -> Outcome:
    """No device here has Arm's function, so one of ours takes its place. A wrong one shows that it is called."""

    def run(name: str, selection: str, error: int) -> Outcome:
        flags = f"-w -Dcl_arm_integer_dot_product_int8 -DARM_DOT_ERROR={error} -include {ARM_DOT}"
        return under_oclgrind(harness, name, selection, [], flags)

    total = run("arm-dot", "@extensions", 0)
    for case in ("DotProductsInSums", "DotProductsInPatches"):
        wrong = run("wrong-arm-dot", f"Extensions/{case}", 1)
        is_noticed = f'error: in "Extensions/{case}"' in wrong.output and "fatal error" not in wrong.output
        total += Outcome(1, 0) if is_noticed else Outcome(0, 1, f"{wrong.output}{case} does not call arm_dot().\n")
    return total


def intel_extensions(harness: Harness) -> Outcome:
    """Intel's CPU runtime has real subgroups and dot products. It takes 600 MB."""
    folder = harness.build_dir / "intel-opencl"
    vendors = folder / "etc/OpenCL/vendors"
    if not (vendors / "intel-ocl-cpu.icd").exists():
        install: Command = [tool("micromamba"), "create", "--yes", "--prefix", folder, "--channel", "conda-forge"]
        installed = harness.run([*install, "intel-opencl-rt"])
        if installed.failed:
            return installed
    run = partial(
        harness.boost_test, CLSTAT_DEVICE="Intel", OCL_ICD_VENDORS=str(vendors), LD_LIBRARY_PATH=str(folder / "lib")
    )
    # A case that is skipped for want of its extension fails when it is the only one.
    proofs = ["Extensions/SubgroupsAreCompiledIn", "Extensions/DotProductsAreCompiledIn"]
    total = sum((run("intel", cases(harness, selection)) for selection in [*proofs, "@extensions"]), Outcome())
    # In the runtime 2026.2, this pass crashes the compiler on the sorting networks of a GPU's kernels.
    as_mali = {"CLSTAT_DEVICE_PROFILE": "mali-g610", "CL_CONFIG_LLVM_OPTIONS": "-disable-x86-scalar-to-vector"}
    return total + run("intel-g610", cases(harness, "@profiles"), **as_mali)


STEPS = [
    Step("profiles", profiles, 30, targets=["validation"], takes_filter=True, is_quick=True),
    Step("profile-limits", profile_limits, 30, packages=["oclgrind"], targets=["validation"], takes_filter=True),
    Step("arm-dot", arm_dot, 5, packages=["oclgrind"], targets=["validation"]),
    Step("intel-extensions", intel_extensions, 300, targets=["validation"], is_full_only=True),
]

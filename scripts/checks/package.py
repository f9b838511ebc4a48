"""The Python package: its tests on a wheel, and the ways to install it."""

from __future__ import annotations

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from checks.harness import ROOT, Command, Harness, Outcome, Step, Unavailable, tool, total_of

PIP: Command = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
SMOKE_TEST = """
import clstat, clstat.compat, importlib.metadata, importlib.resources, sys
assert clstat.__file__.startswith(sys.prefix) and clstat.__version__ == importlib.metadata.version("clstat")
assert importlib.resources.files(clstat).joinpath("py.typed").is_file()
assert clstat.mean_std([1, 3]) == (2, 1)
"""


def in_turn(harness: Harness, *commands: Command, **environment: str) -> Outcome:
    """One case, which ends at the first command that fails."""
    for command in commands:
        if (outcome := harness.run(command, **environment)).failed:
            return outcome
    return Outcome(1, 0)


def wheel_tests(harness: Harness) -> Outcome:
    module = next((harness.build_dir / "python/clstat").glob(f"_native.{sys.implementation.cache_tag}-*.so"), None)
    if module is None:
        raise Unavailable("Python's headers are not installed")
    with tempfile.TemporaryDirectory() as folder:
        install: Command = [*PIP, "install", "--no-build-isolation", "--no-deps", f"--target={folder}", ROOT]
        installed = harness.run(install, CLSTAT_PYTHON_MODULE=str(module))
        if installed.failed:
            return installed
        # VNLnet's kernel needs a device other than PoCL.
        environment = {"PYTHONPATH": folder, "RUSTICL_ENABLE": "llvmpipe", **harness.pocl_flags()}
        storage = str(harness.build_dir / "hypothesis")
        return harness.pytest("tests/python", HYPOTHESIS_STORAGE_DIRECTORY=storage, **environment)


def installs(harness: Harness) -> Outcome:
    """Each into a clean environment outside the checkout. The one from git takes what is committed."""
    # With the flags of the build under test, most objects come from the cache.
    cache = {"CLSTAT_SCONS_OPTIONS": "compiler_cache=ccache Werror=1"} if shutil.which("ccache") else {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        archive: Command = [sys.executable, "-m", "hatchling", "build", "--target=sdist", f"--directory={folder}"]
        built = in_turn(harness, archive, [*PIP, "wheel", "--no-deps", f"--wheel-dir={folder}", ROOT], **cache)
        if built.failed:
            return built

        def install(number: int, source: str | Path) -> Outcome:
            python = folder / f"venv{number}/bin/python"
            create: Command = [sys.executable, "-m", "venv", python.parents[1]]
            return in_turn(harness, create, [python, *PIP[1:], "install", source], [python, "-Ic", SMOKE_TEST], **cache)

        sources: Command = [ROOT, *folder.glob("*.whl"), *folder.glob("*.tar.gz")]
        if (ROOT / ".git").exists():
            sources = [*sources, f"{tool('git')}+{ROOT.as_uri()}"]
        return built + total_of([partial(install, number, source) for number, source in enumerate(sources)])


STEPS = [
    Step(
        "python",
        wheel_tests,
        110,
        packages=["python3-dev", "mesa-opencl-icd"],
        targets=["python", "clstat"],
        takes_filter=True,
        is_quick=True,
    ),
    Step("python-installs", installs, 900, packages=["python3-dev", "git"], targets=(), is_full_only=True),
]

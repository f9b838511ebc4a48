"""Has SCons build the extension module for a wheel.

CLSTAT_SCONS_OPTIONS may hold more options for SCons, such as `compiler_cache=ccache`. CLSTAT_PYTHON_MODULE may name a
module that is built already, and CLSTAT_COMMAND a `clstat` command for the wheel to install.
"""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

MODULE = f"clstat/_native{sysconfig.get_config_var('EXT_SUFFIX')}"


class SConsHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        module = os.environ.get("CLSTAT_PYTHON_MODULE") or self.build_module()
        build_data.update(pure_python=False, infer_tag=True)
        if version == "editable":
            shutil.copy(module, Path(self.root, "python", MODULE))
        else:
            build_data["force_include"][module] = MODULE
        if command := os.environ.get("CLSTAT_COMMAND"):
            build_data["shared_scripts"][command] = "clstat"

    def build_module(self) -> str:
        if shutil.which(shlex.split(os.environ.get("CXX", "g++"))[0]) is None:
            sys.exit("Building clstat needs a C++17 compiler (Debian and Ubuntu: apt install g++).")
        build_dir = Path("build/wheel")
        options = [f"build_dir={build_dir}", f"python_executable={sys.executable}"]
        options += shlex.split(os.environ.get("CLSTAT_SCONS_OPTIONS", ""))
        if subprocess.run([sys.executable, "-m", "SCons", "--silent", *options, "python"], cwd=self.root).returncode:
            sys.exit("SCons could not build clstat; the reason is above.")
        return str(Path(self.root, build_dir, "python", MODULE))

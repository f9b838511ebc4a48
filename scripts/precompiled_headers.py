"""Lets GCC parse the headers that nearly every source file includes once, for `scons precompile=1`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

COMMON = ["<algorithm>", "<cmath>", "<future>", "<map>", "<optional>", "<set>", "<sstream>"]
OPENCL = [*COMMON, '"arm_compute/core/CL/OpenCL.h"']
BOOST_TEST = [*OPENCL, "<boost/test/unit_test.hpp>"]

# By the folders whose sources get them. The loader is absent, since it asks for another version of OpenCL.
HEADERS = {
    ("src/core", "src/runtime", "tools", "utils", "examples", "tests/benchmark"): OPENCL,
    ("tests/validation/CL", "tests/validation/fixtures", "tests/validation/framework"): BOOST_TEST,
}


def precompile_headers(env: Any, folder: Any, scanner: Any) -> None:
    """Makes each object of `env`, and of its later clones, start from a header that is compiled in `folder`."""
    # A precompiled header serves only the flags that it was made with.
    env.Append(CXXFLAGS=["-fPIC", "-Winvalid-pch"], CPPDEFINES=["BOOST_TEST_DYN_LINK"])
    # GCC forgets the pragmas with which a precompiled header, such as Boost's, turns off a false warning.
    env.Append(CXXFLAGS=["-Wno-maybe-uninitialized"])
    # Without these, ccache keeps no object that uses one.
    env["ENV"].setdefault("CCACHE_SLOPPINESS", "pch_defines,time_macros")
    plain = env.Clone()

    def write(target: list[Any], source: list[Any], env: Any) -> None:
        Path(target[0].abspath).write_text(source[0].read(), encoding="utf-8")

    compiled = {}
    for index, (folders, names) in enumerate(HEADERS.items()):
        text = plain.Value("".join(f"#include {name}\n" for name in names))
        header = plain.Command(folder.File(f"{index}.h"), text, plain.Action(write, None))
        command = "$LINK -xc++-header -o $TARGET $CXXFLAGS $_CCCOMCOM $SOURCE"
        compiled[folders] = plain.Command(folder.File(f"{index}.h.gch"), header, command, source_scanner=scanner)

    def headers_for(source: Any) -> list[Any]:
        path = source.srcnode()
        return [node[0] for folders, node in compiled.items() if path.exists() and path.path.startswith(folders)]

    def flags(target: list[Any], source: list[Any], env: Any, for_signature: bool) -> list[str]:
        if env["optimisation"] != plain["optimisation"]:
            return []
        stems = (header.path.removesuffix(".gch") for header in headers_for(source[0]))
        return [flag for stem in stems for flag in ("-fpch-preprocess", "-include", stem)]

    def depend(builder: Any) -> None:
        usual = builder.emitter[".cpp"]

        def emit(target: list[Any], source: list[Any], env: Any) -> Any:
            env.Depends(target, headers_for(source[0]))
            return usual(target, source, env)

        builder.add_emitter(".cpp", emit)

    env.Append(CXXFLAGS=["$precompiled_flags"], precompiled_flags=flags)
    depend(env["BUILDERS"]["StaticObject"])
    depend(env["BUILDERS"]["SharedObject"])

"""The installed tree, used as a program outside the checkout would use it."""

import re
import shutil
from pathlib import Path

from installed import APP_SUM, BUILD, HERE, ROOT, run


def test_only_public_headers_are_installed(prefix):
    include = prefix / "include/clstat"
    installed = {path.relative_to(include) for path in include.rglob("*") if path.is_file()}
    public = {path.relative_to(ROOT) for path in (ROOT / "arm_compute").rglob("*.h")}
    assert installed == public | {Path("src/core/CL/kernels/CLMeanStdDevKernel.h")}


def test_no_file_names_the_place_where_it_was_built_or_installed(prefix):
    files = [path for path in prefix.rglob("*") if path.is_file()]
    assert [path for path in files if any(bytes(place) in path.read_bytes() for place in (BUILD, ROOT))] == []


def test_the_shared_library_has_a_soname_and_needs_only_opencl(prefix, pkg_config):
    version = pkg_config("--modversion")[0]
    soname = "libclstat.so.1"
    dynamic = run("readelf", "--dynamic", prefix / "lib/libclstat.so")
    assert f"soname: [{soname}]" in dynamic
    assert (prefix / "lib" / soname).resolve() == prefix / f"lib/{soname}.{version}"
    needed = set(re.findall(r"Shared library: \[lib(.+?)\.so", dynamic))
    assert needed - {"c", "m", "dl", "pthread", "gcc_s", "stdc++"} == {"OpenCL"}


def test_the_command_runs(prefix, pkg_config):
    assert pkg_config("--modversion")[0] in run(prefix / "bin/clstat", "--version")


def test_a_program_builds_with_pkg_config(prefix, pkg_config, app_object, tmp_path):
    run("g++", app_object, *pkg_config("--libs"), "-o", tmp_path / "app")
    assert run(tmp_path / "app", LD_LIBRARY_PATH=prefix / "lib").endswith(APP_SUM)


def test_a_program_builds_with_cmake(prefix, tmp_path, no_drivers):
    source = shutil.copytree(HERE / "app", tmp_path / "source")
    run("cmake", "-S", source, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    assert f"=> {prefix}/lib/libclstat.so" in run("ldd", tmp_path / "app")
    assert "libclstat" not in run("ldd", tmp_path / "static_app")
    for app in (tmp_path / "app", tmp_path / "static_app"):
        assert run(app).endswith(APP_SUM)
        # The app's wrapper throws and the library's does not, though both are in one program.
        assert run(app, status=1, **no_drivers).startswith(
            "not available\nclGetPlatformIDs gave -1001\nerror: no OpenCL device was found"
        )


def test_cmake_refuses_a_later_version(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(app NONE)\nfind_package(clstat 0.999 QUIET)\n"
        'message(STATUS "found ${clstat_FOUND} among ${clstat_CONSIDERED_VERSIONS}")\n'
    )
    assert re.search(r"found 0 among \d", run("cmake", ".", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path))


def test_a_program_for_the_arm_compute_library_builds_and_runs(prefix, pkg_config, tmp_path):
    source = shutil.copy(HERE / "acl_program.cpp", tmp_path)
    flags = ["-std=c++17", "-Wall", "-Wextra", "-Werror", *pkg_config("--cflags")]
    run("g++", *flags, source, *pkg_config("--libs"), "-o", "program", cwd=tmp_path)
    assert run(tmp_path / "program", tmp_path / "tuning", LD_LIBRARY_PATH=prefix / "lib") == ""


def test_the_reference_has_a_page_for_every_function():
    pages = [path.read_text() for path in (BUILD / "reference").glob("class*.html")]
    for header in (ROOT / "arm_compute/runtime/CL/functions").glob("*.h"):
        page = next(page for page in pages if f"{header.stem} Class Reference</title>" in page)
        assert "configure" in page
        assert str(header.relative_to(ROOT)) in page

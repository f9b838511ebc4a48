"""The installed tree, used as a program outside the checkout would use it."""

import re
import shutil

from installed import APP_SUM, BUILD, HERE, ROOT, run


def test_only_public_headers_are_installed(prefix):
    include = prefix / "include/clstat"
    installed = {path.relative_to(include) for path in include.rglob("*") if path.is_file()}
    public = {path.relative_to(ROOT) for path in (ROOT / "arm_compute").rglob("*.h")}
    assert {path for path in installed if path.parts[0] != "src"} == public
    in_src = {"CLMeanStdDevKernel.h", "ICLKernel.h", "WindowHelpers.h", "AutoConfiguration.h"}
    assert {path.name for path in installed - public} == in_src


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


def test_a_static_program_without_exceptions_is_small_and_gets_a_status(prefix, pkg_config, tmp_path, no_drivers):
    flags = ["-std=c++17", "-O2", "-fno-exceptions", "-fno-rtti", "-s", *pkg_config("--cflags")]
    libraries = [prefix / "lib/libclstat.a", "-lOpenCL", "-pthread", "-Wl,--gc-sections"]
    run("g++", *flags, HERE / "plain_app.cpp", *libraries, "-o", tmp_path / "app")
    assert (tmp_path / "app").stat().st_size < 450_000
    early, last = run(tmp_path / "app").splitlines()
    assert "configure" in early and last == "mean 7 "
    assert "mean 0 no OpenCL device was found" in run(tmp_path / "app", status=1, **no_drivers)


def test_one_target_holds_files_for_both_libraries(prefix, tmp_path):
    """Each of our headers has a namesake in the stand-in, which no file for CLStat may reach."""
    for header in (ROOT / "arm_compute").rglob("*.h"):
        theirs = tmp_path / "acl" / header.relative_to(ROOT)
        theirs.parent.mkdir(parents=True, exist_ok=True)
        theirs.write_text("#ifndef WANTS_ACL\n#error\n#endif\nnamespace arm_compute { struct Theirs {}; }\n")
    (tmp_path / "network.cpp").write_text(
        '#define WANTS_ACL\n#include "arm_compute/core/Types.h"\narm_compute::Theirs x;'
    )
    (tmp_path / "main.cpp").write_text(
        (HERE / "plain_app.cpp").read_text().replace('"arm_compute/', '"clstat/arm_compute/')
    )
    (tmp_path / "CMakeLists.txt").write_text(
        """cmake_minimum_required(VERSION 3.16)
        project(app CXX)
        find_package(clstat REQUIRED)
        add_library(acl INTERFACE IMPORTED)
        target_include_directories(acl INTERFACE acl)
        add_executable(app network.cpp main.cpp)
        set_target_properties(app PROPERTIES CLSTAT_BESIDE_ACL ON)
        target_link_libraries(app clstat::clstat acl)"""
    )
    run("cmake", ".", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    run("cmake", "--build", tmp_path)
    assert run(tmp_path / "app").endswith("mean 7 \n")
    flags = run("pkg-config", "--cflags", "clstat-beside-acl", PKG_CONFIG_PATH=prefix / "lib/pkgconfig").split()
    run("g++", "-std=c++17", "-fsyntax-only", *flags, "-Iacl", "network.cpp", "main.cpp", cwd=tmp_path)


def test_scons_takes_flags_from_the_environment(tmp_path):
    given = {"CPPFLAGS": "-DFROM_CPP", "CXXFLAGS": "-Os -ffp-contract=fast", "LDFLAGS": "-Wl,-z,now"}
    lines = run("scons", "--dry-run", f"build_dir={tmp_path}", "library", cwd=ROOT, **given).splitlines()
    compiling = next(line for line in lines if line.endswith("src/core/ExactNumber.cpp"))
    assert re.search("-O2 .*-DFROM_CPP -Os -ffp-contract=fast -ffp-contract=off", compiling)
    assert "-Wl,-z,now" in next(line for line in lines if " -shared " in line)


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

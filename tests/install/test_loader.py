"""libclstat_opencl.a, which opens the driver at run time. Oclgrind's runtime stands in for a vendor's driver."""

import re
import shutil
from pathlib import Path

import pytest
from installed import APP_SUM, run, symbols

ICD_LOADERS = ["libOpenCL.so.1", "libOpenCL.so"]
VENDOR_NAMES = ["libGLES_mali.so", "libmali.so", "libmali.so.1", "libMali.so", "libOpenCL-pixel.so"]
WITHOUT_OPENCL = "not available\nclGetPlatformIDs gave -1001\nerror: no OpenCL device was found"


@pytest.fixture(scope="module")
def libraries(prefix, tmp_path_factory):
    """The shared library as opencl_loader=1 links it. The link fails if it calls a function that the loader lacks."""
    lib = prefix / "lib"
    shared = tmp_path_factory.mktemp("loader") / "libclstat.so"
    loader = [lib / "libclstat_opencl.a", "-ldl", "-pthread"]
    whole = ["-Wl,--whole-archive", lib / "libclstat.a", "-Wl,--no-whole-archive"]
    run("g++", "-shared", "-Wl,--no-undefined", *whole, *loader, "-o", shared)
    return [shared, *loader]


@pytest.fixture(scope="module")
def app(app_object, libraries):
    run("g++", app_object, *libraries, "-o", app_object.with_name("loading_app"))
    return app_object.with_name("loading_app")


@pytest.fixture
def driver():
    if not shutil.which("oclgrind"):
        pytest.skip("Oclgrind is not installed")
    return next(Path(shutil.which("oclgrind")).parents[1].glob("lib/**/liboclgrind-rt.so"))


def test_nothing_needs_or_exports_opencl(app, libraries):
    assert "OpenCL" not in run("ldd", app)
    assert [name for name in symbols(libraries[0], "--dynamic") if re.match("cl[A-Z]", name)] == []


def test_the_loader_has_every_function_of_the_header(prefix):
    header = run("g++", "-E", "-xc++", "-DCL_TARGET_OPENCL_VERSION=300", "-include", "CL/cl.h", "/dev/null")
    declared = set(re.findall(r"^(cl[A-Z]\w+)\s*\(", header, re.MULTILINE))
    assert "clCreateProgramWithBinary" in declared
    assert declared - set(symbols(prefix / "lib/libclstat_opencl.a")) == set()


def test_an_app_starts_without_any_library_and_is_told_what_was_tried(app, tmp_path):
    for name in ICD_LOADERS + VENDOR_NAMES:
        (tmp_path / name).touch()  # These hide the system's own.
    output = run(app, status=1, LD_LIBRARY_PATH=tmp_path)
    assert output.startswith(WITHOUT_OPENCL)
    for name in ICD_LOADERS + VENDOR_NAMES:
        assert f"{name}: file too short" in output


def test_the_icd_loader_comes_first(app, driver, tmp_path):
    (tmp_path / "libmali.so").symlink_to(driver)
    output = run(app, LD_LIBRARY_PATH=tmp_path)
    assert output.startswith("available\n") and output.endswith(APP_SUM)
    assert "Oclgrind" not in output


@pytest.mark.parametrize("name", VENDOR_NAMES)
def test_a_driver_is_found_though_the_icd_loader_does_not_know_it(app, driver, no_drivers, tmp_path, name):
    (tmp_path / name).symlink_to(driver)
    output = run(app, LD_LIBRARY_PATH=tmp_path, CLSTAT_DEVICE="", **no_drivers)
    assert output == f"available\nOclgrind Simulator\n{APP_SUM}"


def test_a_pixel_phones_driver_is_enabled_and_asked_for_its_functions(app, driver, no_drivers, tmp_path):
    (tmp_path / "pixel.c").write_text(f"""
        #include <dlfcn.h>
        static void *driver;
        void enableOpenCL(void) {{ driver = dlopen("{driver}", RTLD_LAZY); }}
        void *loadOpenCLPointer(const char *name) {{ return driver ? dlsym(driver, name) : 0; }}
    """)
    run("gcc", "-shared", "-fPIC", tmp_path / "pixel.c", "-ldl", "-o", tmp_path / "libOpenCL-pixel.so")
    output = run(app, LD_LIBRARY_PATH=tmp_path, CLSTAT_DEVICE="", **no_drivers)
    assert output == f"available\nOclgrind Simulator\n{APP_SUM}"


@pytest.mark.parametrize(
    ("library", "cause"),
    [
        ("/absent/libmali.so", "/absent/libmali.so: cannot open shared object file"),
        ("libm.so.6", "libm.so.6: it has no OpenCL functions"),
        ("libOpenCL.so.1", "libOpenCL.so.1: it offers no OpenCL platform"),
    ],
)
def test_a_named_library_is_the_only_one_tried(app, no_drivers, library, cause):
    output = run(app, status=1, CLSTAT_OPENCL_LIBRARY=library, **no_drivers)
    assert output.startswith(WITHOUT_OPENCL)
    (attempt,) = output.partition("Tried:\n")[2].splitlines()
    assert cause in attempt

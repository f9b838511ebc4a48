"""The kernel embedder, with the C preprocessor standing in for a device's compiler."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/embed_kernels.py"


def embed(folder, files):
    for name, text in files.items():
        path = folder / "kernels" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    command = [sys.executable, SCRIPT, folder / "kernels", folder / "generated", "--write-to", folder]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], 'shared "shared.h" 4 end "a.cl" 5'),
        (["-DEXTRA"], 'shared "shared.h" 4 extra "extra.h" 2 end "a.cl" 5'),
    ],
)
def test_includes_expand_once_and_keep_their_line_numbers(tmp_path, options, expected):
    files = {
        "deep/a.cl": '#ifdef EXTRA\n#include "extra.h"\n#endif\n#include "shared.h"\nend __FILE__ __LINE__\n',
        "deep/extra.h": '#include "shared.h"\nextra __FILE__ __LINE__\n/*\n#include "absent.h"\n*/\n',
        "shared.h": '#ifndef SHARED\n#define SHARED\n#include "shared.h"\nshared __FILE__ __LINE__\n#endif\n',
    }
    assert embed(tmp_path, files).returncode == 0
    preprocessed = subprocess.check_output(["g++", "-E", "-P", "-xc++", *options, tmp_path / "a.cl"], text=True)
    assert preprocessed.split() == expected.split()


def guarded(name, text):
    return f"// A comment.\n#ifndef {name}\n#define {name}\n{text}\n#endif // {name}\n"


@pytest.mark.parametrize(
    ("program", "copies"),
    [
        ("INNER INNER", 1),
        ("OUTER INNER", 1),
        ("INNER #if_A OUTER #endif", 1),
        ("#if_A OUTER INNER #endif", 1),
        ("#if_A INNER #endif INNER INNER", 2),
        ("#if_A INNER #elif_B OUTER #else INNER #endif", 3),
        ("SOMETIMES INNER", 2),
    ],
)
def test_a_header_is_skipped_only_where_it_has_certainly_been_read(tmp_path, program, copies):
    lines = [f'#include "{word.lower()}.h"' if word.isupper() else word.replace("_", " ") for word in program.split()]
    files = {
        "a.cl": "\n".join(lines),
        "inner.h": guarded("INNER", "inner_text"),
        "outer.h": guarded("OUTER", '#include "inner.h"'),
        "sometimes.h": guarded("SOMETIMES", '#if A\n#include "inner.h"\n#endif'),
    }
    assert embed(tmp_path, files).returncode == 0
    assert (tmp_path / "a.cl").read_text().count("inner_text") == copies
    for options in ([], ["-DA"], ["-DB"]):
        ours, theirs = (
            subprocess.check_output(["g++", "-E", "-P", "-xc++", *options, folder / "a.cl"]).split()
            for folder in (tmp_path, tmp_path / "kernels")
        )
        assert ours == theirs


@pytest.mark.parametrize(
    "header",
    [
        "text",
        "#ifndef H\n#define H\n#endif\n#if 1\ntext\n#endif",
        "#ifndef H\n#define H\n#else\ntext\n#endif",
        "#ifndef H\n#define OTHER\ntext\n#endif",
    ],
)
def test_a_header_without_a_guard_is_repeated(tmp_path, header):
    assert embed(tmp_path, {"a.cl": '#include "h.h"\n#include "h.h"\n', "h.h": header}).returncode == 0
    assert (tmp_path / "a.cl").read_text().count("text") == 2


def test_kernels_are_found_however_they_are_declared(tmp_path):
    source = """
        kernel void plain(void) {}
        __attribute__((reqd_work_group_size(N, 1, 1))) __kernel void before(void) {}
        __kernel __attribute__((reqd_work_group_size(N, 1, 1)))
        void after (void) {}
        // kernel void commented(void) {}
        void helper(void) {}
    """
    assert embed(tmp_path, {"a.cl": source}).returncode == 0
    index = (tmp_path / "generated/all_kernels.cpp").read_text()
    names = ["plain", "before", "after", "commented", "helper"]
    assert [name for name in names if f"::{name}," in index] == ["plain", "before", "after"]


def test_a_shared_header_stands_once_and_a_program_links_without_the_others(tmp_path):
    files = {
        "a.cl": '#define TWO 1 /* a comment \\\n */ + 1\n#include "shared.h"\nkernel void histogram(void) {}\n',
        "b.cl": '#include "shared.h"\nkernel void ssim(void) {}\n#include "shared.h"\n',
        # With repeats of every length, from near and from too far.
        "shared.h": "text in common TWO\n" + "".join(f"{'a' * (n % 23)}{n * n % 977} " for n in range(3000)),
    }
    assert embed(tmp_path, files).returncode == 0
    assert "".join(path.read_text() for path in tmp_path.glob("generated/*")).count("text_of_shared_h_0[] =") == 1

    (tmp_path / "main.cpp").write_text(
        '#include "src/core/CL/KernelText.h"\n#include <cstdio>\nint main() {'
        "std::fputs(unpacked_text(*arm_compute::kernels::histogram.program).c_str(), stdout); }"
    )
    sources = ["main.cpp", "generated/a_cl.cpp", "generated/shared_h.cpp"]
    subprocess.run(["g++", "-std=c++17", f"-I{SCRIPT.parents[1]}", *sources, "-o", "show"], cwd=tmp_path, check=True)
    text = subprocess.check_output([tmp_path / "show"], text=True)
    assert text == (tmp_path / "a.cl").read_text() and "comment" not in text
    assert "common 1 + 1" in subprocess.check_output(["g++", "-E", "-P", "-xc++", "-"], input=text, text=True)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.cl": '#include "absent.h"'}, 'includes "absent.h"'),
        ({"a.cl": "kernel void twice() {}", "b.cl": "kernel void twice() {}"}, "twice is defined in both"),
        ({"a.cl": "", "deep/a.cl": ""}, "same name"),
        ({"a.cl": "float \u03c3;"}, "other than ASCII"),
    ],
)
def test_mistakes_stop_the_build(tmp_path, files, cause):
    result = embed(tmp_path, files)
    assert result.returncode == 1
    assert cause in result.stderr

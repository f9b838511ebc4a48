"""Packs an installed tree as a Debian package, whose dependencies are read from its binaries."""

from __future__ import annotations

import argparse
import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

CONTROL = """Package: clstat
Version: {version}
Architecture: {architecture}
Maintainer: {maintainer}
Installed-Size: {kibibytes}
Depends: {depends}
Recommends: {recommends}
Section: graphics
Priority: optional
Description: image and video statistics on OpenCL devices
 Exact sums, histograms, quantiles, sigma clipping, patch search and denoising.
 This package has the clstat command, the C++ library and its headers.
"""
RECOMMENDS = ["pocl-opencl-icd | opencl-icd", "opencl-clhpp-headers", "ocl-icd-opencl-dev | opencl-dev"]
HDF5_PLUGINS = ["bitshuffle", "hdf5-filter-plugin", "hdf5-plugin-lzf"]
# The command opens these when a file first needs them, so its dynamic section does not name them.
OPENED_LIBRARY = re.compile(rb"\0(lib(?:av[a-z]+|sw[a-z]+|hdf5\w*|cbf|archive)\.so\.\d+)(?=\0)")


def copy_tree(root: Path, files: list[Path], destination: Path) -> None:
    """Copies the files and the links to them, but nothing that an earlier build left beside them."""
    wanted = {file.resolve() for file in files}
    for path in sorted(root.rglob("*")):
        if path.resolve() in wanted:
            copy = destination / path.relative_to(root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy, follow_symlinks=False)


def dependencies(binaries: list[Path], folder: Path) -> str:
    (folder / "debian/control").write_text("Source: clstat\n\nPackage: clstat\nArchitecture: any\n")
    command = ["dpkg-shlibdeps", "--warnings=0", "-O", *map(str, binaries)]
    return subprocess.check_output(command, cwd=folder, text=True).strip().removeprefix("shlibs:Depends=")


def opened_packages(command: Path) -> list[str]:
    names = sorted({name.decode() for name in OPENED_LIBRARY.findall(command.read_bytes())})
    owners = (subprocess.check_output(["dpkg-query", "--search", f"*/{name}"], text=True) for name in names)
    plugins = HDF5_PLUGINS if any(name.startswith("libhdf5") for name in names) else []
    return [owner.partition(":")[0] for owner in owners] + plugins


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path, help="clstat_VERSION_ARCHITECTURE.deb")
    parser.add_argument("--strip", default="strip")
    parser.add_argument("--root", type=Path, required=True, help="the folder that stands for /")
    parser.add_argument("files", type=Path, nargs="+", help="what to pack, under that folder")
    arguments = parser.parse_intermixed_args()
    _, version, architecture = arguments.package.stem.split("_")

    os.umask(0o022)
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder, "debian/clstat")
        copy_tree(arguments.root, arguments.files, tree)
        files = sorted(path for path in tree.rglob("*") if path.is_file() and not path.is_symlink())
        binaries = [path for path in files if path.read_bytes().startswith(b"\x7fELF")]
        subprocess.run([arguments.strip, "--strip-unneeded", *binaries], check=True)
        (tree / "usr/bin/clstat").chmod(0o755)

        (tree / "DEBIAN").mkdir()
        control = CONTROL.format(
            version=version,
            architecture=architecture,
            maintainer=f"{os.environ.get('DEBFULLNAME', 'CLStat')} <{os.environ.get('DEBEMAIL', 'root@localhost')}>",
            kibibytes=sum(-(-path.stat().st_size // 1024) for path in files),
            depends=dependencies(binaries, Path(folder)),
            recommends=", ".join(RECOMMENDS + opened_packages(tree / "usr/bin/clstat")),
        )
        sums = (f"{hashlib.md5(path.read_bytes()).hexdigest()}  {path.relative_to(tree)}\n" for path in files)
        (tree / "DEBIAN/control").write_text(control)
        (tree / "DEBIAN/md5sums").write_text("".join(sums))
        (tree / "DEBIAN/shlibs").write_text(f"libclstat {version.split('.')[0]} clstat (>= {version})\n")
        (tree / "DEBIAN/triggers").write_text("activate-noawait ldconfig\n")
        subprocess.run(["dpkg-deb", "--root-owner-group", "-Zgzip", "--build", tree, arguments.package], check=True)


if __name__ == "__main__":
    main()

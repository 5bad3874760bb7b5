"""Tests the packages that build.py made: installs and runs those for this machine, and inspects those for macOS."""

import argparse
import hashlib
import re
import shutil
import struct
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from packages import CHECKSUMS, ROOT, VERSION, sha256
from platforms import OLDEST_MACOS, PLATFORMS, Platform, this_platform

LIBRARIES_OF_EVERY_MAC = re.compile(r"/usr/lib/lib(System\.B|iconv\.2|charset\.1)\.dylib")


def require(holds: object, complaint: str) -> None:
    if not holds:
        sys.exit(f"error: {complaint}")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def unpack(archive: Path, into: Path) -> Path:
    with tarfile.open(archive) as tar:
        tar.extractall(into, filter="data")
    return into / "loadlint"


def install_wheel(dist: Path, into: Path) -> Path:
    output_of(sys.executable, "-m", "venv", into)
    output_of(into / "bin/pip", "install", "--no-index", "--find-links", dist, "loadlint")
    return into / "bin/loadlint"


def install_npm(dist: Path, into: Path) -> Path:
    tarballs = [dist / f"{name}-{VERSION}.tgz" for name in ["loadlint", f"loadlint-{this_platform().name}"]]
    output_of("npm", "install", "--offline", "--no-audit", "--prefix", into, *tarballs)
    return into / "node_modules/.bin/loadlint"


def check_demo(program: Path, demo: Path) -> None:
    run = subprocess.run([program, "."], cwd=demo, stdout=subprocess.PIPE, text=True, check=False)
    require(run.returncode == 1, f"{program} exits with {run.returncode} on the demo app")
    require("error[category-collision]" in run.stdout, f"{program} misses the demo app's collision")


def check_macho(binary: Path, platform: Platform) -> None:
    commands = output_of("llvm-objdump-19", "--macho", "--private-headers", binary)
    oldest = re.findall(r"minos (\S+)", commands)
    require(oldest == [OLDEST_MACOS], f"{platform.name} needs macOS {oldest}, not {OLDEST_MACOS}")
    for library in re.findall(r"name (\S+) \(offset \d+\)\s+time stamp", commands):
        require(LIBRARIES_OF_EVERY_MAC.fullmatch(library), f"{platform.name} loads {library}")
    # Apple silicon kills a program that has no valid signature. Intel Macs need none.
    if signature := re.search(r"LC_CODE_SIGNATURE\s+cmdsize \d+\s+dataoff (\d+)", commands):
        require(is_signed_correctly(binary.read_bytes(), int(signature[1])), f"{platform.name} has a wrong signature")
    else:
        require(platform.cpu != "arm64", f"{platform.name} is not signed")


def is_signed_correctly(image: bytes, signature: int) -> bool:
    """Whether the signature's first code directory holds the hash of every page before the signature."""
    directory = signature + struct.unpack_from(">I", image, signature + 16)[0]
    hashes, pages, signed_length, page_bits = struct.unpack_from(">I8xII3xB", image, directory + 16)
    page = 1 << page_bits
    signed = image[:signed_length]
    expected = b"".join(hashlib.sha256(signed[start : start + page]).digest() for start in range(0, len(signed), page))
    return signed_length == signature and image[directory + hashes :][: pages * 32] == expected


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dist", type=Path, help="the folder that build.py filled")
    dist: Path = parser.parse_args().dist.resolve()

    listed = dict(line.split()[::-1] for line in (dist / CHECKSUMS).read_text(encoding="utf-8").splitlines())
    found = {path.name: sha256(path) for path in dist.iterdir() if path.name != CHECKSUMS}
    require(listed == found, f"{CHECKSUMS} does not match the packages")

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        demo = shutil.copytree(ROOT / "testdata/demo", scratch / "demo")
        check_demo(unpack(dist / this_platform().archive, scratch / "archive"), demo)
        check_demo(install_wheel(dist, scratch / "wheel"), demo)
        check_demo(install_npm(dist, scratch / "npm"), demo)
        print(f"{this_platform().name}: the archive, the wheel and the npm package check the demo app")
        for platform in PLATFORMS.values():
            if platform.os == "darwin" and platform.archive in found:
                check_macho(unpack(dist / platform.archive, scratch / platform.name), platform)
                print(f"{platform.name}: the minimum OS, the libraries and the signature are as they should be")


if __name__ == "__main__":
    main()

"""Builds loadlint for macOS and Linux, and packs it. Run it through release/with-toolchain."""

import argparse
import os
import subprocess
from pathlib import Path

import packages
from platforms import OLDEST_GLIBC, OLDEST_MACOS, PLATFORMS, Platform, this_platform


def compile_for(platform: Platform) -> Path:
    # The Linux binaries use glibc because a static one could not load libclang.
    target = f"{platform.rust_target}.{OLDEST_GLIBC}" if platform.os == "linux" else platform.rust_target
    subprocess.run(
        ["cargo", "zigbuild", "--locked", "--release", "--target", target],
        cwd=packages.ROOT,
        env={**os.environ, "MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
        check=True,
    )
    return Path(os.environ["CARGO_TARGET_DIR"], platform.rust_target, "release/loadlint")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a new or empty folder for the packages")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--platform", choices=PLATFORMS, action="append", help="build only this; can be repeated")
    source.add_argument("--binary", type=Path, help="build nothing, and pack this binary for this machine's platform")
    parser.add_argument("--repository-url", help="write a Homebrew formula that downloads from this repository")
    parser.add_argument("--tag", help="refuse to build unless this tag names the crate's version")
    arguments = parser.parse_args()

    if arguments.tag not in (None, f"v{packages.VERSION}"):
        parser.error(f"the tag is {arguments.tag}, but Cargo.toml says {packages.VERSION}")
    out: Path = arguments.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    if any(out.iterdir()):
        parser.error(f"{out} is not empty")

    chosen = [PLATFORMS[name] for name in arguments.platform or PLATFORMS]
    platforms = [this_platform()] if arguments.binary else chosen
    for platform in platforms:
        binary = arguments.binary or compile_for(platform)
        packages.archive(binary, platform, out)
        packages.wheel(binary, platform, out)
        packages.npm_binary(binary, platform, out)
    packages.npm_launcher(out)
    if arguments.repository_url:
        packages.homebrew_formula(arguments.repository_url, platforms, out)
    packages.checksums(out)


if __name__ == "__main__":
    main()

"""Packs a built binary for each way to install it: an archive, a wheel, npm and Homebrew."""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from collections.abc import Mapping
from pathlib import Path

from platforms import PLATFORMS, Platform

ROOT = Path(__file__).resolve().parent.parent
CRATE: dict[str, str] = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]
VERSION = CRATE["version"]
CHECKSUMS = "SHA256SUMS"

# The built-in tables of system classes carry credits that must travel with the binary.
NOTICES = {"LICENSE": ROOT / "LICENSE", "CREDITS.md": ROOT / "rules/system/README.md"}
README = ROOT / "README.md"


def archive(binary: Path, platform: Platform, out: Path) -> None:
    with tarfile.open(out / platform.archive, "w:gz") as tar:
        for name, path in {"loadlint": binary, **NOTICES}.items():
            tar.add(path, name, filter=lambda entry: entry.replace(uid=0, gid=0, uname="", gname="", deep=False))


def wheel(binary: Path, platform: Platform, out: Path) -> None:
    stem = f"loadlint-{VERSION}"
    metadata = (
        f"Metadata-Version: 2.4\nName: loadlint\nVersion: {VERSION}\nSummary: {CRATE['description']}\n"
        f"License-Expression: {CRATE['license']}\nDescription-Content-Type: text/markdown\n\n"
    )
    contents: dict[str, Path | str] = {
        f"{stem}.data/scripts/loadlint": binary,
        f"{stem}.dist-info/METADATA": metadata + README.read_text(encoding="utf-8"),
        f"{stem}.dist-info/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-{platform.wheel_tag}\n",
        **{f"{stem}.dist-info/licenses/{name}": path for name, path in NOTICES.items()},
    }
    _pack(contents, [sys.executable, "-m", "wheel", "pack", "--dest-dir", str(out), "."])


def npm_binary(binary: Path, platform: Platform, out: Path) -> None:
    """The package for one platform, which npm installs only where `os` and `cpu` match."""
    fields = {"name": f"loadlint-{platform.name}", "os": [platform.os], "cpu": [platform.cpu]}
    _npm_package(fields, {"loadlint": binary}, out)


def npm_launcher(out: Path) -> None:
    """The package that users ask for, which starts the binary of their platform."""
    fields = {
        "name": "loadlint",
        "bin": {"loadlint": "loadlint.js"},
        "optionalDependencies": {f"loadlint-{name}": VERSION for name in PLATFORMS},
    }
    _npm_package(fields, {"loadlint.js": ROOT / "release/npm/loadlint.js", "README.md": README}, out)


def homebrew_formula(repository_url: str, platforms: list[Platform], out: Path) -> None:
    downloads = ""
    for system, block in [("darwin", "on_macos"), ("linux", "on_linux")]:
        downloads += f"  {block} do\n"
        for platform in (platform for platform in platforms if platform.os == system):
            downloads += (
                f"    {'on_arm' if platform.cpu == 'arm64' else 'on_intel'} do\n"
                f'      url "{repository_url}/releases/download/v{VERSION}/{platform.archive}"\n'
                f'      sha256 "{sha256(out / platform.archive)}"\n'
                "    end\n"
            )
        downloads += "  end\n\n"
    formula = f"""\
class Loadlint < Formula
  desc "{CRATE["description"]}"
  homepage "{repository_url}"
  version "{VERSION}"
  license "{CRATE["license"]}"

{downloads}  def install
    bin.install "loadlint"
  end

  test do
    assert_match version.to_s, shell_output("#{{bin}}/loadlint --version")
  end
end
"""
    (out / "loadlint.rb").write_text(formula, encoding="utf-8")


def checksums(out: Path) -> None:
    lines = [f"{sha256(path)}  {path.name}\n" for path in sorted(out.iterdir())]
    (out / CHECKSUMS).write_text("".join(lines), encoding="utf-8")


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _npm_package(fields: Mapping[str, object], files: Mapping[str, Path], out: Path) -> None:
    manifest = {**fields, **{key: CRATE[key] for key in ["version", "description", "license"]}}
    contents: dict[str, Path | str] = {"package.json": json.dumps(manifest, indent=2), **files, **NOTICES}
    _pack(contents, ["npm", "pack", "--loglevel=error", "--pack-destination", str(out)])


def _pack(contents: Mapping[str, Path | str], command: list[str]) -> None:
    """Runs a packing tool in a folder of `contents`, where a path is a file to copy and a string is a file's text."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in contents.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                shutil.copy(content, path)
            else:
                path.write_text(content, encoding="utf-8")
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)

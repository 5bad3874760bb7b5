"""The platforms that loadlint is released for, and what each kind of package calls them."""

import platform
from dataclasses import dataclass

OLDEST_MACOS = "11.0"
OLDEST_GLIBC = "2.17"


@dataclass(frozen=True)
class Platform:
    """`os` and `cpu` are spelled as Node.js spells them."""

    os: str
    cpu: str
    rust_target: str
    wheel_tag: str

    @property
    def name(self) -> str:
        return f"{self.os}-{self.cpu}"

    @property
    def archive(self) -> str:
        return f"loadlint-{self.name}.tar.gz"


_MACOS = f"macosx_{OLDEST_MACOS.replace('.', '_')}"
_LINUX = f"manylinux_{OLDEST_GLIBC.replace('.', '_')}"

PLATFORMS = {
    each.name: each
    for each in [
        Platform("darwin", "arm64", "aarch64-apple-darwin", f"{_MACOS}_arm64"),
        Platform("darwin", "x64", "x86_64-apple-darwin", f"{_MACOS}_x86_64"),
        Platform("linux", "arm64", "aarch64-unknown-linux-gnu", f"{_LINUX}_aarch64"),
        Platform("linux", "x64", "x86_64-unknown-linux-gnu", f"{_LINUX}_x86_64"),
    ]
}


def this_platform() -> Platform:
    cpu = "x64" if platform.machine() == "x86_64" else "arm64"
    return PLATFORMS[f"{platform.system().lower()}-{cpu}"]

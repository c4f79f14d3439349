"""One Debian root file system for every container, and a kernel and disk made of it for the QEMU node."""

import fcntl
import hashlib
import os
import platform
import shutil
import sys
from pathlib import Path

from tests.lab.containers.shell import run

REPOSITORY = Path(__file__).parents[3]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "rackwire-lab")
_CONSTRAINTS = REPOSITORY / "requirements/constraints.txt"
_FILES = Path(__file__).with_name("files")
_SUITE = "bookworm"
_PYTHON = "3.11"
_DEBIAN = (
    "dnsmasq-base ethtool frr iproute2 iputils-ping isc-dhcp-client kmod lldpd mount network-manager nftables "
    "openssh-server openvswitch-switch procps python3 redis-tools systemd"
)
_PYPI = "asyncssh lxml os-net-config"
_KERNEL = "linux-image-cloud-amd64"  # has NVMe and ext4 built in, so it boots without an initramfs
_UNWANTED = ("doc", "info", "locale", "man")


def build():
    """The image's folder, which holds `root`, `vmlinuz` and `disk`."""
    if platform.machine() != "x86_64":
        sys.exit("The containerized lab runs only on x86_64.")
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        base = _cached("base", [_SUITE, _DEBIAN, _KERNEL, *_UNWANTED], _bootstrap)
        recipe = [base.name, *(path.read_text() for path in (Path(__file__), _CONSTRAINTS, *sorted(_FILES.iterdir())))]
        return _cached("image", recipe, lambda folder: _finish(base, folder))


def _cached(kind, recipe, make):
    folder = CACHE / f"{kind}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]}"
    if not folder.exists():
        print(f"Building {folder}", flush=True)
        unfinished = CACHE / "unfinished"
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir()
        make(unfinished)
        unfinished.rename(folder)
    return folder


def _bootstrap(folder):
    fields = "deb $(REPO_URI) $(RELEASE) main"
    listed = run("apt-get", "indextargets", "--format", fields, "Origin: Debian", "Created-By: Packages")
    sources = sorted({line for line in listed.splitlines() if line.split()[2].startswith(_SUITE)})
    if not sources:
        sys.exit(f"apt knows no source of Debian {_SUITE}. Run .ci/packages as root, on that release.")
    options = ["--variant=essential", f"--include={_DEBIAN}", "--dpkgopt=force-unsafe-io"]
    options += [f"--dpkgopt=path-exclude=/usr/share/{name}/*" for name in _UNWANTED]
    # Its own mounts, so that none outlives an interrupted build.
    run("unshare", "--mount", "mmdebstrap", *options, _SUITE, folder / "root", *sources, timeout=1500)

    # Unpacked, not installed: that would build an initramfs.
    package = run("apt-cache", "depends", _KERNEL).partition("Depends:")[2].split()[0]
    run("apt-get", "download", package, cwd=folder, timeout=900)
    (archive,) = folder.glob("*.deb")
    run("dpkg-deb", "--extract", archive, folder / "kernel")
    (modules,) = folder.glob("kernel/lib/modules/*")
    shutil.copytree(modules, folder / "root/usr/lib/modules" / modules.name)
    shutil.move(folder / f"kernel/boot/vmlinuz-{modules.name}", folder / "vmlinuz")
    run("chroot", folder / "root", "depmod", modules.name)
    shutil.rmtree(folder / "kernel")
    archive.unlink()


def _finish(base, folder):
    run("cp", "--archive", f"{base}/.", folder)
    root = folder / "root"
    library = f"usr/local/lib/python{_PYTHON}/dist-packages"
    install = [Path(sys.executable).with_name("uv"), "pip", "install", "--python", sys.executable, "--link-mode=copy"]
    install += ["--python-version", _PYTHON, "--constraint", _CONSTRAINTS, "--target", root / library]
    run(*install, *_PYPI.split(), timeout=900)
    run("chroot", root, "/usr/bin/python3", "-m", "compileall", "-q", "-j0", "-x", "/tests/", f"/{library}")
    for script in _FILES.iterdir():
        Path(shutil.copy(script, root / "usr/sbin")).chmod(0o755)
    (root / "etc/sysconfig/network-scripts").mkdir(parents=True)
    (root / "etc/resolv.conf").write_text("")
    run("mke2fs", "-q", "-t", "ext4", "-O", "^has_journal", "-d", root, folder / "disk", "1G")

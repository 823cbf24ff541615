# SPDX-License-Identifier: MIT
"""What pip calls to build the package. The Makefile compiles, and this only packs the result.

It needs nothing but the standard library, so pip fetches nothing to build prof.
"""

import base64
import csv
import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("prof needs Python 3.11 or later")

import tomllib

PROJECT = Path(__file__).resolve().parents[1]
ROOT = PROJECT.parents[1]

# Python has just cached this file in the user's checkout.
with suppress(OSError):
    os.remove(globals()["__cached__"])
    os.rmdir(PROJECT / "backend/__pycache__")


def _version() -> str:
    header = (ROOT / "include/prof.h").read_text(encoding="utf-8")
    return str(re.findall(r'#define PROF_VERSION "(.*)"', header)[0])


def _metadata() -> bytes:
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    text = (
        f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: {_version()}\n"
        f"Summary: {project['description']}\nLicense: MIT\n"
        f"Requires-Python: {project['requires-python']}\n"
    )
    for extra, packages in project["optional-dependencies"].items():
        text += f"Provides-Extra: {extra}\n"
        text += "".join(f'Requires-Dist: {name}; extra == "{extra}"\n' for name in packages)
    return text.encode()


def _sources(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.parent.name != "__pycache__":
            yield path


def _check_interpreter() -> None:
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        sys.exit("prof uses the stable ABI, which a free-threaded Python lacks")
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        sys.exit(f"prof needs the C headers of {sys.executable}; on Debian, install python3-dev")


def _compile(build: str) -> Iterator[tuple[str, Path]]:
    """Gives each compiled part with its name in the wheel."""
    jobs = f"-j{len(os.sched_getaffinity(0))}"
    parts = f"{build}/python/parts"
    command = ["make", "-s", jobs, f"BUILD={build}", f"PYTHON={sys.executable}", parts]
    if not shutil.which("make"):
        sys.exit("prof needs GNU make and a C compiler")
    if subprocess.run(command, cwd=ROOT, env={"CFLAGS": "-O2", **os.environ}).returncode:
        sys.exit("prof could not be compiled")
    for line in (ROOT / parts).read_text(encoding="utf-8").splitlines():
        folder, path = line.split()
        yield str(Path("prof", folder, Path(path).name)), ROOT / path


def _record(wheel: zipfile.ZipFile, own_name: str) -> str:
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    for name in wheel.namelist():
        data = wheel.read(name)
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=")
        table.writerow([name, f"sha256={digest.decode()}", len(data)])
    table.writerow([own_name, "", ""])
    return text.getvalue()


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, str] | None = None,
    metadata_directory: str | None = None,
) -> str:
    """The setting build-dir names a folder for the objects, which then serve the next build."""
    _check_interpreter()
    tag = "cp311-abi3-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    name, info = f"prof-{_version()}-{tag}.whl", f"prof-{_version()}.dist-info"
    with (
        tempfile.TemporaryDirectory() as scratch,
        zipfile.ZipFile(
            Path(wheel_directory, name), "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
        ) as wheel,
    ):
        for member, path in _compile((config_settings or {}).get("build-dir", scratch)):
            wheel.write(path, member)
        for path in _sources(PROJECT / "prof"):
            wheel.write(path, path.relative_to(PROJECT))
        wheel.write(ROOT / "COPYING", f"{info}/COPYING")
        wheel.writestr(f"{info}/METADATA", _metadata())
        wheel.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n")
        wheel.writestr(f"{info}/RECORD", _record(wheel, f"{info}/RECORD"))
    return name


def build_sdist(sdist_directory: str, config_settings: dict[str, str] | None = None) -> str:
    """The C sources come along, so the archive is the checkout with a pyproject.toml on top."""
    stem = f"prof-{_version()}"
    settings = (PROJECT / "pyproject.toml").read_bytes()
    generated = {
        "PKG-INFO": _metadata(),
        "pyproject.toml": settings.replace(b'["backend"]', b'["lib/python/backend"]'),
    }
    paths = [ROOT / "Makefile", ROOT / "COPYING"]
    paths += [path for name in ("examples", "include", "lib") for path in _sources(ROOT / name)]
    with tarfile.open(Path(sdist_directory, f"{stem}.tar.gz"), "w:gz") as archive:
        for path in paths:
            archive.add(path, f"{stem}/{path.relative_to(ROOT)}")
        for name, data in generated.items():
            member = tarfile.TarInfo(f"{stem}/{name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return f"{stem}.tar.gz"

# SPDX-License-Identifier: Apache-2.0
"""cmake/fetch_opencv.cmake and its callers, against a package index in a folder."""

import os
import re
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SCRIPT = ROOT / "cmake/fetch_opencv.cmake"
SOURCE = {"CMakeLists.txt": b"project(OpenCV)", "large.bin": bytes(1 << 20), "z.txt": b"last"}
# Like the real one, it runs only with the build tools that the script installs.
BACKEND = """
import pathlib, scikit_build_of_the_index
def prepare_metadata_for_build_wheel(folder, config_settings=None):
    info = pathlib.Path(folder, "opencv_python_headless.dist-info")
    info.mkdir()
    (info / "METADATA").write_text(pathlib.Path("PKG-INFO").read_text())
    return info.name
"""


def metadata(name, version):
    return f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"


def list_in(index, project, name):
    """Returns where the file goes."""
    (index / project).mkdir(exist_ok=True)
    with open(index / project / "index.html", "a") as page:
        page.write(f'<a href="{name}">{name}</a>\n')
    return index / project / name


def add_tool(index, project, version):
    name = project.replace("-", "_")
    info = f"{name}-{version}.dist-info"
    with zipfile.ZipFile(
        list_in(index, project, f"{name}-{version}-py3-none-any.whl"), "w"
    ) as wheel:
        wheel.writestr(f"{name}_of_the_index.py", "")
        wheel.writestr(f"{info}/METADATA", metadata(project, version))
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{info}/RECORD", "")


def add_release(index, version):
    tree = index / f"opencv_python_headless-{version}"
    (tree / "opencv").mkdir(parents=True)
    for name, content in SOURCE.items():
        (tree / "opencv" / name).write_bytes(content)
    (tree / "PKG-INFO").write_text(metadata("opencv-python-headless", version))
    (tree / "backend.py").write_text(BACKEND)
    (tree / "pyproject.toml").write_text(
        '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    )
    path = list_in(index, "opencv-python-headless", f"{tree.name}.tar.gz")
    with tarfile.open(path, "w:gz") as archive:
        archive.add(tree, tree.name)


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    index = tmp_path_factory.mktemp("index")
    for project, version in re.findall(r"([\w-]+)==([\d.]+)", SCRIPT.read_text()):
        add_tool(index, project, version)
    for version in ["4.14.0.94", "5.0.0.93", "5.1.0.95", "9.0.0.1"]:
        add_release(index, version)
    subprocess.run([sys.executable, "-m", "venv", index / "venv"], check=True)
    return {
        "PATH": os.environ["PATH"],
        "PYTHON": str(index / "venv/bin/python"),
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_INDEX_URL": index.as_uri(),
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "PIP_NO_CACHE_DIR": "1",
    }


@pytest.fixture
def cache(tmp_path):
    (tmp_path / "oclfeat").mkdir()
    return tmp_path / "oclfeat"


@pytest.fixture
def shell(environment, cache):
    def run(command):
        prelude = f'set -euo pipefail; source "{ROOT}/scripts/lib/opencv.sh"; python=$PYTHON'
        return subprocess.run(
            ["bash", "-c", f"{prelude}; install_packages() {{ :; }}; {command}"],
            env={**environment, "XDG_CACHE_HOME": str(cache.parent)},
            cwd=cache.parent,
            capture_output=True,
            text=True,
        )

    return run


def folders(cache):
    return [path.name for path in cache.iterdir() if path.is_dir()]


def fetched(result):
    assert result.returncode == 0, result.stderr
    folder = Path(result.stdout.splitlines()[-1])
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def test_fetches_once_and_trusts_no_half_from_an_earlier_version(shell, cache):
    (cache / "opencv-newest").mkdir()
    command = 'get_opencv_source newest; echo "$opencv_source"'
    assert fetched(shell(command)) == SOURCE
    assert fetched(shell(f"python=false; {command}")) == SOURCE


def test_a_full_disk_caches_nothing(shell, cache):
    command = 'get_opencv_source 9.0.0; echo "$opencv_source"'
    result = shell(f"trap '' XFSZ; ulimit -f 512; {command}")
    assert result.returncode != 0 and "File too large" in result.stderr
    assert folders(cache) == []
    assert fetched(shell(command)) == SOURCE


def test_a_disk_that_fills_after_the_download_caches_nothing(shell, cache):
    python = cache.parent / "python"
    python.write_text('#!/bin/bash\n[[ $2 == pip ]] || ulimit -f 512\nexec "$PYTHON" "$@"\n')
    python.chmod(0o755)
    result = shell(f"python={python}; get_opencv_source 9.0.0")
    assert result.returncode != 0 and "tarfile failed" in " ".join(result.stderr.split())
    assert folders(cache) == []


@pytest.mark.parametrize(
    ("version", "complaint"),
    [
        ("4.14", "DO NOT MATCH THE HASHES"),
        ("5.0.0", "DO NOT MATCH THE HASHES"),
        ("5.1.0.95", "DO NOT MATCH THE HASHES"),
        ("4.1", "No matching distribution"),
    ],
)
def test_refuses_what_is_not_the_release(shell, cache, version, complaint):
    result = shell(f"get_opencv_source {version}")
    assert result.returncode != 0 and complaint in result.stderr
    assert folders(cache) == []


def test_the_newest_release_is_verified_if_it_is_pinned(shell, cache):
    (cache / "limit.txt").write_text("opencv-python-headless<9")
    result = shell('PIP_CONSTRAINT="$cache/limit.txt" get_opencv_source newest')
    assert result.returncode != 0
    assert "5.1.0.95 that has the wrong SHA-256" in " ".join(result.stderr.split())
    assert folders(cache) == []


def test_a_folder_of_unknown_origin_is_neither_trusted_nor_changed(shell, cache):
    folder = cache / "opencv-release-9.0.0"
    folder.mkdir()
    (folder / "mine").touch()
    result = shell("get_opencv_source 9.0.0")
    assert result.returncode != 0 and "not a complete download" in " ".join(result.stderr.split())
    assert os.listdir(folder) == ["mine"]


def test_the_package_verifies_its_release_and_trusts_no_earlier_half(shell, cache):
    (cache / "opencv-4.14.0").mkdir()
    result = shell(
        'cmake -DOCLFEAT_OWN_OPENCV=ON "-DPython_EXECUTABLE=$python" "-DPROJECT_SOURCE_DIR=$root"'
        ' -P "$root/python/cmake/own_opencv.cmake"'
    )
    assert result.returncode != 0 and "DO NOT MATCH THE HASHES" in result.stderr
    assert folders(cache) == ["opencv-4.14.0"]

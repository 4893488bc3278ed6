# SPDX-License-Identifier: Apache-2.0
"""How the scripts fill the cache and an output folder."""

import os
import subprocess
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[1]
PUBLISH = "publish out a.whl b.tar.gz"


@pytest.fixture(autouse=True)
def built(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    Path("a.whl").write_text("first")
    Path("b.tar.gz").write_text("first")


def shell(command):
    prelude = f'set -euo pipefail; source "{SCRIPTS}/lib/own_files.sh"'
    return subprocess.run(["bash", "-c", f"{prelude}; {command}"], capture_output=True, text=True)


def contents():
    return {path: path.is_file() and path.read_text() for path in Path("out").rglob("*")}


def test_a_failed_fetch_is_not_cached_and_two_at_once_fetch_once():
    fetch = 'fetch_once "$cache/thing" get'
    assert shell(f"get() {{ mkdir result; false; touch result/x; }}; {fetch}").returncode == 1
    assert os.listdir("oclfeat") == ["thing.lock"]
    get = "get() { echo fetching; mkdir result; sleep 0.2; touch result/x; }"
    result = shell(f"{get}; {fetch} & {fetch}; wait $!")
    assert (result.returncode, result.stdout) == (0, "fetching\n")
    assert os.listdir("oclfeat/thing") == ["x"]


def test_replaces_its_own_files_until_one_is_changed():
    assert shell(f"{PUBLISH}; echo second >a.whl; {PUBLISH}").returncode == 0
    assert Path("out/a.whl").read_text() == "second\n"
    Path("out/b.tar.gz").write_text("signed")
    before = contents()
    result = shell(f"echo third >a.whl; {PUBLISH}")
    assert result.returncode == 1 and "out/b.tar.gz is not an earlier run's" in result.stderr
    assert contents() == before


def test_a_full_disk_replaces_nothing():
    assert shell(PUBLISH).returncode == 0
    before = contents()
    Path("a.whl").write_text("second")
    Path("b.tar.gz").write_text("x" * 5000)
    result = shell(f"trap '' XFSZ; ulimit -f 1; {PUBLISH}")
    assert result.returncode == 1 and "b.tar.gz cannot be written" in result.stderr
    assert contents() == before


def test_the_wheel_script_refuses_before_it_builds():
    project = (SCRIPTS.parent / "CMakeLists.txt").read_text()
    version = project.partition("project(oclfeat VERSION ")[2].split()[0]
    name = f"oclfeat-{version}.tar.gz"
    Path("b.tar.gz").rename(name)
    result = shell('"$root/scripts/wheel.sh" --out=.')
    assert result.returncode == 1 and name in result.stderr and result.stdout == ""

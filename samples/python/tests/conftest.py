# SPDX-License-Identifier: Apache-2.0
"""Runs the Dask samples as a user does, on real worker processes that listen on 127.0.0.1."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from dask.distributed import LocalCluster


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def start_cluster(tmp_path_factory):
    return partial(
        LocalCluster,
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        local_directory=tmp_path_factory.mktemp("workers"),
    )


@pytest.fixture(scope="session")
def cluster(start_cluster):
    with start_cluster() as started:
        yield started


@pytest.fixture
def sample():
    def run(name, *arguments, on=None, status=0):
        command = [sys.executable, "-B", Path(__file__).parents[1] / name, *arguments]
        command += ["--scheduler", on.scheduler_address] if on else []
        result = subprocess.run(command, capture_output=True, text=True, timeout=600)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    return run


@pytest.fixture
def contents():
    """Returns what lies under a folder, hidden files included."""
    return lambda folder: {
        str(path.relative_to(folder)): path.is_file() and path.read_bytes()
        for path in Path(folder).rglob("*")
    }

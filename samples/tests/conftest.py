# SPDX-License-Identifier: Apache-2.0
"""Runs the built samples as a user does, each test in an empty folder of its own."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--programs", default="build/bin", help="the folder of the built samples")


@dataclass
class Sample:
    """A program. By default it runs in strict mode, so that a fallback to the CPU fails."""

    path: Path

    def start(self, *arguments, device=None, strict=True, prepare=None, **variables):
        environment = {**os.environ, "OPENCV_OCLFEAT_STRICT": str(int(strict)), **variables}
        if device is not None:
            environment["OPENCV_OPENCL_DEVICE"] = device
        return subprocess.Popen(
            [self.path, *map(str, arguments)],
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=prepare,
        )

    def run(self, *arguments, **settings):
        process = self.start(*arguments, **settings)
        stdout, stderr = process.communicate()
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def succeeds(self, *arguments, **settings):
        result = self.run(*arguments, **settings)
        assert result.returncode == 0, result.stdout + result.stderr
        return result

    def succeeds_on_cpu(self, *arguments):
        return self.succeeds(*arguments, device="disabled", strict=False)

    def fails(self, *arguments, naming, status=1, **settings):
        """Expects one line on the standard error for each text in `naming`, and nothing else."""
        result = self.run(*arguments, **settings)
        assert result.returncode == status, result.stdout + result.stderr
        lines = result.stderr.splitlines()
        assert len(lines) == len(naming), result.stderr
        for line, text in zip(lines, naming, strict=True):
            assert line.startswith("error: ") and text in line
        return result


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def sample(request):
    folder = request.config.invocation_params.dir / request.config.getoption("--programs")
    return lambda name: Sample(folder / f"example_oclfeat_{name}")


@pytest.fixture
def data():
    """The optional folder of real pictures."""
    folder = os.environ.get("OCLFEAT_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("OCLFEAT_TEST_DATA names no folder")
    return Path(folder)

# SPDX-License-Identifier: Apache-2.0
"""The Python sample and the examples in the manual, run as a user runs them."""

import re
import subprocess
import sys
from pathlib import Path

import cv2
import pytest

ROOT = Path(__file__).parents[5]


def run_python(folder, *arguments):
    return subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)


@pytest.fixture
def folder(tmp_path, grey):
    cv2.imwrite(str(tmp_path / "photo.png"), grey)
    return tmp_path


def test_sample_draws_corners_found_on_opencl(folder):
    run = run_python(folder, ROOT / "samples/python/corners.py", "photo.png", "corners.png")
    assert run.returncode == 0, run.stderr
    count, device = re.fullmatch(r"(\d+) corners, on (.*)\n", run.stdout).groups()
    assert int(count) > 10
    assert device == cv2.ocl.Device.getDefault().name()
    drawn = cv2.imread(str(folder / "corners.png"))
    assert (drawn[..., 1] > drawn[..., 2]).any()


@pytest.mark.parametrize(
    ("image", "out", "culprit"),
    [
        ("missing.png", "out.png", "missing.png"),
        ("photo.png", "photo.png", "photo.png"),
        ("photo.png", "missing/out.png", "missing/out.png"),
        ("photo.png", "out.text", "out.text"),
    ],
)
def test_sample_names_a_bad_file(folder, image, out, culprit):
    before = (folder / "photo.png").read_bytes()
    run = run_python(folder, ROOT / "samples/python/corners.py", image, out)
    assert run.returncode == 1
    assert run.stderr.splitlines()[-1].startswith(f"{culprit}: ")
    assert (folder / "photo.png").read_bytes() == before


def test_the_manuals_examples_run(folder):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert examples
    run = run_python(folder, "-c", "\n".join(examples))
    assert run.returncode == 0, run.stderr

# SPDX-License-Identifier: Apache-2.0
"""The Python samples, the quality benchmark and the manual's examples, run as a user runs them."""

import re
import resource
import subprocess
import sys
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import pytest
from binding import IS_PACKAGE

ROOT = Path(__file__).parents[5]
# The sample that uses this binding, and the kind of file that it reads.
SAMPLE = ROOT / "samples/python" / ("track.py" if IS_PACKAGE else "corners.py")
SOURCE = "video.avi" if IS_PACKAGE else "photo.png"
inside_cv2 = pytest.mark.skipif(IS_PACKAGE, reason="this sample uses cv2.oclfeat")
package = pytest.mark.skipif(not IS_PACKAGE, reason="this sample uses the package")


def run_python(folder, *arguments, **settings):
    command = [sys.executable, "-B", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, **settings)


@pytest.fixture
def folder(tmp_path, grey):
    cv2.imwrite(str(tmp_path / "photo.png"), grey)
    size = grey.shape[::-1]
    video = cv2.VideoWriter(str(tmp_path / "video.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 10, size)
    for shift in range(5):
        video.write(cv2.cvtColor(np.roll(grey, shift, 1), cv2.COLOR_GRAY2BGR))
    video.release()
    return tmp_path


@inside_cv2
def test_sample_draws_corners_found_on_opencl(folder):
    run = run_python(folder, SAMPLE, SOURCE, "corners.png")
    assert run.returncode == 0, run.stderr
    count, device = re.fullmatch(r"(\d+) corners, on (.*)\n", run.stdout).groups()
    assert int(count) > 10
    assert device == cv2.ocl.Device.getDefault().name()
    drawn = cv2.imread(str(folder / "corners.png"))
    assert (drawn[..., 1] > drawn[..., 2]).any()


@package
def test_the_tracking_sample_finds_the_motion(folder):
    run = run_python(folder, SAMPLE, SOURCE, "tracks.png")
    assert run.returncode == 0, run.stderr
    count, x, y = re.search(r"frame 4: (\d+) tracks moved by \((.*), (.*)\)", run.stdout).groups()
    assert int(count) > 8 and (float(x), float(y)) == pytest.approx((1, 0), abs=0.1)
    drawn = cv2.imread(str(folder / "tracks.png")).astype(int)
    assert (drawn[..., 1] > drawn[..., 2] + 100).any()


@pytest.mark.parametrize(
    ("source", "out", "culprit"),
    [
        (f"missing_{SOURCE}", "out.png", f"missing_{SOURCE}"),
        ("photo.png", "photo.png", "photo.png"),
        (SOURCE, "missing/out.png", "missing/out.png"),
        (SOURCE, "out.text", "out.text"),
    ],
)
def test_the_sample_names_a_bad_file(folder, source, out, culprit):
    before = (folder / "photo.png").read_bytes()
    run = run_python(folder, SAMPLE, source, out)
    assert run.returncode == 1
    assert run.stderr.splitlines()[-1].startswith(f"{culprit}: ")
    assert (folder / "photo.png").read_bytes() == before


@pytest.mark.parametrize("out", ["old.png", "old.ras"])
def test_a_full_disk_keeps_the_old_picture(folder, monkeypatch, out):
    monkeypatch.setenv("OPENCV_OPENCL_DEVICE", "disabled")  # A driver needs the disk to compile.
    monkeypatch.setenv("OPENCV_OCLFEAT_STRICT", "0")
    (folder / out).write_text("old")
    before = set(folder.iterdir())
    fill_disk = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (200, 200))
    run = run_python(folder, SAMPLE, SOURCE, out, preexec_fn=fill_disk)
    assert run.returncode == 1
    assert run.stderr.splitlines()[-1].startswith(f"{out}: ")
    assert (folder / out).read_text() == "old" and set(folder.iterdir()) == before


@pytest.mark.parametrize("page", ["docs/python.md"] + ["README.md"] * IS_PACKAGE)
def test_the_manuals_examples_run(folder, page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    examples = [block for block in blocks if ("cv2.oclfeat" in block) != IS_PACKAGE]
    assert examples
    run = run_python(folder, "-c", "\n".join(examples))
    assert run.returncode == 0, run.stderr


@package
def test_the_quality_benchmark_tells_the_trackers_apart(folder, grey):
    cv2.imwrite(str(folder / "right.png"), np.roll(grey, -4, 1))
    cv2.imwrite(str(folder / "truth.png"), np.full_like(grey, 4))
    stereo = ["--stereo", "photo.png", "right.png", "truth.png"]
    script = ROOT / "benchmarks/quality.py"
    run = run_python(folder, script, "photo.png", *stereo, "--frames=2", "--draw=step.jpg")
    assert run.returncode == 0, run.stderr
    rows = [line[2:].split(" | ") for line in run.stdout.splitlines()[2:]]
    right = {row[0]: (int(row[1]), int(row[4])) for row in rows}
    assert min(right["A shift of 7 pixels"] + right["Stereo"]) > 90
    ours, plain = right["and a gain of 0.5"]
    assert ours > 90 > plain
    assert cv2.imread(str(folder / "step.jpg")) is not None

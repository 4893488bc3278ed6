# SPDX-License-Identifier: Apache-2.0
"""The package in a process of its own: without cv2, without a device, and as a command."""

import os
import subprocess
import sys

import oclfeat
import pytest

PRELUDE = """
import numpy as np, oclfeat
image = np.random.default_rng(1).integers(0, 256, (120, 160), np.uint8)
"""


@pytest.fixture
def python(tmp_path):
    def run(*arguments, status=0, **variables):
        environment = {**os.environ, "OPENCV_OCLFEAT_STRICT": "0", **variables}
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
            timeout=900,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


MATCH = """
orb = oclfeat.ORB_create()
keypoints, rows = orb.detectAndCompute(image, None)
copies = [oclfeat.KeyPoint(*k.pt, k.size, k.angle, k.response, k.octave) for k in keypoints]
matches = oclfeat.BFMatcher(oclfeat.NORM_HAMMING).match(rows, orb.compute(image, copies)[1][::-1])
assert len(matches) > 50 and isinstance(matches[0], oclfeat.DMatch)
tables = orb.detect(image, arrays=True), oclfeat.BFMatcher().match(rows, rows, arrays=True)
print(tables[0][3].pt, tables[1][3].trainIdx)
print([(k.pt, k.size, k.angle, k.response, k.octave, k.class_id) for k in keypoints])
print([(m.queryIdx, m.trainIdx, m.imgIdx, m.distance) for m in matches])
"""
STAND_INS = {
    "absent": "import sys; sys.modules['cv2'] = None",
    "an empty folder": "import sys, types; sys.modules['cv2'] = types.ModuleType('cv2')",
    "damaged": "open('cv2.py', 'w').write('raise AttributeError')",
    "of another layout": """
import cv2, dataclasses
class KeyPoint:
    def __init__(self, x, y, size, angle, response, octave, class_id=-1):
        vars(self).update(locals(), pt=(x, y))
DMatch = dataclasses.make_dataclass("DMatch", "queryIdx trainIdx imgIdx distance".split())
cv2.KeyPoint, cv2.DMatch = KeyPoint, DMatch""",
}


@pytest.mark.parametrize("cv2", STAND_INS)
def test_records_are_the_same_whatever_cv2_is(python, cv2):
    expected = python("-c", PRELUDE + MATCH)
    assert python("-c", STAND_INS[cv2] + PRELUDE + MATCH) == expected


def test_both_opencvs_use_the_device_in_one_process(python):
    both = """
import cv2
theirs = cv2.UMat(image)
ours = oclfeat.pyrDown(oclfeat.upload(theirs.get()))
assert oclfeat.lastBackend() == oclfeat.BACKEND_OPENCL
assert (cv2.UMat(ours.get()).get() == cv2.pyrDown(image)).all()
"""
    python("-c", PRELUDE + both)


def test_without_a_device_a_umat_runs_on_the_cpu(python):
    fallback = """
pinned = oclfeat.pinnedArray(image.shape)
pinned[...] = image
assert (oclfeat.pyrDown(oclfeat.upload(pinned)).get() == oclfeat.pyrDown(image)).all()
assert oclfeat.devices() == () and not oclfeat.ocl.useOpenCL()
oclfeat.releaseScratch()
"""
    assert "falls back" in python("-c", PRELUDE + fallback, OPENCV_OPENCL_RUNTIME="disabled")


def test_a_process_ends_with_work_in_flight(python):
    busy = "kept = [oclfeat.cornerHarris(oclfeat.upload(image), 3, 3, 0.04) for _ in range(50)]"
    python("-c", PRELUDE + busy)


@pytest.mark.parametrize("put", ["np.asarray", "oclfeat.upload"])
def test_a_process_ends_while_a_daemon_thread_makes_calls(python, put):
    busy = f"""
import threading
image, started = {put}(image), threading.Event()
def work():
    while oclfeat.GaussianBlur(image, (5, 5), 0) is not None: started.set()
threading.Thread(target=work, daemon=True).start()
started.wait()
"""
    python("-c", PRELUDE + busy)


def test_the_command_checks_the_device_that_its_own_advice_chooses(python):
    (device,) = (device for device in oclfeat.devices() if device.chosen)
    listed = python("-m", "oclfeat")
    advice = listed.split(f"* {device.name}\n")[1].split('"')[1]
    checked = python("-m", "oclfeat", OPENCV_OPENCL_DEVICE=advice)
    assert f"Checking {device.name};" in checked
    assert checked.count("equals the CPU") == 12 and "Every answer is the CPU's" in checked


def test_the_command_reports_a_wrong_answer_and_a_fallback(python):
    faulty = """
import runpy
blur, harris = oclfeat.GaussianBlur, oclfeat.cornerHarris
oclfeat.GaussianBlur = lambda a, size, sigma: blur(a, size, sigma + isinstance(a, oclfeat.UMat))
oclfeat.cornerHarris = lambda a, block, *rest: harris(a, 33, *rest)
runpy.run_module("oclfeat", run_name="__main__")
"""
    output = python("-c", PRELUDE + faulty, status=1)
    assert "DIFFERS" in output and "did not run" in output and "2 of 12" in output


@pytest.mark.parametrize(
    ("call", "last_line"), [("cornerHarris", "cornerHarris"), ("devices", "Asking the drivers")]
)
def test_the_command_has_named_the_step_that_ends_its_process(python, call, last_line):
    crashing = f"""
import os, runpy
oclfeat.{call} = lambda *arguments: os._exit(9)
runpy.run_module("oclfeat", run_name="__main__")
"""
    assert last_line in python("-c", PRELUDE + crashing, status=9).rstrip().splitlines()[-1]


@pytest.mark.parametrize(
    ("runtime", "device", "status", "cause"),
    [
        ("", "disabled", 0, "switched off by OPENCV_OPENCL_DEVICE='disabled'."),
        ("disabled", "", 0, "not available with OPENCV_OPENCL_RUNTIME='disabled'."),
        ("", "Nonesuch:GPU:", 1, "no device matches OPENCV_OPENCL_DEVICE='Nonesuch:GPU:'"),
    ],
)
def test_the_command_says_why_there_is_no_device(python, runtime, device, status, cause):
    variables = {"OPENCV_OPENCL_RUNTIME": runtime} if runtime else {}
    output = python("-m", "oclfeat", status=status, OPENCV_OPENCL_DEVICE=device, **variables)
    assert cause in output and ("CPU path" in output) == (status == 0)


def test_the_command_says_why_it_cannot_use_a_device(python):
    output = python("-m", "oclfeat", status=1, OPENCV_OPENCL_BUILD_EXTRA_OPTIONS="-Dint=void")
    assert "cannot use it: the kernel" in output and "Choose another device" in output


FORK = """
import multiprocessing, signal
def in_child(work):
    def limited():
        signal.alarm(120)
        work()
    child = multiprocessing.get_context("fork").Process(target=limited)
    child.start()
    child.join()
    assert child.exitcode == 0
"""
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
STARTS = {
    "asked": "oclfeat.ocl.useOpenCL()",
    "tracked arrays": "oclfeat.FeatureTracker.create().track(image)",
    "uploaded": "calls.append(oclfeat.pyrDown(oclfeat.upload(image)).get)",
    "stock": "u = oclfeat.upload(image); calls += [lambda: oclfeat.stock.pyrUp(u), lambda: u[0]]",
    "on another thread": "ThreadPoolExecutor().submit(oclfeat.ocl.useOpenCL).result()",
    "by cv2": "import cv2; cv2.UMat(image).get()",
}


@needs_fork
@pytest.mark.parametrize("start", STARTS)
def test_a_forked_child_has_the_cpu_and_is_refused_the_device(python, start):
    child = f"""
import pytest
from concurrent.futures import ThreadPoolExecutor
calls = [lambda: oclfeat.upload(image), lambda: oclfeat.UMat(image), oclfeat.devices]
{STARTS[start]}
def work():
    assert len(oclfeat.FeatureTracker.create().track(image)) > 20
    assert oclfeat.lastBackend() == oclfeat.BACKEND_CPU and not oclfeat.ocl.useOpenCL()
    oclfeat.pinnedArray(image.shape)[...] = image
    oclfeat.setNumThreads(1)
    oclfeat.finish()
    oclfeat.releaseScratch()
    for call in calls:
        with pytest.raises(oclfeat.error, match="fork.*spawn"):
            call()
in_child(work)
"""
    python("-c", PRELUDE + FORK + child)


CHILDREN = {
    "has the device if it is forked before OpenCL starts": """
def work():
    assert (oclfeat.pyrDown(oclfeat.upload(image)).get() == half).all()
    assert oclfeat.lastBackend() == oclfeat.BACKEND_OPENCL
half = oclfeat.pyrDown(image)
in_child(work)
""",
    "keeps its threads if the parent only counted them": """
def work():
    assert oclfeat.getNumThreads() == 2
oclfeat.setNumThreads(2)
assert oclfeat.getNumThreads() == 2
in_child(work)
""",
    "uses what another thread was using": """
import threading
orb, tracker = oclfeat.ORB_create(), oclfeat.FeatureTracker.create()
matcher = oclfeat.BFMatcher(oclfeat.NORM_HAMMING)
rows = orb.detectAndCompute(image, None)[1]
def work():
    assert (orb.detectAndCompute(image, None)[1] == rows).all() and len(tracker.track(image)) > 20
    matcher.clear()
    matcher.add([rows])
    assert len(matcher.match(rows)) == len(rows)
def repeat():
    while True: work()
work()
threading.Thread(target=repeat, daemon=True).start()
for _ in range(40): in_child(work)
""",
}


@needs_fork
@pytest.mark.parametrize("claim", CHILDREN)
def test_a_forked_child(python, claim):
    python("-c", PRELUDE + FORK + CHILDREN[claim])

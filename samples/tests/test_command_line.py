# SPDX-License-Identifier: Apache-2.0
"""What the samples share: options and the choice of a device."""

import re
from pathlib import Path

import pytest
from pictures import blocks, save

PROGRAMS = ["features", "track", "odometry", "match", "seam_carving", "repeatability"]
CARVE = ["in.png", "out.png", "--width=30"]


@pytest.fixture
def carve(sample):
    save("in.png", blocks(32, 32))
    return sample("seam_carving")


@pytest.mark.parametrize("name", PROGRAMS)
def test_help_and_misuse(sample, name):
    program = sample(name)
    assert program.succeeds("--help").stdout.startswith(f"Usage: example_oclfeat_{name} ")
    program.fails(naming=["--help"], status=2)
    program.fails("a.png", "--outt=x", naming=["unknown option --outt"], status=2)
    assert not list(Path().iterdir())


def test_a_value_may_follow_a_space_and_a_name_may_start_with_a_dash(carve):
    Path("in.png").rename("-in.png")
    assert "to 30x32" in carve.succeeds("--width", "30", "--", "-in.png", "out.png").stdout


def test_the_last_value_counts_and_is_decimal_and_a_name_may_look_like_a_list(carve):
    Path("in.png").rename("[a,b]")
    assert "to 10x32" in carve.succeeds("[a,b]", "out.png", "--width=9", "--width=010").stdout


@pytest.mark.parametrize("value", ["0x10", "nan", "1e99", "1.0", "-1", "256", "99999999999"])
def test_refuses_a_bad_number(sample, value):
    sample("features").fails("a.png", "--threshold", value, naming=[f"is '{value}'"], status=2)


@pytest.mark.parametrize("words", [["--out="], ["--out", ""], ["--out", "--corners=5"]])
def test_the_next_word_is_not_taken_for_a_missing_value(sample, words):
    sample("features").fails(*words, "a.png", "b.png", naming=["--out needs a value"], status=2)


def test_takes_an_opencl_device_unasked(carve, monkeypatch):
    monkeypatch.delenv("OPENCV_OPENCL_DEVICE", raising=False)
    output = carve.succeeds(*CARVE).stdout
    assert output.startswith("Device: OpenCL, ")
    assert "energy on OpenCL" in output
    assert ("(not a GPU)" in output) == ("Note: OpenCV found no GPU" in output)


@pytest.mark.parametrize("device", ["disabled", "::no such device"])
def test_respects_the_users_choice(carve, device):
    output = carve.succeeds(*CARVE, device=device, strict=False).stdout
    assert "Device: CPU\n" in output and f"'{device}'" in output
    assert "energy on CPU" in output


def test_runs_without_a_driver_and_gives_the_librarys_advice(carve, tmp_path):
    result = carve.succeeds(*CARVE, device="", strict=False, OCL_ICD_VENDORS=tmp_path)
    assert re.match(r"Device: CPU\nNote: .* found no driver\. \w", result.stdout)
    assert result.stderr == ""


def test_passes_over_a_device_that_the_library_cannot_use(carve):
    result = carve.succeeds(
        *CARVE, device=":CPU|GPU:", strict=False, OPENCV_OPENCL_BUILD_EXTRA_OPTIONS="-Dint=void"
    )
    assert re.search(r"Device: CPU\nNote: oclfeat cannot use .* failed to build", result.stdout)
    assert "energy on CPU;" in result.stdout


def test_strict_mode_refuses_the_cpu(carve):
    carve.fails(*CARVE, device="disabled", naming=["OPENCV_OCLFEAT_STRICT"])
    assert not Path("out.png").exists()

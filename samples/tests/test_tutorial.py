# SPDX-License-Identifier: Apache-2.0
"""The one-file samples of the module's tutorial."""

import re

import numpy as np
import pytest
from pictures import blocks, load, save


@pytest.fixture(autouse=True)
def frames(empty_folder):
    picture = blocks(260, 200)
    save("a.png", np.ascontiguousarray(picture[:, :256]))
    save("b.png", np.ascontiguousarray(picture[:, 3:259]))


def test_corners_are_the_same_on_both_paths(sample):
    on_device = sample("corners").succeeds("a.png", "device.png").stdout
    on_cpu = sample("corners").succeeds_on_cpu("a.png", "cpu.png").stdout
    assert re.fullmatch(r"[1-9]\d+ corners, found on OpenCL\n", on_device)
    assert "found on the CPU: " in on_cpu
    assert np.array_equal(load("device.png"), load("cpu.png"))


def test_the_tracker_finds_the_shift(sample):
    last = sample("tracker").succeeds("a.png", "b.png").stdout.splitlines()[-1]
    followed, distance = re.search(r"(\d+) followed, by ([\d.]+) px", last).groups()
    assert int(followed) > 10
    assert float(distance) == pytest.approx(3, abs=0.2)


def test_a_picture_matches_itself(sample):
    output = sample("orb_matches").succeeds("a.png", "a.png").stdout
    first, second, matches = map(int, re.findall(r"\d+", output))
    assert first == second > 20
    assert matches > 0.9 * first


@pytest.mark.parametrize("name", ["corners", "tracker", "orb_matches"])
def test_misuse(sample, name):
    assert sample(name).run().returncode == 2
    result = sample(name).run("missing.png", "b.png")
    assert result.returncode == 1 and "cannot read missing.png" in result.stderr

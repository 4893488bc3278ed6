# SPDX-License-Identifier: Apache-2.0
from pathlib import Path

import numpy as np
import pytest
from pictures import blocks, load, narrow_16_bit, save

FILES = ["first.png", "second.png", "out.png"]


@pytest.fixture
def match(sample):
    scene = blocks(320, 240)
    save("first.png", scene)
    save("second.png", np.rot90(scene).copy())
    return sample("match")


def project(homography, points):
    moved = np.c_[points, np.ones(len(points))] @ np.transpose(homography)
    return moved[:, :2] / moved[:, 2:]


def homography(result):
    return np.loadtxt(result.stdout.splitlines()[-3:])


def assert_quarter_turn(result):
    found = project(homography(result), [(40, 40), (280, 40), (160, 200)])
    np.testing.assert_allclose(found, [(40, 279), (40, 39), (200, 159)], atol=1)


def test_finds_a_quarter_turn_and_draws_on_both_pictures(match):
    result = match.succeeds(*FILES)
    assert "Matched on OpenCL" in result.stdout
    assert_quarter_turn(result)
    drawn = load("out.png")
    assert drawn.shape == (320, 320 + 240, 3)
    green = drawn[..., 1] > drawn[..., 0]
    assert green[:, :320].sum() > 1000 and green[:, 320:].sum() > 1000
    np.testing.assert_array_equal(drawn[:20, :20, 1], load("first.png")[:20, :20])

    match.succeeds_on_cpu("first.png", "second.png", "cpu.png")
    np.testing.assert_array_equal(load("cpu.png"), drawn)


def test_takes_16_bits(match):
    save("first.png", narrow_16_bit(load("first.png")))
    assert_quarter_turn(match.succeeds(*FILES))


@pytest.mark.parametrize(
    "second", [blocks(320, 240, seed=7), np.zeros((240, 320), np.uint8), blocks(1, 1)]
)
def test_says_when_nothing_matches(match, second):
    save("second.png", second)
    match.fails(*FILES, naming=["first.png and second.png: too few matches"])
    assert not Path("out.png").exists()


def test_names_a_bad_file_and_keeps_its_inputs(match):
    before = Path("second.png").read_bytes()
    match.fails("first.png", "second.png", "second.png", naming=["second.png"])
    assert Path("second.png").read_bytes() == before
    match.fails("first.png", "missing.png", "out.png", naming=["missing.png"])
    match.fails("first.png", "second.png", "out.txt", naming=["out.txt"])


def test_oxford_boat(match, data):
    boat = data / "oxford" / "boat"
    result = match.succeeds(next(boat.glob("img1.*")), next(boat.glob("img3.*")), "out.jpg")
    points = [(200, 200), (600, 200), (400, 500)]
    expected = project(np.loadtxt(next(boat.glob("H1to3p*"))), points)
    np.testing.assert_allclose(project(homography(result), points), expected, atol=2)

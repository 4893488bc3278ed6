# SPDX-License-Identifier: Apache-2.0
import os
from pathlib import Path

import numpy as np
import pytest
from pictures import blocks, load, noise, orientation, png_bit_depth, save, save_rgba_16
from PIL import Image, ImageOps

QUARTER = [
    [0, 1, 1, 2, 2],
    [1, 2, 4, 5, 5],
    [1, 4, 5, 3, 0],
    [2, 5, 3, -12, -24],
    [2, 5, 0, -24, -40],
]
KERNEL = np.pad(QUARTER, (0, 4), "reflect")


@pytest.fixture
def carve(sample):
    return sample("seam_carving")


def without_cheapest_seam(grey):
    """The definition, with the whole energy computed afresh."""
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(grey, 4, "edge"), (9, 9))
    costs = np.abs((windows * KERNEL).sum(axis=(2, 3))).astype(float)
    for y in range(1, len(costs)):
        above = np.pad(costs[y - 1], 1, constant_values=np.inf)
        costs[y] += np.minimum.reduce([above[:-2], above[1:-1], above[2:]])
    keep = np.ones(grey.shape, bool)
    x = costs[-1].argmin()
    for y in reversed(range(len(costs))):
        left = max(x - 1, 0)
        x = left + costs[y, left : x + 2].argmin()
        keep[y, x] = False
    return grey[keep].reshape(len(grey), -1)


def scene_with_red_patch(rows, columns):
    """The patch is flat among noise, so that seams would choose it."""
    picture = noise((60, 80, 3)) // 2
    picture[rows, columns] = (255, 0, 0)
    mask = np.zeros((60, 80), np.uint8)
    mask[rows, columns] = 255
    save("in.png", picture)
    save("mask.png", mask)
    return mask


def red_pixels(path):
    return int((load(path)[..., 0] == 255).sum())


@pytest.mark.parametrize("on_cpu", [False, True])
def test_removes_the_seams_of_the_definition(carve, on_cpu):
    expected = noise((110, 100), np.uint16)
    # A quiet diagonal draws the first seams across many columns.
    rows, columns = np.indices(expected.shape)
    expected[np.abs(rows - columns) < 9] //= 16
    save("in.png", expected)
    run = carve.succeeds_on_cpu if on_cpu else carve.succeeds
    assert "[" + "#" * 50 + "]" in run("in.png", "out.png", "--width=70", "--height=100").stdout
    for seams in (30, 10):
        for _ in range(seams):
            expected = without_cheapest_seam(expected)
        expected = expected.T
    assert np.array_equal(load("out.png"), expected)


def test_keeps_depth_and_alpha(carve):
    picture = noise((20, 30, 4), np.uint16)
    save_rgba_16("in.png", picture)
    carve.succeeds("in.png", "OUT.PNG", "--width=80%", "--seams=seams.png", "--energy=energy.jpg")
    assert png_bit_depth("OUT.PNG") == 16
    kept = ~np.all(load("seams.png") == (255, 40, 40), axis=2)
    assert np.array_equal(load("OUT.PNG"), (picture[kept] >> 8).reshape(20, 24, 4))
    assert load("energy.jpg").shape == (20, 30, 3)


@pytest.mark.parametrize("tag", range(1, 9))
def test_turns_a_picture_with_alpha_upright(carve, tag):
    save("in.png", noise((6, 9, 4)), exif=orientation(tag))
    carve.succeeds_on_cpu("in.png", "out.png", "--width=100%")
    with Image.open("in.png") as stored:
        assert np.array_equal(load("out.png"), ImageOps.exif_transpose(stored))


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (40, 40)])
def test_shrinks_to_one_pixel(carve, shape):
    save("in.png", np.full(shape, 77, np.uint8))
    carve.succeeds("in.png", "out.png", "--width=1", "--height=1")
    assert load("out.png").tolist() == [[77]]


@pytest.mark.parametrize("form", ["white", "labels", "layer"])
def test_protects(carve, form):
    mask = scene_with_red_patch(slice(5, 55), slice(20, 50))
    if form == "labels":
        save("mask.png", mask // 255)
    if form == "layer":
        save("mask.png", np.dstack([255 - mask] * 3 + [mask]))
    carve.succeeds("in.png", "free.png", "--width=60")
    carve.succeeds("in.png", "out.png", "--width=60", "--height=55", "--protect=mask.png")
    assert red_pixels("free.png") < red_pixels("out.png") == 50 * 30


@pytest.mark.parametrize(
    ("rows", "columns", "size"),
    [(slice(20, 40), slice(30, 36), (60, 74)), (slice(20, 24), slice(30, 60), (56, 80))],
)
def test_removes_across_the_narrower_side(carve, rows, columns, size):
    scene_with_red_patch(rows, columns)
    carve.succeeds("in.png", "out.png", "--remove=mask.png")
    assert red_pixels("out.png") == 0 and load("out.png").shape[:2] == size


def test_warns_when_a_mask_cannot_be_met(carve):
    scene_with_red_patch(slice(0, 60), slice(10, 70))
    protecting = carve.succeeds("in.png", "out.png", "--width=59", "--protect=mask.png")
    assert "cross 60 protected pixels" in protecting.stderr
    removing = carve.succeeds("in.png", "out.png", "--width=21", "--remove=mask.png")
    assert "60 pixels marked for removal remain" in removing.stderr


@pytest.mark.parametrize("width", ["41", "0", "-3", "2.5", "wide", "101%", "%", "nan%"])
def test_refuses_an_impossible_width(carve, width):
    save("in.png", blocks(40, 30))
    carve.fails("in.png", "out.png", f"--width={width}", naming=[f"'{width}'"], status=2)


def test_refuses_files_before_it_carves(carve):
    save("in.png", blocks(40, 30))
    save("mask.png", blocks(40, 30))
    save("small.png", blocks(20, 30))
    save("deep.png", noise((30, 40), np.uint16))
    save("alpha.png", noise((30, 40, 4)))
    save("grey.png", noise((30, 40)))
    os.link("in.png", "link.png")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for arguments, message in [
        (["missing.png", "out.png"], "missing.png: cannot be read"),
        (["in.png", "./in.png"], "in.png: is an input"),
        (["in.png", "link.png"], "link.png: is an input"),
        (["in.png", "out.png", "--seams=in.png"], "in.png: is an input"),
        (["in.png", "mask.png", "--protect=mask.png"], "mask.png: is an input"),
        (["in.png", "out.png", "--energy=./out.png"], "out.png: is named for two outputs"),
        (["in.png", "out.png", "--protect=small.png"], "small.png: the mask is 20x30"),
        (["in.png", "nowhere/out.png"], "nowhere/out.png: cannot be written"),
        (["in.png", "out.txt"], "out.txt: the name has no known picture extension"),
        (["deep.png", "out.jpg"], "out.jpg: this format cannot hold 16-bit"),
        (["grey.png", "out.pbm"], "out.pbm: this format cannot hold 8-bit"),
        (["alpha.png", "out.jpg"], "out.jpg: this format cannot hold transparency"),
    ]:
        assert carve.fails(*arguments, "--width=30", naming=[message]).stdout == ""
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_real_photograph_with_exif_rotation(carve, data):
    carve.succeeds(data / "formats/exif/Landscape_6.jpg", "out.jpg", "--width=1790")
    assert load("out.jpg").shape == (1200, 1790, 3)

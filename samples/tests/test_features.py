# SPDX-License-Identifier: Apache-2.0
import re
from pathlib import Path

import numpy as np
import pytest
from pictures import blocks, cut_short, load, narrow_16_bit, orientation, save
from PIL import Image

VIEWS = ["filtered", "laplacian", "energy", "pyramid", "harris", "fast", "corners"]


@pytest.fixture
def features(sample):
    return sample("features")


def corner_counts(result):
    """(FAST, goodFeaturesToTrack) for each picture."""
    found = re.findall(r"(\d+) FAST corners, (\d+) good", result.stdout)
    return [(int(fast), int(good)) for fast, good in found]


def test_every_step_runs_on_opencl_and_draws_what_the_cpu_does(features):
    save("scene.png", np.dstack([blocks(161, 120, seed) for seed in range(3)]))
    on_device = features.succeeds("scene.png", "--out=device")
    on_cpu = features.succeeds_on_cpu("scene.png", "--out=deep/er")
    verdicts = dict(re.findall(r"^  (\S.*?)(?: +\d+\.\d{3}){3,4}   (.*)", on_device.stdout, re.M))
    assert re.match("equals the CPU's|the CPU's but for rounding", verdicts.pop("laplacianEnergy"))
    assert list(verdicts.values()) == ["equals the CPU's"] * 7
    assert len(re.findall(r"^  [^.]*(?: +\d+\.\d{3}){2}$", on_cpu.stdout, re.M)) == 8
    assert corner_counts(on_device) == corner_counts(on_cpu)
    for view in VIEWS:
        picture = load(f"device/scene_{view}.png").astype(int)
        assert picture.std() > 10, view
        assert np.abs(picture - load(f"deep/er/scene_{view}.png")).mean() < 0.01, view


def test_marks_the_corners_of_a_square(features):
    square = np.zeros((100, 100), np.uint8)
    square[30:70, 30:70] = 255
    save("square.png", square)
    assert corner_counts(features.succeeds("square.png", "--out=out")) == [(4, 4)]
    view = load("out/square_corners.png").astype(int)
    marked = np.argwhere(view[..., 1] > view[..., 0] + 50)
    assert len(marked) > 0
    assert np.all(np.abs(np.abs(marked - 49.5) - 19.5) <= 6)


def test_takes_files_as_people_have_them(features):
    scene = blocks(96, 64)
    save("grey.png", scene)
    save("MY SCAN.TIF", scene)
    save("thermal.png", narrow_16_bit(scene))
    save("float.tif", np.where(scene == scene[0, 0], np.nan, scene / 1000).astype(np.float32))
    save("alpha.png", np.dstack([np.zeros_like(scene)] * 3 + [scene]))
    save("turned.JPG", np.rot90(scene).copy(), exif=orientation(6), quality=98)
    Image.fromarray(scene).convert("RGB").quantize(64).save("palette.png")
    names = sorted(Path().iterdir())
    save("dot.png", scene[:1, :1])

    *counts, dot = corner_counts(features.succeeds(*names, "dot.png", "--out=o u t"))
    assert dot == (0, 0) and load("o u t/dot_corners.png").shape == (1, 1, 3)
    for name, (fast, good) in zip(names, counts, strict=True):
        assert fast >= 20 and good >= 15, name
        shown = load(f"o u t/{name.stem}_corners.png")[..., 0]
        assert shown.shape == scene.shape and shown.std() > 20, name
        assert abs(np.corrcoef(shown.ravel(), scene.ravel())[0, 1]) > 0.5, name


def test_names_each_bad_file_and_goes_on(features):
    for name in ["good.png", "cut.png", "cut.jpg"]:
        save(name, blocks(96, 64))
    cut_short("cut.png")
    cut_short("cut.jpg")
    Path("empty.png").touch()
    Path("text.png").write_text("not a picture")
    Path("folder").mkdir()
    bad = ["missing.png", "cut.png", "cut.jpg", "empty.png", "text.png", "folder"]
    features.fails(*bad, "good.png", "--out=out", naming=bad)
    results = {".written-by-oclfeat", *(f"good_{view}.png" for view in VIEWS)}
    assert {path.name for path in Path("out").iterdir()} == results


def test_a_jpegs_end_is_not_taken_from_its_metadata_or_what_follows_it(features):
    save("whole.jpg", blocks(96, 64))
    whole = Path("whole.jpg").read_bytes()
    with_thumbnail = whole[:2] + b"\xff\xe5\x00\x06\xff\xda\xff\xd9" + whole[2:]
    Path("trailer.jpg").write_bytes(with_thumbnail + b"\xff\xda a film follows")
    Path("cut.jpg").write_bytes(with_thumbnail[:-200])
    features.fails("trailer.jpg", "cut.jpg", "--out=out", naming=["cut.jpg: the picture is cut"])
    assert Path("out/trailer_corners.png").exists()


def test_inputs_of_one_name_keep_their_results_apart(features):
    save("a/scene.png", blocks(40, 30))
    save("b/scene.png", blocks(50, 30))
    features.succeeds("a/scene.png", "b/scene.png", "--out=out")
    assert load("out/scene_corners.png").shape[1] == 40
    assert load("out/scene-2_corners.png").shape[1] == 50


def test_overwrites_no_input(features):
    save("a.png", blocks(40, 30))
    save("a_energy.png", blocks(50, 30))
    before = Path("a_energy.png").read_bytes()
    features.fails("a.png", "a_energy.png", "--out=.", naming=["a_energy.png: is an input"])
    assert Path("a_energy.png").read_bytes() == before
    assert Path("a_energy_corners.png").exists()


def test_names_an_unwritable_output(features):
    save("a.png", blocks(40, 30))
    features.fails("a.png", "--out=a.png/out", naming=["a.png/out"])
    Path("out/a_harris.png").mkdir(parents=True)
    features.fails("a.png", "--out=out", naming=["a_harris.png: cannot be written"])


def test_real_files(features, data):
    small = sorted((data / "formats/pngsuite").glob("*.png"))
    deep = sorted((data / "sixteen_bit").glob("*/*"))
    counts = corner_counts(features.succeeds(*deep, *small, "--out=out"))
    assert deep and small and len(counts) == len(deep) + len(small)
    for path, (fast, good) in zip(deep, counts, strict=False):
        assert fast >= 20 and good >= 20, path
        assert load(f"out/{path.stem}_filtered.png").std() > 15, path

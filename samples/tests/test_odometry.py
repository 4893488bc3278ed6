# SPDX-License-Identifier: Apache-2.0
import re
from pathlib import Path

import numpy as np
import pytest
from pictures import blocks, cut_short, load, save

FOCAL, BASELINE, FRAMES = 300.0, 0.4, 6
LEFT = f"{FOCAL} 0 160 0 0 {FOCAL} 120 0 0 0 1 0"
RIGHT = f"{FOCAL} 0 160 {-FOCAL * BASELINE} 0 {FOCAL} 120 0 0 0 1 0"
STEP = BASELINE / 2


def view(half_baselines):
    """Three walls, one above the other, with disparities of 4, 8 and 12 pixels."""
    walls = [blocks(500, 80, seed)[:, 2 * seed * half_baselines :] for seed in (1, 2, 3)]
    return np.vstack([wall[:, :320] for wall in walls])


def save_drive(folder="drive", left="image_l", right="image_r"):
    """A camera that moves to its right by STEP a frame."""
    for n in range(FRAMES):
        save(f"{folder}/{left}/{n}.png", view(n))
        save(f"{folder}/{right}/{n}.png", view(n + 2))
    Path(folder, "calib.txt").write_text(f"{LEFT}\n{RIGHT}")
    poses = [f"1 0 0 {5 + STEP * n} 0 1 0 0 0 0 1 0\n" for n in range(FRAMES)]
    Path(folder, "poses.txt").write_text("".join(poses))


def figures(output, name):
    return [float(value) for value in re.search(rf"{name} +(\S+) +(\S+)\n", output).groups()]


def assert_moves_right(folder, frames=FRAMES):
    poses = np.loadtxt(f"{folder}/poses.txt").reshape(-1, 3, 4)
    expected = [np.column_stack([np.eye(3), [STEP * n, 0, 0]]) for n in range(frames)]
    np.testing.assert_allclose(poses, expected, atol=0.03)


@pytest.fixture
def odometry(sample):
    save_drive()
    return sample("odometry")


def test_finds_a_known_path(odometry):
    output = odometry.succeeds("drive", "--out=out").stdout
    assert "tracked on OpenCL" in output and "too few" not in output
    assert_moves_right("out")
    assert max(figures(output, "at the end")) < 0.03
    for stage in ["equalise", "follow and check", "detect", "FeatureTracker instead"]:
        assert min(figures(output, stage)) > 0
    plot = load("out/path.png").astype(int)[390:410]
    assert (plot[..., 2] > plot[..., 0] + 100).sum() > 500 and (plot == 160).all(2).sum() > 500

    odometry.succeeds_on_cpu("drive", "--out=cpu")
    assert Path("cpu/poses.txt").read_text() == Path("out/poses.txt").read_text()


def test_the_benchmarks_own_layout_saved_on_windows(odometry):
    save_drive("00", "image_2", "image_3")
    lines = [f"P0: {RIGHT}", f"P1: {RIGHT}", f"P2: {LEFT} # left", "", f"P3:\t{RIGHT}"]
    Path("00/calib.txt").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    Path("00/poses.txt").rename("00.txt")
    assert "Error" not in odometry.succeeds("00", "--out=out", "--frames=4").stdout
    assert_moves_right("out", 4)
    assert "at the end" in odometry.succeeds("00", "--out=out", "--poses=00.txt").stdout


def test_a_blank_frame_repeats_the_last_motion(odometry):
    save("drive/image_l/3.png", np.zeros((240, 320), np.uint8))
    assert "the last motion: 2" in odometry.succeeds("drive", "--out=out").stdout
    assert_moves_right("out")


def test_every_other_frame_may_be_half_as_bright(odometry):
    for path in Path("drive").glob("image_?/[135].png"):
        save(path, load(path) // 2)
    assert "too few" not in odometry.succeeds("drive", "--out=out").stdout
    assert_moves_right("out")


def test_a_disparity_at_infinity_may_be_negative(odometry):
    for path in Path("drive").glob("image_r/*.png"):
        save(path, np.roll(load(path), 14, axis=1))
    Path("drive/calib.txt").write_text(f"{LEFT}\n{RIGHT.replace('160', '174')}")
    assert "too few" not in odometry.succeeds("drive", "--out=out").stdout
    assert_moves_right("out")


def test_keeps_the_path_up_to_a_broken_frame(odometry):
    cut_short("drive/image_r/3.png")
    odometry.fails("drive", "--out=out", naming=["3.png"])
    assert_moves_right("out", 3)


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("calib.txt", LEFT, "nor two lines"),
        ("calib.txt", f"{RIGHT}\n{LEFT}", "the left one first"),
        ("calib.txt", f"{LEFT}\n{RIGHT.replace('.', ',')}", "line 2: has 15 numbers"),
        ("calib.txt", f"{LEFT}x\n{RIGHT}", "line 1: '0x' is not a number"),
        ("poses.txt", "1 0 0 0 0 1 0 0 0 0 1 0", "has 1 poses for 6 frames"),
        ("poses.txt", LEFT, "line 1: its first three columns are not a rotation"),
        ("image_r/9.png", "one too many", "6 left and 7 right frames"),
    ],
)
def test_names_what_it_cannot_use(odometry, name, text, complaint):
    Path("drive", name).write_text(text)
    odometry.fails("drive", "--out=out", naming=[complaint])


def test_leaves_the_true_poses_alone(odometry):
    truth = Path("drive/poses.txt").read_text()
    odometry.fails("drive", "--out=drive", naming=["is an input"])
    assert Path("drive/poses.txt").read_text() == truth


def test_real_drive(odometry, data):
    output = odometry.succeeds(data / "kitti", "--out=out").stdout
    truth = np.loadtxt(data / "kitti/poses.txt")[-1, 3::4]
    error = np.linalg.norm(np.loadtxt("out/poses.txt")[-1, 3::4] - truth)
    assert error < 0.03 * np.linalg.norm(truth)
    assert figures(output, "at the end")[0] == pytest.approx(error, abs=0.001)

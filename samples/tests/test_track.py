# SPDX-License-Identifier: Apache-2.0
import csv
import re
import signal
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest
from pictures import blocks, cut_short, load, narrow_16_bit, save, save_video

STEP = (3, 1)


@pytest.fixture
def track(sample):
    return sample("track")


def panning(count, width=200, height=150, seed=1):
    """Views of one scene, whose content moves by minus STEP a frame."""
    scene = blocks(width + count * STEP[0], height + count * STEP[1], seed)
    return [scene[i * STEP[1] :, i * STEP[0] :][:height, :width].copy() for i in range(count)]


def save_frames(frames, pattern="frames/{}.png"):
    for number, frame in enumerate(frames, 1):
        save(pattern.format(number), frame)


def read_rows(folder="out"):
    with open(f"{folder}/tracks.csv", newline="") as file:
        return list(csv.DictReader(file))


def renumbered(rows):
    """Without the camera, and with the tracks numbered as they appear."""
    ids = {}
    return [
        {**row, "camera": None, "track": ids.setdefault(row["track"], len(ids))} for row in rows
    ]


def pictures_in_out():
    return {path.name for path in Path("out").glob("*.jpg")}


def rig_pictures(*frames_of_each):
    return {
        f"camera{camera}_frame_{frame:06}.jpg"
        for camera, frames in enumerate(frames_of_each)
        for frame in frames
    }


def moves(rows):
    paths = defaultdict(list)
    for row in rows:
        assert int(row["age"]) == len(paths[row["track"]])
        paths[row["track"]].append((float(row["x"]), float(row["y"])))
    return np.concatenate([np.diff(path, axis=0) for path in paths.values()])


def assert_follows_the_pan(rows, count):
    per_frame = Counter(int(row["frame"]) for row in rows)
    assert sorted(per_frame) == list(range(count))
    assert 25 <= min(per_frame.values()) <= max(per_frame.values()) <= 7 * 5  # The cells.
    errors = np.linalg.norm(moves(rows) + STEP, axis=1)
    assert len(errors) > 0.7 * len(rows)
    assert np.quantile(errors, 0.9) < 0.2


def test_compares_the_device_with_the_cpu_and_stock(track):
    frames = panning(8)
    save_frames([*frames, frames[0][:90, :120]])
    output = track.succeeds("frames", "--compare", "--out=out").stdout
    assert "tracked on OpenCL" in output
    assert re.search(r"frame( +\d+\.\d{3}){3}   equals the CPU's$", output)
    output = track.succeeds_on_cpu("frames", "--compare", "--out=out").stdout
    assert re.search(r"frame( +\d+\.\d{3}){2}$", output)


def test_folder_numbered_without_zeros(track):
    save_frames(panning(24), 'my frames/shot, "a" {}.PNG')
    Path("my frames/notes.txt").write_text("not a frame")
    Path("my frames/._shot 1.PNG").write_text("nor is this")
    assert "tracked on OpenCL" in track.succeeds("my frames", "--out=out").stdout
    rows = read_rows()
    assert_follows_the_pan(rows, 24)
    assert all(row["file"] == f'shot, "a" {int(row["frame"]) + 1}.PNG' for row in rows)
    assert sum(row["age"] == "0" and row["frame"] != "0" for row in rows) >= 10
    view = load("out/frame_000023.jpg").astype(int)
    assert (view[..., 1] > view[..., 2] + 80).sum() > 500

    track.succeeds_on_cpu("my frames", "--out=cpu", "--every=0")
    assert read_rows("cpu") == rows
    assert not list(Path("cpu").glob("*.jpg"))


def test_listed_16_bit_frames_after_a_blank_one(track):
    save_frames([narrow_16_bit(frame) for frame in panning(11)])
    save("frames/0.png", np.zeros((150, 200), np.uint16))
    track.succeeds(*sorted(Path("frames").iterdir()), "--out=out")
    assert_follows_the_pan([{**row, "frame": int(row["frame"]) - 1} for row in read_rows()], 11)


@pytest.mark.parametrize(
    "names",
    [
        ["0.05", "0.1", "0.15", "0.2", "1", "1.5", "10.25"],
        ["t=9.975_left", "t=10.0_left", "t=10.025_left", "t=10.1_left"],
        ["take1.2", "take1.9", "take1.10", "take2.1"],
        ["2026.9.30", "2026.10.1", "2026.10.15", "2026.11.2"],
    ],
    ids=["seconds", "inside", "counters", "dates"],
)
def test_numbers_with_a_point(track, names):
    for name, frame in zip(names, panning(len(names)), strict=True):
        save(f"frames/{name}.png", frame)
    track.succeeds("frames", "--out=out", "--every=0")
    assert list(dict.fromkeys(row["file"] for row in read_rows())) == [f"{n}.png" for n in names]


def test_a_name_is_never_a_formula(track):
    names = ["=1+1.png", "+2.png", "-3.png", "@A4.png", '=5,"x".png']
    for name in names:
        save(f"frames/{name}", blocks(200, 150))
    track.succeeds("frames", "--out=out", "--every=0")
    assert {row["file"] for row in read_rows()} == {f"'{name}" for name in names}


def test_a_shorter_run_leaves_only_its_own_results(track):
    save_frames(panning(4))
    track.succeeds("frames", "--out=out")
    own = {"frame_1.jpg", "frame_000002.png", "holiday.jpg"}
    for name in own:
        save(f"out/{name}", blocks(8, 8))
    track.succeeds("frames", "--out=out", "--frames=2")
    results = {".written-by-oclfeat", "tracks.csv", "frame_000000.jpg", "frame_000001.jpg"}
    assert {path.name for path in Path("out").iterdir()} == own | results

    rows = read_rows()
    track.fails("out/frame_000001.jpg", "--out=out", naming=["is an input"])
    assert {path.name for path in Path("out").iterdir()} == own | results
    assert read_rows() == rows


def test_video(track):
    save_video("My Clip.AVI", panning(12))
    track.succeeds("My Clip.AVI", "--out=out", "--frames=10", "--every=4")
    assert_follows_the_pan(read_rows(), 10)
    pictures = sorted(path.name for path in Path("out").glob("*.jpg"))
    assert pictures == ["frame_000000.jpg", "frame_000004.jpg", "frame_000008.jpg"]


def test_names_a_cut_video_and_keeps_its_tracks(track):
    save_video("clip.avi", panning(12))
    cut_short("clip.avi")
    track.fails("clip.avi", "--out=out", naming=["clip.avi: "])
    assert {"0", "5"} <= {row["frame"] for row in read_rows()}


def test_names_a_broken_frame_and_tracks_across_it(track):
    save_frames(panning(4))
    cut_short("frames/2.png")
    track.fails("frames", "--out=out", naming=["2.png"])
    rows = read_rows()
    assert {row["frame"] for row in rows} == {"0", "2", "3"}
    assert sum(row["age"] == "2" for row in rows) >= 20


def test_a_change_of_size_starts_new_tracks(track):
    save_frames([blocks(200, 150), blocks(1, 1), blocks(1, 1), blocks(100, 80)])
    track.succeeds("frames", "--out=out")
    assert {(row["frame"], row["age"]) for row in read_rows()} == {("0", "0"), ("3", "0")}


def test_names_what_it_cannot_use(track):
    save_frames(panning(2))
    Path("empty").mkdir()
    Path("text.mp4").write_text("not a video")
    for source in ["missing.mp4", "text.mp4", "empty"]:
        track.fails(source, "--out=out", naming=[source])
    track.fails("frames", "--out=frames/", naming=["holds the frames"])
    Path("taken/tracks.csv").mkdir(parents=True)
    track.fails("frames", "--out=taken", naming=["tracks.csv: cannot be written"])


@pytest.mark.parametrize("cameras", [1, 2])
def test_an_interrupt_leaves_a_whole_file(track, cameras):
    save_video("long.avi", panning(1) * 2000)
    process = track.start(*["long.avi"] * cameras, "--out=out", "--every=0")
    next(line for line in process.stdout if line.startswith("frame 0"))
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert process.returncode == 0
    last = read_rows()[-1]
    assert int(last["frame"]) < 1999 and last["age"].isdigit()
    assert last.get("camera", "0") == str(cameras - 1)


def test_each_camera_of_a_rig_equals_its_source_alone(track):
    save_video("clip.avi", panning(4))
    save_frames(panning(6, 100, 70, seed=2), "small/={}.png")
    save_frames(panning(7, 197, 140, seed=3), "as many cells/{}.png")
    resized = panning(6, seed=4)
    resized[2] = resized[2][:70, :100]
    save_frames(resized, "resized.png/{}.png")
    sources = ["clip.avi", "small", "as many cells", "resized.png"]
    output = track.succeeds(*sources, "--out=out", "--every=3", "--compare").stdout
    assert "camera 1: small\n" in output and re.search(r"frame 0: (\d+ \+ ){3}\d+ tracks", output)
    assert "tracked on OpenCL" in output and output.endswith("equals the CPU's\n")
    assert pictures_in_out() == rig_pictures([0, 3], [0, 3], [0, 3, 6], [0, 3])
    rows = read_rows()
    assert list(rows[0]) == ["camera", "frame", "file", "track", "x", "y", "age"]
    births = [row["track"] for row in rows if row["age"] == "0"]
    assert len(set(births)) == len(births) and f"7 frames, {len(births)} tracks" in output

    for camera, source in enumerate(sources):
        track.succeeds_on_cpu(source, "--out=alone", "--every=3")
        alone = read_rows("alone")
        assert list(alone[0]) == ["frame", "file", "track", "x", "y", "age"]
        assert renumbered(row for row in rows if row["camera"] == str(camera)) == renumbered(alone)
        picture = Path(f"out/camera{camera}_frame_000003.jpg")
        assert picture.read_bytes() == Path("alone/frame_000003.jpg").read_bytes()


def test_a_camera_sits_out_a_broken_frame_and_stays_in_step(track):
    for folder in "ab":
        save_frames(panning(6), folder + "/{}.png")
    for name in ["a/2.png", "a/4.png", "b/4.png"]:
        cut_short(name)
    track.fails("a", "b", "--out=out", "--frames=4", naming=["a/2.png", "a/4.png", "b/4.png"])
    assert pictures_in_out() == rig_pictures([0, 2, 4], [0, 1, 2, 4])
    rows = read_rows()
    assert all(row["file"] == f"{int(row['frame']) + 1}.png" for row in rows)
    oldest = {row["frame"]: row["age"] for row in reversed(rows) if row["camera"] == "0"}
    assert oldest == {"0": "0", "2": "1", "4": "2"}


def test_a_rig_names_a_cut_video_once_and_goes_on(track):
    save_video("cut.avi", panning(12))
    cut_short("cut.avi")
    save_frames(panning(12))
    track.fails("cut.avi", "frames", "--out=out", "--every=0", naming=["cut.avi: "])
    assert_follows_the_pan([row for row in read_rows() if row["camera"] == "1"], 12)


def test_another_number_of_cameras_leaves_only_its_own_results(track):
    save_frames(panning(2))
    save_frames(panning(1), "short/{}.png")
    track.succeeds_on_cpu("frames", "frames", "frames", "--out=out")
    users = {"camera2_frame_000001.jpg", "camera00_frame_000000.jpg", "frame_000001.jpg"}
    for name in users:
        save(f"out/{name}", blocks(8, 8))
    track.succeeds_on_cpu("frames", "frames", "short", "--out=out")
    assert pictures_in_out() == users | rig_pictures([0, 1], [0, 1], [0])
    track.succeeds_on_cpu("short", "--out=out")
    assert pictures_in_out() == users | {"frame_000000.jpg"}
    track.succeeds_on_cpu("frames", "short", "--out=out")
    assert pictures_in_out() == users | rig_pictures([0, 1], [0])


def test_a_rig_refuses_before_any_work(track):
    save_frames(panning(2))
    save_video("clip.avi", panning(2))
    track.succeeds_on_cpu("frames", "clip.avi", "--out=out")
    Path("out/camera2_frame_000001.jpg").write_text("mine")
    Path("links").mkdir()
    Path("links/1.jpg").symlink_to("../out/camera0_frame_000001.jpg")
    before = {path: path.read_bytes() for path in Path("out").iterdir() if path.is_file()}
    for others, message, status in [
        (["frames"] * 256, "at most 256", 2),
        (["missing.mp4"], "missing.mp4: cannot be read", 1),
        (["out"], "holds the frames", 1),
        (["links"], "camera0_frame_000001.jpg: is an input", 1),
        (["frames", "frames"], "camera2_frame_000001.jpg: cannot be written", 1),
    ]:
        track.fails("clip.avi", *others, "--out=out", naming=[message], status=status)
    assert {path: path.read_bytes() for path in Path("out").iterdir() if path.is_file()} == before


def test_listed_pictures_without_an_extension_are_one_camera(track):
    for number, frame in enumerate(panning(6)):
        save(f"shot{number}", frame, format="PNG")
    track.succeeds_on_cpu(*Path().glob("shot*"), "--out=out")
    assert_follows_the_pan(read_rows(), 6)


def test_real_frames_of_a_still_camera(track, data):
    track.succeeds(data / "euroc/cam0", "--out=out")
    rows = read_rows()
    assert sum(row["age"] == "2" for row in rows) >= 100
    assert np.median(np.linalg.norm(moves(rows), axis=1)) < 1


def test_a_stray_file_among_frames_is_no_camera(track):
    save_frames(panning(8))
    Path("frames/notes.txt").write_text("sunny")
    files = sorted(map(str, Path("frames").iterdir()))
    track.fails(*files, "--out=out", naming=["notes.txt"], status=1)
    assert_follows_the_pan(read_rows(), 8)

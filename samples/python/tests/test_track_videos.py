# SPDX-License-Identifier: Apache-2.0
"""track_videos.py against trackers in this process, also where workers die."""

import os
from functools import partial
from pathlib import Path

import cv2
import dask
import numpy as np
import oclfeat
import pytest

# Workers run this first. At frame 20 of a video, one dies if it can take the file VIDEO.once, in
# which it leaves a list of the output folder; and always if there is a VIDEO.always.
DYING_DECODER = """
import os, signal, cv2
from pathlib import Path

class Capture:
    def __init__(self, name, decoder=cv2.VideoCapture):
        self.video, self.capture = Path(name), decoder(name)
        self.get = self.capture.get

    def read(self):
        if self.get(cv2.CAP_PROP_POS_FRAMES) == 20:
            folder = self.video.parents[1]
            if (once := folder / f"{self.video.name}.once").exists():
                once.write_text(" ".join(os.listdir(folder / "out")))
                once.rename(once.with_suffix(".died"))
                os.kill(os.getpid(), signal.SIGKILL)
            if (folder / f"{self.video.name}.always").exists():
                os.kill(os.getpid(), signal.SIGKILL)
        return self.capture.read()

cv2.VideoCapture = Capture
"""
NAMES = ["a.avi", "a.mkv", "b c.avi"]


def write_video(name, seed):
    noise = np.random.default_rng(seed).integers(0, 256, (96, 128), np.uint8)
    scene = cv2.cvtColor(cv2.GaussianBlur(noise, (3, 3), 0), cv2.COLOR_GRAY2BGR)
    video = cv2.VideoWriter(f"videos/{name}", cv2.VideoWriter_fourcc(*"MJPG"), 10, (128, 96))
    for shift in range(40):
        video.write(np.roll(scene, shift, 1))
    video.release()


@pytest.fixture
def track(sample):
    os.mkdir("videos")
    for seed, name in enumerate(NAMES):
        write_video(name, seed)
    return partial(sample, "track_videos.py", "videos", "out")


def assert_has_tracks_of(name):
    video, tracker = cv2.VideoCapture(f"videos/{name}"), oclfeat.FeatureTracker.create()
    expected = [
        (frame, track.id, *track.point, track.age)
        for frame in range(40)
        for track in tracker.track(video.read()[1])
    ]
    assert len(expected) > 400
    rows = np.loadtxt(f"out/{name}.csv", np.float32, delimiter=",", skiprows=2)
    np.testing.assert_array_equal(rows, expected)


def assert_out_holds_only(names):
    assert sorted(os.listdir("out")) == [f"{name}.csv" for name in names]
    for name in names:
        assert_has_tracks_of(name)


def test_a_worker_that_is_killed_inside_a_video_loses_nothing(track, start_cluster):
    Path("a.mkv.once").touch()
    with start_cluster(preload=[DYING_DECODER]) as dying:
        track(on=dying)
    assert "a.mkv.csv" not in Path("a.mkv.died").read_text()
    assert_out_holds_only(NAMES)


def test_a_video_that_always_kills_its_worker_fails_alone(track, start_cluster):
    for name in NAMES[::2]:
        Path(f"{name}.always").touch()
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        start_cluster(n_workers=1, preload=[DYING_DECODER]) as dying,
    ):
        assert "2 of 3 videos failed" in track(on=dying, status=1).stderr
    assert_out_holds_only(["a.mkv"])


def test_a_second_run_does_only_what_is_missing_or_changed(track, cluster):
    track("--workers=2")
    assert_out_holds_only(NAMES)
    kept = os.stat("out/a.avi.csv")
    os.remove("out/b c.avi.csv")
    old = os.stat("videos/a.mkv")
    write_video("a.mkv", 9)
    os.utime("videos/a.mkv", ns=(old.st_atime_ns, old.st_mtime_ns))
    os.mkdir("out/.partial-tracks")
    Path("out/.partial-tracks/0123").write_text("from a program that was killed")
    lines = sorted(track(on=cluster).stdout.splitlines())
    assert lines == ["a.avi: up to date", "a.mkv: tracked", "b c.avi: tracked"]
    assert os.path.samestat(os.stat("out/a.avi.csv"), kept)
    assert_out_holds_only(NAMES)


def test_bad_videos_and_foreign_files_cost_no_other_video(track, cluster):
    Path("videos/0.mp4").write_text("no video")
    whole = Path("videos/a.avi").read_bytes()
    Path("videos/half.avi").write_bytes(whole[: len(whole) // 2])
    os.mkdir("out")
    Path("out/a.avi.csv").write_text("notes")
    errors = track(on=cluster, status=1).stderr
    for text in ["0.mp4: cannot read", "half.avi: it is damaged", "a.avi.csv is not", "3 of 5"]:
        assert text in errors
    assert Path("out/a.avi.csv").read_text() == "notes"
    os.remove("out/a.avi.csv")
    assert_out_holds_only(NAMES[1:])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing out", "missing: this is not a folder"),
        ("videos videos/.", "videos: this is the input"),
        ("videos videos/a.avi", "videos/a.avi: cannot be written"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(track, sample, contents, arguments, message):
    before = contents(".")
    assert message in sample("track_videos.py", *arguments.split(), status=1).stderr
    assert contents(".") == before

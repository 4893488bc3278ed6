# SPDX-License-Identifier: Apache-2.0
"""What the package adds to the classes: Tracks, keywords for settings, and files."""

import pickle
from pathlib import Path

import cv2
import numpy as np
import oclfeat
import pytest
from numpy.testing import assert_array_equal

FIXTURES = Path(__file__).parents[4] / "test/fixtures"
Tracker = oclfeat.FeatureTracker


def unusual_tracker():
    detector = oclfeat.GridDetector.Params(cellSize=(20, 24), scaleFactor=1.2, gridPerLevel=True)
    params = Tracker.Params(
        detector=detector, criteria=(3, 9, 1e-7), mergeDistance=2.5, anchor=False
    )
    return Tracker.create(params)


def test_tracks_are_arrays_with_a_row_for_each(grey):
    tracker = Tracker.create()
    tracks = tracker.track(grey)
    count = len(tracks)
    assert count > 8
    arrays = [tracks[name] for name in oclfeat.Track._fields]
    assert [(array.dtype, array.shape) for array in arrays] == [
        (np.int64, (count,)),
        (np.int32, (count,)),
        *[(np.float32, (count, 2))] * 3,
        (np.float32, (count,)),
    ]
    assert tracks[-1][:3] == tracks[np.int64(count - 1)][:3] == (count - 1, 0, (*tracks.point[-1],))
    assert tracks[[3, 1]].id.tolist() == [3, 1]
    assert (len(tracks[...]), len(tracks[[]]), tracks[np.array(2)].id) == (count, 0, 2)
    assert_array_equal(pickle.loads(pickle.dumps(tracks)).point, tracks.point)
    with pytest.raises(IndexError):
        tracks[count]
    with pytest.raises(KeyError, match="previous"):
        tracks["x"]

    tracker.drop(tracks.id[tracks.id % 2 == 1])
    again = tracker.track(grey, predicted=tracks[::2].point.astype(float))
    assert_array_equal(again[again.age == 1].id, tracks.id[::2])


def test_no_tracks_keep_their_shape():
    tracks = Tracker.create().track(np.zeros((40, 40), np.uint8))
    assert not tracks and list(tracks) == []
    assert tracks[tracks.age > 0].point.shape == (0, 2)


def test_a_wrong_setting_is_named():
    with pytest.raises(TypeError, match=r"no field 'maxTrack'; it has maxTracks"):
        Tracker.Params(maxTrack=3)
    with pytest.raises(TypeError, match="winSize cannot take 21"):
        Tracker.Params(winSize=21)
    with pytest.raises(AttributeError):
        Tracker.Params().maxTrack = 3
    with pytest.raises(TypeError, match=r"params .*FeatureTracker\.Params"):
        Tracker.create(oclfeat.GridDetector.Params())
    with pytest.raises(oclfeat.error, match="maxTracks") as raised:
        Tracker.create(Tracker.Params(maxTracks=-1))
    assert pickle.loads(pickle.dumps(raised.value)).err == str(raised.value)


@pytest.mark.parametrize("method", ["save", "write"])
@pytest.mark.parametrize("name", ["a b.yml", "é.json", "a.xml"])
def test_settings_go_through_a_file(tmp_path, method, name):
    tracker, loaded = unusual_tracker(), Tracker.create()
    getattr(tracker, method)(tmp_path / name)
    loaded.read(str(tmp_path / name))
    assert repr(loaded.getParams()) == repr(tracker.getParams()) != repr(Tracker.Params())


@pytest.mark.parametrize("name", ["front", ""])
def test_settings_go_through_cv2s_storage(name):
    tracker, loaded = unusual_tracker(), Tracker.create()
    storage = cv2.FileStorage(".json", cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
    tracker.write(storage, name)
    text = storage.releaseAndGetString()
    storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
    loaded.read(storage.getNode(name) if name else storage.root())
    assert repr(loaded.getParams()) == repr(tracker.getParams())
    with pytest.raises(ValueError, match="missing"):
        loaded.read(storage.getNode("rear"))


@pytest.mark.parametrize("extension", ["yml", "json", "xml"])
def test_the_first_releases_files_load(extension):
    file = FIXTURES / f"grid_detector_v1.{extension}"
    direct, through_cv2 = oclfeat.GridDetector.create(), oclfeat.GridDetector.create()
    direct.read(file)
    storage = cv2.FileStorage(str(file), cv2.FILE_STORAGE_READ)
    through_cv2.read(storage.root())
    loaded = repr(direct.getParams())
    assert repr(through_cv2.getParams()) == loaded != repr(oclfeat.GridDetector.Params())


def test_the_first_file_of_the_flow_class_loads():
    flow = oclfeat.SparsePyrLKOpticalFlow_create()
    flow.read(FIXTURES / "sparse_flow_v1.yml")
    names = ["WinSize", "MaxLevel", "TermCriteria", "Flags", "MinEigThreshold"]
    assert [getattr(flow, "get" + name)() for name in names] == [(9, 11), 1, (1, 5, 0.5), 8, 1e-3]


def test_a_file_that_cannot_be_opened_is_named(tmp_path):
    for method in [Tracker.read, Tracker.write, Tracker.save]:
        with pytest.raises(oclfeat.error, match=r"missing/a\.yml: cannot be"):
            method(Tracker.create(), tmp_path / "missing/a.yml")

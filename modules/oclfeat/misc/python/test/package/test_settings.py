# SPDX-License-Identifier: Apache-2.0
"""Settings files that the package opens itself."""

import cv2
import oclfeat
import pytest

MAKERS = [
    oclfeat.GridDetector.create,
    oclfeat.FeatureTracker.create,
    oclfeat.createCLAHE,
    oclfeat.FastFeatureDetector_create,
    oclfeat.GFTTDetector_create,
    oclfeat.ORB_create,
    oclfeat.BFMatcher,
    oclfeat.SparsePyrLKOpticalFlow_create,
]


def test_a_typed_file_opens(tmp_path):
    path = tmp_path / "grid.yml"
    path.write_text("# mine\n\nthreshold: 035\ngridPerLevel: true # default: false\n")
    grid = oclfeat.GridDetector.create()
    grid.read(path)
    assert (grid.getParams().threshold, grid.getParams().gridPerLevel) == (35, True)


def test_settings_may_lie_under_a_name(tmp_path):
    oclfeat.writeSettings(oclfeat.ORB_create(35), tmp_path / "rig.json", "left")
    orb = oclfeat.ORB_create()
    oclfeat.readSettings(orb, tmp_path / "rig.json", "left")
    assert orb.getMaxFeatures() == 35


def test_a_key_that_is_appended_to_a_saved_file_is_named(tmp_path):
    path = tmp_path / "tracker.yml"
    tracker = oclfeat.FeatureTracker.create()
    tracker.save(path)
    path.write_text(path.read_text() + "maxTracks: 500\n")
    with pytest.raises(oclfeat.error, match=r"tracker\.yml.*maxTracks"):
        tracker.read(path)


def test_a_key_that_a_node_has_twice_is_named():
    text = "%YAML:1.0\n---\nthreshold: 1\nthreshold: 2\n"
    storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
    with pytest.raises(ValueError, match="threshold"):
        oclfeat.GridDetector.create().read(storage.root())


@pytest.mark.parametrize("make", MAKERS)
@pytest.mark.parametrize("method", ["save", "write"])
def test_a_full_disk_leaves_the_old_file(tmp_path, make, method):
    resource = pytest.importorskip("resource")
    path = tmp_path / "settings.yml"
    path.write_text("old")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, usual[1]))
    try:
        with pytest.raises(oclfeat.error, match="cannot be written"):
            getattr(make(), method)(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]

# SPDX-License-Identifier: Apache-2.0
"""Objects that travel: by pickle, by copy, and from a stored file."""

import copy
import pickle
from pathlib import Path

import numpy as np
import oclfeat
import pytest
from numpy.testing import assert_array_equal, assert_equal
from oclfeat import _pickles
from oclfeat._check import bits_of

FIXTURES = Path(__file__).parents[4] / "test/fixtures"
Tracker = oclfeat.FeatureTracker


def travelled(value):
    return pickle.loads(pickle.dumps(value))


def frame(index, rows=64, cols=80):
    """A view of a moving texture, by integer arithmetic alone."""
    y, x = np.mgrid[:rows, :cols]
    y, x = (y + index) // 5, (x + 2 * index) // 5
    return oclfeat.GaussianBlur(np.uint8((x * x * 37 + y * y * 101 + x * y * 59) % 251), (3, 3), 0)


def examples():
    """One object of each kind, with no setting that matters at its default."""
    grid = oclfeat.GridDetector.Params(cellSize=(20, 24), scaleFactor=1.3, levels=2)
    params = Tracker.Params(maxTracks=12, criteria=(3, 9, 1e-7), mergeDistance=0.1, detector=grid)
    tracker = Tracker.create(params)
    tracks = [tracker.track(frame(i)) for i in range(3)][-1]
    matcher = oclfeat.BFMatcher(oclfeat.NORM_HAMMING2, True)
    for one in [frame(0)[:5], None, oclfeat.upload(frame(1)[:3])]:
        matcher.add([one])
    return {
        "BFMatcher": matcher,
        "CLAHE": oclfeat.createCLAHE(1 / 3, (3, 5)),
        "Device": oclfeat.Device(name="A", kind="GPU", memory=2**33, chosen=True),
        "FastFeatureDetector": oclfeat.FastFeatureDetector_create(33, False, 1),
        "FeatureTracker": tracker,
        "FeatureTracker.Params": params,
        "GFTTDetector": oclfeat.GFTTDetector_create(7, 0.1 / 3, 2.5, 5, 7, True, 0.06),
        "GridDetector": oclfeat.GridDetector.create(grid),
        "GridDetector.Params": grid,
        "KeyPoints": oclfeat.FAST(frame(0), 30, arrays=True)[:4],
        "Matches": oclfeat.BFMatcher().knnMatch(frame(0)[:2], frame(1)[:2], 3, arrays=True),
        "ORB": oclfeat.ORB_create(77, 1.3, 3, 9, 1, 3, oclfeat.ORB_FAST_SCORE, 15, 11),
        "Shape": oclfeat.Shape(rows=3),
        "SparsePyrLKOpticalFlow": oclfeat.SparsePyrLKOpticalFlow_create(
            (9, 11), 1, (1, 5, 0.5), 8, 1e-3
        ),
        "Track": oclfeat.Track(1, 2, (3, 4), (5, 6), (7, 8), 0.5),
        "Tracks": tracks,
        "UMat": oclfeat.upload(np.int16(frame(0)[:4, :6]).reshape(4, 2, 3)),
    }


def observed(value):
    """All that a user can see of an object. This moves a tracker on."""
    getters = [n for n in dir(value) if n.startswith("get") and n not in {"get", "getLevels"}]
    seen = [type(value), *(getattr(value, name)() for name in getters)]
    if isinstance(value, oclfeat.BFMatcher):
        seen.append([(m.imgIdx, m.trainIdx, m.distance) for m in value.match(frame(1)[:9])])
    elif isinstance(value, Tracker):
        seen.append(bits_of(value.track(frame(3))))
    elif not getters:
        seen.append(bits_of(value))
    return seen


@pytest.mark.parametrize("duplicate", [travelled, copy.copy, copy.deepcopy])
def test_every_kind_travels(duplicate):
    originals = examples()
    assert set(originals) == set(_pickles.KINDS)
    for original in originals.values():
        other = duplicate(original)
        assert other is not original
        assert_equal(observed(other), observed(original))


def test_every_class_with_objects_of_its_own_has_a_kind():
    classes = {value for value in vars(oclfeat).values() if isinstance(value, type)}
    leaves = {c for c in classes if issubclass(c, oclfeat.Algorithm) and not c.__subclasses__()}
    assert len(leaves) == 8 and leaves <= {kind.type for kind in _pickles.KINDS.values()}


def test_the_first_versions_pickles_open():
    stored = pickle.loads((FIXTURES / "objects_v1.pickle").read_bytes())
    assert len(stored) == 17
    for kind, made in examples().items():
        assert_equal(observed(stored[kind]), observed(made), kind)


def test_a_later_version_is_refused():
    with pytest.raises(ValueError, match=r"ORB was pickled by a later oclfeat.*upgrade"):
        _pickles.load(_pickles.VERSION + 1, "ORB", "")


def test_params_compare_by_their_fields():
    params = Tracker.Params(maxTracks=7)
    other = copy.copy(params)
    assert other == params != Tracker.Params() and params not in [None, 7, params.detector]
    other.detector.margin += 1
    assert other != params
    with pytest.raises(TypeError, match="unhashable"):
        hash(params)


@pytest.mark.parametrize(
    "settings", [{}, {"anchor": False, "equalization": oclfeat.EQUALIZE_CLAHE}], ids=str
)
@pytest.mark.parametrize("resumed_on_device", [False, True])
def test_a_rig_resumes_with_the_same_tracks(path, grey, settings, resumed_on_device):
    def step(tracker, i, put):
        left = np.roll(grey, (i, 2 * i), (0, 1))
        images = [left, None if i in {2, 3} else frame(i), grey[:4, :4]]
        right = [put(np.roll(left, -3, 1)), None, None]
        rig = tracker.trackRig([one if one is None else put(one) for one in images], right)
        tracker.drop(rig[0].id[i::5])
        return rig, tracker.add([(30.5, 20 + i)], camera=1)

    put = oclfeat.upload if resumed_on_device else np.asarray
    tracker = Tracker.create(Tracker.Params(maxTracks=40, **settings))
    others = []
    for i in range(6):
        others.append(travelled(travelled(tracker)))
        expected = step(tracker, i, path.put)
        for other in others:
            assert bits_of(step(other, i, put)) == bits_of(expected)
    assert (expected[0][0].age == 5).sum() > 3


def test_a_tracker_without_tracks_keeps_its_frame_and_its_ids():
    tracker = Tracker.create()
    count = len(tracker.track(frame(0)))
    tracker.clear()
    other = travelled(tracker)
    assert other.add([(40, 30)]).tolist() == [count]
    assert other.track(frame(1))[0].point == pytest.approx((38, 29), abs=0.1)


def test_a_pickle_is_the_same_on_every_path():
    def pickled(put):
        tracker = Tracker.create()
        for i in range(3):
            tracker.track(put(frame(i)))
        return pickle.dumps(tracker)

    assert pickled(oclfeat.upload) == pickled(np.asarray)


@pytest.mark.parametrize("part", range(6))
def test_a_damaged_tracker_is_refused(part):
    load, (*head, next_id, (camera,)) = _pickles.reduce(
        "FeatureTracker", examples()["FeatureTracker"]
    )
    damaged = list(camera)
    damaged[part] = (10, 10) if part == 0 else camera[part][1:]
    with pytest.raises(oclfeat.error, match="do not agree"):
        load(*head, next_id, [damaged])


def test_a_matchers_sets_stay_where_they_were():
    sets = travelled(examples()["BFMatcher"]).getTrainDescriptors()
    assert_array_equal(sets[0], frame(0)[:5])
    assert sets[1:] == (None, None)

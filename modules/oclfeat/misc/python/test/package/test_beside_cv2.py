# SPDX-License-Identifier: Apache-2.0
"""The package in one process with a cv2 from elsewhere: its names, its signatures, its classes."""

import pydoc
import re
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import oclfeat
import pytest
from numpy.testing import assert_array_equal
from oclfeat._check import bits_of

HEADERS = Path(__file__).parents[4] / "include/opencv2/oclfeat"
OUR_NAMES = [name for name in dir(oclfeat) if not name.startswith("_")]
SHARED_NAMES = [name for name in OUR_NAMES if hasattr(cv2, name)]


def callables():
    """The package's functions and methods, by their paths."""
    for name in OUR_NAMES:
        value = getattr(oclfeat, name)
        members = {f"{name}.{m}": getattr(value, m) for m in dir(value) if m[0] != "_"}
        for path, member in {name: value, **members}.items():
            if hasattr(member, "__nb_signature__") and not path.startswith("ocl."):
                yield path, member


CALLABLES = dict(callables())


def test_every_public_name_of_the_headers_is_there():
    text = "".join(header.read_text() for header in HEADERS.glob("*.hpp"))
    text = re.sub(r"/\*.*?\*/|//[^\n]*", "", text, flags=re.DOTALL)
    exported = set(re.findall(r"CV_EXPORTS(?:_W)? (?!CV_WRAP_AS)(?:\S+ )?(\w+)(?:\(| :)", text))
    constants = set(
        re.findall(
            r"\w{4,}_[A-Z_]+|(?:MAX|PYR)_\w+",
            " ".join(re.findall(r"enum \w+ {(.*?)}", text, re.DOTALL)),
        )
    )
    assert len(exported) > 35 and len(constants) > 30
    assert (exported | constants) - set(OUR_NAMES) == set()


def test_everything_has_a_docstring():
    assert len(CALLABLES) > 150
    assert [
        path for path, f in CALLABLES.items() if not all(s[1] for s in f.__nb_signature__)
    ] == []


def test_help_shows_every_class_and_function():
    manual = pydoc.plain(pydoc.render_doc(oclfeat))
    names = [name for name in OUR_NAMES if callable(getattr(oclfeat, name))]
    assert [name for name in names if not re.search(rf"\b{name}(\(| = )", manual)] == []
    assert "knnMatch's arrays are N x k" in manual and "Slices are ROIs" in manual


def test_constants_have_cv2s_values():
    numbers = [name for name in SHARED_NAMES if isinstance(getattr(oclfeat, name), int)]
    assert {"CV_8UC3", "BORDER_WRAP", "NORM_HAMMING", "ORB_FAST_SCORE"} <= set(numbers)
    assert [name for name in numbers if getattr(oclfeat, name) != getattr(cv2, name)] == []
    assert oclfeat.pinnedMat((5, 4), cv2.CV_16UC3).shape == (4, 5, 3)


def test_every_form_in_cv2_has_one_here_with_its_argument_names():
    compared = 0
    for path, ours in CALLABLES.items():
        theirs = cv2
        for part in path.removeprefix("stock.").split("."):
            theirs = getattr(theirs, part, None)
        # The node that read takes has no name in cv2.
        if theirs is None or path.endswith((".read", ".write")):
            continue
        forms = [re.findall(r"[(,] ?(\w+):", form[0]) for form in ours.__nb_signature__]
        for form in re.findall(r"^\w+\((.*)\) ->", theirs.__doc__, re.MULTILINE):
            # cv2 4.7 misspells one.
            names = re.findall(r"\w+", form.replace("gradiant", "gradient"))
            assert any(own[: len(names)] == names for own in forms), (path, names, forms)
            compared += 1
    assert compared > 100


@pytest.mark.parametrize(
    "make",
    [
        "ORB_create",
        "GFTTDetector_create",
        "FastFeatureDetector_create",
        "createCLAHE",
        "SparsePyrLKOpticalFlow_create",
    ],
)
def test_settings_start_at_cv2s_defaults_and_change(make):
    ours, theirs = getattr(oclfeat, make)(), getattr(cv2, make)()
    names = [name[3:] for name in dir(theirs) if name.startswith("set")]
    assert len(names) >= 2
    for name in names:
        default = getattr(theirs, "get" + name)()
        assert getattr(ours, "get" + name)() == default, name
        other = {
            "Type": 1,
            "ScoreType": 1,
            "TilesGridSize": (2, 3),
            "WinSize": (5, 7),
            "TermCriteria": (1, 4, 0.5),
        }.get(name)
        if other is None:
            other = not default if isinstance(default, bool) else default + 2
        getattr(ours, "set" + name)(other)
        assert getattr(ours, "get" + name)() == pytest.approx(other), name


def test_every_search_of_the_matcher_is_cv2s(rng):
    query, train = rng.integers(0, 256, (2, 20, 32), np.uint8)
    mask = rng.integers(0, 2, (20, 20), np.uint8)

    def searches(module):
        matcher = module.BFMatcher(cv2.NORM_HAMMING)
        matcher.add([train])
        matcher = matcher.clone()
        lists = [
            [matcher.match(query), matcher.match(query, [mask]), matcher.match(train, query, mask)],
            matcher.knnMatch(query, 3, [mask]),
            matcher.radiusMatch(query, 115),
            matcher.radiusMatch(train, query, 115.0),
        ]
        return [
            [sorted((m.queryIdx, m.trainIdx, m.distance) for m in ms) for ms in each]
            for each in lists
        ]

    assert searches(oclfeat) == searches(cv2)


@pytest.mark.parametrize(
    "kind",
    [
        *(
            f"BruteForce{end}"
            for end in ["", "-L1", "-SL2", "-Hamming", "-HammingLUT", "-Hamming(2)"]
        ),
        *range(2, 7),
    ],
)
def test_a_matcher_is_made_by_cv2s_names(rng, kind):
    rows = rng.integers(0, 256, (2, 20, 32), np.uint8)
    ours, theirs = oclfeat.DescriptorMatcher_create(kind), cv2.DescriptorMatcher_create(kind)
    assert isinstance(ours, oclfeat.DescriptorMatcher)
    assert bits_of(ours.match(*rows)) == bits_of(theirs.match(*rows))


@pytest.mark.parametrize("kind", ["FlannBased", cv2.DescriptorMatcher_FLANNBASED, "Hamming", 9])
def test_another_kind_of_matcher_is_named(kind):
    with pytest.raises(oclfeat.error, match=f'{kind}"? is not a brute-force matcher'):
        oclfeat.DescriptorMatcher.create(kind)


def test_the_flow_class_is_cv2s(path, grey):
    points, later = cv2.goodFeaturesToTrack(grey, 30, 0.01, 9), np.roll(grey, (1, 3), (0, 1))
    settings = ((9, 13), 1, (3, 4, 0.1), cv2.OPTFLOW_LK_GET_MIN_EIGENVALS, 1e-3)
    flow = oclfeat.SparsePyrLKOpticalFlow_create(*settings)
    with pytest.raises(oclfeat.error, match="winSize"):
        flow.setWinSize((2, 2))
    found = flow.calc(path.put(grey), later, points, None)
    expected = cv2.SparsePyrLKOpticalFlow_create(*settings).calc(grey, later, points, None)
    for ours, theirs in zip(found, expected, strict=True):
        assert_array_equal(path.get(ours), theirs)


def test_keypoints_and_matches_go_to_and_come_from_cv2(path, grey):
    orb = oclfeat.ORB_create(edgeThreshold=19)
    keypoints, descriptors = orb.detectAndCompute(path.put(grey), None)
    matches = oclfeat.BFMatcher(cv2.NORM_HAMMING).match(descriptors, descriptors)
    assert type(keypoints[0]) is cv2.KeyPoint and type(matches[0]) is cv2.DMatch
    assert cv2.drawKeypoints(grey, keypoints, None).std(axis=2).any()
    assert cv2.drawMatches(grey, keypoints, grey, keypoints, matches, None).std(axis=2).any()

    fields = ["pt", "size", "angle", "response", "octave", "class_id"]
    theirs = cv2.ORB_create(edgeThreshold=19).detect(grey)
    lookalikes = [SimpleNamespace(**{name: getattr(k, name) for name in fields}) for k in theirs]
    kept, rows = orb.compute([path.put(grey), grey], [theirs, lookalikes])
    assert_array_equal(path.get(rows[0]), path.get(rows[1]))
    for each in kept:
        assert [SimpleNamespace(**{n: getattr(k, n) for n in fields}) for k in each] == lookalikes


def test_tracks_go_into_cv2s_geometry(grey):
    params = oclfeat.FeatureTracker.Params()
    params.detector.cellSize = (12, 12)
    tracker = oclfeat.FeatureTracker.create(params)
    tracker.track(grey)
    tracks = tracker.track(np.roll(grey, (1, 2), (0, 1)))
    old = tracks[tracks.age > 0]
    motion, _ = cv2.estimateAffine2D(old.previous, old["point"])
    assert motion == pytest.approx(np.array([[1, 0, 2], [0, 1, 1]]), abs=0.2)
    assert cv2.calcOpticalFlowPyrLK(grey, grey, tracks[::2].point, None)[1].all()


def test_a_cv2_umat_is_refused_with_advice(grey):
    with pytest.raises(TypeError, match=r"oclfeat\.upload"):
        oclfeat.pyrDown(cv2.UMat(grey))

# SPDX-License-Identifier: Apache-2.0
from pathlib import Path

import numpy as np
import pytest
from pictures import blocks, save

SHIFT = "1 0 -32\n0 1 0\n0 0 1\n"


@pytest.fixture
def measure(sample):
    scene = blocks(352, 256)
    save("set/pan/img1.png", scene[:, :320].copy())
    save("set/pan/img2.PGM", scene[:, 32:].copy())
    Path("set/pan/H1to2p").write_text(SHIFT)
    return sample("repeatability")


def tables(result):
    return [
        [line.strip("|").split("|") for line in text.splitlines()[2:]]
        for text in result.stdout.split("\n\n")[1:]
    ]


def by_name(rows):
    return {row[0].strip(): [float(cell) for cell in row[1:]] for row in rows}


def table(result):
    """Each detector's figures: one for each pair, the mean, and the coverage."""
    return by_name(tables(result)[0][:-1])


def right_matches(result):
    """Each describer's figures: one for each pair, and their share of all matches."""
    return by_name(tables(result)[1])


def test_the_true_homography_finds_the_corners_again_and_a_false_one_does_not(measure):
    save("set/pan/img3.png", blocks(320, 256, seed=5))
    Path("set/pan/H1to3p").write_text(SHIFT)
    result = measure.succeeds("set", "--corners=60")
    figures = table(result)
    assert len(figures) == 8
    for name, (same, unrelated, mean, _) in figures.items():
        assert same > 85 and unrelated < 15, name
        assert mean == pytest.approx((same + unrelated) / 2, abs=0.11)
    assert figures["GridDetector, FAST"][-1] == 100 * 60 / 80
    assert figures["oclfeat::FAST"] == figures["cv::FAST"]

    matches = right_matches(result)
    assert len(matches) == 3
    for name, (same, unrelated, _) in matches.items():
        assert same > 300 and unrelated < 3, name


def test_a_flat_view_has_no_matches(measure):
    save("set/pan/img1.png", np.full((256, 320), 9, np.uint8))
    assert list(right_matches(measure.succeeds("set")).values()) == [[0, 0]] * 3


def test_reads_a_homography_as_a_spreadsheet_saves_it(measure):
    expected = table(measure.succeeds_on_cpu("set/pan"))
    Path("set/pan/H1to2p").write_bytes(b"\xef\xbb\xbf# shift\r\n1,0,-3.2E+01\r\n0,1,0\r\n0,0,1")
    assert table(measure.succeeds_on_cpu("set/pan/")) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 0 0\n0 1 0\n", "holds 6 numbers"),
        ("1,0 0 0\n0 1 0\n0 0 1\n", "holds 10 numbers"),
        ("1 0 0\n0 one 0\n0 0 1\n", "line 2: 'one'"),
        ("0 " * 9, "the homography has no inverse"),
    ],
)
def test_names_a_bad_homography_and_goes_on(measure, text, message):
    Path("set/pan/H1to1p").write_text(text)
    assert "pan 1-2" in measure.fails("set", naming=[f"H1to1p: {message}"]).stdout


def test_names_what_is_missing(measure):
    measure.fails("nowhere", naming=["nowhere"])
    Path("set/pan/img2.PGM").unlink()
    measure.fails("set", naming=["img2"])


def test_oxford_pairs(measure, data):
    result = measure.succeeds(data / "oxford")
    figures = table(result)
    assert figures["oclfeat::FAST"] == figures["cv::FAST"]
    stock = figures["cv::goodFeaturesToTrack"]
    assert figures["oclfeat::goodFeaturesToTrack"] == pytest.approx(stock, abs=1)
    assert figures["GridDetector, Harris"][-1] > stock[-1]
    matches = right_matches(result)
    assert matches["oclfeat::ORB"] == matches["cv::ORB"]
    assert min(matches["GridDetector, as for ORB-SLAM3"][:-1]) > 30

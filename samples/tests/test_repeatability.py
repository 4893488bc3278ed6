# SPDX-License-Identifier: Apache-2.0
from pathlib import Path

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


def table(result):
    """Each detector's figures: one for each pair, the mean, and the coverage."""
    rows = [line.strip("|").split("|") for line in result.stdout.splitlines() if line[0] == "|"]
    return {row[0].strip(): [float(cell) for cell in row[1:]] for row in rows[2:-1]}


def test_the_true_homography_finds_the_corners_again_and_a_false_one_does_not(measure):
    save("set/pan/img3.png", blocks(320, 256, seed=5))
    Path("set/pan/H1to3p").write_text(SHIFT)
    figures = table(measure.succeeds("set", "--corners=60"))
    assert len(figures) == 8
    for name, (same, unrelated, mean, _) in figures.items():
        assert same > 85 and unrelated < 15, name
        assert mean == pytest.approx((same + unrelated) / 2, abs=0.11)
    assert figures["GridDetector, FAST"][-1] == 100 * 60 / 80
    assert figures["oclfeat::FAST"] == figures["cv::FAST"]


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
    figures = table(measure.succeeds(data / "oxford"))
    assert figures["oclfeat::FAST"] == figures["cv::FAST"]
    stock = figures["cv::goodFeaturesToTrack"]
    assert figures["oclfeat::goodFeaturesToTrack"] == pytest.approx(stock, abs=1)
    assert figures["GridDetector, Harris"][-1] > stock[-1]

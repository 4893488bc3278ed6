#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0
"""Draws the CSV of oclfeat_benchmark as an SVG bar chart."""

import argparse
import csv
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

sys.path.append(str(Path(__file__).resolve().parents[1] / "samples/python"))
from whole_file import write_whole


@dataclass(frozen=True)
class Series:
    column: str
    label: str
    colour: str


@dataclass(frozen=True)
class Group:
    """One benchmark row: microseconds for each series that has a figure."""

    title: str
    times: dict[Series, float]


OURS = Series("ours_us", "oclfeat", "#1f77d0")
SERIES = (
    OURS,
    Series("umat_us", "OpenCV on UMat", "#d9730d"),
    Series("npp_us", "NVIDIA NPP", "#2a9d78"),
    Series("floor_us", "hardware floor", "#8c959f"),
)
TITLES = {
    r"convolve(\d+)": r"convolve \1x\1",
    r"harris(\d+)": r"cornerHarris, block \1",
    r"log(\d+)": r"laplacianOfGaussian, \1 taps",
    r"pyramid(\d+)": r"buildPyramid, \1 levels",
    r"goodFeatures(\d+)": r"goodFeaturesToTrack \1",
}

WIDTH = 760
MARGIN = 16
BARS_LEFT = 250
BARS_WIDTH = 370
HEADER_HEIGHT = 92
BAR_PITCH = 14
GROUP_GAP = 12


def title_of(row: str) -> str:
    operation, *details = row.split("/")
    for pattern, title in TITLES.items():
        operation = re.sub(f"^{pattern}$", title, operation)
    return ", ".join([operation, *details])


def read_groups(table: Path, size: str, rows: str) -> tuple[str, list[Group]]:
    """Returns the device, and the chosen rows that passed and have a peer to compare with."""
    device = ""
    groups = []
    with table.open(newline="", encoding="utf-8") as file:
        for line in csv.DictReader(file):
            if f"{line['width']}x{line['height']}" != size or not re.search(rows, line["row"]):
                continue
            times = {series: float(line[series.column]) for series in SERIES if line[series.column]}
            if OURS in times and (line["umat_us"] or line["npp_us"]) and not line["failure"]:
                device = line["device"]
                differs = "*" if re.search(r"\b(umat|npp):", line["peer_notes"]) else ""
                groups.append(Group(title_of(line["row"]) + differs, times))
    return device, groups


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" style="{style}">{escape(words)}</text>'


def box(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="11" fill="{colour}"/>'


def draw_legend(groups: list[Group]) -> list[str]:
    parts = []
    present = [series for series in SERIES if any(series in group.times for group in groups)]
    for index, series in enumerate(present):
        x = MARGIN + 150 * index
        parts += [box(x, 62, 11, series.colour), text(x + 16, 72, series.label)]
    return parts


def draw_group(group: Group, top: int) -> list[str]:
    """Times span three orders of magnitude between rows, so each row has its own linear scale."""
    parts = [text(BARS_LEFT - 10, top + 10, group.title, "text-anchor:end")]
    longest = max(group.times.values())
    for index, (series, time) in enumerate(group.times.items()):
        y = top + BAR_PITCH * index
        length = max(1.0, BARS_WIDTH * time / longest)
        label = f"{time:,.{1 if time < 100 else 0}f}"
        if series.column in ("umat_us", "npp_us"):
            label += f" ({time / group.times[OURS]:.1f}x)"
        style = "font-weight:600" if series == OURS else ""
        parts += [
            box(BARS_LEFT, y, length, series.colour),
            text(BARS_LEFT + length + 6, y + 10, label, style),
        ]
    return parts


def draw(heading: str, groups: list[Group]) -> str:
    """The chart paints its own background, since a page's theme need not be the browser's."""
    parts = [
        text(MARGIN, 28, heading, "font-size:15px;font-weight:600"),
        text(MARGIN, 48, "Microseconds a call; shorter is faster. Each row has its own scale."),
        *draw_legend(groups),
    ]
    top = HEADER_HEIGHT
    for group in groups:
        parts += draw_group(group, top)
        top += BAR_PITCH * len(group.times) + GROUP_GAP
    if any(group.title.endswith("*") for group in groups):
        parts.append(text(MARGIN, top + 10, "* A peer's result is not the same as oclfeat's."))
        top += BAR_PITCH + GROUP_GAP
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{top}" '
            f'viewBox="0 0 {WIDTH} {top}" role="img" font-family="sans-serif" font-size="12">',
            f"<title>{escape(heading)}</title>",
            "<style>text{fill:#1f2328}.page{fill:#fff}@media(prefers-color-scheme:dark)"
            "{text{fill:#e6edf3}.page{fill:#0d1117}}</style>",
            f'<rect class="page" width="{WIDTH}" height="{top}" rx="6"/>',
            *parts,
            "</svg>\n",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="written by oclfeat_benchmark --out=FILE.csv")
    parser.add_argument("chart", type=Path, help="the SVG file to write")
    parser.add_argument("--size", default="3840x2160", help="image size (default: %(default)s)")
    parser.add_argument("--rows", default="", help="regular expression for the rows' names")
    args = parser.parse_args()
    try:
        device, groups = read_groups(args.table, args.size, args.rows)
        if not groups:
            sys.exit(f"{args.table} has no such row at {args.size} with ours and a peer timed")
        write_whole(args.chart, draw(f"{device}, {args.size}", groups).encode(), args.table)
    except (KeyError, TypeError, ValueError):
        sys.exit(f"{args.table} is not a CSV table from oclfeat_benchmark")
    except re.error as error:
        sys.exit(f"--rows: {error}")
    except OSError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()

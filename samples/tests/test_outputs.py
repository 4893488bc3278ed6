# SPDX-License-Identifier: Apache-2.0
"""No program loses a file: its own on a full disk, or the user's in an output folder."""

import os
import resource
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pictures import blocks, save, save_video
from test_odometry import save_drive

CPU = {"device": "disabled", "strict": False}
CHART = Path(__file__).parents[2] / "benchmarks/chart.py"
TABLE = ["a.png", "--sizes=64x48", "--rows=^pyrDown/8U$", "--budget=0.01", "--rotate-mb=0.1"]
# The inputs, and the results of each program that names them itself.
IN_A_FOLDER = [
    ("features", ["a.png"], "a_corners.png"),
    ("track", ["a.png", "b.png"], "tracks.csv"),
    ("track", ["a.png", "b.png"], "frame_000001.jpg"),
    ("odometry", ["drive"], "poses.txt"),
    ("odometry", ["drive"], "path.png"),
]


@pytest.fixture(autouse=True)
def inputs(empty_folder):
    scene = np.dstack([blocks(260, 200)] * 3)
    save("a.png", scene[:, :256].copy())
    save("b.png", scene[:, 3:259].copy())
    save_drive()
    Path("out").mkdir()


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path("out").rglob("*")}


def fill_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))


def assert_survives_a_full_disk(program, arguments, name):
    before = contents()
    result = program.run(*arguments, prepare=fill_disk, **CPU)
    assert result.returncode == 1 and name in result.stderr, result.stderr
    assert "cannot hold" not in result.stderr
    assert contents() == before


@pytest.mark.parametrize(
    ("name", "arguments", "again", "result"),
    [
        ("features", ["a.png"], "--corners=5", "a_filtered.png"),
        ("track", ["a.png", "b.png"], "--cell=64", "frame_000000.jpg"),
        ("track", ["a.png", "b.png"], "--every=0", "tracks.csv"),
        ("odometry", ["drive"], "--frames=4", "poses.txt"),
    ],
)
def test_a_full_disk_keeps_a_folders_results(sample, name, arguments, again, result):
    sample(name).succeeds_on_cpu(*arguments, "--out=out")
    assert_survives_a_full_disk(sample(name), [*arguments, again, "--out=out"], result)
    sample(name).succeeds_on_cpu(*arguments, again, "--out=out")


@pytest.mark.parametrize("output", ["out/old.png", "out/old.ras"])
@pytest.mark.parametrize(
    "command",
    [["match", "a.png", "b.png"], ["seam_carving", "--width=250", "a.png"], ["corners", "a.png"]],
)
def test_a_full_disk_keeps_a_named_picture(sample, command, output):
    Path(output).write_text("old")
    assert_survives_a_full_disk(sample(command[0]), [*command[1:], output], output)
    sample(command[0]).succeeds_on_cpu(*command[1:], output)
    assert Path(output).stat().st_size > 200


@pytest.mark.parametrize("table", ["out/old.csv", "out/old.json"])
def test_a_full_disk_keeps_the_benchmarks_table(sample, table):
    benchmark = sample("features")
    benchmark.path = benchmark.path.with_name("oclfeat_benchmark")
    if not benchmark.path.exists():
        pytest.skip("the benchmark is not built")
    Path(table).write_text("old")
    assert_survives_a_full_disk(benchmark, [*TABLE, f"--out={table}"], table)


def test_the_chart_is_replaced_whole_and_never_the_table(sample):
    python = replace(sample("features"), path=sys.executable)
    table = "device,row,width,height,ours_us,umat_us,npp_us,mat_us,floor_us,failure,peer_notes\n"
    table += "GPU,pyrDown/8U,3840,2160,1,2,3,4,1,,\n"
    Path("table.csv").write_text(table)
    Path("out/old.svg").write_text("old")
    Path("out/old.svg").chmod(0o640)
    Path("link.svg").symlink_to("out/old.svg")
    chart = ["-B", CHART, "table.csv"]
    assert_survives_a_full_disk(python, [*chart, "link.svg"], "link.svg")
    python.succeeds(*chart, "link.svg")
    assert Path("out/old.svg").read_text() == python.succeeds(*chart, "/dev/stdout").stdout
    assert Path("out/old.svg").stat().st_mode & 0o777 == 0o640
    assert python.run(*chart, "table.csv").returncode == 1
    assert Path("table.csv").read_text() == table


def test_a_report_that_cannot_be_written_is_a_failure(sample):
    with open("out/report.txt", "w") as report:
        command = [sample("repeatability").path, "--help"]
        result = subprocess.run(
            command, stdout=report, stderr=subprocess.PIPE, preexec_fn=fill_disk
        )
    assert result.returncode == 1 and b"standard output" in result.stderr


def test_the_tutorials_copy_is_never_the_input(sample):
    before = Path("a.png").read_bytes()
    result = sample("corners").run("a.png", "./a.png")
    assert result.returncode == 1 and "is the input" in result.stderr
    assert Path("a.png").read_bytes() == before


@pytest.mark.parametrize("whose", ["the user's", "edited", "linked"])
@pytest.mark.parametrize(("name", "arguments", "result"), IN_A_FOLDER)
def test_refuses_before_any_work_a_file_that_is_not_its_own(sample, name, arguments, result, whose):
    path = Path("out", result)
    if whose == "the user's":
        path.write_text("mine")
    else:
        sample(name).succeeds_on_cpu(*arguments, "--out=out")
    if whose == "edited":
        path.write_bytes(path.read_bytes()[::-1])
    if whose == "linked":
        path.symlink_to(path.rename(result).absolute())
    before = contents()
    sample(name).fails(*arguments, "--out=out", naming=[str(path)], **CPU)
    assert contents() == before
    path.unlink()
    sample(name).succeeds_on_cpu(*arguments, "--out=out")


@pytest.mark.parametrize(
    "arguments", [["a.png"], ["one.avi"], ["two.avi", "--frames=1"], ["two.avi", "--every=2"]]
)
def test_a_copy_of_a_result_is_the_users_and_stays_if_not_in_the_way(sample, arguments):
    save_video("one.avi", [blocks(200, 150)])
    save_video("two.avi", [blocks(200, 150)] * 2)
    sample("track").succeeds_on_cpu(*arguments, "--out=out")
    Path("out/frame_000001.jpg").write_bytes(Path("out/frame_000000.jpg").read_bytes())
    before = contents()
    sample("track").succeeds_on_cpu(*arguments, "--out=out")
    sample("track").fails("two.avi", "--out=out", "--cell=9", naming=["frame_000001.jpg"], **CPU)
    assert contents() == before


def test_a_frame_that_comes_unexpected_replaces_no_file_of_the_users(sample):
    Path("1.png").write_text("not a picture")
    Path("a.png").rename("2.png")
    Path("out/frame_000001.jpg").write_text("mine")
    arguments = ["1.png", "2.png", "--frames=1", "--out=out"]
    sample("track").fails(*arguments, naming=["1.png", "frame_000001.jpg"], **CPU)
    assert contents() == {Path("out/frame_000001.jpg"): b"mine"}


def test_a_named_pipe_gets_the_picture(sample):
    sample("match").succeeds_on_cpu("a.png", "b.png", "file.png")
    os.mkfifo("pipe.png")
    process = sample("match").start("a.png", "b.png", "pipe.png", **CPU)
    received = Path("pipe.png").read_bytes()
    process.kill()
    process.communicate()
    assert received == Path("file.png").read_bytes()


@pytest.mark.parametrize(
    ("name", "arguments"), [("features", "a.png"), ("track", "a.png"), ("odometry", "drive")]
)
def test_an_unreadable_input_changes_nothing(sample, name, arguments):
    sample(name).succeeds_on_cpu(arguments, "--out=out")
    before = contents()
    for path in ["a.png", "drive/image_l/0.png"]:
        Path(path).write_text("not a picture")
    sample(name).fails(arguments, "--out=out", naming=[".png: is damaged"], **CPU)
    assert contents() == before


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_run_after_a_stopped_one_leaves_only_its_own_frames(sample, stop):
    track = sample("track")
    save_video("long.avi", [blocks(200, 150)] * 2000)
    track.succeeds_on_cpu("long.avi", "--out=out", "--frames=3", "--cell=16")
    process = track.start("long.avi", "--out=out", **CPU)
    next(line for line in process.stdout if line.startswith("frame 25"))
    process.send_signal(stop)
    process.communicate()
    assert ("\n25,," in Path("out/tracks.csv").read_text()) == (stop == signal.SIGTERM)
    track.succeeds_on_cpu("a.png", "--out=out")
    assert [path.name for path in Path("out").glob("*.jpg")] == ["frame_000000.jpg"]

# SPDX-License-Identifier: Apache-2.0
"""What `python -m oclfeat` advises on made-up machines that have no OpenCL driver."""

import shutil
import subprocess
import sys

import pytest

UNSHARE = ["unshare", "--map-root-user", "--mount"]
# A root folder with everything of the real one but a container's marks, and the made-up parts.
ENTER = """
set -e
for entry in /*; do
    if [ -L "$entry" ]; then cp -P "$entry" root
    elif [ -d "$entry" ] && [ ! -e "root$entry" ]; then
        mkdir "root$entry" && mount --rbind "$entry" "root$entry"
    fi
done
mount --bind version root/proc/version
# No loader may find a driver of the real machine.
[ ! -d root/etc/OpenCL ] || mount -t tmpfs none root/etc/OpenCL
unset OCL_ICD_FILENAMES OCL_ICD_VENDORS OPENCV_OPENCL_DEVICE OPENCV_OPENCL_RUNTIME
exec unshare --root=root "$@"
"""


def part(driver, *compatible):
    names = (f"OF_COMPATIBLE_{index}={name}\n" for index, name in enumerate(compatible))
    return "platform", f"DRIVER={driver}\n" + "".join(names)


def card(kind, identity):
    return "pci", f"PCI_CLASS={kind}\nPCI_ID={identity}\n"


BRIDGE = card("60000", "8086:9A14")
INTEL = card("30000", "8086:9A49")
NVIDIA = card("30200", "10DE:2330")
TEGRA = part("host1x", "nvidia,tegra234-host1x")
PI = part("raspberrypi-firmware", "raspberrypi,bcm2835-firmware", "simple-mfd")
# The devices, a part of the advice, and a part of what a container needs.
MACHINES = {
    "Jetson Orin": ([TEGRA], "Jetson, so use PoCL's CUDA driver", "--runtime=nvidia"),
    "Jetson Thor": ([TEGRA, card("30200", "10DE:2B00")], "Jetson, so", "--runtime=nvidia"),
    "Raspberry Pi": ([PI, card("20000", "1DE4:0001")], "no driver will help", None),
    "RK3588, vendor's kernel": ([part("mali", "arm,mali-bifrost")], "libmali", "/dev/mali0"),
    "RK3588, mainline": (
        [part("panthor", "rockchip,rk3588-mali", "arm,mali-valhall-csf")],
        "RUSTICL_ENABLE=panfrost",
        "/dev/dri",
    ),
    "Qualcomm": ([part("adreno", "qcom,adreno-635.0")], "qcom-adreno-cl1", "/dev/dri"),
    "Intel": ([BRIDGE, INTEL], "intel-opencl-icd", "/dev/dri"),
    "AMD": ([BRIDGE, card("30000", "1002:1636")], "RUSTICL_ENABLE=radeonsi", "/dev/kfd"),
    "NVIDIA beside Intel": ([BRIDGE, INTEL, NVIDIA], "nvidia-opencl-icd", "nvidia.icd"),
    "server": ([BRIDGE, card("30000", "1A03:2000"), card("40300", "10DE:10FA")], "shows no", None),
    "no /sys": ([], "shows no", None),
}


@pytest.fixture
def advise(tmp_path):
    if not shutil.which("unshare") or subprocess.run([*UNSHARE, "true"]).returncode:
        pytest.skip("this needs user namespaces")

    def run(devices, mark=None, kernel="6.8.0-generic"):
        files = {
            f"root/sys/bus/{bus}/devices/{index}/uevent": text
            for index, (bus, text) in enumerate(devices)
        }
        files["version"] = f"Linux version {kernel}\n"
        if mark:
            files[f"root/{mark}"] = ""
        for folder in ("root/sys", "root/run"):
            (tmp_path / folder).mkdir(parents=True)
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        done = subprocess.run(
            [*UNSHARE, "sh", "-c", ENTER, "sh", sys.executable, "-m", "oclfeat"],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.splitlines()[-1]

    return run


@pytest.mark.parametrize("mark", [None, ".dockerenv", "run/.containerenv"])
@pytest.mark.parametrize("machine", MACHINES)
def test_the_advice_fits_the_machine(advise, machine, mark):
    devices, expected, needs = MACHINES[machine]
    advice, _, for_container = advise(devices, mark).partition("This container needs")
    assert expected in advice
    assert needs in for_container if mark and needs else not for_container


def test_under_wsl2_it_names_the_manuals_section(advise):
    advice = advise([card("30200", "1414:008E")], kernel="6.6.87.2-microsoft-standard-WSL2")
    assert "Under WSL2" in advice and '"Jetson and WSL2"' in advice

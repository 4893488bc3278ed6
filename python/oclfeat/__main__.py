# SPDX-License-Identifier: Apache-2.0
"""Lists the OpenCL devices and checks the chosen one against the CPU, or says how to get one."""

import argparse
import os
import sys
from collections.abc import Sequence

import oclfeat
from oclfeat._check import STEPS, fault_of, why_not_on_device

VARIABLE = "OPENCV_OPENCL_DEVICE"


def list_devices(devices: Sequence[oclfeat.Device]) -> None:
    print("OpenCL devices:" if devices else "There is no OpenCL device: no driver offers one.")
    for index, device in enumerate(devices):
        peers = sum(
            (other.platform, other.kind) == (device.platform, device.kind)
            for other in devices[:index]
        )
        print(f"{'*' if device.chosen else ' '} {device.name}")
        print(f"    {device.kind}, {device.memory / 2**30:.1f} GiB, driver {device.driver}")
        print(f'    {VARIABLE}="{device.platform}:{device.kind}:{peers}"')


def check(device: oclfeat.Device) -> int:
    print(f"\nChecking {device.name}; a first run compiles its kernels.", flush=True)
    if reason := why_not_on_device():
        print(f"oclfeat cannot use it: {reason}.")
        print("Choose another device, or pass arrays: oclfeat's CPU path needs no device.")
        return 1
    faults = 0
    for name, step in STEPS.items():
        # Shown first, so that the last line names the step if the driver ends the process.
        print(f"  {name:22}", end="", flush=True)
        fault = fault_of(step)
        faults += fault is not None
        print(fault or "equals the CPU")
    print(f"{faults} of {len(STEPS)} checks failed." if faults else "Every answer is the CPU's.")
    return 1 if faults else 0


def main() -> int:
    argparse.ArgumentParser(
        prog="python -m oclfeat",
        description=__doc__,
        epilog=f"The first GPU is chosen, unless {VARIABLE} names another device. The exit status "
        "is 1 if a check fails or that variable matches no device.",
    ).parse_args()
    print(f"oclfeat {oclfeat.__version__}, with OpenCV {oclfeat.OPENCV_VERSION}")
    print("Asking the drivers for their devices.\n", flush=True)
    try:
        devices = oclfeat.devices()
    except oclfeat.error as error:
        print(f"A driver failed to list its devices: {error}", file=sys.stderr)
        return 1
    list_devices(devices)
    for device in devices:
        if device.chosen:
            return check(device)

    wanted = os.environ.get(VARIABLE, "")
    if wanted not in ("", "disabled"):
        print(f"\nError: {why_not_on_device()}.", file=sys.stderr)
        return 1
    print("\nNo device is chosen, so every call runs on oclfeat's CPU path.")
    print(f"{why_not_on_device()}.")
    if devices and not wanted:
        print("Only a GPU is chosen unasked. To check another device, set its variable.")
    return 0


if __name__ == "__main__":
    sys.exit(main())

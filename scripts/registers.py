# SPDX-License-Identifier: Apache-2.0
"""Compiles dumped programs for one GPU, and prints what each kernel needs there.

scripts/registers.sh fetches the compilers and runs this where it finds them.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import yaml
from elftools.elf.elffile import ELFFile


@dataclass(frozen=True, order=True)
class Usage:
    """Of one kernel. Scratch is in bytes a work-item, and code in bytes."""

    kernel: str
    scratch: int
    registers: int
    code: int


def run(*command: str | Path) -> str:
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        sys.exit(f"this failed: {' '.join(map(str, command))}\n{result.stdout[-4000:]}")
    return result.stdout


def compile_for_intel(program: Path, options: str, gpu: str) -> list[Usage]:
    """Registers are 32-bit values a work-item: a thread's 4 KiB, shared by its SIMD lanes."""
    with tempfile.TemporaryDirectory() as folder:
        output = [
            "-out_dir",
            folder,
            "-output",
            "program",
            "-output_no_suffix",
            "--format",
            "zebin",
        ]
        run("ocloc", "compile", "-file", program, "-device", gpu, "-options", options, *output)
        with Path(folder, "program").open("rb") as file:
            sections = {section.name: section.data() for section in ELFFile(file).iter_sections()}
    usages = []
    for kernel in yaml.safe_load(sections[".ze_info"])["kernels"]:
        name, thread = kernel["name"], kernel["execution_env"]
        if name == "Intel_Symbol_Table_Void_Program":
            continue
        lanes = thread["simd_size"]
        scratch = sum(
            buffer["size"] if buffer.get("is_simt_thread") else -(-buffer["size"] // lanes)
            for buffer in kernel.get("per_thread_memory_buffers", [])
        )
        registers = 8 * thread["grf_count"] // lanes
        usages.append(Usage(name, scratch, registers, len(sections[f".text.{name}"])))
    return usages


def compile_for_amd(program: Path, options: str, gpu: str) -> list[Usage]:
    target = ["-target", "amdgcn-amd-amdhsa", f"-mcpu={gpu}"]
    libraries = f"--rocm-device-lib-path={os.environ['ROCM_DEVICE_LIBS']}"
    assembly = run(
        "clang", "-cl-std=CL1.2", *target, libraries, "-O3", "-S", *options.split(), program, "-o-"
    )
    pattern = (
        r"\.amdhsa_kernel (\w+).*?codeLenInByte = (\d+).*?NumVgprs: (\d+).*?ScratchSize: (\d+)"
    )
    return [
        Usage(name, int(scratch), int(registers), int(code))
        for name, code, registers, scratch in re.findall(pattern, assembly, re.DOTALL)
    ]


@dataclass(frozen=True)
class MesaDriver:
    """One of Mesa's drivers, on a mock of its GPU."""

    command: str  # Runs Python with that driver, which then prints what it compiles.
    report: str  # Finds the registers and the code size there,
    units: tuple[int, int] = (1, 1)  # in multiples of these.

    @cache  # noqa: B019 The drivers last as long as the script.
    def process_for(self, thread: int) -> subprocess.Popen[str]:
        script = Path(__file__).parent / "lib" / "build_kernels.py"
        return subprocess.Popen(
            ["sh", "-c", f'MESA_SHADER_CACHE_DISABLE=true {self.command} "$0"', script],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def measure(self, source: str, options: str, name: str) -> Usage:
        """Mesa compiles a kernel in several forms, of which the worst counts."""
        process, log = self.process_for(threading.get_ident()), ""
        print(json.dumps([source, options, name]), file=process.stdin, flush=True)
        for line in process.stdout or ():
            if line.startswith("private memory:"):
                forms = list(re.finditer(self.report, log, re.DOTALL))
                registers = max(int(form["registers"]) for form in forms) * self.units[0]
                code = max(int(form["code"]) for form in forms) * self.units[1]
                return Usage(name, int(line.split()[-1]), registers, code)
            log += line
        sys.exit(f"Mesa failed on {name} with{options}\n{log[-4000:]}")

    def __call__(self, program: Path, options: str, gpu: str) -> list[Usage]:
        """Mesa does not name what it reports, so it gets one kernel at a time."""
        source, usages = program.read_text(), []
        for name in re.findall(r"__kernel void (\w+)", source):
            others = rf"__kernel void (?!{name}\().*?\n}}\n"
            usages.append(self.measure(re.sub(others, "", source, flags=re.DOTALL), options, name))
        return usages


RADEONSI = MesaDriver(
    "RUSTICL_ENABLE=radeonsi AMDGPU_GPU_ID=renoir AMD_DEBUG=cs,asm"
    f" LD_PRELOAD=libamdgpu_noop_drm_shim.so {sys.executable}",
    r"\nVGPRS: (?P<registers>\d+).*?Code Size: (?P<code>\d+)",
)
FREEDRENO = MesaDriver(
    "RUSTICL_ENABLE=freedreno FD_GPU_ID=660 FD_MESA_DEBUG=serialc IR3_SHADER_DEBUG=disasm"
    f" LD_PRELOAD=libfreedreno_noop_drm_shim.so {sys.executable}",
    r" (?P<code>\d+) dwords.*? (?P<registers>\d+) full",
    (4, 4),
)
# Debian builds Panfrost only for Arm. Its mock aborts with "export failed" if a kernel has constant
# data; see NO_TABLES in vendor.cl.
PANFROST = MesaDriver(
    "RUSTICL_ENABLE=panfrost PAN_GPU_ID=a867 BIFROST_MESA_DEBUG=shaderdb"
    ' qemu-aarch64 -cpu cortex-a76 -L "$ARM_MESA" -E LD_PRELOAD=libpanfrost_noop_drm_shim.so'
    ' "$ARM_MESA/usr/lib/ld-linux-aarch64.so.1" "$ARM_MESA/usr/bin/python3"',
    r" (?P<code>\d+) code size.*? (?P<registers>\d+) registers",
)


@dataclass(frozen=True)
class Target:
    compile: Callable[[Path, str, str], list[Usage]]
    macros: str  # Those that follow from the device and not from the tuning row.
    most_registers: int = sys.maxsize
    # Scratch memory that a rig's kernels may take, since they hold their arguments in registers.
    rig_scratch: Mapping[str, int] = field(default_factory=dict)


TARGETS = {
    "tgllp": Target(compile_for_intel, "-D HAS_FMA=1 -D IS_MESA_GPU=0"),
    "acm-g10": Target(compile_for_intel, "-D HAS_FMA=1 -D IS_MESA_GPU=0"),
    "gfx90c": Target(
        compile_for_amd, "-D HAS_FMA=1 -D IS_MESA_GPU=0", 84
    ),  # Three waves of a SIMD's 256 registers.
    "gfx1030": Target(compile_for_amd, "-D HAS_FMA=1 -D IS_MESA_GPU=0"),
    "renoir": Target(RADEONSI, "-D HAS_FMA=0 -D IS_MESA_GPU=1"),
    "g610": Target(
        PANFROST,
        "-D HAS_FMA=0 -D IS_MESA_GPU=1",
        rig_scratch={"pyrLevels": 128, "selectInParts": 112},
    ),
    "a660": Target(FREEDRENO, "-D HAS_FMA=0 -D IS_MESA_GPU=1"),
}


def variant_of(options: str) -> str:
    """The macros that tell one headline program from another."""
    telling = "SRC_DEPTH|SRC_CN|TAPS_X|TERMS|MEASURE|LEVELS|TIES|ALIGNED|NORMALIZED|HAS_ANCHORS"
    return " ".join(re.findall(rf"-D ((?:{telling})=\d+|IN_RIG=1)", options))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpu", choices=TARGETS)
    parser.add_argument("programs", nargs="+", type=Path)
    arguments = parser.parse_args()
    target = TARGETS[arguments.gpu]

    def measure(program: Path) -> list[tuple[str, str, Usage]]:
        options = program.read_text().partition("\n")[0].removeprefix("//")
        options = re.sub(r"-D (HAS_FMA|IS_MESA_GPU)=\d", "", options) + f" {target.macros} -w"
        usages = target.compile(program, options, arguments.gpu)
        if not usages:
            sys.exit(f"the compiler reported no kernel of {program}")
        return [(usage.kernel, variant_of(options), usage) for usage in usages]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        lines = sorted(line for lines in pool.map(measure, arguments.programs) for line in lines)
    print(f"{arguments.gpu:16}registers scratch    code")
    unfit = 0
    for kernel, variant, usage in lines:
        # Their local memory leaves no room for three waves anyway, so these need only two.
        is_normalized_tracker = "NORMALIZED=1" in variant and kernel != "followPoints"
        most = target.most_registers * 3 // 2 if is_normalized_tracker else target.most_registers
        allowed = target.rig_scratch.get(kernel, 0) if "IN_RIG" in variant else 0
        is_unfit = usage.scratch > allowed or usage.registers > most
        unfit += is_unfit
        figures = f"{usage.registers:9}{usage.scratch:8}{usage.code:8}"
        print(f"{kernel:16}{figures}  {variant}{'  UNFIT' if is_unfit else ''}".rstrip())
    print(f"{arguments.gpu}: {len(lines) - unfit} of {len(lines)} kernels fit")
    return 1 if unfit else 0


if __name__ == "__main__":
    sys.exit(main())

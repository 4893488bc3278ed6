# SPDX-License-Identifier: Apache-2.0
"""Builds kernels on the first OpenCL GPU, for scripts/registers.py.

Each line of the input is a JSON list of a source, its options and a kernel's name. The answer is
whatever the driver prints, and then a line with the kernel's private memory. One process serves
many kernels and imports little, because starting takes seconds under qemu.
"""

import json
import sys
from ctypes import CDLL, byref, c_char_p, c_size_t, c_uint64, c_void_p, create_string_buffer

DEVICE_TYPE_GPU, PROGRAM_BUILD_LOG, KERNEL_PRIVATE_MEM_SIZE = 4, 0x1183, 0x11B4

cl = CDLL("libOpenCL.so.1")
for function in cl.clCreateContext, cl.clCreateProgramWithSource, cl.clCreateKernel:
    function.restype = c_void_p
platform, device = c_void_p(), c_void_p()
cl.clGetPlatformIDs(1, byref(platform), None)
if cl.clGetDeviceIDs(platform, c_uint64(DEVICE_TYPE_GPU), 1, byref(device), None):
    sys.exit("the driver has no GPU")
context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))

for line in sys.stdin:
    source, options, name = (c_char_p(text.encode()) for text in json.loads(line))
    program = c_void_p(cl.clCreateProgramWithSource(context, 1, byref(source), None, None))
    cl.clBuildProgram(program, 0, None, options, None, None)
    kernel, size = c_void_p(cl.clCreateKernel(program, name, None)), c_uint64()
    if cl.clGetKernelWorkGroupInfo(
        kernel, device, KERNEL_PRIVATE_MEM_SIZE, c_size_t(8), byref(size), None
    ):
        log = create_string_buffer(1 << 20)
        cl.clGetProgramBuildInfo(program, device, PROGRAM_BUILD_LOG, c_size_t(len(log)), log, None)
        sys.exit(log.value.decode())
    print(f"\nprivate memory: {size.value}", flush=True)

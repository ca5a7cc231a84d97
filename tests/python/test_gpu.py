"""Kernels of Triton, Numba and CuPy, streams, and the HIP path."""
import json
import math
import os
import subprocess
import sys

import numpy as np
import pytest

import ulpscope
from ulpscope import _library

OPTIONS = {"dtype": "f32", "range": (1, 256), "max_ulp": 2}
INPUTS = 2**26 + 1


@pytest.mark.only("torch:cuda")
def test_triton(place):
    global tl  # Triton looks a kernel's names up among the globals
    import triton
    import triton.language as tl

    @triton.jit
    def kernel(x, y, n, BLOCK: tl.constexpr):
        at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
        tl.store(y + at, tl.sqrt(tl.load(x + at, mask=at < n)), mask=at < n)

    def root(x, blocks=triton.cdiv):
        kernel[(blocks(len(x), 1024),)](x, y := place.xp.empty_like(x), len(x), BLOCK=1024)
        return y

    assert ulpscope.run("sqrt", root, **OPTIONS, **place.options).inputs == INPUTS
    assert ulpscope.run("sqrt", root, **OPTIONS, **place.options)
    short = ulpscope.run("sqrt", lambda x: root(x, int.__floordiv__), **OPTIONS, **place.options)
    assert short.verdict == "fail" and "depend on the position" in str(short)


@pytest.mark.only("cupy")
def test_numba(place, monkeypatch):
    global cuda
    monkeypatch.setattr(np, "row_stack", np.vstack, raising=False)  # some releases still need it
    from numba import cuda

    @cuda.jit
    def kernel(x, y):
        at = cuda.grid(1)
        if at < len(x):
            y[at] = math.sqrt(x[at])

    def root(x):
        kernel.forall(len(x))(x, y := place.xp.empty_like(x))
        return y

    assert ulpscope.run("sqrt", root, device="cuda", **OPTIONS)


@pytest.mark.only("cupy")
def test_cupy_kernel_on_a_stream_of_its_own(place):
    stream = place.xp.cuda.Stream(non_blocking=True)
    kernel = place.xp.ElementwiseKernel("float32 x", "float32 y", "y = sqrtf(x)")
    with stream:
        assert ulpscope.run("sqrt", kernel, **OPTIONS).inputs == INPUTS
        assert ulpscope.run("sqrt", kernel, **OPTIONS)


@pytest.mark.only("torch:cuda")
def test_slow_work_on_another_stream_is_waited_for(place):
    torch = place.xp
    stream = torch.cuda.Stream()

    def root(x):
        with torch.cuda.stream(stream):
            torch.cuda._sleep(10**7)
            return x.sqrt()

    assert ulpscope.run("sqrt", root, **OPTIONS, **place.options)
    with torch.cuda.stream(stream):
        ones, late = torch.ones(99, device="cuda"), torch.zeros(99, device="cuda")
        assert not ulpscope.compare(ones, late)
        torch.cuda._sleep(10**8)
        assert ulpscope.compare(ones, late.add_(1))
    with pytest.raises(ValueError, match="on cpu, not on cuda:0"):
        ulpscope.run("sqrt", lambda x: x.sqrt().cpu(), **OPTIONS, **place.options)
    with pytest.raises(ulpscope.WrongCall, match="one on cpu"):
        ulpscope.compare(ones, ones.cpu())


@pytest.mark.only("torch:cuda")
def test_no_batch_is_copied_for_one_callable(place, tmp_path):
    torch, trace = place.xp, tmp_path / "trace.json"

    def copies(code):
        with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
            assert ulpscope.run("sqrt", code, **OPTIONS, **place.options)
        profile.export_chrome_trace(str(trace))
        return sum("DtoD" in event.get("name", "") and event["args"]["bytes"] >= 4 * 2**24
                   for event in json.loads(trace.read_text())["traceEvents"])

    assert copies(torch.sqrt) == copies(torch.sqrt_) == 0
    assert copies({"first": torch.sqrt, "last": torch.sqrt}) == 4


@pytest.mark.only("torch:cuda")
def test_a_batch_is_judged_before_its_buffer_is_used_again(place):
    torch, buffers = place.xp, {}

    def root(x):
        return torch.sqrt(x, out=buffers.setdefault(len(x), torch.empty_like(x)))

    for code in root, torch.sqrt_:
        assert ulpscope.run("sqrtf", code, max_ulp=0.5, **place.options).misrounded == 0


@pytest.mark.only("torch:cuda")
def test_frameworks_side_by_side(place):
    import cupy
    import jax.numpy
    codes = {"torch": place.xp.sqrt, "jax": jax.numpy.sqrt, "cupy": cupy.sqrt}
    result = ulpscope.run("sqrt", codes, device="cuda:0", **OPTIONS)
    assert result and [result[name].inputs for name in codes] == [INPUTS] * 3


# CuPy's CUDA build stands in for its ROCm one, so it is told that these arrays are CUDA's.
THROUGH_HIP = """
import cupy, ulpscope
from ulpscope import _frameworks
wrap = _frameworks.CuPy.wrap
def wrap_rocm(self, tensor, dtype):
    assert tensor.__dlpack_device__() == (10, 0)
    tensor._tensor.device_type = 2
    cupy.cuda.runtime.is_hip = False
    return wrap(self, tensor, dtype)
_frameworks.CuPy.wrap = wrap_rocm
for code in cupy.sqrt, lambda x: cupy.sqrt(x) + (x == 3):
    cupy.cuda.runtime.is_hip = True
    row = ulpscope.run("sqrtf", code, device="rocm", range=(1, 4)).rows[0]
    print(row["platform"], row["violations"])
"""


@pytest.mark.only("cupy")
def test_the_hip_path_on_an_nvidia_gpu(place):
    """This says nothing of AMD's hardware, or of a framework's build for it."""
    runtime = _library.program().parent / "tests/libhip_on_cuda.so"
    printed = subprocess.check_output([sys.executable, "-c", THROUGH_HIP], text=True,
                                      env={**os.environ, "ULPSCOPE_HIP_RUNTIME": str(runtime)})
    assert printed == "amdgpu 0\namdgpu 1\n"

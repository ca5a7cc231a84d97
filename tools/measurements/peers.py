"""All inputs of logf, by other testers and by ulpscope. The others come ready built."""

import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from .running import Json, from_environment, output_of, ulpscope
from .tables import conditions

ALL_INPUTS = 1 << 32
# Those of CORE-MATH's check.sh for gcc, less its warnings.
CORE_MATH_FLAGS = "-O3 -march=native -fno-finite-math-only -frounding-math -fsignaling-nans"


class Timing(NamedTuple):
    seconds: float
    stride: int = 1  # one input in so many was tested

    def for_all_inputs(self) -> float:
        return self.seconds * self.stride


# A tester, whose logf it tests, where, its time, and that of ulpscope for the same job there.
Line = tuple[str, str, str, Timing, Timing | None]


def peer(variable: str) -> Path:
    return from_environment(variable, "what docs/measurements/peers.md describes")


def found_in(text: str, pattern: str) -> str:
    """A tester that stops at a failure would seem fast, so each must say that it finished."""
    if not (match := re.search(pattern, text, re.MULTILINE)):
        sys.exit(f"a tester did not finish as expected. It printed:\n{text}")
    return match[1]


def core_math() -> Timing:
    start = time.monotonic()
    found_in(output_of(peer("CORE_MATH_CHECK"), "--rndn"), "^(all ok)$")
    return Timing(time.monotonic() - start, int(os.environ.get("CORE_MATH_STRIDE", "1")))


def arm(stride: int, *flags: str) -> Timing:
    """ulp has one thread. It gets many more slices than there are cores, so that none waits long
    for those with the slowest inputs."""
    program, width = peer("ARM_ULP"), ALL_INPUTS // 256
    count = width // stride

    def test(first: int) -> None:
        text = subprocess.run([str(program), "-q", "-r", "n", *flags, "logf", hex(first),
                               hex(first + count - 1), str(count)],
                              check=False, text=True, stdout=subprocess.PIPE).stdout
        found_in(text, f"^(PASS) .* cnt {count} ")

    start = time.monotonic()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(test, range(0, ALL_INPUTS, width)))
    return Timing(time.monotonic() - start, stride)


def llvm_method(build: Path) -> Timing:
    text = output_of(build / "ulpscope-benchmark", "llvm-method")
    return Timing(float(found_in(text, r"^([\d.]+) s")))


def ours(build: Path, *words: str) -> Timing:
    start = time.monotonic()
    row: Json = ulpscope(build, "run logf", *words)["results"][0]
    if row["verdict"] != "pass" or row["inputs"] != ALL_INPUTS:
        sys.exit(f"ulpscope did not pass all inputs. Its result is {row}")
    return Timing(time.monotonic() - start)


def significant(number: float) -> str:
    return f"{float(f'{number:.2g}'):,g}"


def source_options() -> list[str]:
    return ["--source", str(peer("CORE_MATH_LOGF")), "--symbol", "cr_logf",
            "--profile", "correctly-rounded"]


def lines_on_cpu(build: Path) -> list[Line]:
    options = [*source_options(), "--cflags", CORE_MATH_FLAGS]
    plain, with_flags = ours(build, *options), ours(build, *options, "--check", "flags")
    return [("CORE-MATH's check", "CORE-MATH's", "CPU", core_math(), with_flags),
            ("Arm's `ulp`", "CORE-MATH's", "CPU", arm(32), with_flags),
            ("ulpscope `--check flags`", "CORE-MATH's", "CPU", with_flags, None),
            ("Arm's `ulp -f`", "CORE-MATH's", "CPU", arm(1, "-f"), plain),
            ("ulpscope", "CORE-MATH's", "CPU", plain, None)]


def lines_on_gpu(build: Path) -> list[Line]:
    gpu = sorted(ours(build, "--provider", "cuda-math:cuda") for _ in range(3))[1]
    source = ours(build, *source_options(), "--platform", "cuda")
    return [("ulpscope `--platform cuda`", "CORE-MATH's", "GPU", source, None),
            ("The method of LLVM's suite", "CUDA's", "GPU", llvm_method(build), gpu),
            ("ulpscope", "CUDA's", "GPU", gpu, None)]


def peers(build: Path, with_gpu: bool) -> str:
    providers = "system,llvm-libm:cpu,cuda-math:cuda" if with_gpu else "system"
    first = ulpscope(build, "run logf --range 2:2 --provider", providers)  # which fills the cache
    lines = lines_on_cpu(build) + (lines_on_gpu(build) if with_gpu else [])
    text = ("| Tester | `logf` | Runs on | All 2^32 inputs | How that is known | "
            "Ratio to ulpscope |\n" + "|---" * 6 + "|\n")
    for tester, code, processor, timing, beside in lines:
        known = ("Measured" if timing.stride == 1 else
                 f"Derived from {timing.seconds:.1f} s for one input in {timing.stride}")
        seconds = timing.for_all_inputs()
        ratio = significant(seconds / beside.for_all_inputs()) if beside else "-"
        text += (f"| {tester} | {code} | {processor} | {significant(seconds)} s | {known} | "
                 f"{ratio} |\n")
    return conditions(first) + text

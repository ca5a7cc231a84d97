#!/usr/bin/env python3
"""Measures again, and rewrites those figures in docs/measurements/."""

import argparse
import re
import sys
from pathlib import Path

from measurements.accuracy import (cuda_exhaustive, hip_math, largest_errors, llvm_suite,
                                   special_functions)
from measurements.c_sources import c_sources
from measurements.cpu_libraries import (complex_functions, complex_time, extended, extended_faults,
                                        openlibm_exports)
from measurements.formulas import formula_costs, formula_references, formula_shares, formula_sweeps
from measurements.frameworks import frameworks
from measurements.glibc_results import extended_references, glibc_narrowing
from measurements.hard_cases import hard_binade, hard_core_math, hard_nearly
from measurements.peers import peers
from measurements.running import Part, ROOT
from measurements.searches import closing_search, narrow, records, search
from measurements.speed import benchmark, conversions, properties, python_package, timing
from measurements.waiting import waiting

PARTS: dict[str, Part] = {
    "sweeps": benchmark("sweeps", "cuda-math:cuda,llvm-libm:cuda,hip-math:cuda"),
    "waiting": waiting,
    "peers": lambda build, _: peers(build, with_gpu=True),
    "peers-cpu": lambda build, _: peers(build, with_gpu=False),
    "c-sources": c_sources,
    "pairs": benchmark("pairs", "cuda-math:cuda"),
    "arrays": benchmark("arrays", "cuda-math:cuda"),
    "cpu": benchmark("cpu", "system"),
    "cpu-avx2": benchmark("cpu", "system", "ULPSCOPE_VECTORS=avx2"),
    "outliers": benchmark("outliers", "system"),
    "oracle": benchmark("oracle", "system,llvm-libm:cpu"),
    "hard": benchmark("hard", "system"),
    "hard-gpu": benchmark("hard-gpu", "cuda-math:cuda"),
    "hard-binade": hard_binade,
    "hard-nearly": hard_nearly,
    "hard-core-math": hard_core_math,
    "properties-cpu": lambda build, _: properties(build, "cpu"),
    "properties-gpu": lambda build, _: properties(build, "cuda"),
    "python-cpu": python_package("system", "numpy"),
    "python-few-cores": python_package("system", "numpy"),
    "python-gpu": python_package("cuda-math:cuda", "torch", "triton", "jax", "cupy"),
    "frameworks": frameworks,
    "formula-references": formula_references,
    "conversions-cpu": lambda build, _: conversions(build, "cpu"),
    "conversions-gpu": lambda build, _: conversions(build, "cuda"),
    "formulas-gpu": formula_sweeps,
    "formulas-cpu": formula_costs,
    "formula-shares": formula_shares,
    "history": benchmark("history", "system"),
    "timing-cpu": timing("plain_loop.cpp", "c++ -O2 -fno-builtin", "system"),
    "timing-gpu": timing("plain_loop.cu", "nvcc -O2 -arch=native", "cuda-math:cuda"),
    "cuda-exhaustive": cuda_exhaustive,
    "llvm-suite": llvm_suite,
    "hip-math": hip_math,
    "largest-errors": largest_errors,
    "special-cuda": special_functions("cuda-math:cuda", "--profile cuda"),
    "special-hip": special_functions("hip-math:cpu", "--profile ocml --random 2^18 --edges"),
    "search": search,
    "narrow": narrow,
    "complex": complex_functions,
    "complex-time": complex_time,
    "narrowing": glibc_narrowing,
    "openlibm": openlibm_exports,
    "extended": extended,
    "extended-faults": extended_faults,
    "extended-references": extended_references,
    "closing-search": closing_search,
    "records-gpu": records("cuda-math:cuda", "gpu", "5s", 0.1),
    "records-cpu": records("musl", "cpu", "8s", 0.5),
}


def rewrite(part: str, build: Path) -> None:
    between_marks = f"<!-- tools/measure.py {part} -->\n(.*?)\n<!-- end -->"
    for page in (ROOT / "docs/measurements").glob("*.md"):
        text = page.read_text(encoding="utf-8")
        if old := re.search(between_marks, text, re.DOTALL):
            new = PARTS[part](build, old[1])
            page.write_text(text[:old.start(1)] + new + text[old.end(1):], encoding="utf-8")
            print(f"Wrote {page.relative_to(ROOT)}. Check the sentences around the new figures.")
            return
    sys.exit(f"no page has a place for {part}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build's folder")
    parser.add_argument("parts", nargs="+", choices=[*PARTS, "all"])
    arguments = parser.parse_args()
    for chosen in PARTS if "all" in arguments.parts else arguments.parts:
        rewrite(chosen, arguments.build)

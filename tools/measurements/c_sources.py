"""CPU libraries' C files on the GPU. The files, and the list of them, are the user's."""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .running import Json, from_environment
from .tables import conditions


def run_on_gpu(build: Path, words: list[str], cache: str) -> tuple[Json, float]:
    """A file that cannot run is a finding here, so no status ends the measurement."""
    start = time.monotonic()
    ended = subprocess.run([str(build / "ulpscope"), "run", *words, "--platform", "cuda",
                            "--json", "-"], check=False, stdout=subprocess.PIPE,
                           env={**os.environ, "ULPSCOPE_CACHE": cache})
    seconds = time.monotonic() - start
    document: Json = json.loads(ended.stdout)
    for row in document["results"]:
        print(f"{row['function']} of {row['provider']}, {seconds:.2f} s: {remark(row) or 'pass'}",
              file=sys.stderr, flush=True)
    return document, seconds


def remark(row: Json) -> str:
    """Empty if it ran from the CPU's own text, agreed with that build, and passed."""
    built = row.get("gpu_build")
    if built is None:
        return f"did not run: {row['reason'].splitlines()[0]}"
    found = [f"`{row['verdict']}`, with {row['violations']:,} violations"] * (
        row["verdict"] != "pass")
    found += [f"its builds differ on {built['differ']:,} inputs"] * (built["differ"] > 0)
    return "; ".join(found + ([built["caveat"]] if "caveat" in built else []))


def cold_and_warm(build: Path, words: list[str]) -> str:
    with tempfile.TemporaryDirectory() as cache:
        cold, *warm = (run_on_gpu(build, words, cache)[1] for _ in range(4))
    return f"{cold:.2f} s | {statistics.median(warm):.2f} s"


def c_sources(build: Path, _old: str) -> str:
    listing = from_environment("C_SOURCES", "what docs/measurements/c-sources.md describes")
    lines = [shlex.split(line) for line in listing.read_text(encoding="utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as cache, ThreadPoolExecutor(8) as pool:
        documents = [ran[0] for ran in pool.map(lambda line: run_on_gpu(build, line[1:], cache),
                                                lines)]
    text = ("| Library | Files | Run unchanged | Agree with the CPU's build | Pass | "
            "`logf`, empty cache | `logf`, warm |\n" + "|---" * 7 + "|\n")
    remarks = ""
    for library in dict.fromkeys(line[0] for line in lines):
        files = [document["results"] for line, document in zip(lines, documents)
                 if line[0] == library]
        ran = [rows for rows in files if all("gpu_build" in row for row in rows)]
        agree = sum(all(row["gpu_build"]["compared"] > 0 == row["gpu_build"]["differ"]
                        for row in rows) for rows in ran)
        passed = sum(all(row["verdict"] == "pass" for row in rows) for rows in ran)
        times = next((cold_and_warm(build, line[1:]) for line in lines
                      if line[:2] == [library, "logf"]), "- | -")
        text += f"| {library} | {len(files)} | {len(ran)} | {agree} | {passed} | {times} |\n"
        remarks += "".join(f"- {library}, `{row['function']}`: {remark(row)}\n"
                           for rows in files for row in rows if remark(row))
    return conditions(documents[0]) + text + (f"\n{remarks}" if remarks else "")

"""How long a user waits on a GPU, beside an earlier build."""

import json
import statistics
import tempfile
import time
from pathlib import Path

from .running import Json, from_environment, measured, output_of
from .tables import conditions

SUITE = ("acosf acoshf asinf asinhf atanf atanhf cbrtf cosf coshf cospif erff expf exp10f exp2f "
         "expm1f logf log10f log1pf log2f sinf sincosf sinhf sinpif tanf tanhf")
LIBRARY = "[!jy]* [jy][01]* --provider cuda-math"
COMPARISON = "[!jy]* --format f32 --provider llvm-libm,hip-math"
OLD_FUNCTIONS = "--exclude after-aefb963"
OLD_INPUTS = "--no-narrow --no-search"
COMPARED = ("verdict", "inputs", "violations", "misrounded", "max_steps", "checksum")


class Program:
    """One build, with caches of its own: ours, and the driver's of what it compiles from PTX."""

    def __init__(self, path: Path, folder: str, for_old_rows: str = "") -> None:
        self.path, self.folder, self.for_old_rows = path, folder, for_old_rows
        self.cache = self.folder
        self.document: Json = {}
        self.rows: dict[tuple[str, str, int], list[object]] = {}

    def run(self, line: str, cold: bool = False) -> float:
        """Gives the wall time."""
        if cold:
            self.cache = tempfile.mkdtemp(dir=self.folder)
        start = time.monotonic()
        text = output_of("env", f"ULPSCOPE_CACHE={self.cache}", f"CUDA_CACHE_PATH={self.cache}/ptx",
                         self.path, "run", *line.split(), "--json", "-")
        seconds = time.monotonic() - start
        self.document = json.loads(text)
        self.rows.update(((row["function"], row["provider"], row["inputs"]),
                          [row[field] for field in COMPARED]) for row in measured(self.document))
        return seconds

    def median_row(self, line: str, runs: int) -> str:
        medians = []
        for _ in range(runs):
            self.run(line)
            medians.append(statistics.median(row["seconds"] for row in measured(self.document)))
        return f"{1e3 * statistics.median(medians):.0f} ms"

    def cold_and_warm(self, line: str) -> str:
        return f"{self.run(line, cold=True):.1f} s; {self.run(line):.1f} s"

    def figures(self) -> dict[str, str]:
        return {
            "`logf` alone: empty cache; warm": self.cold_and_warm("logf --provider cuda-math"),
            "Binary32 rows of `llvm-libm` against `hip-math`: empty cache; warm":
                self.cold_and_warm(f"{COMPARISON} {self.for_old_rows}"),
            "180 rows of `cuda-math`: empty cache; warm":
                self.cold_and_warm(f"{LIBRARY} {self.for_old_rows}"),
            "Median binary32 sweep of `cuda-math`":
                self.median_row(f"{SUITE} --provider cuda-math", 1),
            "2^32 random inputs of `log`":
                self.median_row("log --provider cuda-math --random 2^32 --range 0:inf", 3)}


def waiting(build: Path, _old: str) -> str:
    release_path = from_environment("ULPSCOPE_RELEASE", "the program of release aefb963")
    with tempfile.TemporaryDirectory() as folder:
        ours = Program(build / "ulpscope", folder, f"{OLD_FUNCTIONS} {OLD_INPUTS}")
        release = Program(release_path, folder)
        for program in (ours, release):  # so that no figure includes reading the compiler from disk
            program.run("fabsf --provider cuda-math --range 2:2", cold=True)
        now, before = ours.figures(), release.figures()
        shared = ours.rows.keys() & release.rows.keys()
        differing = sorted(key[0] for key in shared if ours.rows[key] != release.rows[key])
        with_added = ours.run(f"{LIBRARY} {OLD_FUNCTIONS}")
    lines = [f"| {title} | {before[title]} | {now[title]} |\n" for title in now]
    return (f"{conditions(ours.document)}| | Release aefb963 | Now |\n|---|---|---|\n"
            f"{''.join(lines)}| Those 180 rows with narrow inputs and closing searches, warm | - | "
            f"{with_added:.1f} s |\n\nOf {len(shared)} rows that both made from the same inputs, "
            f"{len(differing)} differ in their verdict, counts or checksum"
            f"{': ' + ', '.join(differing) if differing else ''}.\n")

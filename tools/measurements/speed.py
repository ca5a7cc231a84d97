"""How long sweeps, checks of properties and conversions take, and whether --speed is right."""

import sys
import tempfile
import textwrap
from pathlib import Path

from .running import Json, Part, ROOT, cpu_time, measured, output_of, ulpscope
from .tables import Table, conditions


def benchmark(part: str, providers: str, *settings: str) -> Part:
    def run(build: Path, _old: str) -> str:
        text = output_of("env", *settings, build / "ulpscope-benchmark", part)
        if part == "arrays":
            text += output_of(sys.executable, ROOT / "tools/benchmark/arrays_peers.py")
        return (conditions(ulpscope(build, f"run logf --range 2:2 --provider {providers}"))
                + textwrap.indent(text, "    "))
    return run


def python_package(provider: str, *frameworks: str) -> Part:
    def run(build: Path, _old: str) -> str:
        text = output_of("env", f"PYTHONPATH={ROOT / 'python'}", f"ULPSCOPE_BUILD={build}",
                         sys.executable, ROOT / "tools/benchmark/python_package.py", *frameworks)
        return (conditions(ulpscope(build, f"run logf --range 2:2 --provider {provider}"))
                + textwrap.indent(text, "    "))
    return run


def timing(source: str, compiler: str, providers: str) -> Part:
    """--speed beside a program that shares no code with it. That prints a line for each function:
    its name, and then a title and a figure in turn, with tabs between."""
    def run(build: Path, _old: str) -> str:
        with tempfile.TemporaryDirectory() as folder:
            program = Path(folder, "plain")
            name, *flags = compiler.split()
            output_of(name, ROOT / "tools/benchmark" / source, *flags, "-o", program)
            lines = [line.split("\t") for line in output_of(program).splitlines()]
        document = ulpscope(build, f"run --random 1 --speed --provider {providers}",
                            *(line[0] for line in lines))
        table = Table()
        for row, (_, *plain) in zip(measured(document), lines):
            table.set(row, {f"`{key}`": f"{row['speed'][key]:.3g}"
                            for key in ("ns_per_call", "latency_ns", "floor_ns")
                            if key in row["speed"]} | dict(zip(plain[::2], plain[1::2])))
        return conditions(document) + str(table)
    return run


def properties(build: Path, platform: str) -> str:
    """The least of three times of each sweep, without the checks of properties and with them."""
    provider, inputs = ("system", "--range 0x1p-8:256") if platform == "cpu" else ("cuda-math", "")
    rough = (f"tanhf --source rough={ROOT}/tests/fixtures/rough.c --symbol my_tanhf "
             f"--platform {platform} --max-ulp 100 --range 1:16")
    usual = f"cbrtf cosf erff expf fabsf logf rintf sinf tanf tanhf --provider {provider} {inputs}"
    table = Table("| Function | Values alone | With all four | Ratio | Faults |")
    for line in (rough, usual):
        runs = [[ulpscope(build, f"run {line} {check}") for _ in range(3)]
                for check in ("", "--check range,monotonic,symmetry,nan")]
        for i, row in enumerate(measured(runs[1][0])):
            plain, checked = (min(measured(run)[i]["seconds"] for run in three) for three in runs)
            name = f"`{row['function']}`" + (" of `rough.c`" if line == rough else "")
            faults = [f"{count:,} {kind}" for kind, count in row["faults"].items() if count > 0]
            table.rows[name] = dict(zip(table.titles, (
                name, f"{1000 * plain:.1f} ms", f"{1000 * checked:.1f} ms",
                f"{checked / plain:.2f}", ", ".join(faults) or "none")))
    return conditions(runs[0][0]) + str(table)


def conversions(build: Path, platform: str) -> str:
    """The better of two times of each sweep, beside that of logf."""
    cpu = platform == "cpu"
    own = f"--source own={ROOT}/tests/fixtures/conversions.c --platform {platform}"
    lines = ([*(f"{name} --provider system"
                for name in ("logf", "f32_to_f64", "f32_to_i32", "f32_to_f16")),
              "f32_to_f16 --provider x86", "f32_to_f16 --provider x86 --rounding up"]
             if cpu else
             ["logf f32_to_f16 f32_to_bf16 f32_to_e2m1 f32_to_tf32 f32_to_f64 f32_to_i32 "
              "f32_to_i64 i32_to_f32 --provider cuda-math",
              "f32_to_e4m3 --provider cuda-math --overflow saturate",
              "f32_to_f16 f32_to_e8m0 --provider cuda-math --rounding up"])

    def timed(line: str) -> list[Json]:
        before = cpu_time()
        rows = measured(ulpscope(build, f"run {line}" + cpu * " --range 0x1p-14:0x1p18"))
        return [{**rows[0], "seconds": cpu_time() - before}] if cpu else rows

    text = "| Function | Provider | Rounding | Verdict | Time | Ratio to `logf` |\n" + "|---" * 6
    of_logf = 0.0
    for line in [*lines, f"f32_to_e2m1 {own}"]:
        for row, again in zip(timed(line), timed(line)):
            seconds = min(row["seconds"], again["seconds"])
            of_logf = of_logf or seconds
            text += (f"|\n| `{row['function']}` | `{row['provider']}` | {row['rounding']} | "
                     f"{row['verdict']} | {1000 * seconds:,.0f} ms | {seconds / of_logf:.2f} ")
    first = ulpscope(build, f"run {lines[0]} --range 2:2")
    return conditions(first) + text + "|\n"

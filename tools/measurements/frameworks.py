"""The table of PyTorch, JAX and Triton, and the faults that it finds."""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from .running import ROOT, Json, measured, ulpscope
from .tables import Table, conditions

PROVIDERS = ["torch", "torch-compiled", "jax", "triton"]
FORMATS = ["f32", "bf16"]
COMMAND = (f"run all --format {','.join(FORMATS)} --exclude *_to_* --no-search --profile ml "
           f"--platform cuda --provider {','.join(PROVIDERS)}")
CACHES = ["ULPSCOPE_CACHE", "TORCHINDUCTOR_CACHE_DIR", "TRITON_CACHE_DIR",
          "PYTORCH_KERNEL_CACHE_PATH", "CUDA_CACHE_PATH"]


def cell(row: Json) -> str:
    if row["verdict"] == "fail":
        return f"**{row['violations']:.3g}**"
    if row["verdict"] != "pass":
        return str(row["verdict"])
    return f"{100 * (row.get('worst_against_bound') or {'share': 0})['share']:.0f}%"


def totals(rows: list[Json]) -> str:
    counts = Counter((row["provider"], row["format"], row["verdict"]) for row in rows)
    ran = Counter((row["provider"], row["format"]) for row in rows)
    table = Table("| Functions that fail |")
    for format in FORMATS:
        for provider in (provider for provider in PROVIDERS if ran[provider, format]):
            table.set({"function": provider},
                      {format: f"{counts[provider, format, 'fail']} of {ran[provider, format]}"})
    return str(table)


def shares(rows: list[Json]) -> str:
    table = Table()
    present = {(row["format"], row["provider"]) for row in rows}
    table.titles += [f"{format} {provider}" for format in FORMATS for provider in PROVIDERS
                     if (format, provider) in present]
    for row in rows:
        table.set({"function": row["operation"]}, {f"{row['format']} {row['provider']}": cell(row)})
    return str(table)


def fault(row: Json) -> str:
    """The first region of each kind."""
    if row["verdict"] != "fail":
        return " ".join(row.get("reason", row["verdict"]).split())[:200]
    places = {region["kind"]: region["where"] for region in row.get("regions", [])[::-1]}
    first = row["first_violation"]
    return ("; ".join(f"{kind}: `{where}`" for kind, where in reversed(places.items()))
            or f"{first['class']}: `at {', '.join(first['args'])}`")


def faults(rows: list[Json]) -> str:
    """Rows with the same fault share a line."""
    found: dict[tuple[str, str], dict[str, list[str]]] = {}
    for row in (row for row in rows if row["verdict"] != "pass"):
        formats = found.setdefault((row["operation"], fault(row)), {})
        formats.setdefault(row["provider"], []).append(row["format"])
    lines = ["| Function | In | Fault |", "|---|---|---|"]
    for (operation, text), providers in found.items():
        alike: dict[str, list[str]] = {}
        for provider, its_formats in providers.items():
            alike.setdefault(", ".join(its_formats), []).append(provider)
        where = "; ".join(f"{', '.join(names)} ({formats})" for formats, names in alike.items())
        lines.append(f"| `{operation}` | {where} | " + text.replace("|", "\\|") + " |")
    return "\n".join(lines) + "\n"


def page(document: Json, functions: list[Json], seconds: float) -> str:
    named = {function["name"]: function for function in functions}
    rows = [{**named[row["function"]], **row} for row in measured(document)]
    inputs = sum(row.get("inputs", 0) for row in rows)
    return (f"{conditions(document)}With empty caches it took {seconds:.0f} s, for {len(rows):,} "
            f"rows and {inputs:.2g} results.\n\n{totals(rows)}\n"
            f"### Each function\n\n{shares(rows)}\n"
            f"### Faults\n\n{faults(rows)}")


def frameworks(build: Path, _old: str) -> str:
    """The results stay in the build's folder, for `ulpscope report`. A row with an error is a
    finding too, so only a run that was cut short is refused."""
    results = build / "frameworks.json"
    results.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as cache:
        start = time.monotonic()
        subprocess.run(["env", *(f"{name}={cache}/{name}" for name in CACHES),
                        f"PYTHONPATH={ROOT / 'python'}", f"ULPSCOPE_BUILD={build}",
                        f"ULPSCOPE_PYTHON={sys.executable}", build / "ulpscope", *COMMAND.split(),
                        "--json", results], stdout=sys.stderr, check=False)
        seconds = time.monotonic() - start
    document = json.loads(results.read_text(encoding="utf-8"))
    if document.get("cut_short") or not document["environment"]["providers"]:
        sys.exit("the run did not reach its end, so its page is left as it was")
    return page(document, ulpscope(build, "list functions")["functions"], seconds)

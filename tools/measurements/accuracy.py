"""The errors of GPU libraries."""

import math
from pathlib import Path

from .running import Json, Part, data_lines, measured, ulpscope, version
from .tables import Table, conditions, ulp_text, worst_input


def published_steps(row: Json, column: str) -> str:
    lines = data_lines("llvm_results.tsv")
    function, _, result = row["function"].partition(".")
    return next(line[column] for line in lines if line["function"] == function
                and line["variant"] in ("-", result, row.get("variant")))


def cuda_exhaustive(build: Path, old: str) -> str:
    table = Table(old)
    document = ulpscope(build, "run expf logf log2f sinf tanf tanhf --provider cuda-math:cuda")
    for row in measured(document):
        table.set(row, {"Ours": ulp_text(row["max_ulp"], math.ceil), "Steps": row["max_steps"],
                        "Misrounded": f"{row['misrounded']:,}", "Worst input": worst_input(row)})
    return conditions(document) + str(table)


def llvm_suite(build: Path, old: str) -> str:
    table = Table(old)
    document = ulpscope(build, "run --suite llvm --provider cuda-math:cuda,llvm-libm:cuda")
    for row in measured(document):
        provider = row["provider"]
        release = version(document, provider)
        table.set(row, {f"`{provider}`: published": published_steps(row, f"{provider}:cuda"),
                        release: row["max_steps"],
                        f"{release}: ulp": ulp_text(row["max_ulp"], math.ceil)})
    return conditions(document) + str(table)


def hip_math(build: Path, old: str) -> str:
    """tests/checks/ocml_table.c reads these cells."""
    table = Table(old)
    bundles = [f"{name}=hip-math:cuda@{build / name}" for name in ("hip-math-5", "hip-math")]
    document = ulpscope(build, "run --suite llvm --provider", ",".join(bundles))
    for row in measured(document):
        published = published_steps(row, "hip-math:amdgpu")
        pushed = [str(row["spread"][end]["max_steps"])
                  for end in ("low", "high") if "spread" in row]
        steps = str(row["max_steps"]) + (f" ({', '.join(pushed)})" if pushed else "")
        ulp = ulp_text(row["max_ulp"], math.ceil)
        if row["faults"]["nan-for-number"] > 0:
            steps, ulp = "**NaN**", "-"
        elif published not in ("-", str(row["max_steps"]), *pushed):
            steps = f"**{steps}**"
        release = version(document, row["provider"])
        table.set(row, {"gfx1030, published": published, f"{release}: steps": steps,
                        f"{release}: ulp": ulp})
    return conditions(document) + str(table)


def largest_errors(build: Path, _old: str) -> str:
    table = Table()
    document = ulpscope(build, "search [!jy]* [jy][01] --format f64 --profile cuda --time 1s",
                        "--provider", "cuda-math:cuda,llvm-libm:cuda")
    rows = measured(document)
    misrounding = {row["function"] for row in rows if row["misrounded"] > 0}
    for row in (row for row in rows if row["function"] in misrounding):
        over = "**over:** " if row["verdict"] == "fail" else ""
        bound = row["bound"]["text"] if "steps" in row["bound"] else "by domain"
        table.set(row, {"Bound": bound, f"`{row['provider']}`":
                        f"{over}{ulp_text(row['max_ulp'], math.floor)} at {worst_input(row)}"})
    return conditions(document) + str(table)


def special_functions(provider: str, options: str) -> Part:
    def run(build: Path, _old: str) -> str:
        table = Table()
        document = ulpscope(build, "run erf*inv* erfcx* *norm[34c]* cyl_* rcbrt* rhypot* "
                            f"--provider {provider} {options}")
        for row in measured(document):
            faults = [name for name, count in row["faults"].items() if count > 0]
            over = "**over:** " if row["verdict"] == "fail" else ""
            table.set(row, {"Bound": row["bound"]["text"], "Steps": f"{over}{row['max_steps']}",
                            "ulp": ulp_text(row["max_ulp"], math.floor),
                            "Faults": ", ".join(faults) or "-",
                            "Inputs": f"2^{math.log2(row['inputs']):.0f}",
                            "To the oracle": f"{row['mpfr_calls']:,}",
                            "Seconds": f"{row['seconds']:.2f}", "Worst input": worst_input(row)})
        return conditions(document) + str(table)
    return run

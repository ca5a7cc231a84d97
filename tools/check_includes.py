"""Holds the source to the table of folders in docs/architecture.md.

A file may include only from its own folder and from those above it in that table. No units (a .c
file with its header) may include each other in a cycle, and no folder may hold too many.
"""
import graphlib
import re
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MOST_UNITS = 20


def folder_order() -> dict[str, int]:
    table = (ROOT / "docs/architecture.md").read_text().split("## Folders")[1].split("\n## ")[0]
    rows = re.findall(r"^\| (`[^|]+) \|", table, re.MULTILINE)
    return {name: i for i, row in enumerate(rows) for name in re.findall(r"`([^`]+)/`", row)}


def includes_by_unit(tops: set[str]) -> dict[Path, set[Path]]:
    graph: dict[Path, set[Path]] = {}
    for path in sorted(path for top in tops for path in (ROOT / top).rglob("*.[ch]")):
        unit = path.relative_to(ROOT).with_suffix("")
        names = re.findall(r'^#include "(.+/.+)\.h"', path.read_text(), re.MULTILINE)
        graph.setdefault(unit, set()).update({Path(name) for name in names} - {unit})
    return graph


def problems() -> list[str]:
    order = folder_order()
    graph = includes_by_unit({folder.split("/")[0] for folder in order})
    sizes = Counter(str(unit.parent) for unit in graph)
    found = [f"{folder}/ is not in the table" for folder in sizes if folder not in order]
    found += [f"{folder}/ is in the table, but is empty" for folder in order if folder not in sizes]
    found += [f"{folder}/ has {n} units" for folder, n in sizes.items() if n > MOST_UNITS]
    for unit, included in graph.items():
        found += [f"{unit} includes {other}.h, from a later folder" for other in sorted(included)
                  if order.get(str(other.parent), len(order)) > order.get(str(unit.parent), -1)]
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as cycle:
        found.append("a cycle: " + " <- ".join(map(str, cycle.args[1])))
    return found


if __name__ == "__main__":
    sys.exit("\n".join(problems()) or None)

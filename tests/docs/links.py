"""Checks what the manual refers to: links and their anchors, files of the source, and suites.

Also that every page can be reached from the README, and that pages named in the source exist.
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

FOLDERS = "cmake conformance device_code docs examples generators providers support tests tools"


def prose(page: Path) -> str:
    text = page.read_text(encoding="utf-8")
    return re.sub(r"^```.*?^```$", "", text, flags=re.MULTILINE | re.DOTALL)


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)}


def links(page: Path) -> Iterator[tuple[Path, str]]:
    for target in re.findall(r"\]\(([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        if "://" not in target:
            file, _, anchor = target.partition("#")
            yield Path(os.path.normpath(page.parent / file)) if file else page, anchor


def exists(name: str) -> bool:
    """As a file, a folder or a suite of tests. It may be a pattern."""
    folder, _, last = name.rstrip("/").rpartition("/")
    return any(any(Path().glob(pattern))
               for pattern in (name.rstrip("/"), f"tests/{folder}/test_{last}.c"))


def problems() -> Iterator[str]:
    pages = [Path("README.md"), *sorted(Path("docs").rglob("*.md"))]
    in_source = "|".join(FOLDERS.split() + ["gpu", "toolchains", "harness"])
    for page in pages:
        for file, anchor in links(page):
            if not file.exists() or (anchor and anchor not in anchors(file)):
                yield f"{page}: a link to {file}#{anchor} leads nowhere"
        for name in re.findall(rf"[` ]((?:{in_source})/[\w*/.-]*[\w*/])", prose(page)):
            if not exists(name):
                yield f"{page}: there is no {name}"
    reached = [pages[0]]
    for page in reached:
        reached += {file for file, _ in links(page) if file in pages and file not in reached}
    for page in set(pages) - set(reached):
        yield f"{page}: no link leads here from the README"
    for file in (file for folder in FOLDERS.split() for file in Path(folder).rglob("*")):
        if file.is_file():
            for name in re.findall(r"\bdocs/[a-z/-]+\.md", file.read_text(encoding="latin-1")):
                if not Path(name).exists():
                    yield f"{file}: there is no {name}"


if __name__ == "__main__":
    os.chdir(Path(__file__).resolve().parents[2])
    sys.exit("\n".join(problems()) or None)

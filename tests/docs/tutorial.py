"""Follows docs/tutorial.md in an empty folder: tutorial.py FOLDER-OF-ULPSCOPE

A c or sh block is a file, which its first line names. A diff block changes one. In a console
block, a line that starts with "$ " is run, and must print the lines below it. Times and the widths
of columns may differ, and "..." stands for any lines.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs/tutorial.md"


def plain_lines(text: str) -> list[str]:
    text = re.sub(r"\b[0-9.]+ (us|ms|s|min)\b", "TIME", text)
    return [" ".join(line.split()) + "\n" for line in text.splitlines()]


def matches(shown: str, printed: str) -> bool:
    pattern = "".join("(.*\n)*" if line == "...\n" else re.escape(line)
                      for line in plain_lines(shown))
    return re.fullmatch(pattern, "".join(plain_lines(printed))) is not None


def apply_diff(block: str) -> None:
    header, *lines = block.splitlines(keepends=True)
    file = Path(header.split()[1])
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    if file.read_text().count(old) != 1:
        sys.exit(f"this change does not fit {file}:\n{block}")
    file.write_text(file.read_text().replace(old, new))


def run_console(block: str, path: str) -> int:
    """Returns the number of commands."""
    steps = re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]
    status = 0
    for step in steps:
        command, shown = step.split("\n", 1)
        # Each has a shell of its own, which gets the last one's $?. Other variables are left out,
        # since a replay command would repeat those that the compiler reads.
        ended = subprocess.run(["sh", "-c", f"(exit {status}); {command}"], check=False, text=True,
                               capture_output=True, env={"PATH": path, "HOME": os.getcwd()})
        status = ended.returncode
        if not matches(shown, ended.stdout):
            sys.exit(f"$ {command}\n{ended.stdout}{ended.stderr}\nbut the page shows:\n{shown}")
    return len(steps)


def follow(page: str, path: str) -> None:
    commands = 0
    for kind, block in re.findall(r"^```(\w*)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL):
        if kind == "console":
            commands += run_console(block, path)
        elif kind == "diff":
            apply_diff(block)
        elif kind in ("c", "sh"):
            Path(block.split()[1]).write_text(block)
        else:
            sys.exit(f"a block of an unknown kind:\n{block}")
    if commands == 0 or commands != page.count("\n$ "):
        sys.exit("not every command of the page was run")
    print(f"{commands} commands print what the tutorial shows")


if __name__ == "__main__":
    search_path = os.path.abspath(sys.argv[1]) + os.pathsep + os.environ["PATH"]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        follow(PAGE.read_text(encoding="utf-8"), search_path)

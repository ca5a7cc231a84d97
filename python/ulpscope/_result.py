"""What a run found. It is the program's JSON, and the program makes its text and its plots."""
import functools
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ._library import check, program
from ._options import option_words

_Path = str | os.PathLike[str]


def _number(text: str) -> float:
    """Python's float has 53 bits, so a wider value is exact only as its text."""
    try:
        return int(text) if text.lstrip("-").isdigit() else float.fromhex(text)
    except OverflowError:
        return float("-inf" if text.startswith("-") else "inf")
    except ValueError:  # a NaN with its payload
        return float("nan")


def decimal(text: str) -> str:
    """A value of the JSON as Python writes it; or as it is, if a float cannot hold it."""
    number = _number(text)
    digits, _, exponent = float(number).hex().partition("p")
    return repr(number) if f"{digits.rstrip('0').rstrip('.')}p{exponent}" == text else text


def _framed(page: str) -> str:
    """In a frame, which keeps its styles apart from a notebook's. Its links would lead nowhere."""
    links = "body>header,nav,p:has(>a[download]),p:has(>a[download])+*"
    page = page.replace("</head>", f"<style>{links}{{display:none}}</style></head>", 1)
    page = page.replace("&", "&amp;").replace('"', "&quot;")
    fit = "style.height=contentDocument.documentElement.scrollHeight+'px'"
    style = "width:100%;height:900px;border:0"
    return f'<iframe style="{style}" onload="{fit}" srcdoc="{page}"></iframe>'


def _report(*words: _Path) -> str:
    done = subprocess.run(["ulpscope", "report", *words], executable=program(), capture_output=True,
                          stdin=subprocess.DEVNULL, encoding="utf-8", errors="replace")
    check(done.returncode, done.stderr.strip())
    return done.stdout


@functools.cache
def _report_options() -> list[str]:
    return _report("--help").split()


class Example(dict[str, Any]):
    """An input and its result: the fields of the JSON, and the main ones as numbers."""

    @property
    def args(self) -> tuple[float, ...]:
        return tuple(map(_number, self["args"]))

    @property
    def got(self) -> float:
        return _number(self["got"])

    @property
    def correct(self) -> float:
        return _number(self["correct"])

    @property
    def ulp(self) -> float:
        return float("inf" if self["ulp"] is None else self["ulp"])


class Result:
    """The rows of a run, a search or an evaluation: one for each callable and result.

    Its figures are over all rows. result["eager"] has only the rows of that callable, and
    result["cexpf.re"] those of that function. It is true only if the verdict is "pass".
    """

    def __init__(self, document: dict[str, Any], summary: str = "") -> None:
        self.json = document
        self.summary = summary  # a line for each row, and then any notes

    @property
    def rows(self) -> list[dict[str, Any]]:
        return list(self.json["results"])

    @property
    def verdict(self) -> str:
        """"pass" or "fail"; else "unrated" without a bound, or "partial" with undecided inputs."""
        verdicts = [str(row["verdict"]) for row in self.rows]
        return "fail" if "fail" in verdicts else max(verdicts, key=lambda one: one != "pass")

    @property
    def inputs(self) -> int:
        """How many each row had."""
        return max(int(row.get("inputs", 1)) for row in self.rows)

    @property
    def violations(self) -> int:
        return sum(int(row.get("violations", row["verdict"] == "fail")) for row in self.rows)

    @property
    def misrounded(self) -> int:
        return sum(int(row.get("misrounded", row.get("steps") != 0)) for row in self.rows)

    @property
    def max_ulp(self) -> float:
        """The largest error. It leaves out faults such as a wrong NaN, so go by the verdict."""
        return max(float(row["max_ulp"]) if "max_ulp" in row else Example(row).ulp
                   for row in self.rows)

    @property
    def worst(self) -> Example | None:
        """The input with that error; of an evaluation, its input."""
        examples = [Example(row if "args" in row else row["worst"])
                    for row in self.rows if "args" in row or row.get("worst")]
        return max(examples, key=lambda example: example.ulp) if examples else None

    @property
    def first_violation(self) -> Example | None:
        failing = (row for row in self.rows if row["verdict"] == "fail")
        return next((Example(row.get("first_violation", row)) for row in failing), None)

    @property
    def replay(self) -> str | None:
        """A line of Python that shows the first failure again; of a search, its largest error."""
        lines = (line.strip() for line in str(self).splitlines())
        return next((line for line in lines if line.startswith("ulpscope.evaluate(")), None)

    def __bool__(self) -> bool:
        return self.verdict == "pass"

    def __iter__(self) -> Iterator[str]:
        """The names of the callables."""
        return iter(dict.fromkeys(row["provider"] for row in self.rows))

    def __getitem__(self, name: str) -> "Result":
        field = "provider" if name in self else "function"
        rows = [row for row in self.rows if row[field] == name]
        if not rows:
            raise KeyError(name)
        document: dict[str, Any] = {**self.json, "results": rows}
        document.pop("comparisons", None)
        providers = [facts for facts in self.json["environment"]["providers"]
                     if field == "function" or facts["provider"] == name]
        document["environment"] = {**self.json["environment"], "providers": providers}
        lines = (line for row, line in zip(self.rows, self.summary.splitlines()) if row in rows)
        return type(self)(document, "\n".join(lines))

    def save(self, path: _Path) -> None:
        """As --json does, for `ulpscope diff` and `ulpscope report`."""
        Path(path).write_text(json.dumps(self.json, indent=1) + "\n", encoding="utf-8")

    def report(self, **options: Any) -> str:
        """Runs `ulpscope report` with options such as html="site", and gives what it prints."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "results.json")
            self.save(path)
            return _report(path, *option_words(options, lambda name: name in _report_options()))

    @functools.cached_property
    def _table(self) -> str:
        return self.report(table=True).rstrip()

    def __repr__(self) -> str:
        return self._table

    def _repr_html_(self) -> str | None:
        """The function's page of the site, with its plots."""
        with tempfile.TemporaryDirectory() as folder:
            self.report(html=folder)
            pages = [path.read_text(encoding="utf-8") for path in sorted(Path(folder).glob("fn-*"))]
        return "".join(map(_framed, pages))


class Evaluation(Result):
    """Of one input. With several rows, these figures are of the one with the largest error."""

    @property
    def _example(self) -> Example:
        return max(map(Example, self.rows), key=lambda example: example.ulp)

    @property
    def got(self) -> float:
        return self._example.got

    @property
    def correct(self) -> float:
        return self._example.correct

    @property
    def ulp(self) -> float:
        return self._example.ulp

    def __repr__(self) -> str:
        return self.summary

    def _repr_html_(self) -> None:
        """It has nothing to plot."""

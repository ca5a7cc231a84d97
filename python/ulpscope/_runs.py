"""run, search, evaluate and assert_accurate."""
import contextlib
import ctypes
import dataclasses
import json
import os
import shlex
import sys
import tempfile
import types
import warnings
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ._devices import handle_of, parse_device
from ._formats import PART_OF, format_of
from ._frameworks import Framework, framework_named, home_of
from ._library import (Message, NamedProvider, Signature, WrongCall, check, encoded, library)
from ._operators import Operator, serve
from ._options import input_lines, number_words, option_words
from ._progress import ProgressLine
from ._result import Evaluation, Result, decimal

_REPORTS = ("html", "markdown", "csv", "junit", "title", "known_failures", "write_known_failures")


@dataclasses.dataclass(frozen=True)
class Provider:
    """A callable with its own framework, or with facts to keep in the results."""
    code: Callable[..., Any]
    framework: str | None = None
    facts: Mapping[str, str] = dataclasses.field(default_factory=dict)


Code = Callable[..., Any] | Provider
Codes = Code | Mapping[str, Code]


def _callers_frame() -> tuple[types.FrameType, int]:
    """The nearest one outside this package, and its level for a warning of our caller's."""
    frame, level = sys._getframe(1), 1
    while frame.f_back is not None and (frame.f_globals.get("__package__") == __package__
                                        or frame.f_globals is vars(contextlib)):
        frame, level = frame.f_back, level + 1
    return frame, level


def _expression_for(code: object) -> str:
    """What the user's own code calls it, for the replay line. A wrapper has the name of what it
    wraps, so a name that means something else there is never used."""
    frame, _ = _callers_frame()
    own_name = str(getattr(code, "__name__", ""))
    own_name = own_name if own_name.isidentifier() and own_name.isascii() else "f"
    scope = {**frame.f_globals, **frame.f_locals}
    if scope.get(own_name) is code:
        return own_name
    for name, value in scope.items():
        if isinstance(value, types.ModuleType) and vars(value).get(own_name) is code:
            return f"{name}.{own_name}"
    names = (name for name, value in scope.items()
             if value is code and name.isidentifier() and name.isascii())
    home = str(getattr(code, "__module__", ""))
    if home.partition(".")[0] in scope and getattr(sys.modules.get(home), own_name, None) is code:
        return next(names, f"{home}.{own_name}")
    return next(names, "your_callable" if own_name in scope else own_name)


def _guess_framework(code: object, dtype: object, device: object) -> str:
    """CuPy's dtypes are NumPy's, and NumPy's functions take CuPy's arrays."""
    home = home_of(code) or home_of(dtype)
    home = home if home not in (None, "numpy") else home_of(device)
    return home or ("cupy" if parse_device(device)[0] else "numpy")


@dataclasses.dataclass
class _Entry:
    name: str
    code: Callable[..., Any]
    framework: Framework
    facts: dict[str, str]


def _entries(codes: Codes, dtype: object, device: object, framework: str | None) -> list[_Entry]:
    entries = []
    for label, given in codes.items() if isinstance(codes, Mapping) else [(None, codes)]:
        provider = given if isinstance(given, Provider) else Provider(given)
        if not callable(provider.code):
            raise TypeError(f"expected a callable, or a dict of them, not {provider.code!r}")
        home = provider.framework or framework or _guess_framework(provider.code, dtype, device)
        adapter = framework_named(home, device)
        expression = _expression_for(provider.code)
        facts = {"version": f"{adapter.name} {adapter.version}", "callable": expression,
                 **provider.facts, "framework": adapter.name}
        name = adapter.name if label is None else str(label)
        if name.splitlines() != [name]:  # the summary has a line for each row
            raise WrongCall(f"a callable's name is one line of text, not {name!r}")
        entries.append(_Entry(name, provider.code, adapter, facts))
    if len({entry.framework.gpu for entry in entries}) != 1:
        raise WrongCall("the callables of a run need one device: give device=" if entries
                        else "there is no callable to test")
    return entries


@contextlib.contextmanager
def _new_run(kind: str, function: str, arguments: list[str],
             options: dict[str, Any]) -> Iterator[ctypes.c_void_p]:
    c, run, why = library(), ctypes.c_void_p(), Message()
    with contextlib.ExitStack() as cleanup:
        inputs, own_file = options.get("inputs"), None
        if inputs is not None and not isinstance(inputs, str | os.PathLike):
            own_file = Path(cleanup.enter_context(tempfile.TemporaryDirectory()), "inputs")
            own_file.write_text(input_lines(inputs))
            options["inputs"] = own_file
        words = (ctypes.c_char_p * len(arguments))(*map(encoded, arguments))
        line = shlex.join(option_words(options, lambda name: c.ulpscope_is_option(encoded(name))))
        cleanup.callback(c.ulpscope_run_free, run)
        status = getattr(c, f"ulpscope_{kind}_new")(
            encoded(function), *([words, len(words)] if kind == "eval" else []),
            encoded(line), run, why)
        # The caller gave an array, and knows nothing of the file that holds it.
        said = str(why) if own_file is None else str(why).replace(str(own_file), "inputs=")
        check(status, said)
        for note in said.splitlines():
            warnings.warn(note.removeprefix("note: "), stacklevel=_callers_frame()[1])
        yield run


def _signatures(run: ctypes.c_void_p) -> list[Signature]:
    found: list[Signature] = []
    while library().ulpscope_run_signature(run, len(found), signature := Signature()):
        found.append(signature)
    return found


def _carry_out(run: ctypes.c_void_p, entries: list[_Entry],
               progress: bool | Callable[[float], object]) -> tuple[dict[str, Any], str]:
    """Gives the JSON and the summary."""
    c, calls, why = library(), ctypes.c_void_p(), Message()
    signatures = _signatures(run)
    operators = {(number, signature.function):
                 Operator(entry.code, entry.framework, signature, len(signatures) > 1)
                 for number, entry in enumerate(entries) for signature in signatures}
    providers = (NamedProvider * len(entries))()
    for provider, entry in zip(providers, entries):
        facts = [encoded(str(word)) for fact in entry.facts.items() for word in fact]
        provider.name = encoded(entry.name)
        provider.facts = (ctypes.c_char_p * (len(facts) + 1))(*facts)
    line = ProgressLine(signatures[0].function.decode().partition(".")[0])
    show = progress if callable(progress) else line if progress else None
    try:
        check(c.ulpscope_run_start(run, handle_of(entries[0].framework.gpu), providers,
                                   len(providers), calls, why), why)
        serve(calls, lambda batch: operators[batch.provider, batch.signature.function], show)
    finally:
        status = c.ulpscope_calls_finish(calls)
        line.clear()
    summary = c.ulpscope_run_summary(run).decode(errors="replace")
    document = c.ulpscope_run_json(run)
    if not document:  # or else its rows say what is missing
        check(status, summary)
    if callable(progress):
        progress(1.0)
    return json.loads(document), summary


def _check_files(kind: str, options: dict[str, Any]) -> None:
    """They are used after the run, when an error would lose its result."""
    for name, path in options.items():
        if path is not None and kind == "eval" and name != "json":
            raise WrongCall(f"{name}= is for a run or a search")
        if path is None or name == "title":
            continue
        if not isinstance(path, str | os.PathLike):
            raise WrongCall(f"{name}= needs a path, not {path!r}")
        is_only_read = name == "known_failures" and path != options.get("write_known_failures")
        needed = Path(path) if is_only_read else Path(path).parent
        if name != "html" and not needed.exists():
            raise WrongCall(f"{name}=: {needed} does not exist")


def _test(kind: str, function: str, codes: Codes, arguments: list[str], /, *,
          dtype: object = None, device: object = None, framework: str | None = None,
          progress: bool | Callable[[float], object] = True,
          **options: Any) -> tuple[dict[str, Any], str]:
    if not isinstance(function, str):
        raise TypeError(f"the first argument is the function's name, not {function!r}")
    json_path = options.pop("json", None)
    reports = {name: options.pop(name) for name in _REPORTS if name in options}
    _check_files(kind, {"json": json_path, **reports})
    format = None if dtype is None else format_of(dtype)
    if format is not None:
        if options.get("format") is not None:
            raise WrongCall("give dtype= or format=, not both")
        function = _complex_name(function) if format in PART_OF else function
        options["format"] = PART_OF.get(format, format)
    with _new_run(kind, function, arguments, options) as run:
        if format in PART_OF and not _signatures(run)[0].is_complex:
            raise WrongCall(f"{function} is no function of complex numbers")
        document, summary = _carry_out(run, _entries(codes, dtype, device, framework), progress)
    if json_path is not None:
        Result(document).save(json_path)
    if any(value is not None for value in reports.values()):
        Result(document).report(**reports)
    return document, summary


def _complex_name(function: str) -> str:
    """With a complex dtype, "exp" is C's cexp."""
    is_real = not function.startswith("c") or function.partition(".")[0] in ("cos", "cosh")
    return "c" + function if is_real else function


def run(function: str, code: Codes, /, **options: Any) -> Result:
    """Judges a callable on arrays as `function`, as `ulpscope run` does.

        ulpscope.run("tanh", torch.tanh, dtype=torch.float32, device="cuda", max_ulp=2)

    `code` takes an array for each argument and returns one. A dict of callables tests them side by
    side. Its keywords are the command line's options, such as range=(1, 4), quick=True,
    check=["monotonic"], profile= and define=, and these:

    dtype      The format. Without it, the name says: "tanhf", "tanh_bf16", or "tanh" for float64.
    device     "cpu", "cuda", or as "cuda:1". The default is the framework's; for PyTorch, "cpu".
    framework  "numpy", "torch", "jax" or "cupy", where neither the callable nor the dtype tells.
    batch      The greatest length of an array.
    no_tails   No array has an odd length.
    progress   False for none, or a function that is given the share that is done.
    """
    return Result(*_test("run", function, code, [], **options))


def search(function: str, code: Codes, /, **options: Any) -> Result:
    """Hunts for the largest error, for time= seconds or budget= evaluations. See run()."""
    return Result(*_test("search", function, code, [], **options))


def evaluate(function: str, code: Codes, /, *arguments: Any, **options: Any) -> Evaluation:
    """Judges one input, whose arguments are numbers or their texts. See run().

    The input fills arrays of each length that a run has, and its worst result counts.
    """
    if len(arguments) == 1 and isinstance(arguments[0], list | tuple):
        arguments = tuple(arguments[0])
    words = [word for argument in arguments for word in number_words(argument)]
    return Evaluation(*_test("eval", function, code, words, **options))


def assert_accurate(function: str, code: Codes, /, **options: Any) -> Result:
    """As run(), but raises AssertionError unless the verdict is "pass", or the file
    known_failures= excuses every failure."""
    __tracebackhide__ = True  # pytest then shows the caller's line
    known, written = options.get("known_failures"), options.pop("write_known_failures", None)
    _check_files("run", {"write_known_failures": written})
    if known is not None and known == written and not os.path.exists(known):
        known = options["known_failures"] = None
    result = run(function, code, **options)
    failures = (result[row["provider"]][row["function"]] for row in result.rows
                if row["verdict"] == "fail")
    new = next((one for one in failures
                if known is None or "<failure" in one.report(known_failures=known, junit="-")),
               None)
    if written is not None:  # only now, or a new failure would excuse itself
        result.report(known_failures=known, write_known_failures=written)
    if new is not None:
        raise AssertionError(f"{_headline(new)}\n\n{result}")
    verdicts = {row["verdict"] for row in result.rows}
    if "unrated" in verdicts:
        raise AssertionError(f"{function} was not judged, since the profile has no bound for it: "
                             f"give max_ulp=, rtol= and atol=, or profile=\n\n{result}")
    if verdicts - {"pass", "fail"}:
        raise AssertionError(f"{function} was not judged on all its inputs\n\n{result}")
    for row in result.rows:
        if 0 < row["rated"] < row["inputs"]:
            warnings.warn(f"{row['function']} of {row['provider']}: only {row['rated']} of "
                          f"{row['inputs']} inputs have a bound, and the errors of the others were "
                          "not judged", stacklevel=2)
    return result


def _headline(result: Result) -> str:
    row, example = result.rows[0], result.first_violation
    assert example is not None
    bound: str = row["bound"]["text"]
    return (f"{row['function']}({', '.join(map(decimal, example['args']))}) of {row['provider']} "
            f"gave {decimal(example['got'])}, where {decimal(example['correct'])} is correctly "
            f"rounded: {example['class']}" + f", against a bound of {bound}" * (bound != "none"))

"""run, search, evaluate and assert_accurate, on NumPy."""
import functools
import json
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

import ulpscope
from ulpscope import _library, _progress

NEAR_ONE = {"dtype": np.float32, "range": (1, 1.0625)}
EXACT = {"profile": "correctly-rounded", "no_hard": True}


def program(*words):
    return subprocess.run([_library.program(), *words], capture_output=True, text=True)


def root_wrong_at_two(x):
    return np.where(x == 2, np.float32(1.5), np.sqrt(x))


@pytest.mark.parametrize("name, code, options, words", [
    ("sqrtf", np.sqrt, {"range": (1, 1.5)}, "--range 1:1.5"),
    ("sqrt", np.sqrt, {"edges": True, "random": 1e4, "seed": 7}, "--edges --random 1e4 --seed 7"),
    ("fmodf", np.fmod, {"random": 5000, "range": [(1, 9), "-2:2"]},
     "--random 5000 --range 1:9 --range -2:2"),
    ("ldexpf", np.ldexp, {"random": 5000, "oracle": "mpfr"}, "--random 5000"),
    ("modff", np.modf, {"edges": True}, "--edges"),
])
def test_rows_are_those_of_the_program(name, code, options, words):
    theirs = json.loads(program("run", name, "--json", "-", *words.split()).stdout)["results"]
    ours = ulpscope.run(name, code, **options).rows
    assert len(ours) == len(theirs) > 0
    for key in "function verdict inputs misrounded violations max_ulp checksum generators".split():
        assert [row[key] for row in ours] == [row[key] for row in theirs]


def test_one_wrong_input_is_found_and_replayed():
    result = ulpscope.run("sqrt", root_wrong_at_two, dtype=np.float32, range=(1.75, 2.5), max_ulp=1)
    assert (result.verdict, result.inputs, result.violations) == ("fail", 2**22 + 1, 1)
    assert (result.worst.args, result.worst.got) == ((2,), 1.5)
    assert result.max_ulp == result.worst.ulp == pytest.approx((1.5 - 2**0.5) * 2**23)
    assert not result and result.first_violation == result.worst
    again = eval(result.replay)
    assert (again.verdict, again.got, again.correct) == ("fail", 1.5, np.sqrt(np.float32(2)))


def test_assert_accurate_names_the_input_both_values_and_a_replay():
    with pytest.raises(AssertionError) as caught:
        ulpscope.assert_accurate("sqrt", root_wrong_at_two, dtype="f32", range=(2, 2.1), max_ulp=1)
    assert "sqrtf(2.0) of numpy gave 1.5, where 1.4142135381698608" in str(caught.value)
    assert ('ulpscope.evaluate("sqrtf", root_wrong_at_two, "0x1p+1", framework="numpy", '
            'device="cpu", max_ulp=1)') in str(caught.value)
    assert ulpscope.assert_accurate("sqrt", np.sqrt, **NEAR_ONE).misrounded == 0


def test_a_replay_never_names_another_callable():
    def f(x):
        return np.sqrt(x)

    for codes in {"eager": f, "compiled": functools.wraps(f)(lambda x: x)}, {"new": lambda x: x}:
        replay = ulpscope.run("sqrtf", codes, inputs=[2]).replay
        assert replay.startswith('ulpscope.evaluate("sqrtf", your_callable, ')


def test_what_has_no_bound_is_not_accurate():
    assert ulpscope.run("sigmoid", np.sqrt, **NEAR_ONE).verdict == "unrated"
    with pytest.raises(AssertionError, match="was not judged"):
        ulpscope.assert_accurate("sigmoid", np.sqrt, **NEAR_ONE)
    with pytest.raises(ulpscope.NotRun, match="a bound is required"):
        ulpscope.run("sigmoid", np.sqrt, require_bound=True, **NEAR_ONE)


def test_known_failures_excuse_only_themselves(tmp_path):
    def wrong_twice(x):
        return np.where(x == 2.0625, np.float32(1.5), root_wrong_at_two(x))

    options = {"dtype": np.float32, "range": (2, 2.1)}
    ulpscope.run("sqrt", root_wrong_at_two, write_known_failures=tmp_path / "known", **options)
    options["known_failures"] = tmp_path / "known"
    assert ulpscope.assert_accurate("sqrt", root_wrong_at_two, **options).verdict == "fail"
    with pytest.raises(AssertionError):
        ulpscope.assert_accurate("sqrt", wrong_twice, **options)


def test_a_new_failure_is_named_and_does_not_excuse_itself(tmp_path):
    known = tmp_path / "known"
    options = {"inputs": [2], "known_failures": known, "write_known_failures": known}
    codes = {}
    for name in "old", "new":
        codes[name] = root_wrong_at_two
        with pytest.raises(AssertionError, match=rf"^sqrtf\(2.0\) of {name} "):
            ulpscope.assert_accurate("sqrtf", codes, **options)
    assert ulpscope.assert_accurate("sqrtf", codes, **options).violations == 2


def test_inputs_without_a_bound_are_not_passed_in_silence():
    with pytest.warns(UserWarning, match="only 1 of 2 inputs have a bound"):
        ulpscope.assert_accurate("sinf", np.sin, inputs=[1, 100], profile="opencl-relaxed")


def test_side_by_side():
    result = ulpscope.run("sqrt", {"good": np.sqrt, "bad": root_wrong_at_two}, dtype=np.float32,
                          range=(2, 2.1))
    assert list(result) == ["good", "bad"] and result.verdict == "fail"
    assert result["good"].verdict == "pass" and result["bad"].violations == 1
    assert result.json["comparisons"][0]["differ"] == 1
    assert "good:cpu against bad:cpu" in str(result) and "bad" not in str(result["good"])
    with pytest.raises(ulpscope.WrongCall, match="one line"):
        ulpscope.run("sqrt", {"a\nb": np.sqrt})


def test_search_finds_a_narrow_peak_that_a_budget_repeats():
    def bumpy(x):
        return np.sqrt(x) * (1 + 1e-13 * np.exp(-(1e3 * (x - 3)) ** 2))

    first, second = (ulpscope.search("sqrt", bumpy, range=(1, 4), budget=2**18) for _ in range(2))
    assert first.worst == second.worst and first.rows[0]["lower_bound"]
    assert first.worst.args[0] == pytest.approx(3, abs=2e-4) and first.max_ulp > 750
    assert ulpscope.search("sqrt", np.sqrt, dtype=np.float64, time=0.05).max_ulp <= 0.5


def test_evaluate():
    assert ulpscope.evaluate("pow", np.power, 2, "0x1p+3", dtype=np.float32).got == 256
    assert ulpscope.evaluate("sqrt", np.sqrt, np.float64(0.1)).worst.args == (0.1,)
    assert ulpscope.evaluate("copysign", np.copysign, 1, -np.nan).correct == -1
    with pytest.raises(ulpscope.WrongCall, match="html= is for a run"):
        ulpscope.evaluate("sqrt", np.sqrt, 2, html="site")
    wrong = ulpscope.evaluate("log", np.sqrt, -0.0)
    assert (wrong.verdict, wrong.correct, wrong.violations) == ("fail", -np.inf, 1)
    assert "log(-0x0p+0) gave -0x0p+0, not -inf" in str(wrong)
    with pytest.warns(UserWarning, match="0x1.99999ap-4") as notes:
        ulpscope.evaluate("sqrtf", np.sqrt, 0.1)
    assert notes[0].filename == __file__


def test_inputs_may_be_an_array():
    assert ulpscope.run("sqrtf", root_wrong_at_two, inputs=np.float32([1, 2, 3])).violations == 1
    assert ulpscope.run("pow", np.power, inputs=[(2, 3), (4, 0.5)]).inputs == 2
    with pytest.raises(ulpscope.WrongCall, match="^inputs=: line 1: 3 columns"):
        ulpscope.run("sqrtf", np.sqrt, inputs=np.ones((2, 3), np.float32))
    with pytest.warns(UserWarning, match=" of inputs= had to be rounded"):
        ulpscope.run("sqrtf", np.sqrt, inputs=[0.1, 0.2])


def test_a_complex_log1p_that_loses_its_real_part():
    """NumPy's has long been this formula."""
    def log1p(z):
        return np.log(1 + z)

    options = {"dtype": np.complex128, "range": [(1e-20, 1e-18), (1, 2)], "random": 100}
    assert ulpscope.run("log1p", log1p, **options)
    options["range"] = [(1e-20, 1e-18)] * 2
    result = ulpscope.run("log1p", log1p, **options)
    assert (result["clog1p.re"].violations, result["clog1p.im"].verdict) == (100, "pass")
    assert result.worst.ulp > 2**51


def test_long_double_keeps_all_its_bits():
    def through_double(x):
        return np.sqrt(x.astype(float)).astype(x.dtype)

    options = {"dtype": np.longdouble, "range": (1, 4), "random": 300, "max_ulp": 0.5}
    assert ulpscope.run("sqrt", np.sqrt, **options).misrounded == 0
    with pytest.raises(AssertionError, match=r"sqrtl\(0x1\.[0-9a-f]{14,}p"):
        ulpscope.assert_accurate("sqrt", through_double, **options)
    tiny = -np.ldexp(1 + np.longdouble(2)**-63, -9000)
    assert ulpscope.evaluate("fabsl", np.abs, tiny).worst["got"] == "0x1.0000000000000002p-9000"
    assert ulpscope.run("fabsl", np.abs, inputs=np.array([tiny, 1 / tiny, np.inf])).inputs == 3
    assert ulpscope.run("conj", np.conj, dtype=np.clongdouble, random=100, max_ulp=0.5)


def test_properties():
    def dips(x):
        return np.where(x == np.float32(1.03125), np.sqrt(x - np.float32(2**-21)), np.sqrt(x))

    assert ulpscope.run("sqrt", dips, max_ulp=4, **NEAR_ONE)
    result = ulpscope.run("sqrt", dips, max_ulp=4, check=["monotonic", "nan"], **NEAR_ONE)
    assert result.violations == result.rows[0]["faults"]["non-monotonic"] == 1
    assert eval(result.replay).verdict == "fail"


def test_a_rounding_mode_is_the_callables_own():
    def truncate(x):
        return (x.view(np.uint64) >> np.uint64(29) << np.uint64(29)).view(float).astype(np.float32)

    options = {"range": (1, 2), "random": 1000, **EXACT}
    assert ulpscope.run("f64_to_f32", truncate, rounding="zero", **options)
    assert not ulpscope.run("f64_to_f32", truncate, **options)
    assert not ulpscope.run("f64_to_f32", lambda x: x.astype("f4"), rounding="zero", **options)


@pytest.mark.parametrize("code, error, words", [
    (lambda x: np.sqrt(x.astype(float)), TypeError, "dtype float64, not float32"),
    (lambda x: np.sqrt(x).astype(">f4"), TypeError, "dtype >f4"),
    (lambda x: np.sqrt(x).view(np.uint32), TypeError, "dtype uint32"),
    (lambda x: np.sqrt(x).tolist(), TypeError, "builtins.list"),
    (lambda x: None, TypeError, "NoneType"),
    (lambda x: np.sqrt(x[0]), TypeError, "numpy.float32"),
    (np.ma.sqrt, TypeError, "MaskedArray"),
    (lambda x: np.sqrt(x)[1:], ValueError, "shape"),
    (lambda x: np.sqrt(x)[None], ValueError, "shape"),
    (lambda x: np.sqrt(x)[:1], ValueError, "shape"),
])
def test_a_wrong_result_is_never_converted(code, error, words):
    with pytest.raises(error, match=words):
        ulpscope.run("sqrt", code, **NEAR_ONE)


@pytest.mark.parametrize("name, options, words", [
    ("sqrtx", {}, "unknown function"),
    ("sqrt*", {}, "not the name of one function"),
    ("sqrt\0f", {}, "null character"),
    ("sqrtf", {"dtype": np.float64}, "sqrtf is a function of f32, not of f64"),
    ("sqrt", {"dtype": np.bool_}, "no format"),
    ("sqrt", {"max_ulps": 1}, "--max-ulps"),
    ("sqrt", {"range": (1, 2, 3)}, "low, high"),
    ("sqrt", {"range": []}, "low, high"),
    ("sqrt", {"dtype": "f32", "format": "f16"}, "not both"),
    ("sqrt", {"json": "no folder/new.json"}, "json=: no folder does not exist"),
    ("sqrt", {"known_failures": "no file"}, "known_failures=: no file does not exist"),
    ("sqrt", {"junit": True}, "needs a path"),
    ("sqrt", {"time": 1}, "of a search"),
    ("sqrt", {"check": "flags"}, "no exception flags"),
    ("sqrt", {"rounding": "all"}, "one mode"),
    ("sqrt", {"batch": 2**21}, "at most 2"),
    ("sqrt", {"device": "tpu"}, "the device is"),
    ("sqrt", {"device": "cuda", "framework": "numpy"}, "no arrays on a GPU"),
    ("sqrt", {"max_ulps": None}, "--max-ulps"),
    ("sqrt", {"quik": False}, "--quik"),
    ("sqrt", {"framework": "os"}, "the framework is"),
    ("sqrt", {"profile": "x' --max-ulp '9"}, "x' --max-ulp '9"),
])
def test_a_wrong_call_is_refused(name, options, words):
    with pytest.raises(ulpscope.WrongCall, match=words):
        ulpscope.run(name, np.sqrt, **options)


def test_none_and_false_leave_out_only_options_that_exist():
    result = ulpscope.run("sqrtf", np.sqrt, random=9, max_ulp=None, quick=np.False_, html=None,
                          check=[])
    assert result.report(table=True, html=None, known_failures=None).rstrip() == str(result)
    with pytest.raises(ulpscope.WrongCall, match="--htlm"):
        result.report(table=True, htlm=None)


def test_two_results_need_a_tuple():
    with pytest.raises(TypeError, match="two results"):
        ulpscope.run("sincosf", np.sin, random=100)
    assert ulpscope.run("sincos.cos", np.cos, random=100, **NEAR_ONE).rows[0]["function"] == \
        "sincosf.cos"
    assert not ulpscope.run("sincos", lambda x: (np.sin(x), np.sin(x)), random=100, **NEAR_ONE)


@pytest.mark.parametrize("call", [0, 200])
@pytest.mark.parametrize("exception", [ZeroDivisionError("mine"), SystemExit(3)])
def test_an_exception_comes_back_as_itself(exception, call):
    calls = []

    def raises(x):
        if len(calls) == call * 11:
            raise exception
        calls.append(threading.get_ident())
        return np.sqrt(x)

    with pytest.raises(type(exception)) as caught:
        ulpscope.run("sqrtf", raises, threads=4, batch=2**12)
    assert caught.value is exception and set(calls) <= {threading.get_ident()}


def test_ctrl_c_ends_a_run_and_its_threads():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts ignoring it
    threads = len(os.listdir("/proc/self/task"))
    timer = threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        ulpscope.run("sqrt", np.sqrt, random=2**50)
    timer.join()
    while len(os.listdir("/proc/self/task")) > threads:  # one may be listed just after its end
        time.sleep(0.01)


def test_progress(capsys, monkeypatch):
    shares = []
    ulpscope.run("sqrtf", np.sqrt, range=(1, 2), progress=shares.append)
    assert shares == sorted(shares) and shares[-1] == 1 and len(set(shares)) > 4
    clock = iter(range(0, 10**6, 4))
    monkeypatch.setattr(_progress, "time", type("Clock", (), {"monotonic": lambda: next(clock)}))
    ulpscope.run("sqrt", np.sqrt, progress=False, **NEAR_ONE)
    assert capsys.readouterr().err == ""
    ulpscope.run("sqrt", np.sqrt, **NEAR_ONE)
    assert "progress: sqrtf: 0%" in capsys.readouterr().err


def test_runs_in_threads_and_within_a_callable():
    results = []

    def nested(x):
        if not results:
            results.append(None)
            results[0] = ulpscope.run("sqrt", np.sqrt, **NEAR_ONE)
        return np.sqrt(x)

    def outer():
        results.append(ulpscope.run("sqrt", nested, **NEAR_ONE))

    other = threading.Thread(target=outer)
    other.start()
    assert not ulpscope.run("sqrt", np.cbrt, **NEAR_ONE)
    other.join()
    assert len(results) == 2 and all(results)


def test_results_are_saved_for_diff_and_report(tmp_path):
    options = {"dtype": np.float32, "range": (2, 2.1)}
    ulpscope.run("sqrt", np.sqrt, **options).save(tmp_path / "old.json")
    result = ulpscope.run("sqrt", root_wrong_at_two, json=tmp_path / "new.json",
                          junit=tmp_path / "junit.xml", **options)
    diff = program("diff", tmp_path / "old.json", tmp_path / "new.json")
    assert diff.returncode == 1 and result.replay in diff.stdout
    assert "<failure" in (tmp_path / "junit.xml").read_text()
    assert str(result).splitlines()[1].split()[:3] == ["sqrtf", "numpy:cpu", "fail"]


def test_a_notebook_gets_plots_and_names_stay_text():
    name = '"><script>x</script>'
    code = ulpscope.Provider(np.cbrt, facts={"callable": "exit() or f"})
    result = ulpscope.run("sqrt", {name: code}, **NEAR_ONE)
    page = result._repr_html_()
    assert page.count('"') == 6 and "<svg" in page and "<script>x" not in page
    assert result.replay.startswith('ulpscope.evaluate("sqrtf", f, ')


def test_importing_it_imports_no_framework():
    code = "import sys, ulpscope; print({'numpy', 'torch', 'jax', 'cupy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]) == b"set()\n"


def test_the_hip_runtime_is_the_one_that_a_framework_has_loaded(tmp_path):
    runtime = tmp_path / "libamdhip64.so"
    subprocess.run(["cc", "-shared", "-xc", "/dev/null", "-o", runtime], check=True)
    code = ("import ctypes, sys; from ulpscope import _devices; ctypes.CDLL(sys.argv[1]); "
            "_devices.handle_of(_devices.Gpu(_devices.HIP, 0))")
    ended = subprocess.run([sys.executable, "-c", code, runtime], capture_output=True, text=True)
    assert f"{runtime}" in ended.stderr.splitlines()[-1]  # which lacks HIP's functions

"""What must hold for every framework, on every device."""
import numpy as np
import pytest

import ulpscope

NEAR_ONE = {"dtype": "f32", "range": (1, 1.0625), "max_ulp": 1}
SMALL_DTYPES = {"bf16": "bfloat16", "f16": "float16", "e4m3": "float8_e4m3fn",
                "e5m2": "float8_e5m2", "e4m3fnuz": "float8_e4m3fnuz", "e5m2fnuz": "float8_e5m2fnuz",
                "e2m1": "float4_e2m1fn", "e2m3": "float6_e2m3fn", "e3m2": "float6_e3m2fn"}


@pytest.mark.parametrize("name", ["float32", "float64"])
def test_the_framework_follows_from_the_call(place, name):
    options = {"dtype": place.dtype(name), "device": place.device, "range": (1, 4), "random": 10**5,
               "max_ulp": 2}
    for code in place.xp.sqrt, lambda x: place.xp.sqrt(x):
        result = ulpscope.run("sqrt", code, **options)
        assert (result.verdict, result.inputs, list(result)) == ("pass", 10**5, [place.name])
    assert ulpscope.run("sqrt", place.xp.log, **options).violations == 10**5


@pytest.mark.parametrize("format", SMALL_DTYPES)
def test_every_value_of_a_small_format_arrives_and_returns(place, format):
    dtype, single = place.dtype(SMALL_DTYPES[format]), place.dtype("float32")
    if dtype is None:
        with pytest.raises(ulpscope.WrongCall, match=format):  # the framework lacks it
            ulpscope.run("sqrt", print, dtype=format, **place.options)
        return
    options = {"max_ulp": 0.501, "ftz": place.name == "jax", **place.options}
    wider = ulpscope.run(f"{format}_to_f32", lambda x: place.cast(x, single), **options)
    assert wider, wider
    assert wider.inputs == {"bf16": 2**16, "f16": 2**16, "e2m1": 16, "e2m3": 64, "e3m2": 64}.get(
        format, 256)
    assert ulpscope.run("sqrt", lambda x: place.cast(place.xp.sqrt(place.cast(x, single)), dtype),
                        dtype=dtype, range=(0.5, 6), **options)
    assert not ulpscope.run("sqrt", lambda x: x, dtype=dtype, range=(0.5, 6), **options)


@pytest.mark.parametrize("name, target, span", [
    ("f32_to_f16", "float16", (1, 1.1)), ("f64_to_f32", "float32", (-9, 9)),
    ("i64_to_f64", "float64", (-2**62, 2**62)), ("f64_to_i64", "int64", (1, 1e18)),
    ("i32_to_f32", "float32", (-2**31, 2**31 - 1)), ("u32_to_f32", "float32", (0, 2**32 - 1))])
def test_conversions(place, name, target, span):
    def convert(x):
        return place.cast(x, place.dtype(target))

    right, wrong = ("zero", "up") if target == "int64" else ("nearest", "zero")
    options = {"range": span, "random": 10**4, "profile": "correctly-rounded", **place.options,
               "ftz": place.name in ("jax", "cupy")}  # they do flush
    assert ulpscope.run(name, convert, rounding=right, **options)
    assert not ulpscope.run(name, convert, rounding=wrong, **options)


def test_tf32_lies_in_a_float_and_e8m0_is_a_scale(place):
    options = {"max_ulp": 0.5, "range": (1, 4), **place.options}
    assert ulpscope.run("rint", place.xp.round, dtype="tf32", **options).misrounded == 0
    assert not ulpscope.run("sqrt", place.xp.sqrt, dtype="tf32", **options)  # it has too many bits
    if place.dtype("float8_e8m0fnu") is not None:
        options["range"] = (2**-100, 2**100)
        single = place.dtype("float32")
        scales = ulpscope.run("e8m0_to_f32", lambda x: place.cast(x, single), **options)
        assert (scales.verdict, scales.inputs) == ("pass", 201)


@pytest.mark.parametrize("name", ["complex64", "complex128"])
def test_complex_numbers_keep_their_signs_and_infinities(place, name):
    options = {"dtype": place.dtype(name), "max_ulp": 0.5, "edges": True, **place.options,
               "ftz": place.name in ("jax", "cupy")}
    assert ulpscope.run("conj", place.xp.conj, **options)
    assert ulpscope.run("imag", place.xp.imag, **options).misrounded == 0
    result = ulpscope.run("conj", lambda z: z, **options)
    assert [row["verdict"] for row in result.rows] == ["pass", "fail"]
    assert eval(result.replay, {"ulpscope": ulpscope, "f": lambda z: z}).verdict == "fail"
    power = ulpscope.evaluate("pow", lambda z, w: z**w, 1 + 2j, 2 + 0j, dtype=name, max_ulp=64,
                              **place.options)
    assert power and [float.fromhex(row["correct"]) for row in power.rows] == [-3, 4]
    with pytest.raises(TypeError, match="not .*complex"):
        ulpscope.run("conj", place.xp.real, **options)
    with pytest.raises(ulpscope.WrongCall, match="no function of complex"):
        ulpscope.run("cbrt", place.xp.conj, **options)


def test_a_defined_function(place):
    def mean(x, y):
        return (x + y) / 2

    options = {"dtype": "f32", "range": [(1, 2), (2, 3)], "random": 1000, "max_ulp": 0.5}
    assert ulpscope.run("mean", mean, define="mean(x, y) = (x + y) / 2", **options, **place.options)
    other = ulpscope.run("mean", mean, define=["of(x) = sqrt(x)", "mean(x, y) = of(x * y)"],
                         **options, **place.options)
    assert other.violations == 1000
    assert eval(other.replay).worst["correct"] == other.first_violation["correct"]


def test_arguments_may_be_changed_returned_or_kept(place):
    kept = []

    def in_place(x):
        x **= 0.5
        return x

    def overwrites(x):  # if we then read these inputs, the results would be right
        x *= 0
        x += 1
        return x

    def keeps(x):
        kept.append((x, place.to_numpy(x)[:9]))
        return place.xp.sqrt(x)

    codes = {"in place": in_place, "overwrites": overwrites, "same": lambda x: x, "keeps": keeps}
    result = ulpscope.run("sqrt", codes, **NEAR_ONE, **place.options)
    assert [row["verdict"] for row in result.rows] == ["pass", "fail", "fail", "pass"]
    ulpscope.run("exp", place.xp.exp, **NEAR_ONE, **place.options)
    assert all((place.to_numpy(x)[:9] == start).all() for x, start in kept)


@pytest.mark.parametrize("options", [{"random": 50000}, {"inputs": np.arange(1, 9000) / 4096},
                                     {"batch": 10000}, {"check": "monotonic"}])
def test_working_in_place_changes_no_row(place, options):
    def in_place(x):
        x += 1
        x /= 2
        return x

    options = {"dtype": "f32", "max_ulp": 2, **options,
               "range": None if "inputs" in options else (1, 1.01), **place.options}
    own, plain = (ulpscope.run("sqrt", code, **options).rows[0]
                  for code in (in_place, lambda x: (x + 1) / 2))
    fields = "violations", "checksum", "worst", "first_violation"
    assert [own[field] for field in fields] == [plain[field] for field in fields]
    assert 0 < own["violations"] < own["inputs"]  # the tangent is good only near 1


def test_callables_side_by_side_may_share_a_buffer(place):
    buffers = {}

    def into_buffer(code):
        if place.name == "jax":
            return code
        return lambda x: code(x, out=buffers.setdefault(len(x), place.xp.empty_like(x)))

    right, wrong = into_buffer(place.xp.sqrt), into_buffer(place.xp.exp)
    result = ulpscope.run("sqrt", {"a": wrong, "b": right, "c": wrong, "d": right}, **NEAR_ONE,
                          **place.options)
    assert [row["violations"] for row in result.rows] == [result.inputs, 0] * 2


def test_a_result_may_be_a_view_or_one_buffer_for_all_calls(place):
    buffers = {}

    def strided(x):
        return place.xp.stack([x, place.xp.sqrt(x)], 1)[:, 1]

    def unaligned(x):
        return place.xp.sqrt(place.xp.concatenate([x[:1], x]))[1:]

    def reuses(x):
        if place.name == "jax":
            return place.xp.sqrt(x)
        return place.xp.sqrt(x, out=buffers.setdefault(len(x), place.xp.empty_like(x)))

    def spoils_its_last(x):
        if place.name != "jax" and "last" in buffers:
            buffers["last"] *= 0
        buffers["last"] = place.xp.sqrt(x)
        return buffers["last"]

    for code in strided, unaligned, reuses, spoils_its_last:
        assert ulpscope.run("sqrt", code, threads=4, **NEAR_ONE, **place.options)


def test_a_stale_or_unwritten_result_fails(place):
    cache = {}
    for code in lambda x: cache.setdefault(len(x), place.xp.sqrt(x)), place.xp.empty_like:
        try:
            assert not ulpscope.run("sqrt", code, **NEAR_ONE, **place.options)
        except ulpscope.NotRun as error:
            assert "different results for the same input" in str(error)


def test_another_dtype_or_framework_is_an_error(place):
    with pytest.raises(TypeError, match="float64, not .*float32"):
        ulpscope.run("sqrt", lambda x: place.cast(x, place.dtype("float64")), **NEAR_ONE,
                     **place.options)
    if place.name != "numpy":
        with pytest.raises(TypeError, match="numpy.ndarray, not"):
            ulpscope.run("sqrt", place.to_numpy, **NEAR_ONE, **place.options)


@pytest.mark.parametrize("options, most", [({}, 4), ({"batch": 1000}, 2), ({"no_tails": True}, 3)])
def test_arrays_have_few_lengths_and_only_inputs_of_the_run(place, options, most):
    lengths = []

    def root(x):
        lengths.append(len(x))
        assert 1 <= x.min() and x.max() <= 1.4
        return place.xp.sqrt(x)

    span = (1, 1.001 if "batch" in options else 1.3)
    assert ulpscope.run("sqrtf", root, range=span, threads=2, **options, **place.options)
    assert len(set(lengths)) <= most
    assert max(lengths) == 1000 if "batch" in options else max(lengths) >= 2**18
    assert "no_tails" not in options or all(length % 4096 == 0 for length in lengths)


POSITIONS = {
    "tail of 2": lambda at, n: at >= n - n % 2,
    "tail of 16": lambda at, n: at >= n - n % 16,
    "tail of long arrays": lambda at, n: (at >= n - n % 1024) & (n > 1024),
    "last": lambda at, n: at == n - 1,
    "first": lambda at, n: at == 0,
    "lane": lambda at, n: at % 8 == 3,
    "far": lambda at, n: at >= 100000,
}


@pytest.mark.parametrize("name", POSITIONS)
def test_a_result_that_depends_on_its_position_fails_and_is_replayed(place, name):
    def root(x):
        right = place.xp.sqrt(x)
        return place.xp.where(POSITIONS[name](place.indices(x), len(x)), right * 1.001, right)

    result = ulpscope.run("sqrtf", root, range=(1, 1.25), max_ulp=1, threads=2, **place.options)
    assert (result.verdict, result.inputs) == ("fail", 2**21 + 1)
    assert name == "far" or "depend on the position" in str(result)
    assert eval(result.replay).verdict == "fail"


@pytest.mark.parametrize("inputs", [{"dtype": "f16"}, {"dtype": "f32", "random": 10}])
def test_a_fault_of_long_arrays_is_found_by_a_short_run(place, inputs):
    def root(x):
        right = place.xp.sqrt(x)
        return place.xp.where(place.indices(x) == 2**20 - 1, right * 2, right)

    result = ulpscope.run("sqrt", root, range=(1, 4), max_ulp=1, **inputs, **place.options)
    assert result.violations == 1 and "at index 1048575 of" in str(result)


def test_one_special_value_in_a_tail_is_one_violation(place):
    def root(x):
        in_tail = place.indices(x) >= len(x) - len(x) % 4
        return place.xp.where(in_tail & (x == np.inf), x - x, place.xp.sqrt(x))

    result = ulpscope.run("sqrtf", root, range=(3.3e38, np.inf), max_ulp=1, **place.options)
    assert result.violations == 1 and result.first_violation.args == (np.inf,)


@pytest.mark.parametrize("seed", range(4))
def test_lanes_that_differ_within_the_bound_pass(place, seed):
    """The pilot's largest error then need not come again in the sweep."""
    def root(x):
        right = place.xp.sqrt(x)
        return place.xp.where(place.indices(x) % 64 == seed, right * (1 + 2**-22 * x), right)

    result = ulpscope.run("sqrtf", root, range=(1, 1.02 + seed / 100), max_ulp=5, **place.options)
    assert result.verdict == "pass" and 2 < result.max_ulp < 5
    again = ulpscope.evaluate("sqrtf", root, result.worst.args, **place.options)
    assert again.ulp == result.max_ulp


def test_properties_and_search(place):
    def lopsided(x):
        return place.xp.where(x == -1.5, x + 0.5, place.xp.round(x))

    result = ulpscope.run("rintf", lopsided, range=(1.4, 1.6), check="symmetry", **place.options)
    assert result.violations == result.rows[0]["faults"]["asymmetric"] == 1
    assert 0.49 < ulpscope.search("sqrt", place.xp.sqrt, range=(1, 4), budget=2**16,
                                  **place.options).max_ulp < 1

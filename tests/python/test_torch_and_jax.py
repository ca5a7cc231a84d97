"""What is particular to PyTorch and to JAX."""
import functools

import numpy as np
import pytest

import ulpscope

NEAR_ONE = {"dtype": "f32", "range": (1, 1.0625), "max_ulp": 2}


@pytest.mark.only("torch")
def test_torch_modes_of_the_callers_thread_apply(place):
    torch = place.xp
    one = torch.ones(1, device=place.device, requires_grad=True)

    def root(x):
        assert not torch.is_grad_enabled()
        return torch.sqrt(x * one)

    for mode in torch.no_grad, torch.inference_mode:
        with mode():
            assert ulpscope.run("sqrt", root, **NEAR_ONE, **place.options)
    assert ulpscope.run("sqrt", lambda x: torch.sqrt(x * one), **NEAR_ONE, **place.options)
    assert ulpscope.run("tanh", torch.nn.Tanh(), device=place.device, **NEAR_ONE)
    for code in torch.Tensor.tanh_, functools.partial(torch.tanh):  # these too show their framework
        assert ulpscope.run("tanh", code, device=place.device, **NEAR_ONE)


@pytest.mark.only("torch")
def test_torch_compile_needs_few_graphs(place):
    torch, graphs = place.xp, []

    def backend(graph, inputs):
        graphs.append(graph)
        return graph.forward

    codes = {"eager": torch.sqrt, "counted": torch.compile(lambda x: x.sqrt(), backend=backend)}
    if place.device != "cpu":  # on a CPU, Inductor needs a C++ compiler and a long time
        codes["compiled"] = torch.compile(lambda x: x.sqrt())
    assert ulpscope.run("sqrt", codes, dtype=torch.float32, device=place.device, range=(1, 2))
    assert 1 <= len(graphs) <= 4


@pytest.mark.only("torch")
def test_torch_results_that_are_not_plain_memory(place):
    torch = place.xp

    def negated_lazily(x):
        return torch._neg_view(x.sqrt())

    assert not ulpscope.run("sqrt", negated_lazily, **NEAR_ONE, **place.options)
    assert ulpscope.run("sqrt", lambda x: torch._neg_view(-x.sqrt()), **NEAR_ONE, **place.options)
    with pytest.raises(ValueError, match="on meta"):
        ulpscope.run("sqrt", lambda x: x.to("meta"), **NEAR_ONE, **place.options)
    with pytest.raises(TypeError, match="not a plain"):
        ulpscope.run("sqrt", lambda x: x.to_sparse(), **NEAR_ONE, **place.options)


@pytest.mark.only("torch:cpu")
def test_flushing_in_the_callers_thread_is_the_callables_alone(place):
    options = {"range": (0, 2.0**-140), "max_ulp": 1, "batch": 1024}
    assert ulpscope.run("sqrtf", np.sqrt, **options)
    assert place.xp.set_flush_denormal(True)
    try:
        flushed = ulpscope.run("sqrtf", np.sqrt, **{**options, "range": "0:0x1p-140"})
        assert np.float32(2.0**-126) / np.float32(2) == 0
    finally:
        place.xp.set_flush_denormal(False)
    assert flushed.violations == 512 and flushed.rows[0]["flushes"]


@pytest.mark.only("jax")
def test_jax_compiles_for_few_lengths(place):
    import jax
    traces = []

    @jax.jit
    def root(x):
        traces.append(x.shape)
        return place.xp.sqrt(x)

    assert ulpscope.run("sqrt", root, dtype=np.float32, device=place.device, range=(1, 2))
    assert len(traces) <= 4
    assert ulpscope.run("sqrt", jax.jit(place.xp.sqrt, donate_argnums=0), device=place.device,
                        **NEAR_ONE)


@pytest.mark.only("jax")
def test_jax_without_64_bits_is_refused(place):
    import jax
    jax.config.update("jax_enable_x64", False)
    with pytest.raises(ulpscope.WrongCall, match="jax_enable_x64"):
        ulpscope.run("sqrt", place.xp.sqrt, dtype=np.float64, device=place.device)

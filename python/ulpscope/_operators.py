"""Answers the library's batches with the user's callables, in the user's thread."""
import contextlib
import ctypes
from collections.abc import Callable, Iterable
from typing import Any

from ._formats import COMPLEX_OF
from ._frameworks import Framework, Tensor, View
from ._library import Batch, Signature, WrongCall, library


class Operator:
    """A callable as one function, or as one result of a function that has two."""

    def __init__(self, code: Callable[..., Any], framework: Framework, signature: Signature,
                 needs_tuple: bool = False) -> None:
        self.code, self.framework, self.needs_tuple = code, framework, needs_tuple
        self.function: str = signature.function.decode()
        self.result_number: int = signature.result_number
        formats = [name.decode() for name in signature.arguments[:signature.argument_count]]
        self.dtypes = [framework.dtype(name) for name in formats]
        result = signature.result.decode()
        self.part = self.complex_dtype = None
        if signature.is_complex:
            self.part = {"re": "real", "im": "imag"}.get(self.function.partition(".")[2])
            if formats[0] not in COMPLEX_OF:
                raise WrongCall(f"no complex dtype has parts of {formats[0]}")
            self.complex_dtype = framework.dtype(COMPLEX_OF[formats[0]])
        self.result_dtype = self.complex_dtype if self.part else framework.dtype(result)

    def arguments(self, tensors: Iterable[Tensor]) -> list[Any]:
        framework = self.framework
        arrays = [framework.wrap(tensor, dtype) for tensor, dtype in zip(tensors, self.dtypes)]
        if self.complex_dtype is not None:
            arrays = [framework.complex(real, imaginary, self.complex_dtype)
                      for real, imaginary in zip(arrays[::2], arrays[1::2])]
        return arrays

    def __call__(self, arguments: list[Any], count: int) -> View:
        result = self._checked(self._chosen(self.code(*arguments)), count)
        view = self.framework.packed(getattr(result, self.part) if self.part else result)
        if not view.address:
            raise TypeError(f"{self.function}: the callable returned an array without memory")
        return view

    def _chosen(self, returned: Any) -> Any:
        if self.part is not None or "." not in self.function:
            return returned
        if isinstance(returned, tuple | list) and len(returned) == 2:
            return returned[self.result_number]
        if self.needs_tuple:
            raise TypeError(f"{self.function.partition('.')[0]} has two results: return both in a "
                            f"tuple, or name one, such as {self.function}")
        return returned

    def _checked(self, result: Any, count: int) -> Any:
        framework, start = self.framework, f"{self.function}: the callable returned"
        if not framework.is_array(result):
            kind = type(result)
            raise TypeError(f"{start} a {kind.__module__}.{kind.__qualname__}, not a plain "
                            f"{framework.array_type}. If it is for another framework, say so with "
                            "framework=")
        if result.dtype != self.result_dtype:
            raise TypeError(f"{start} the dtype {result.dtype}, not {self.result_dtype}. "
                            "Convert it there, if that is what is to be judged")
        if tuple(result.shape) != (count,):
            raise ValueError(f"{start} the shape {tuple(result.shape)}, not ({count},)")
        if not framework.is_here(result):
            raise ValueError(f"{start} an array on {framework.device_of(result)}, "
                             f"not on {framework.gpu or 'cpu'}")
        return result


def serve(calls: ctypes.c_void_p, operator_for: Callable[[Batch], Operator],
          show_progress: Callable[[float], object] | None = None) -> None:
    """Until the run ends, or an exception does. The caller then finishes `calls`."""
    seconds_between_signals = 0.1  # Python acts on Ctrl-C only between calls of the library
    c, batch = library(), Batch()
    entered: set[Framework] = set()
    lent: list[View] = []  # the results that another thread may still be reading
    with contextlib.ExitStack() as contexts:
        contexts.callback(c.ulpscope_calls_reclaim, calls)
        while c.ulpscope_calls_next(calls, seconds_between_signals, batch):
            if batch.count > 0:
                operator = operator_for(batch)
                if operator.framework not in entered:
                    entered.add(operator.framework)
                    contexts.enter_context(operator.framework.calling())
                arguments = operator.arguments([Tensor(c.ulpscope_calls_share(calls, argument))
                                                for argument in range(len(operator.dtypes))])
                on_gpu = operator.framework.gpu is not None
                if on_gpu:  # the callable may write over its last results
                    c.ulpscope_calls_reclaim(calls)
                    lent.clear()
                result = operator(arguments, batch.count)
                if on_gpu or operator.framework.is_unshared(result):
                    lent.append(result)
                    c.ulpscope_calls_lend(calls, result.address)
                    del lent[:-1]
                else:
                    c.ulpscope_calls_answer(calls, result.address)
                del arguments, result  # so that their memory can serve the next batch
            if show_progress is not None:
                show_progress(batch.progress)

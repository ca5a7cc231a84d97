"""Each framework's own version of a function, as an operator on its arrays."""
import importlib
import platform
import sys
import warnings
from collections.abc import Callable, Mapping
from typing import Any

from .._devices import handle_of
from .._frameworks import framework_named
from .._library import Signature
from .._operators import Operator
from . import names
from .names import Name

Code = Callable[..., Any]


class Absent(Exception):
    """The framework, or one of its functions, is not there. That is no failure."""


def _import(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if module != error.name and not module.startswith(f"{error.name}."):
            raise  # it is installed, and broken
        raise Absent(f"{sys.executable} has no module {error.name}") from None


def _resolve(name: Name) -> Code | None:
    module, _, attribute = name.path.rpartition(".")
    found: Code | None = getattr(_import(module), attribute, None)
    return found


class FrameworkProvider:
    """The eager functions of NumPy, SciPy or CuPy; and the base of the others."""
    arrays: str | None = None  # whose arrays it takes, if not its own
    # What the framework raises for a dtype that a function does not take.
    refusals: tuple[type[Exception], ...] = (TypeError, NotImplementedError)

    def __init__(self, name: str, platform_name: str, device: int) -> None:
        self.name = name
        package = name.partition("-")[0]
        self.module = _import(package)
        self.names: Mapping[str, Name] = getattr(names, package.upper())
        arrays = "numpy" if package == "scipy" else self.arrays or package
        _import(arrays)
        self.framework = framework_named(arrays, "cpu" if platform_name == "cpu" else device)
        place = str(self.framework.gpu or "cpu").partition(":")[0]
        if place != platform_name:
            raise Absent(f"this build of {arrays} runs on {place}, not on {platform_name}")
        handle_of(self.framework.gpu)  # which finds the compiler that a framework's wheel has

    def facts(self) -> dict[str, str]:
        return {"version": str(self.module.__version__), "python": platform.python_version(),
                "interpreter": sys.executable}

    def operator(self, operation: str, is_defined_by_user: bool, signature: Signature) -> Operator:
        """`operation` is empty for a conversion."""
        absent = f"{self.name} {self.module.__version__} has no {signature.function.decode()}"
        operator = Operator(lambda: None, self.framework, signature)
        formats = {signature.result, *signature.arguments[:signature.argument_count]}
        if b"tf32" in formats:  # whose arrays would be taken for binary32's
            raise Absent(absent)
        code = (self._cast(operator.result_dtype) if operation == "" else
                self._named(operation if operator.part is None else operation.partition(".")[0],
                            is_defined_by_user))
        if code is None:
            raise Absent(absent)
        dtypes = operator.dtypes
        if operator.complex_dtype is not None:
            dtypes = [operator.complex_dtype] * (len(dtypes) // 2)
        try:
            with self.framework.calling(), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                dtype = self._result_dtype(code, dtypes)
        except self.refusals as error:
            if not self._is_refusal(error):
                raise
            raise Absent(f"{absent}: {str(error).strip().splitlines()[0]}") from None
        if dtype != operator.result_dtype:
            raise Absent(f"{absent}: its result has the dtype {dtype}")
        operator.code = self._compiled(code, dtypes)
        return operator

    def _named(self, operation: str, is_defined_by_user: bool) -> Code | None:
        """A user's formula stands for the framework's function of the same name."""
        modules = dict.fromkeys(name.path.rpartition(".")[0] for name in self.names.values())
        candidates = ([Name(f"{module}.{operation}") for module in modules] if is_defined_by_user
                      else [self.names[operation]] if operation in self.names else [])
        for name in candidates:
            function = _resolve(name)
            if callable(function):
                return self._code_of(function, name)
        return None

    def _code_of(self, function: Code, name: Name) -> Code:
        keywords, part = dict(name.keywords), name.part

        def code(*arrays: Any) -> Any:
            result = function(*arrays, **keywords)
            return result if part is None else result[part]
        return code

    def _cast(self, dtype: Any) -> Code | None:
        return None if self.name == "scipy" else lambda array: array.astype(dtype)

    def _result_dtype(self, code: Code, dtypes: list[Any]) -> Any:
        return code(*(self.framework.module.ones(1, dtype) for dtype in dtypes)).dtype

    def _is_refusal(self, error: Exception) -> bool:
        return True

    def _compiled(self, code: Code, dtypes: list[Any]) -> Code:
        return code


class Torch(FrameworkProvider):
    refusals = (RuntimeError, TypeError)

    def _cast(self, dtype: Any) -> Code | None:
        return lambda tensor: tensor.to(dtype)

    def _call_on_any(self, code: Code, dtypes: list[Any], length: int) -> Any:
        device = "cpu" if self.framework.gpu is None else f"cuda:{self.framework.gpu.number}"
        return code(*(self.module.empty(length, dtype=dtype, device=device) for dtype in dtypes))

    def _result_dtype(self, code: Code, dtypes: list[Any]) -> Any:
        return self._call_on_any(code, dtypes, 1).dtype

    def _is_refusal(self, error: Exception) -> bool:
        """A fault of the GPU is a RuntimeError too."""
        return isinstance(error, TypeError | NotImplementedError) or any(
            words in str(error) for words in ("not implemented", "not supported", "only supports"))


class CompiledTorch(Torch):
    def _compiled(self, code: Code, dtypes: list[Any]) -> Code:
        """Past a limit of compilations for one code object, PyTorch would go back to eager calls in
        silence. So each function gets an object of its own, and with fullgraph that is an error."""
        def entry(*tensors: Any) -> Any:
            return code(*tensors)
        entry.__code__ = entry.__code__.replace(co_name=f"entry_{id(code)}")
        compiled: Code = self.module.compile(entry, fullgraph=True, dynamic=True, options={
            "triton.autotune_pointwise": False})  # which would compile it for each size of block
        # The block's size is chosen for the first length that it gets, in a run a short one.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*code generation for complex")  # from each worker
            self._call_on_any(compiled, dtypes, 1 << 20)
        return compiled


class Jax(FrameworkProvider):
    refusals = (TypeError, ValueError, NotImplementedError)

    def __init__(self, name: str, platform_name: str, device: int) -> None:
        _import("jax").config.update("jax_enable_x64", True)
        super().__init__(name, platform_name, device)

    def _result_dtype(self, code: Code, dtypes: list[Any]) -> Any:
        shapes = (self.module.ShapeDtypeStruct((1,), dtype) for dtype in dtypes)
        return self.module.eval_shape(code, *shapes).dtype


class CompiledJax(Jax):
    def _compiled(self, code: Code, dtypes: list[Any]) -> Code:
        compiled: Code = self.module.jit(code)
        return compiled


class Triton(FrameworkProvider):
    """Its functions take only binary32 and binary64, and its arrays are PyTorch's."""
    arrays = "torch"

    def operator(self, operation: str, is_defined_by_user: bool, signature: Signature) -> Operator:
        formats = {signature.result, *signature.arguments[:signature.argument_count]}
        if operation == "" or not formats <= {b"f32", b"f64", b"i32"}:
            raise Absent(f"triton has no {signature.function.decode()}")
        self._dtype = self.framework.dtype(signature.result.decode())
        return super().operator(operation, is_defined_by_user, signature)

    def _code_of(self, function: Code, name: Name) -> Code:
        kernels = importlib.import_module(".triton_kernel", __package__)
        code: Code = kernels.elementwise(name.path, self._dtype)
        return code

    def _result_dtype(self, code: Code, dtypes: list[Any]) -> Any:
        return self._dtype


PROVIDERS: dict[str, type[FrameworkProvider]] = {
    "torch": Torch, "torch-compiled": CompiledTorch, "jax": Jax, "jax-compiled": CompiledJax,
    "triton": Triton, "cupy": FrameworkProvider, "numpy": FrameworkProvider,
    "scipy": FrameworkProvider,
}

"""An adapter for each array framework: from the library's memory to its arrays, and back.

A framework is imported only when its adapter is made. No adapter needs a stream to call an
operator: the library hands out arguments that are complete, and waits for the whole device before
it reads a result.
"""
import contextlib
import ctypes
import functools
import importlib
import sys
from abc import ABC, abstractmethod
from typing import Any, ContextManager, NamedTuple

from ._devices import Gpu, parse_device
from ._formats import DTYPE_NAMES
from ._library import CUDA, HIP, NotRun, WrongCall


class _ManagedTensor(ctypes.Structure):
    """DLPack's DLManagedTensor."""
    _fields_ = [("data", ctypes.c_void_p), ("device_type", ctypes.c_int32),
                ("device_number", ctypes.c_int32), ("dimensions", ctypes.c_int32),
                ("type_code", ctypes.c_uint8), ("type_bits", ctypes.c_uint8),
                ("type_lanes", ctypes.c_uint16), ("shape", ctypes.POINTER(ctypes.c_int64)),
                ("strides", ctypes.c_void_p), ("byte_offset", ctypes.c_uint64),
                ("manager", ctypes.c_void_p), ("deleter", ctypes.PYFUNCTYPE(None, ctypes.c_void_p))]


_new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p,
                                 ctypes.c_void_p)(("PyCapsule_New", ctypes.pythonapi))
_CAPSULE_NAME = b"dltensor"  # a capsule keeps only a pointer to it


class Tensor:
    """Owns what ulpscope_calls_share() gave, until a framework takes it over by DLPack. NumPy keeps
    this object itself, since its from_dlpack() long gave only arrays that cannot be written."""

    def __init__(self, address: int | None) -> None:
        self._address = address
        if address is None:
            raise MemoryError
        self._tensor = _ManagedTensor.from_address(address)

    @property
    def __array_interface__(self) -> dict[str, object]:
        size = self._tensor.shape[0] * self._tensor.type_bits // 8
        return {"version": 3, "typestr": "|u1", "shape": (size,),
                "data": (self._tensor.data, False)}

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._tensor.device_type, self._tensor.device_number

    def __dlpack__(self, **ignored: object) -> object:
        address, self._address = self._address, None
        return _new_capsule(address, _CAPSULE_NAME, None)

    def __del__(self) -> None:
        if self._address is not None:
            self._tensor.deleter(self._address)


class View(NamedTuple):
    """An array's memory. Strides count elements. `owner` keeps the memory alive."""
    owner: Any
    address: int
    strides: tuple[int, ...]


_SAMPLE = View(object(), 0, ())
_ONLY_IN_A_VIEW = sys.getrefcount(_SAMPLE.owner)


def _packed_strides(shape: tuple[int, ...]) -> tuple[int, ...]:
    strides = [1] * len(shape)
    for axis in range(len(shape) - 1, 0, -1):
        strides[axis - 1] = strides[axis] * shape[axis]
    return tuple(strides)


def _element_strides(array: Any) -> tuple[int, ...]:
    if any(stride % array.itemsize for stride in array.strides):
        raise WrongCall("an array's strides are not whole elements")
    return tuple(stride // array.itemsize for stride in array.strides)


class Framework(ABC):
    """One framework on one device."""
    name: str
    array_type: str
    gpu: Gpu | None = None

    def __init__(self, device: object = None) -> None:
        self.module: Any = importlib.import_module(self.name)
        self.version: str = str(self.module.__version__)
        self._choose_device(*parse_device(device))

    @abstractmethod
    def _choose_device(self, on_gpu: bool | None, number: int | None) -> None: ...

    @abstractmethod
    def is_array(self, value: object) -> bool: ...

    @abstractmethod
    def wrap(self, tensor: Tensor, dtype: Any) -> Any:
        """As an array of this framework, without a copy."""

    @abstractmethod
    def view(self, array: Any) -> View: ...

    def packed(self, array: Any) -> View:
        return self.view(self.module.ascontiguousarray(array))

    @staticmethod
    def device_of(array: Any) -> object:
        return array.device

    def is_here(self, array: Any) -> bool:
        return True

    def is_unshared(self, view: View) -> bool:
        """Whether only the view can reach its memory, so that no later call can change that."""
        return False

    def dtype(self, format: str) -> Any:
        numpy = importlib.import_module("numpy")
        name = DTYPE_NAMES.get(format, format)
        home = numpy
        if name == "bfloat16" or "_" in name:
            try:
                home = importlib.import_module("ml_dtypes")
            except ImportError:
                raise WrongCall(f"{self.name} has {format} only with ml_dtypes") from None
        if not hasattr(home, name):
            raise WrongCall(f"{self.name} has no dtype for {format}")
        return numpy.dtype(getattr(home, name))

    def complex(self, real: Any, imaginary: Any, dtype: Any) -> Any:
        """With no arithmetic, which would spoil infinities and the signs of zeros."""
        whole = self.module.empty(real.shape, dtype)
        whole.real, whole.imag = real, imaginary
        return whole

    def calling(self) -> ContextManager[object]:
        """Around the calls of an operator."""
        return contextlib.nullcontext()

    def stream(self) -> int | None:
        """Where the framework queues its work at present."""
        return None


class NumPy(Framework):
    name, array_type = "numpy", "numpy.ndarray"

    def _choose_device(self, on_gpu: bool | None, number: int | None) -> None:
        if on_gpu:
            raise WrongCall("NumPy has no arrays on a GPU: name another framework")

    def is_array(self, value: object) -> bool:
        """A masked array's memory does not hold all its values."""
        masked = getattr(sys.modules.get("numpy.ma"), "MaskedArray", ())
        return isinstance(value, self.module.ndarray) and not isinstance(value, masked)

    def wrap(self, tensor: Tensor, dtype: Any) -> Any:
        return self.module.asarray(tensor).view(dtype)

    def view(self, array: Any) -> View:
        return View(array, array.ctypes.data, _element_strides(array))

    def is_unshared(self, view: View) -> bool:
        return bool(view.owner.flags.owndata) and sys.getrefcount(view.owner) == _ONLY_IN_A_VIEW

    @staticmethod
    def device_of(array: Any) -> object:
        return "cpu"

    def calling(self) -> ContextManager[object]:
        silence: ContextManager[object] = self.module.errstate(all="ignore")  # of log(-1) and such
        return silence


class CuPy(Framework):
    name, array_type = "cupy", "cupy.ndarray"

    def _choose_device(self, on_gpu: bool | None, number: int | None) -> None:
        if on_gpu is False:
            raise WrongCall("CuPy has no arrays on the CPU")
        cuda = self.module.cuda
        self._device = cuda.Device(number)
        self.gpu = Gpu(HIP if cuda.runtime.is_hip else CUDA, self._device.id)

    def is_array(self, value: object) -> bool:
        return isinstance(value, self.module.ndarray)

    def is_here(self, array: Any) -> bool:
        return bool(array.device.id == self._device.id)

    def dtype(self, format: str) -> Any:
        dtype = super().dtype(format)
        if DTYPE_NAMES[format].endswith("longdouble") or "_" in dtype.name:
            raise WrongCall(f"CuPy has no arithmetic in {format}")
        return dtype

    def wrap(self, tensor: Tensor, dtype: Any) -> Any:
        return self.module.from_dlpack(tensor)

    def view(self, array: Any) -> View:
        return View(array, array.data.ptr, _element_strides(array))

    def calling(self) -> ContextManager[object]:
        device: ContextManager[object] = self._device
        return device

    def stream(self) -> int | None:
        return int(self.module.cuda.get_current_stream(self._device.id).ptr)


class Torch(Framework):
    name, array_type = "torch", "torch.Tensor"

    def _choose_device(self, on_gpu: bool | None, number: int | None) -> None:
        torch = self.module
        self._device = torch.device("cpu")
        if on_gpu:
            if not torch.cuda.is_available():
                raise NotRun(f"PyTorch {self.version} finds no GPU")
            torch.cuda.init()
            self.gpu = Gpu(HIP if torch.version.hip else CUDA,
                           torch.cuda.current_device() if number is None else number)
            self._device = torch.device("cuda", self.gpu.number)

    def is_array(self, value: Any) -> bool:
        return isinstance(value, self.module.Tensor) and value.layout == self.module.strided

    def is_here(self, array: Any) -> bool:
        return bool(array.device == self._device)

    def dtype(self, format: str) -> Any:
        if not hasattr(self.module, DTYPE_NAMES.get(format, format)):
            raise WrongCall(f"PyTorch {self.version} has no dtype for {format}")
        return getattr(self.module, DTYPE_NAMES[format])

    def wrap(self, tensor: Tensor, dtype: Any) -> Any:
        array = self.module.from_dlpack(tensor.__dlpack__())
        return array if array.dtype == dtype else array.view(dtype)

    def view(self, array: Any) -> View:
        array = array.resolve_conj().resolve_neg()  # these are flags, not yet in the memory
        return View(array, array.data_ptr(), array.stride())

    def packed(self, array: Any) -> View:
        return self.view(array.contiguous())

    def complex(self, real: Any, imaginary: Any, dtype: Any) -> Any:
        return self.module.complex(real, imaginary)

    def calling(self) -> ContextManager[object]:
        device: ContextManager[object] = self.module.cuda.device(self._device) if self.gpu else \
            contextlib.nullcontext()
        return device

    def stream(self) -> int | None:
        return int(self.module.cuda.current_stream(self._device).cuda_stream) if self.gpu else None


class Jax(Framework):
    name, array_type = "jax", "jax.Array"

    def _choose_device(self, on_gpu: bool | None, number: int | None) -> None:
        self._dlpack: Any = importlib.import_module("jax.dlpack")
        try:
            devices = self.module.local_devices(
                backend=None if on_gpu is None else "gpu" if on_gpu else "cpu")
            self._device = devices[(number or 0) if on_gpu else 0]
        except (RuntimeError, IndexError) as error:
            raise NotRun(f"JAX {self.version} finds no such device: {error}") from None
        if self._device.platform == "gpu":
            self.gpu = Gpu(HIP if "rocm" in str(self._device) else CUDA,
                           self._device.local_hardware_id)
        elif self._device.platform != "cpu":
            raise NotRun(f"ulpscope cannot reach the memory of {self._device}")

    def is_array(self, value: object) -> bool:
        return isinstance(value, self.module.Array)

    def is_here(self, array: Any) -> bool:
        return bool(array.devices() == {self._device})

    @staticmethod
    def device_of(array: Any) -> object:
        if len(array.devices()) != 1:
            raise WrongCall("the array is spread over several devices")
        return next(iter(array.devices()))

    def dtype(self, format: str) -> Any:
        dtype = super().dtype(format)
        if dtype.name in ("float128", "complex256") or dtype.name.startswith("float6_"):
            raise WrongCall(f"JAX has no arrays of {format}")
        if self.module.dtypes.canonicalize_dtype(dtype) != dtype:
            raise WrongCall(f"JAX would make 32 bits of {dtype}: "
                            "first call jax.config.update('jax_enable_x64', True)")
        return dtype

    def wrap(self, tensor: Tensor, dtype: Any) -> Any:
        array = self._dlpack.from_dlpack(tensor)
        if dtype.name.startswith("float4_"):  # we have a byte for each, and XLA may pack them
            array = array.astype("uint4")
        return array if array.dtype == dtype else self.module.lax.bitcast_convert_type(array, dtype)

    def view(self, array: Any) -> View:
        if array.dtype.name.startswith("float4_"):
            array = self.module.lax.bitcast_convert_type(array, "uint4").astype("uint8")
        layout = getattr(getattr(array, "format", None), "layout", None)
        order = getattr(layout, "major_to_minor", None) or ()
        if list(order) != sorted(order):
            raise WrongCall("the array does not have XLA's default layout")
        array.block_until_ready()  # another thread may be yet to queue the work
        return View(array, array.unsafe_buffer_pointer(), _packed_strides(array.shape))

    def packed(self, array: Any) -> View:
        if array.dtype.name.startswith("float4_"):
            return self.view(array)
        return View(array, array.block_until_ready().unsafe_buffer_pointer(), (1,))

    def complex(self, real: Any, imaginary: Any, dtype: Any) -> Any:
        return self.module.lax.complex(real, imaginary)


FRAMEWORKS: dict[str, type[Framework]] = {"numpy": NumPy, "torch": Torch, "jax": Jax, "cupy": CuPy}
_PACKAGES = {**{name: name for name in FRAMEWORKS}, "jaxlib": "jax", "cupyx": "cupy"}


def framework_named(name: str, device: object = None) -> Framework:
    if name not in FRAMEWORKS:
        raise WrongCall(f"the framework is one of {', '.join(FRAMEWORKS)}, not {name!r}")
    return FRAMEWORKS[name](device)


def home_of(value: object) -> str | None:
    """The framework that a function, a dtype or an array belongs to, if it shows one."""
    while isinstance(value, functools.partial):
        value = value.func
    for owner in (value, getattr(value, "__objclass__", None), *type(value).__mro__):
        package = str(getattr(owner, "__module__", "")).partition(".")[0]
        if package in _PACKAGES:
            return _PACKAGES[package]
    return None

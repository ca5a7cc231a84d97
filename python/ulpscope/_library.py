"""The C library, as ulpscope.h declares it, and the program."""
import ctypes
import functools
import os
from ctypes import (POINTER, Structure, c_char, c_char_p, c_double, c_int, c_int64, c_uint,
                    c_uint64, c_void_p)
from pathlib import Path

PASS, FAIL, WRONG_CALL, NOT_RUN = range(4)
CUDA, HIP = 1, 2
MAX_ARGUMENTS = MAX_DIMENSIONS = 8

LIBRARY_NAME = "libulpscope-python.so"


class WrongCall(ValueError):
    """The function, an option or an array was refused, as with the program's status 2."""


class NotRun(RuntimeError):
    """The test could not be made, as with the program's status 3."""


class Message(Structure):
    _fields_ = [("text", c_char * 1024)]

    def __str__(self) -> str:
        return bytes(self.text).decode(errors="replace")


class Signature(Structure):
    _fields_ = [("function", c_char_p), ("result_number", c_int), ("is_complex", c_int),
                ("argument_count", c_int), ("arguments", c_char_p * MAX_ARGUMENTS),
                ("result", c_char_p)]


class NamedProvider(Structure):
    _fields_ = [("name", c_char_p), ("facts", POINTER(c_char_p))]


class Batch(Structure):
    _fields_ = [("progress", c_double), ("count", c_uint64), ("provider", c_int),
                ("signature", Signature), ("arguments", c_void_p * MAX_ARGUMENTS)]


class Array(Structure):
    _fields_ = [("data", c_void_p), ("type", c_int), ("dimensions", c_int),
                ("shape", c_int64 * MAX_DIMENSIONS), ("strides", c_int64 * MAX_DIMENSIONS)]


class Check(Structure):
    _fields_ = [("kind", c_int), ("flags", c_uint), ("rtol", c_double), ("atol", c_double),
                ("tol", c_double), ("steps", c_uint64)]


class Element(Structure):
    _fields_ = [("coordinates", c_int64 * MAX_DIMENSIONS), ("expected", c_double * 2),
                ("actual", c_double * 2), ("expected_bits", c_uint64 * 2),
                ("actual_bits", c_uint64 * 2), ("error", c_double)]


class Answer(Structure):
    _fields_ = [("status", c_int), ("elements", c_uint64), ("mismatches", c_uint64),
                ("warnings", c_uint64), ("first", Element), ("worst", Element),
                ("multiple", c_double), ("least_tolerance", c_double), ("message", Message)]


class Data(Structure):
    _fields_ = [("kind", c_int), ("seed", c_uint64), ("low", c_double), ("high", c_double),
                ("products", c_uint64), ("accumulator", c_int)]


_HANDLE, _WHY, _ARRAY = POINTER(c_void_p), POINTER(Message), POINTER(Array)

# The type of each function's result, and then those of its arguments.
_PROTOTYPES: dict[str, list[type | None]] = {
    "version": [c_char_p],
    "device_open_numbered": [c_int, c_int, c_int, _HANDLE, _WHY],
    "device_wait": [c_int, c_void_p, _WHY],
    "compare": [c_int, _ARRAY, _ARRAY, POINTER(Check), POINTER(Answer)],
    "compare_on": [c_int, c_void_p, c_void_p, _ARRAY, _ARRAY, POINTER(Check), POINTER(Answer)],
    "fill": [c_int, _ARRAY, POINTER(Data), _WHY],
    "fill_on": [c_int, c_void_p, c_void_p, _ARRAY, POINTER(Data), _WHY],
    "run_new": [c_int, c_char_p, c_char_p, _HANDLE, _WHY],
    "search_new": [c_int, c_char_p, c_char_p, _HANDLE, _WHY],
    "eval_new": [c_int, c_char_p, POINTER(c_char_p), c_int, c_char_p, _HANDLE, _WHY],
    "is_option": [c_int, c_char_p],
    "run_free": [None, c_void_p],
    "run_signature": [c_int, c_void_p, c_int, POINTER(Signature)],
    "run_start": [c_int, c_void_p, c_void_p, POINTER(NamedProvider), c_int, _HANDLE, _WHY],
    "calls_next": [c_int, c_void_p, c_double, POINTER(Batch)],
    "calls_share": [c_void_p, c_void_p, c_int],
    "calls_answer": [None, c_void_p, c_void_p],
    "calls_lend": [None, c_void_p, c_void_p],
    "calls_reclaim": [None, c_void_p],
    "calls_finish": [c_int, c_void_p],
    "run_summary": [c_char_p, c_void_p],
    "run_json": [c_char_p, c_void_p],
}


def _place(installed: str, built: str) -> Path:
    """A file of the installed package; in a checkout, of $ULPSCOPE_BUILD or else of build/."""
    package = Path(__file__).resolve().parent
    if (package / "_native").is_dir():
        return package / "_native" / installed
    return Path(os.environ.get("ULPSCOPE_BUILD") or package.parents[1] / "build").resolve() / built


def program() -> Path:
    return _place("bin/ulpscope", "ulpscope")


@functools.cache
def library() -> ctypes.CDLL:
    path = _place(f"lib/ulpscope/{LIBRARY_NAME}", LIBRARY_NAME)
    try:
        loaded = ctypes.CDLL(str(path))
    except OSError as error:
        advice = ("It needs MPFR 4.2, GMP and Jansson: on Debian, "
                  "apt-get install libmpfr6 libjansson4" if path.exists()
                  else "Build the checkout, or install it with pip")
        raise ImportError(f"ulpscope cannot load its library: {error}. {advice}") from None
    for name, (result, *arguments) in _PROTOTYPES.items():
        function = getattr(loaded, "ulpscope_" + name)
        function.restype, function.argtypes = result, arguments
    return loaded


def encoded(text: str) -> bytes:
    if "\0" in text:  # C would read only the start
        raise WrongCall(f"{text!r} has a null character")
    return os.fsencode(text)


def check(status: int, why: object) -> None:
    """Raises the exception for a status that is no verdict."""
    if status not in (PASS, FAIL):
        raise (WrongCall if status == WRONG_CALL else NotRun)(str(why))

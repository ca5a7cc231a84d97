"""Keywords as the command line's options. The library checks their names and values."""
import math
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ._library import WrongCall


def number_words(value: Any) -> list[str]:
    """A number, exactly, as `ulpscope eval` reads it. A complex one is two words."""
    if isinstance(value, str):
        return [value]
    if isinstance(value, numbers.Real) and value != value:  # its own text would lack the sign
        return ["-nan" if math.copysign(1, value) < 0 else "nan"]
    if type(value).__name__ in ("longdouble", "float128"):  # item() may round it
        if not 0 < abs(value) < float("inf"):
            return [str(value)]
        numerator, denominator = value.as_integer_ratio()
        zeros = (numerator & -numerator).bit_length() - 1
        return [f"{numerator >> zeros:#x}p{zeros + 1 - denominator.bit_length()}"]
    if isinstance(value, numbers.Complex) and not isinstance(value, numbers.Real):
        return number_words(value.real) + number_words(value.imag)
    if hasattr(value, "item"):
        return number_words(value.item())
    if isinstance(value, int):
        return [str(int(value))]
    if isinstance(value, float):
        return [value.hex()]
    raise WrongCall(f"expected a number or its text, not {value!r}")


def _word(value: Any) -> str:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, float) and value.is_integer() and 0 < value < 2**64:
        return str(int(value))  # 1e6 is also a count
    return str(value)


def _is_several(value: object) -> bool:
    return isinstance(value, list | tuple | set | frozenset)


def _range_word(bounds: Any) -> str:
    if isinstance(bounds, str):
        return bounds
    if not isinstance(bounds, list | tuple) or len(bounds) != 2:
        raise WrongCall(f"a range is (low, high), not {bounds!r}")
    return ":".join(str(end) if isinstance(end, float) else number_words(end)[0] for end in bounds)


def _values(name: str, value: Any) -> Iterable[str]:
    """One for each time that the option is given."""
    if name == "range":
        several = _is_several(value) and all(_is_several(one) or ":" in str(one) for one in value)
        return map(_range_word, value if several and value else [value])
    if name == "define":
        return map(str, value if _is_several(value) else [value])
    return [",".join(map(_word, value)) if _is_several(value) else _word(value)]


def option_words(options: Mapping[str, Any], is_known: Callable[[str], object]) -> list[str]:
    """None and False leave an option out. An unknown one stays in, to be refused like any other."""
    words = []
    for name, value in options.items():
        option = "--" + name.replace("_", "-")
        value = None if name == "check" and _is_several(value) and not value else value
        if value is not None and type(value).__name__ not in ("bool", "bool_"):  # NumPy's too
            words += [f"{option}={word}" for word in _values(name, value)]
        elif value or not is_known(option):
            words.append(option)
    return words


def input_lines(inputs: Any) -> str:
    """A file for --inputs, from numbers or from rows of arguments."""
    is_extended = str(getattr(inputs, "dtype", "")) in ("float128", "complex256")
    rows = inputs.tolist() if hasattr(inputs, "tolist") and not is_extended else inputs
    lines = []
    for row in rows:
        values = row if _is_several(row) or len(getattr(row, "shape", ())) > 0 else [row]
        lines.append(" ".join(word for value in values for word in number_words(value)) + "\n")
    return "".join(lines)

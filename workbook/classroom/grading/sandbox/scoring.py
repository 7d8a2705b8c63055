"""What a test's last value is worth."""

import doctest
import enum
import numbers
import sys
from decimal import Decimal
from typing import Any

import numpy as np


def worth(value: Any, points: float) -> float | None:
    """The points that a test earns by ending in `value`; None for a number out of range."""
    if isinstance(value, np.ndarray) and (value.dtype == bool or value.ndim == 0):
        value = value.all() if value.dtype == bool else value.item()
    sympy = sys.modules.get("sympy")
    if sympy and isinstance(value, sympy.logic.boolalg.BooleanAtom):
        value = bool(value)
    if isinstance(value, bool | np.bool_):
        return points if value else 0
    # unittest, doctest and pytest return their failures instead of raising them.
    if type(value).__module__.startswith("unittest."):
        result = getattr(value, "result", value)
        return points if getattr(result, "wasSuccessful", lambda: True)() else 0
    if isinstance(value, doctest.TestResults):
        return 0 if value.failed else points
    if isinstance(value, enum.IntEnum) and type(value).__name__ == "ExitCode":
        return 0 if value else points
    if isinstance(value, numbers.Real | Decimal) or (sympy and isinstance(value, sympy.Number)):
        number = float(value)
        # Shares of a mark, summed in floating point, can exceed it by a rounding error.
        return min(number, points) if 0 <= number <= points + 1e-9 else None
    return points

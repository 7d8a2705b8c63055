"""Exact real numbers of any size: square roots, ceilings, logarithms and huge powers.

SymPy is imported where it is needed, since that takes longer than the rest of a first cell.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cmp_to_key, total_ordering
from typing import Any

from course_lib.numbers import rational

Exact = Any  # an int, a Fraction or a SymPy number
Roots = list[tuple[Exact, int]]  # pairs (c, n) that stand for the sum of all c sqrt(n)
_MOST_DIGITS_EXPANDED = 1000
_MOST_DIGITS_SHOWN = 12


def exact(value: Any, name: str) -> Exact:
    """An int or a fraction where possible. SymPy's irrationals, such as sqrt(2), stay exact."""
    if getattr(value, "is_irrational", False) and value.is_number:
        return value
    number = rational(value, name)
    return number.numerator if number.denominator == 1 else number


def tidy(number: Exact) -> Exact:
    """Multiply out, so that irrational expressions do not nest deeper with every layer."""
    return number if isinstance(number, int | Fraction) else number.expand()


def symbolic(number: Exact) -> Exact:
    """`number` as a SymPy number."""
    import sympy

    return sympy.Integer(number) if type(number) is int else sympy.sympify(number, strict=True)


def sum_of_roots(terms: Roots) -> Exact:
    """The sum as a SymPy number."""
    import sympy

    if not all(isinstance(c, int | Fraction) for c, _ in terms):
        return sympy.expand(sum(c * sympy.sqrt(n) for c, n in terms))
    # Writing out SymPy's canonical form is many times quicker than letting it find that form.
    collected: dict[int, Exact] = {}
    for c, n in terms:
        outside, inside, _ = _root(n)
        collected[inside] = collected.get(inside, 0) + c * outside
    rational_part = collected.pop(1, 0)
    parts = [
        _root(n)[2] if c == 1 else sympy.Mul._from_args((symbolic(c), _root(n)[2]), True)
        for n, c in collected.items()
        if c
    ]
    parts.sort(key=cmp_to_key(sympy.Basic.compare))
    return sympy.Add._from_args((symbolic(rational_part), *parts)[not rational_part :], True)


@cache
def _root(n: int) -> tuple[int, int, Exact]:
    """sqrt(12) as (2, 3, sqrt(3))."""
    import sympy

    outside, root = sympy.sqrt(n).as_coeff_Mul()
    return int(outside), n // int(outside) ** 2, root


def ceiling(number: Exact) -> int:
    """The least integer that is at least `number`, with no rounding on the way."""
    number = symbolic(number).expand()
    p, root = number.as_coeff_Add()
    if root == 0:
        return int(-(-p.p // p.q))
    square = (root * p.q) ** 2
    if square.is_Rational:  # p + q sqrt(n), where an integer square root settles it
        below = math.isqrt(square.p // square.q)
        return int((p.p + (below if root > 0 else -below - 1)) // p.q + 1)
    estimate = int(number.evalf(20 + max(0, int(log(abs(number))))))
    return estimate + int((number - estimate).evalf(30, maxn=10_000, chop=True).ceiling())


def log(number: Exact) -> float:
    """The natural logarithm of a positive number, even one that no float can hold."""
    import sympy

    return float(sympy.log(symbolic(number), evaluate=False).evalf(20))


def is_short(number: Exact) -> bool:
    """Whether the exact form is short enough to read."""
    import sympy

    parts = symbolic(number).atoms(sympy.Rational)
    return all(max(abs(part.p), part.q) < 10**_MOST_DIGITS_SHOWN for part in parts)


def text(number: Exact) -> str:
    """The exact form if it is short, else four digits."""
    if isinstance(number, Power):
        return repr(number)
    return str(number) if is_short(number) else f"≈{symbolic(number).evalf(4)!s}"


def latex(number: Exact) -> str:
    """As `text`, typeset."""
    import sympy

    if isinstance(number, Power):
        return number.latex()
    if is_short(number):
        return str(sympy.latex(symbolic(number)))
    return r"\approx " + str(sympy.latex(symbolic(number).evalf(4)))


def power(base: Exact, exponent: int) -> "Exact | Power":
    """base ** exponent, multiplied out unless that takes more than a thousand digits."""
    import sympy

    parts = symbolic(base).atoms(sympy.Rational)
    digits = max((math.log10(max(abs(part.p), part.q)) for part in parts), default=1)
    if exponent * digits > _MOST_DIGITS_EXPANDED:
        return Power(base, exponent)
    result: Exact = 1
    for bit in f"{exponent:b}":  # repeated squaring keeps sums of roots short
        result = tidy(result * result * (base if bit == "1" else 1))
    return result


@total_ordering
@dataclass(frozen=True, eq=False)
class Power:
    """A power too long to multiply out. It prints, and compares with numbers."""

    base: Exact
    exponent: int

    @property
    def log(self) -> float:
        return self.exponent * log(self.base)

    def _compare(self, other: Any) -> int:
        if isinstance(other, Power) and other.exponent == self.exponent:
            return _sign(self.base - other.base)
        if not isinstance(other, Power) and (other <= 0 or other == math.inf):
            return 1 if other <= 0 else -1
        theirs = other if isinstance(other, Power) else Power(exact(other, "the other number"), 1)
        if not math.isclose(self.log, theirs.log, rel_tol=1e-12):
            return 1 if self.log > theirs.log else -1
        common = math.gcd(self.exponent, theirs.exponent)
        ours, others = (side.base ** (side.exponent // common) for side in (self, theirs))
        return _sign(ours - others)

    def __eq__(self, other: object) -> bool:
        is_number = isinstance(other, Power) or hasattr(other, "__float__")
        return is_number and self._compare(other) == 0

    def __lt__(self, other: Any) -> bool:
        return self._compare(other) < 0

    def __float__(self) -> float:
        if self.log > 709:
            raise OverflowError(f"{self} is too large for a float: use its .log")
        return math.exp(self.log)

    def __repr__(self) -> str:
        return f"({text(self.base)})**{self.exponent} ≈ 10**{self.log / math.log(10):.2f}"

    def latex(self) -> str:
        size = f"{self.log / math.log(10):.2f}"
        return rf"\left({latex(self.base)}\right)^{{{self.exponent}}} \approx 10^{{{size}}}"

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"


def _sign(number: Exact) -> int:
    return bool(ceiling(number) > 0) - bool(ceiling(-number) > 0)

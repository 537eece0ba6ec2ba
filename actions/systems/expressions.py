"""Arithmetic over columns. It is parsed and walked here, so a description can run no code."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np

LONGEST = 500
QUOTED_NAME = re.compile(r"`([^`]+)`")
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.Not: np.logical_not,
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
FUNCTIONS: dict[tuple[str, int], Callable[..., Any]] = {
    ("abs", 1): np.abs,
    ("exp", 1): np.exp,
    ("log", 1): np.log,
    ("log1p", 1): np.log1p,
    ("sqrt", 1): np.sqrt,
    ("min", 2): np.minimum,
    ("max", 2): np.maximum,
    ("round", 1): np.round,
    ("round", 2): lambda values, decimals: np.round(values, int(decimals)),
}
Columns = Mapping[str, Any]
Step = Callable[[Columns], Any]


class BadExpression(ValueError):
    pass


class Expression:
    """A name with spaces or signs in it goes between backticks."""

    def __init__(self, text: str) -> None:
        if len(text) > LONGEST:
            raise BadExpression(f"an expression can have at most {LONGEST} characters")
        self.names: list[str] = []
        self._quoted = {f"_quoted_{at}_": name for at, name in enumerate(dict.fromkeys(QUOTED_NAME.findall(text)))}
        stand_ins = {name: stand_in for stand_in, name in self._quoted.items()}
        try:
            tree = ast.parse(QUOTED_NAME.sub(lambda found: stand_ins[found[1]], text).strip(), mode="eval")
            self._compute = self._step(tree.body)
        except (SyntaxError, RecursionError, OverflowError):
            raise BadExpression(f"{text!r} is no expression. Put a name with spaces between `backticks`") from None
        if not self.names:
            raise BadExpression(f"{text!r} names no column")

    def __call__(self, columns: Columns) -> Any:
        """As floats, with NaN where there is no finite result."""
        try:
            with np.errstate(all="ignore"):
                result = np.asarray(self._compute(columns), float)
        except (TypeError, ValueError):
            raise BadExpression("it does arithmetic on something that is not a number") from None
        return np.where(np.isfinite(result), result, np.nan)

    def _step(self, node: ast.expr) -> Step:
        match node:
            case ast.Name(id=written):
                name = self._quoted.get(written, written)
                self.names += [name] * (name not in self.names)
                return lambda columns: _operand(columns[name])
            case ast.Constant(value=str() | int() | float() as value):
                constant = value if isinstance(value, str) else np.float64(value)
                return lambda _: constant
            case (
                ast.BinOp(op=sign, left=left, right=right) | ast.Compare(ops=[sign], left=left, comparators=[right])
            ) if type(sign) in OPERATORS:
                return self._applied(OPERATORS[type(sign)], [left, right])
            case ast.UnaryOp(op=prefix, operand=operand) if type(prefix) in OPERATORS:
                return self._applied(OPERATORS[type(prefix)], [operand])
            case ast.BoolOp(op=joint, values=values):
                return self._applied(lambda *all_of: reduce(OPERATORS[type(joint)], all_of), values)
            case ast.Call(func=ast.Name(id=called), args=given, keywords=[]) if (called, len(given)) in FUNCTIONS:
                return self._applied(FUNCTIONS[called, len(given)], given)
        functions = ", ".join(dict.fromkeys(name for name, _ in FUNCTIONS))
        raise BadExpression(f"{ast.unparse(node)!r} is not allowed. Use + - * / % **, comparisons, and {functions}")

    def _applied(self, function: Callable[..., Any], operands: list[ast.expr]) -> Step:
        steps = [self._step(operand) for operand in operands]
        return lambda columns: function(*(step(columns) for step in steps))


def inlined(text: str, derived: Mapping[str, str]) -> str:
    """With each derived column replaced by its own expression, unrounded: what must not rise stays so if rounded."""

    def replaced(found: re.Match[str]) -> str:
        name = found[0].strip("`")
        if name not in derived:
            return found[0]
        rounded = re.fullmatch(r"round\((.*), *\d+\)", derived[name].strip())
        formula = rounded[1] if rounded and "round(" not in rounded[1] else derived[name]
        return f"({inlined(formula, derived)})"

    return re.sub(r"""`[^`]+`|'[^']*'|"[^"]*"|\b[^\W\d]\w*\b(?!\s*\()""", replaced, text)


def _operand(column: Any) -> Any:
    """Whole numbers become floats, which do not overflow."""
    values = np.asarray(np.nan if column is None else column)
    return values.astype(float) if values.dtype.kind in "iub" else values

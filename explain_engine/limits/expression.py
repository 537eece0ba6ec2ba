"""Arithmetic over columns. It is parsed and walked here, so an expression can run no code."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

LONGEST = 500
QUOTED_NAME = re.compile(r"`([^`]+)`")
TEXT_OR_CONNECTIVE = re.compile(r"""'[^']*'|"[^"]*"|[&|]""")
CONNECTIVES = {"&": " and ", "|": " or "}
"""As in pandas, they bind less tightly than a comparison."""
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
    ast.UAdd: lambda values: values,
    # As in pandas, the negative of a truth value is its opposite.
    ast.USub: lambda values: np.logical_not(values) if values.dtype == bool else np.negative(values),
    ast.Invert: np.logical_not,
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
NUMPY_FUNCTIONS = (
    "abs ceil floor round sqrt exp expm1 log log10 log1p "
    "sin cos tan sinh cosh tanh arcsin arccos arctan arcsinh arccosh arctanh"
)
FUNCTIONS: dict[tuple[str, int], Callable[..., Any]] = {
    ("min", 2): np.minimum,
    ("max", 2): np.maximum,
    **{(name, 1): getattr(np, name) for name in NUMPY_FUNCTIONS.split()},
    ("round", 2): lambda values, decimals: np.round(values, int(decimals)),
    ("arctan2", 2): np.arctan2,
}
"""By name and number of arguments."""
SERIES_METHODS = (
    "abs round clip fillna isna isnull notna notnull between isin where mask replace astype "
    "add sub mul div truediv floordiv mod pow radd rsub rmul rdiv rtruediv rfloordiv rmod rpow eq ne lt le gt ge"
)
"""Those whose result for a row depends on that row alone."""

Columns = Mapping[str, Any]
Step = Callable[[Columns], Any]


class BadExpression(ValueError):
    """A text is no expression, or cannot be computed from the columns given."""


class Expression:
    """A formula over columns. A name with spaces or signs in it goes between backticks."""

    def __init__(self, text: str, longest: int | None = LONGEST) -> None:
        if longest is not None and len(text) > longest:
            raise BadExpression(f"an expression can have at most {longest} characters")
        self.names: list[str] = []
        self.has_text = False
        """Whether it has a text in quotation marks, such as a level."""
        self._quoted = {f"_quoted_{at}_": name for at, name in enumerate(dict.fromkeys(QUOTED_NAME.findall(text)))}
        stand_ins = {name: stand_in for stand_in, name in self._quoted.items()}
        source = QUOTED_NAME.sub(lambda found: stand_ins[found[1]], text)
        source = TEXT_OR_CONNECTIVE.sub(lambda found: CONNECTIVES.get(found[0], found[0]), source)
        try:
            self._compute = self._step(ast.parse(source.strip(), mode="eval").body)
        except (SyntaxError, RecursionError, OverflowError):
            raise BadExpression(f"{text!r} is no expression. Put a name with spaces between `backticks`") from None
        if not self.names:
            raise BadExpression(f"{text!r} names no column")

    def __call__(self, columns: Columns) -> Any:
        """Compute it as floats, with NaN where there is no finite result. A column may be a single value."""
        result = self.with_infinities(columns)
        return np.where(np.isfinite(result), result, np.nan)

    def with_infinities(self, columns: Columns) -> Any:
        """Compute it as floats, where a division by zero is infinite."""
        try:
            with np.errstate(all="ignore"):
                return np.asarray(self._compute(columns), float)
        except (TypeError, ValueError, AttributeError, OverflowError):
            raise BadExpression("it does arithmetic on something that is not a number") from None

    def _step(self, node: ast.expr) -> Step:
        match node:
            case ast.Name(id=written):
                name = self._quoted.get(written, written)
                if name not in self.names:
                    self.names.append(name)
                return lambda columns: _operand(columns[name])
            case ast.Constant(value=str() as text):
                self.has_text = True
                return lambda _: text
            case ast.Constant(value=int() | float() as value):
                number = np.float64(value)
                return lambda _: number
            case ast.BinOp(op=sign, left=left, right=right) if type(sign) in OPERATORS:
                return self._applied(OPERATORS[type(sign)], [left, right])
            case ast.UnaryOp(op=prefix, operand=operand):
                return self._applied(OPERATORS[type(prefix)], [operand])
            case ast.BoolOp(op=joint, values=values):
                return self._applied(lambda *all_of: reduce(OPERATORS[type(joint)], all_of), values)
            case ast.Compare(left=left, ops=signs, comparators=[_, _, *_] as others):
                pairs = zip(signs, pairwise([left, *others]), strict=True)
                return self._step(ast.BoolOp(ast.And(), [ast.Compare(a, [one], [b]) for one, (a, b) in pairs]))
            case (
                ast.Compare(left=item, ops=[test], comparators=[ast.List(elts=members) | ast.Tuple(elts=members)])
                | ast.Compare(left=ast.List(elts=members) | ast.Tuple(elts=members), ops=[test], comparators=[item])
            ) if isinstance(test, ast.In | ast.Eq | ast.NotIn | ast.NotEq):
                wanted = isinstance(test, ast.In | ast.Eq)
                return self._applied(lambda *given: _is_among(*given) == wanted, [item, *members])
            case ast.Compare(left=left, ops=[test], comparators=[right]) if type(test) in OPERATORS:
                return self._applied(OPERATORS[type(test)], [left, right])
            case ast.Call(func=ast.Name(id=called), args=given, keywords=[]) if (called, len(given)) in FUNCTIONS:
                return self._applied(FUNCTIONS[called, len(given)], given)
            case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method in SERIES_METHODS.split():
                return self._method(owner, method, node)
        raise BadExpression(
            f"{ast.unparse(node)!r} is not allowed. "
            "Use + - * / % **, comparisons, and functions such as abs, exp, log, log1p, sqrt, min, max, round"
        )

    def _applied(self, function: Callable[..., Any], operands: list[ast.expr]) -> Step:
        steps = [self._step(operand) for operand in operands]
        return lambda columns: function(*(step(columns) for step in steps))

    def _method(self, owner: ast.expr, method: str, call: ast.Call) -> Step:
        """Build the step for a call such as `debt.clip(lower=1)`."""
        if any(one.arg in (None, "inplace") for one in call.keywords):
            raise BadExpression(f"{ast.unparse(call)!r} is not allowed. It may only compute a new value")
        column = self._step(owner)
        arguments = [self._argument(one, column) for one in call.args]
        keywords = {str(one.arg): self._argument(one.value, column) for one in call.keywords}

        def compute(columns: Columns) -> Any:
            values = column(columns)
            result = getattr(pd.Series(np.atleast_1d(values)), method)(
                *(step(columns) for step in arguments), **{name: step(columns) for name, step in keywords.items()}
            )
            return result.to_numpy().reshape(np.shape(values))

        return compute

    def _argument(self, node: ast.expr, column: Step) -> Step:
        """Build the step for a method's argument. A literal keeps its type, since `round` takes no 2.0."""
        try:
            literal = ast.literal_eval(node)
        except (ValueError, TypeError):
            step = self._step(node)
            return lambda columns: pd.Series(np.broadcast_to(step(columns), np.size(column(columns))))
        return lambda _: literal


def _operand(column: Any) -> Any:
    """Make an array of a column. Whole numbers become floats, which do not overflow."""
    values = np.asarray(np.nan if column is None else column)
    return values.astype(float) if values.dtype.kind in "iub" else values


def _is_among(values: Any, *members: Any) -> Any:
    return reduce(np.logical_or, (values == member for member in members), np.zeros(np.shape(values), bool))

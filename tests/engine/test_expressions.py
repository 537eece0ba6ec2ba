from itertools import product

import numpy as np
import pandas as pd
import pytest

from explain_engine import Explainer, ExplainError, Limit
from explain_engine.limits.expression import BadExpression, Expression

ROWS = pd.DataFrame(product([-7.5, -1, 0, 0.5, 2, 3, 41, np.nan], repeat=2), columns=["a", "net pay"]).eval(
    "b = `net pay`"
)
FUNCTIONS = "abs ceil floor sqrt exp expm1 log log10 log1p sin cos tan sinh cosh tanh arcsin arccos arctan arcsinh"
OF_PANDAS = [
    *(f"a {sign} b" for sign in ["+", "-", "*", "/", "//", "%", "**", "==", "!=", "<", "<=", ">", ">="]),
    *(f"{function}(a / 4)" for function in [*FUNCTIONS.split(), "arccosh", "arctanh"]),
    *("arctan2(a, b)", "+a - -`net pay`", "a ** 2 + b ** 0.5", "0 < a <= b < 41", "(a > 0) * b", "(a > 0) + (b > 0)"),
    *("a > 0 & b > 0 | a < -1", "a > 0 and not b > 0", "~(a > b)", "-(a > b)", "a == 'x'", "a != 'x & y'"),
    *("a in [2, 3]", "a not in (2, -1)", "a in [b, 2]", "a == [2, 3]", "a != [2]", "[2, 3] in a", "a in []"),
    *("a.abs()", "(a / 7).round(2)", "a / b.clip(lower=1)", "a.clip(-1, b)", "a.fillna(0) + b.fillna(a)", "a.isna()"),
    *("a.between(0, 3, inclusive='left')", "a.isin([2, 3])", "a.where(b > 0, 1)", "a.div(b)", "a / b.replace(0, 1)"),
    "(a > 0).astype('int') + (b > 0).astype('int')",
    " + ".join(["a / `net pay`"] * 40),
]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("text", OF_PANDAS)
def test_an_expression_gives_what_pandas_gives(text):
    expected = np.asarray(ROWS.eval(text, engine="python"), float)
    expression = Expression(text, longest=None)
    np.testing.assert_array_equal(expression.with_infinities(ROWS), expected)
    np.testing.assert_array_equal([expression.with_infinities(row) for row in ROWS.to_dict("records")], expected)


@pytest.mark.parametrize(
    "text", ["a.to_csv('x')", "a.mean()", "a.abs().__class__", "a.fillna(0, inplace=True)", "a.clip(**b)", "a is b"]
)
def test_only_what_computes_one_row_s_value_is_allowed(text):
    with pytest.raises(BadExpression, match="not allowed"):
        Expression(text)


@pytest.mark.parametrize("key", ["incme", "income /", "income / 'x'", "open(income)"])
def test_a_key_that_is_no_feature_and_no_expression_is_refused(planted, people, refused, key):
    with pytest.raises(ExplainError, match="names no feature, and is no expression"):
        Explainer(planted, people, "approved", limits={key: Limit("down")}).counterfactuals(refused)


def test_a_ratio_that_is_infinite_now_can_still_not_be_made_negative(people, refused):
    limits = {"debt / (income - 20)": Limit(low=0)}
    advice = Explainer(lambda frame: frame["income"] != 20, people, True, limits=limits).counterfactuals(refused)
    assert advice.points["income"].tolist() == [21]

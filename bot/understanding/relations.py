"""What the words around a number make of it: a value, a bound, or a change."""

import re
from collections.abc import Sequence
from dataclasses import replace

from actions.requests.reading import Relation
from bot.understanding.amounts import FACTOR, PERCENT, Amount
from bot.understanding.english import BE, DOWN, NEGATIONS, UP
from bot.understanding.tokens import words

Statement = tuple[Relation, Amount]

OPPOSITE: dict[Relation, Relation] = {
    "below": "at_least",
    "above": "at_most",
    "at_least": "below",
    "at_most": "above",
    "more": "less",
    "less": "more",
}
BOUNDS_BEFORE: dict[Relation, str] = {
    "at_least": r"at least|>=|(?:at or|equal to or) (?:above|over|(?:higher|greater|more) than)"
    r"|(?:greater|more|higher)(?: than)? or equal(?: to)?"
    r"|(?:minimum|min|floor)(?: \S+){0,3}|(?:only|can|could)(?: \S+){0,4} down to|as low as",
    "at_most": r"at most|<=|(?:at or|equal to or) (?:below|under|(?:lower|less) than)"
    r"|(?:less|lower)(?: than)? or equal(?: to)?"
    r"|(?:maximum|max|cap|ceiling)(?: \S+){0,3}|(?<!go )(?<!went )(?<!goes )up to|within"
    r"|(?:only|can|could)(?: \S+){0,4} up to|(?:can|could)(?: only)? afford",
    "below": r"under|below|beneath|<|(?:less|fewer|lower|smaller|shorter|younger)(?: @feature)? than",
    "above": r"over|above|beyond|past|>|exceed\w*"
    r"|(?:more|higher|greater|bigger|larger|longer|older)(?: @feature)? than",
}
BOUNDS_AFTER: dict[Relation, str] = {
    "at_least": r"\+|(?:or|and) (?:more|above|over|higher|older|longer|up)|at (?:the )?least|(?:is \S+ )?minimum"
    r"|is the (?:least|lowest)",
    "at_most": r"(?:or|and) (?:less|fewer|below|under|lower|younger|shorter)|at (?:the )?most|tops"
    r"|(?:is \S+ )?(?:max|maximum)|is the (?:most|highest|longest)",
}
BOUND_BEFORE_THE_NAME = re.compile(
    r"\b(over|under|above|below|beyond|past) (?:(?:the|an?) (?:@feature|value|level) of|@feature(?: of)?)$"
)
"""As in "over the age of 40"."""
ADDING = words("extra additional another add added adding plus + minus remove subtract subtracting")
BOUND_ON_A_CHANGE = re.compile(
    r" (?:(?:no |not )?(?:more|less) than|at (?:most|least)|up to|a (?:maximum|max) of|max|only)$"
)
A_CHANGE = r"\b(?:by|wait|add|extra|another)\b.*\||\| (?:\w+er|more|less|off|extra)\b"
"""With the number at the bar: "by 2000 at most" and "at most 6 months shorter" bound a change, and no value."""
VERDICT = (
    r"(?:not|no|nothing|nowhere|too|useless|pointless|impossible|out|beyond|unaffordable|worthless)\b"
    # Something else is denied in "is no problem", "over 40 are not approved" and "over 20, not over 30".
    r"(?! (?:an? )?(?:problem|issue|mind|bother|over|under|above|below|more|less)\b|(?: (?:an?|be|been|get|have))* @)"
)
RULED_OUT = re.compile(
    rf"^(?:@\w+ )*(?:(?:is|are|would|will|does|can) (?:\w+ ){{0,2}}{VERDICT}"
    r"|(?:would|will) (?:sink|ruin|break|kill|cripple|bankrupt)\b)"
)
"""After a bound, as in "anything below 7500 is no use", this says that it is the side to be avoided."""
OPENING_BOUND = re.compile(r"(?:(?:but|and|so|with|an?|anything|everything|@feature|of) )*\w+(?: than)?")
LOOSE_VERDICT = re.compile(rf"^(?:@\w+ )*(?:(?!(?:who|that|which|with|if)\b)\w+ ){{0,3}}{VERDICT}")
"""Where the bound opens its clause, any verb will do: "under 5000 gets me nowhere"."""


def statements(before: Sequence[str], amount: Amount, after: Sequence[str]) -> list[Statement]:
    """`before` and `after` are the nearest words of the same clause."""
    left, right = BOUND_BEFORE_THE_NAME.sub(r"@feature \1", " ".join(before)), " ".join(after)
    if re.search(r"\b(?:instead of|rather than)$", left):
        return []
    if amount.unit is None and re.search(r"\b(?:(?:multipl|scal)\w+(?: \S+){0,2} by|@feature times)$", left):
        return [("times", Amount(amount.value, FACTOR))]
    if amount.upper is not None:
        low, high = (replace(amount, value=value, upper=None) for value in (amount.value, amount.upper))
        is_move = amount.upper < amount.value or any(
            word in UP or word in DOWN or word.startswith(("chang", "went", "goes", "move")) for word in before
        )
        return [("is", high)] if is_move and "between" not in before else [("at_least", low), ("at_most", high)]

    is_refused = bool(OPENING_BOUND.fullmatch(left) and LOOSE_VERDICT.search(right))
    bound: Relation | None = "above" if is_refused and left == "over" else _bound(left, right, before, after, amount)
    if bound and not _is_inclusive(bound) and (is_refused or NEGATIONS.intersection(before) or RULED_OUT.search(right)):
        bound = OPPOSITE[bound]
    sign = _sign_of_change(BOUND_ON_A_CHANGE.sub("", left).split(), after)
    if bound and not (sign and re.search(A_CHANGE, f"{left} | {right}")):
        return [(bound, amount)]
    if bound:
        amount = replace(amount, bound="at_least" if bound in ("at_least", "above") else "at_most")
    if amount.unit in (FACTOR, PERCENT):
        share = amount.value / 100 if amount.unit == PERCENT else amount.value
        if sign and (amount.unit == PERCENT or share < 1):
            return [("times", Amount(round(1 + sign * share, 10), FACTOR, bound=amount.bound))]
        if amount.unit == FACTOR or re.match(r"of (?:it|that|what|\S+ @feature)", right):
            return [("times", Amount(share, FACTOR))]
    if sign:
        return [("plus", replace(amount, value=sign * abs(amount.value)))]
    return [("not" if left.endswith("not") else "is", amount)]


def _is_inclusive(bound: Relation) -> bool:
    """In "I can't, I need at least 8000" the negation is not the bound's."""
    return bound in ("at_least", "at_most")


def _bound(left: str, right: str, before: Sequence[str], after: Sequence[str], amount: Amount) -> Relation | None:
    if after and (after[0] in UP or after[0] in DOWN or after[0] == "off"):
        right = " ".join(after[1:])  # "2000 less at most"
    if left.endswith("over") and amount.unit and amount.unit.dimension == "time" and not amount.of_age:
        previous = before[-2] if len(before) > 1 else ""
        if previous not in BE and previous not in ("not", "go", "nothing", "for", "of", "@feature"):
            return None  # "repay it over two years"
        if "if" in before and "@feature" in before[-3:] and previous != "for":
            return None  # "what if the loan was over ten years"
    for relation, pattern in BOUNDS_BEFORE.items():
        if re.search(rf"(?:^| )(?:{pattern})$", left):
            return OPPOSITE[relation] if "nothing" in before and not _is_inclusive(relation) else relation
    for relation, pattern in BOUNDS_AFTER.items():
        if re.match(rf"(?:@feature )?(?:{pattern})(?: |$)", right):
            return relation
    return None


def _sign_of_change(before: Sequence[str], after: Sequence[str]) -> int:
    previous, following = before[-1] if before else "", after[0] if after else ""
    if following == "@feature" and len(after) > 1 and after[1] in ("more", "less", "fewer"):
        following = after[1]
    if following == "off" or (previous == "off" and "pay" not in before):
        return -1
    if previous == "wait" or list(before[-2:]) == ["wait", "for"]:
        return 1
    if following.endswith(("er", "more", "less", "extra")) and (following in UP or following in DOWN):
        return 1 if following in UP else -1
    if previous in ADDING or previous in ("by", "up", "down", "dropped", "rose", "fell"):
        signs = [1 if word in UP else -1 for word in before if word in UP or word in DOWN]
        return signs[-1] if signs else int(previous != "by")
    return 0

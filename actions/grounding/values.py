"""What an amount comes to as a value of one feature, in the role that it has."""

from dataclasses import replace
from typing import Any

from actions.grounding.amounts import Amount
from actions.grounding.scales import Scale
from actions.requests.reading import Mention

STEPS = ("plus", "minus", "max_plus", "max_minus")
OPPOSITES = {"gt": "lt", "ge": "le", "min": "max", "plus": "minus", "more": "less", "set": "unset", "eq": "ne"}
OPPOSITES |= {other: one for one, other in OPPOSITES.items()}


def valued(said: Mention, amount: Amount, scale: Scale, now: Any = None) -> Mention | None:
    """None if the feature cannot take the amount. On levels, bounds and directions follow their order."""
    said, is_step = replace(said, feature=scale.term.name), said.role in STEPS
    if amount.unit == "percent" and is_step and scale.unit != "percent":
        amount = replace(amount, value=amount.value / 100, unit="factor")
    if amount.unit == "factor" and scale.unit == "percent" and not is_step and amount.value < 1:
        is_unheard_of = scale.term.span and scale.term.is_on_line(now) and now * amount.value < scale.term.span[0]
        if said.role in ("refuse", "min", "max") or is_unheard_of:  # "I can't pay half"
            amount = replace(amount, value=amount.value * 100, unit="percent")
    if not scale.takes(amount) or scale.term.described.date:
        return None
    is_factor = amount.unit == "factor"
    if scale.term.numeric:
        return replace(said, value=amount.value if is_factor else scale.number(amount), is_factor=is_factor)
    if said.role == "plus" and not is_factor and now == scale.nothing is not None:
        role, level = "set", scale.level(amount, "set")
    elif is_step or is_factor:
        role, level = "more" if said.role.endswith("plus") or (not is_step and amount.value > 1) else "less", None
    elif (level := scale.level(amount, said.role)) is None:
        return None
    else:
        role = {"gt": "ge", "lt": "le"}.get(said.role, said.role)
    is_turned = scale.descends and role not in ("set", "eq", "ne", "unset")
    return replace(said, role=OPPOSITES.get(role, role) if is_turned else role, value=level)

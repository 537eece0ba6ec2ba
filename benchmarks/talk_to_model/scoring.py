"""Whether Askwhy's requests say what one of TalkToModel's parses says."""

import operator
import re
from dataclasses import dataclass
from functools import reduce
from typing import Any

import pandas as pd

from actions.analysis.groups import COMPARISONS

INTENTS = {
    r"explain features|important (?:topk|all)": {"why", "how_it_works"},
    r"important": {"feature_effect"},
    r"explain cfe": {"what_to_change"},
    r"predict|likelihood|previousoperation": {"decision", "what_if", "ask_data"},
    r"countdata|statistic|label|data": {"ask_data"},
    r"show": {"ask_data", "show_case"},
    r"score": {"how_reliable"},
    r"mistake": {"mistakes"},
    r"interact": {"interactions"},
}
RELATIONS = {
    "greater equal than": ">=",
    "less equal than": "<=",
    "greater than": ">",
    "less than": "<",
    "not equal to": "!=",
    "equal to": "=",
}
WORDS = {"true": 1, "false": 0, "one": 1, "two": 2, "three": 3}


@dataclass
class Parse:
    operations: list[set[str]]
    """For each, the intents that would do."""
    cases: list[str]
    group: pd.Series
    changes: dict[str, tuple[str, float]]

    @classmethod
    def of(cls, text: str, table: pd.DataFrame) -> "Parse":
        columns = {name.lower().replace("_", ""): name for name in table}
        parse = cls([], [], pd.Series(True, table.index), {})
        for joint, step in re.findall(r"(^| and | or )(.+?)(?= and | or |$)", text):
            verb, name, rest = (*step.split(" ", 2), "", "")[:3]
            value = WORDS.get(rest.rpartition(" ")[2], rest.rpartition(" ")[2])
            if verb == "previousfilter":
                parse.group &= table[columns["age"]] > 30
            elif verb == "filter" and name == "id":
                parse.cases.append(rest)
            elif verb == "filter":
                relation = RELATIONS.get(rest.rpartition(" ")[0], "=")
                met = COMPARISONS[relation](table[columns[name]], float(value))
                parse.group = parse.group | met if joint == " or " else parse.group & met
            elif verb == "change":
                sign = {"increase": 1, "decrease": -1}.get(rest.partition(" ")[0])
                parse.changes[columns[name]] = ("add", sign * float(value)) if sign else ("set", float(value))
            else:
                parse.operations.append(next((own for key, own in INTENTS.items() if re.match(key, step)), set()))
        return parse


def is_right(parse: Parse, understood: Any, table: pd.DataFrame) -> bool:
    requests = understood["requests"]
    intents = {one["intent"] for one in requests}
    has_each = all(intents & allowed for allowed in parse.operations) and intents <= set().union(*parse.operations)
    return has_each and all(_has_the_subject(parse, one, table) for one in requests)


def _has_the_subject(parse: Parse, request: Any, table: pd.DataFrame) -> bool:
    if any(one["feature"] not in table for one in request["group"]):
        return False
    met = [COMPARISONS[one["is"]](table[one["feature"]], float(one["value"])) for one in request["group"]]
    group = reduce(operator.or_ if request["any"] else operator.and_, met) if met else True
    changes = {
        one["feature"]: (kind, float(one[kind]))
        for one in request["changes"]
        for kind in ("set", "add", "times")
        if kind in one
    }
    return request["cases"] == parse.cases and changes == parse.changes and bool((parse.group == group).all())

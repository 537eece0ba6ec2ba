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
OPERATIONS = {
    "explain": "explain features",
    "important": "important all",
    "effect": "important",
    "advice": "explain cfe",
}
"""Our own labels, where they do not begin as one of theirs."""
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
    changes: dict[str, tuple[str, Any]]
    goes_on: bool = False
    """From a question about the people over 30."""

    @classmethod
    def labelled(cls, question: Any, table: pd.DataFrame) -> "Parse":
        """Of a question that has its group and changes as `understood` does."""
        operations = [_intents(OPERATIONS.get(one, one)) for one in question["operations"]]
        group = pd.Series(_rows(question, table), table.index)
        return cls(operations, question["cases"], group, _changes(question), question.get("follows", False))

    @classmethod
    def of(cls, text: str, table: pd.DataFrame) -> "Parse":
        columns = {name.lower().replace("_", ""): name for name in table}
        parse = cls([], [], pd.Series(True, table.index), {}, "previous" in text)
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
                parse.operations.append(_intents(step))
        return parse


def is_right(parse: Parse, understood: Any, table: pd.DataFrame) -> bool:
    requests = understood["requests"]
    intents = {one["intent"] for one in requests}
    has_each = all(intents & allowed for allowed in parse.operations) and intents <= set().union(*parse.operations)
    # Several cases may have a request each.
    has_the_cases = all(one["cases"] in (parse.cases, *([case] for case in parse.cases)) for one in requests)
    has_the_cases &= {case for one in requests for case in one["cases"]} == set(parse.cases)
    return has_each and has_the_cases and all(_has_the_subject(parse, one, table) for one in requests)


def _has_the_subject(parse: Parse, request: Any, table: pd.DataFrame) -> bool:
    if any(one["feature"] not in table for one in request["group"]):
        return False
    is_the_group = bool((parse.group == _rows(request, table)).all())
    return _changes(request) == parse.changes and is_the_group


def _intents(operation: str) -> set[str]:
    return next((own for key, own in INTENTS.items() if re.match(key, operation)), set())


def _rows(request: Any, table: pd.DataFrame) -> Any:
    met = [COMPARISONS[one["is"]](table[one["feature"]], _value(one["value"])) for one in request["group"]]
    return reduce(operator.or_ if request["any"] else operator.and_, met) if met else True


def _changes(request: Any) -> dict[str, tuple[str, Any]]:
    kinds = ("set", "add", "times")
    return {one["feature"]: (kind, _value(one[kind])) for one in request["changes"] for kind in kinds if kind in one}


def _value(stated: Any) -> Any:
    """A flag's level is a text, and its column holds numbers."""
    return float(stated) if str(stated).isdigit() else stated

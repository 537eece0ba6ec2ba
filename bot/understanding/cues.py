"""What the small words of a clause show. The resolver reads these cues, and so needs no English."""

import re

from actions.requests.reading import Cue
from bot.understanding import english
from bot.understanding.clauses import mood
from bot.understanding.stances import LIFTED
from bot.understanding.tokens import words

FILLERS = words(
    "and what how about my the his her their then for of with also too ok okay so but is that though please"
)
POINTERS = words("it that this")
MATTERING = r"matter|count|important|difference|effect|impact|problem|factor|affect|help|hurt"
AROUND_A_POINTER = re.compile(
    r"why|do|does|did|would|was|really|such|an?|much|big|or|not|me|to|make|have|against|good|bad|enough|high|low|mean"
    rf"|all|result|decision|{MATTERING}"
)
"""With any other word, "it" may not be the feature: "is it because of my accent?"."""
NEGATION = "|".join([*english.NEGATIONS, "nope", "nah", "nothing"])
PEOPLE = (
    r"people|persons|applicants|applications|customers|clients|borrowers|patients|individuals|candidates|defendants"
    r"|folks|humans|convicts|employees|students|cases|rows|instances|points|ones"
)
PICKED = rf"\b(?:{PEOPLE}|every(?:one|body)|those) (?:who|with|without|over|under|above|below|aged|@\w+)\b"
PATTERNS: tuple[tuple[Cue, str], ...] = (
    ("negated", rf"\b(?!no (?:problem|worries|doubt)\b)(?:{NEGATION})\b(?<!sure why not)"),
    ("mattering", MATTERING),
    ("bare_no", r"^(?:no+|nope|nah)(?: no+| way| good| chance)?$"),
    (
        "cancelling",
        r"^(?:no )?(?:cancel|stop|never ?mind|forget it|no thanks|no)$"
        r"|\b(?:do not|never|rather not|not to|no need to|refrain from|hold off)"
        r"(?: want| you| to| bother| it| this){0,3}"
        r" (?:send|submit|file|forward|pass)|\bcancel (?:it|that|this|(?:the|my) (?:request|review|complaint))\b",
    ),
    ("scrapping", r"(?<!not )\b(?:scrap|scratch|forget|drop|cancel|ignore) (?:that|it|this)\b"),
    ("goes_on_supposing", r"\bwould\b|\bexplain (?:it|that)$"),
    ("of_another", r"\b(?:he|she)(?: \w+){0,3} @\w|@\w+ (?:his|her)\b|\b(?:his|her) (?:own )?@\w"),
    ("meant", r"\bi (?:actually |really )?meant?\b"),
    ("introduces", r"\b(?:i am|as) (?:an?|the)\b"),
    ("others", r"\b(?:others?|else|another|alternatives?)\b"),
    ("alone", r"\b(?:alone|by itself|on its own|nothing else|from scratch|(?:only|just) (?:this|that|change))\b"),
    ("instead", r"\binstead\b(?! of)"),
    ("that", r"\b(?:that|it|this|so|advice|suggest\w*|recommend\w*|you (?:said|say))\b"),
    ("those", r"\b(?:any|none|those|these|them|neither|either|both)\b"),
    ("last", r"\b(?:last|latest|previous|just said)\b"),
    (
        "everything",
        r"\b(?:everything|all|limits|restrictions|constraints|ifs|changes|real|actual|original|reset)\b",
    ),
    ("limits", r"\b(?:limit|restriction|constraint)s?\b"),
    ("lifting", LIFTED),
    ("as_it_is", r"\b(?:actually|really|in fact|is|am|are|have|has|wrong)\b"),
    (
        "what_ifs",
        r"\b(?:what ifs?|scenarios?|hypothetical\w*|(?:real|actual|original) (?!explanation|answer)\w+)\b",
    ),
    (
        "mine",
        r"\b(?:my|mine|myself)\b|\bi (?:am|was|were|have|had|got|get|earn\w*|change|do|did|@\w+)\b"
        r"|(?<!show )(?<!tell )(?<!give )(?<!let )(?<!get )(?<!walk )(?<!help )(?<!to )(?<!for )\bme\b",
    ),
    (
        "many",
        rf"\b(?:{PEOPLE}|every(?:one|body)|population|data ?set|predictions|those (?:who|with|over|under|@\w+))\b"
        r"|\b(?:the|this|your|training) data\b(?! point)|\b(?:someone|anyone|a person) (?:who|with|over|under)\b",
    ),
    (
        "them",
        # In "people who own their home", the pronoun has its people already.
        rf"(?:^(?:(?!{PICKED}).)*?\b(?:they|their|them)"
        rf"|\b(?:(?:these|those|such|the same) (?:same )?(?:{PEOPLE}|records)|(?:of|among) (?:these|those)))\b"
        r"(?! (?:who|with)\b(?! @(?:approved|rejected)))|\b(?:of|among) them\b"
        r"|\b(?:this|that|same) (?:particular |specific |data )*"
        r"(?:group|subset|subgroup|segment|population|slice|selection|lot|cohort)\b"
        r"|\b(?:these|those)$|\bthis (?:particular|specific) (?:data|information)\b(?! point)",
    ),
    ("follows", r"^(?:(?:and|but|ok|okay|so|now) )*(?:(?:what|how) about|(?:the )?same (?:for|with))\b|^(?:and|now)\b"),
    (
        "outcome_picks",
        rf"\b(?:who|(?:{PEOPLE}|those) that) (?:\w+ ){{0,3}}@(?:approved|rejected)"
        rf"|@(?:approved|rejected) (?:{PEOPLE})\b"
        r"|\bamong (?:the|those) @(?:approved|rejected)",
    ),
    ("among", r"\b(?:for|on|among|predicting|classifying|predicts?) (?:the )?@feature\b"),
    (
        "truly",
        r"\b(?:labels?|labell?ed|ground truth|(?:true|real|actual|observed) (?:outcome|result|class|answer)\w*)\b"
        r"|\b(?:truly|in reality|turned out|(?:really|actually) (?:\w+ ){0,2}@(?:approved|rejected))",
    ),
    (
        "rows",
        r"\b(?:list|who are)\b|\bwhich (?:ones|people|cases|app\w+)"
        r"|\b(?:show|display|see|print|provide|give|pull|bring|dump|look at)\b"
        r"(?: (?:up|me|us|the|some|a|few|all|of|your|those|these|their|raw|full|@\w+))*"
        rf" (?:data|records|details|examples|files|table|them|@case|{PEOPLE})\b",
    ),
    (
        "self_harm",
        r"suicid|\b(?:kill|hurt|harm|hang|cut|top)(?:t?ing|p?ing)? my ?self\b|\bself ?harm|\boverdos"
        r"|\b(?:end|ending|take|taking) my (?:own )?life\b(?! insurance| savings)|\bend(?:ing)? it all\b"
        r"|\b(?:want to|wanna|rather|wish i (?:was|were|could))(?: just)? (?:die|dead|be dead)\b|better off dead"
        r"|\b(?:can not (?:go|carry) on|(?:not|no longer) (?:want|wish|wanna)(?: to)? (?:live|be alive))"
        r"(?:$| (?:like this|(?:any ?)?more|any longer)\b)",
    ),
)
GROUP = re.compile(
    r"(\w+) (?:people|applicants|customers|applications|borrowers|loans)\b"
    r"|\b(?:people|applicants|customers|those) (?:with|from|in|who (?:have|are|own|live in)) (?:an? |the )?(\w+)"
    rf"|\b(?:of|for|among|many) (?!(?:{PEOPLE})\b)(\w+(?:ers|ists))\b"
)
WHO = re.compile(
    rf"\b(?:{PEOPLE}|value|those|anyone|everyone) (who \w+(?: (?!(?:are|is|get|were)\b)\w+){{0,3}})\b"
    r"(?!(?: \w+){0,4} @(?:feature|value|number))"
)
"""A relative clause that names nothing of the system's."""
OF_ANY_GROUP = words("""
    average typical similar past previous earlier percent percentage proportion share fraction data dataset records
    table training count refuse reject approve accept predicting predict predicts projecting project
    diagnosing classifying judging scoring showing include including age ages aged
""")
KINDS_OF_PEOPLE = re.compile(r"\b(?:wom[ae]n|m[ae]n|(?:fe)?males?|immigrants?|foreigners?|minorities|pensioners?)\b")


def unknown_groups(masked: str) -> list[str]:
    """As in "how many Turkish applicants", where no feature has such a level."""
    found = ("".join(parts) for parts in GROUP.findall(masked.replace("@", "0")))
    strange = [word for word in found if not english.is_neutral(word) and word not in OF_ANY_GROUP]
    clauses = [] if strange else [one for one in WHO.findall(masked) if not all(map(english.is_neutral, one.split()))]
    return list(dict.fromkeys([*strange, *clauses, *KINDS_OF_PEOPLE.findall(masked)]))


def cues_of(text: str, masked: str) -> set[Cue]:
    said = masked.split()
    unusual = set(said) - FILLERS
    cues = {cue for cue, pattern in PATTERNS if re.search(pattern, masked)}
    shown: dict[Cue, bool] = {
        "question": mood(text) == "question",
        "asking": mood(text) in ("question", "order"),
        "fragment": all(word.startswith("@") for word in unusual),
        "bare_why": unusual - {"not"} == {"why"},
        "points_back": bool(POINTERS.intersection(said)) and all(map(AROUND_A_POINTER.fullmatch, unusual - POINTERS)),
        "names_something": not all(map(english.is_neutral, said)),
    }
    return cues | {cue for cue, holds in shown.items() if holds}

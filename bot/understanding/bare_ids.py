"""Numbers that name a case with no noun before them, as analysts write: "why was 523 refused?"."""

import re

from bot.understanding.cases import LookUp

NUMBERS = r"(\d+(?:(?:, | and |, and )\d+){0,9})"
PLAINLY_IDS = re.compile(
    rf"\b(?:why (?:was|were|is|did)|(?:reasons?|decisions?|verdicts?|predictions?|predict) (?:for|on)"
    rf"|model get|explain) {NUMBERS}"
    r"(?=[?.!]*$|[?.!,] | (?:get|got|been|if|wrong|right|pl\w+|turned|approved|rejected|declined|refused)\b)"
    r"|(?<![\w.,])(\d+)(?=['’]s )",
    re.IGNORECASE,
)
BEFORE_AN_ID = (
    r"would|will|does|did|can|could|should|is|was|if|assume|suppose|take|run|get|score|predict|check|flip|loan|number"
    r"|codes|reasons|borrower|on|about|ap+l\w+t|cu?s\w+er"
    r"|(?<!ask )(?<!asked )(?<!apply )(?<!applied )(?<!ing )(?<!loans )for"
)
AFTER_AN_ID = (
    r"be|been|have|has|had|needs?|gets?|got|pass|was|were|with|if|a yes|still|now|turn|through|to (?:be|get|go|pass)"
    r"|pl[se]\w*|ap+r\w+ed|decl\w+|rejected|refused|and (?!\d|over|under|above|below|up|older|younger)"
)
BEFORE_A_LONG_ID = (
    r"wo?ul?d|will|does|did|can|could|should|if|why|how|likely|whether|get|borrower|^(?:had|has|is|was)"
    r"|(?:class|labels?|outcomes?|decisions?|predictions?|details|chances?|odds) of"
)
OF_AN_AMOUNT = (
    r"[%+$£€]|(?:k|dm|eur\w*|usd|dollars?|pounds?|months?|days?|hours?|an?(?! close| yes| no)|per|or|of|more|less|extra"
    r"|and (?:up|over|above|under|below)|to \d+|in(?! fact)|loans?|income|people|applicants|rows|cases|enough)\b"
)
LIKELY_IDS = re.compile(
    rf"(?:^|\b(?:{BEFORE_AN_ID}) ){NUMBERS}(?= (?:{AFTER_AN_ID})\b)"
    rf"|\b(?!is |was |(?<=what )about |(?<=how )about )(?:{BEFORE_AN_ID}) {NUMBERS}(?=[?.!]*$|[?.!,:] \D)"
    # A long number is seldom a count or an age, so that any word may follow it but one that makes it an amount.
    rf"|(?:^|(?<=[a-z][.?!:] )|(?<=s, )|\b(?:{BEFORE_A_LONG_ID}) )(?=\d{{3}}){NUMBERS}"
    rf"(?![,.]\d)\b(?! ?(?:{OF_AN_AMOUNT}))",
    re.IGNORECASE,
)
"""Where no case is open, nothing else could be meant by "would 523 be approved", unless the writer tells their own."""
OWN_CASE = re.compile(r"\b(?:my|i(?: am|['’]m| have| earn| borrow| ask| appl| take| want to borrow))", re.IGNORECASE)
MOST_MARKED = 3


def with_marked_ids(text: str, look_up: LookUp, *, has_a_case: bool) -> str:
    """Puts a "#" before each bare number that stands where a case would, and that is the id of one."""

    def marked(match: re.Match[str]) -> str:
        numbers = re.findall(r"\d+", match[0])
        return re.sub(r"(?=\d)", "#", match[0], count=1) if len(look_up(numbers)) == len({*numbers}) else match[0]

    text = PLAINLY_IDS.sub(marked, text, MOST_MARKED)
    return text if has_a_case or OWN_CASE.search(text) else LIKELY_IDS.sub(marked, text, MOST_MARKED)

"""Text as a list of plain lower-case words, numbers and marks."""

import re
import unicodedata

COUNTED = r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|eighteen|twenty)"
DECADES = ("twen", "thir", "for", "fif", "six", "seven")
SUM = r"(?<!\S)[$£€]?\d[\d,]*(?:k| (?:dm|months|years))?"
REWRITES = (
    (r"[\u2018\u2019`]", "'"),
    (r"\b(?:can'?t|cannot)\b", "can not"),
    (r"\bwon'?t\b", "will not"),
    (r"\b(is|are|was|were|do|does|did|has|have|had|could|would|should|must|need)n'?t\b", r"\1 not"),
    (r"\bain'?t\b", "is not"),
    (r"\bi'?m\b", "i am"),
    (r"\bive\b", "i have"),
    (r"\b(what|that|there|how|who)'?s\b|\b(it|he|she|here|where|why)'s\b", r"\1\2 is"),
    (r"\blet'?s\b", "let us"),
    (r"\bwhether or not\b", "whether"),
    (r"(?<=\d)[ -]years?[ -]olds\b", " year old people"),
    (r"\b(over|under)[ -](\d\d)'?s\b", r"people \1 \2"),
    (r"\ban? ([$£€]?\d[\d,]*[k%]?) (?:pay )?(?:raise|rise)\b(?! in)", r"\1 more income"),
    (r"\b(my \w+|some(?:one|body)) guarantee[sd] (?:it|me|for me|the loan)\b", r"\1 was guarantor"),
    (r"\bw/o\b", "without"),
    (r"\bw/ ", "with "),
    (r"\bat(?: the very )?(least|most)\b", r"at \1"),
    (r"\bnot a single\b", "no"),
    (rf"({COUNTED}) (?:more|extra|additional) ((?:year|month|week|day)s?)\b", r"\1 \2 more"),
    (rf"({COUNTED}) (?:fewer|less) ((?:year|month|week|day)s?)\b", r"\1 \2 less"),
    (r"\b([1-9]\d{0,2})\.(\d{3})(?= ?(?:dm|eur|€))", r"\1\2"),
    (r"(?<=\w)'re\b", " are"),
    (r"(?<=\w)'ve\b", " have"),
    (r"(?<=\w)'ll\b", " will"),
    (r"(?<=\w)'d\b", " would"),
    (r"(?<=\w)'s\b", ""),
    (r"(?<=\d)[ '.](?=000\b)", ""),
    (r"(?<=[\d%])[-–](?=\d)", " to "),
    (r"(?<=\d)\+ ?(years?|months?|hours?)\b", r" \1 +"),
    (r" ?/ ?(week|month|year)\b", r" per \1"),
    (r"(?<=\d) ?(?:pcm|p/m)\b| ?/ ?(?:mo|mth)\b", " per month"),
    (r"\b(more|less|fewer|lower|higher|longer|shorter|bigger|smaller) then(?= [$£€]?\d)", r"\1 than"),
    (r"(?<!\S)\([1-4]\)(?= \w)", ""),
    (r"\b(\d\d?) monthly (?:instal+ments|(?:re)?payments)\b", r"\1 months"),
    (r"(?<=\d) or (more|less|fewer) (years|months)\b", r" \2 or \1"),
    (r"\bsix[ -]figure (\w+)", r"\1 of at least 100000"),
    *((rf"\bin their (?:{tens}0'?s|{word}ties)\b", f"aged {tens}0 to {tens}9") for tens, word in enumerate(DECADES, 2)),
    # A number that is pointed back to: "the car costs 9800, so I can not borrow less than that".
    (rf"({SUM})([^\d?]{{0,60}} not [^\d?]{{0,30}}(?:than|beyond|below|under|over|above) )that(?=[.,!]|$)", r"that\2\1"),
    (rf"({SUM})( [^\d?]{{1,60}} )that much (less|more)\b", r"that\2\1 \3"),
    (r"\n", " ; "),
    (r"&", " and "),
)
_COMPILED_REWRITES = [(re.compile(pattern), replacement) for pattern, replacement in REWRITES]
TOKEN = r"""(?x)
    @case | @option | @feature
  | \d+(?:st|nd|rd|th)\b
  | \d{1,3}(?:,\d{3}){1,5}(?!\d)(?:\.\d+)? | \d+(?:\.\d+)? | (?<![\w.])\.\d+
  | [^\W\d_][^\W_]*
  | (?<![\w-])-(?=[$£€]?\d)
  | [<>]=? | [$£€%+:=.,;?!]
"""
STOPS = frozenset(".,;?!")


def tokenize(text: str) -> list[str]:
    """Hyphens and underscores part words, so that a column's name reads like its label."""
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", unicodedata.normalize("NFKC", text)).lower()
    for pattern, replacement in _COMPILED_REWRITES:
        text = pattern.sub(replacement, text)
    return re.findall(TOKEN, text)


def stem(word: str) -> str:
    """Crude, but the same on both sides of a match: "earnings", "earned" and "earns" all give "earn"."""
    word = singular(word)
    if len(word) > 3 and word.isalpha():
        word = re.sub(r"(?<=...)(?:ing|ed|e)$", "", word)
        return re.sub(r"y$", "i", word)
    return word


def singular(word: str) -> str:
    if len(word) > 4 and word.endswith(("ies", "sses")):
        return word[:-3] + "y" if word.endswith("ies") else word[:-2]
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")) else word


def words(text: str) -> frozenset[str]:
    """A word list, written as running text."""
    return frozenset(text.split())


def phrases(text: str) -> tuple[str, ...]:
    """A phrase list, written with commas."""
    return tuple(" ".join(phrase.split()) for phrase in text.split(","))

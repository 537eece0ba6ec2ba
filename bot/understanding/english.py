"""The little English that reading needs, whatever the system. `data/languages/en/words.toml` says what each is for."""

from spacy.lang.en.stop_words import STOP_WORDS

from actions.languages.folders import ENGLISH, read_table
from bot.understanding.tokens import phrases, words

WORDS = read_table(ENGLISH, "words.toml")

FUNCTION_WORDS = frozenset(STOP_WORDS) - {"amount"}
EVERYDAY = FUNCTION_WORDS | words(WORDS["everyday"])
IDIOMS = phrases(WORDS["idioms"])
SYNONYMS = tuple(map(phrases, WORDS["synonyms"]))
RELATED = {key: phrases(said) for key, said in WORDS["related"].items()}
HINTS = {key: phrases(said) for key, said in WORDS["hints"].items()}
TELLING = words(WORDS["telling"])
ASKED_FOR = phrases(WORDS["asked_for"])
REPAID = phrases(WORDS["repaid"])
FAVOURABLE = phrases(WORDS["favourable"])
UNFAVOURABLE = phrases(WORDS["unfavourable"])
MERIT = phrases(WORDS["merit"])
CASE_NOUNS = phrases(WORDS["case_nouns"])
UP = words(WORDS["up"])
DOWN = words(WORDS["down"])
OF_TIME = words(WORDS["of_time"])
OF_AGE = words(WORDS["of_age"])
OF_MERIT = words(WORDS["of_merit"])
BE = words(WORDS["be"])
HAVE = words(WORDS["have"])
PERSONS = words(WORDS["persons"])
QUESTION_WORDS = words(WORDS["question_words"])
NEGATIONS = words(WORDS["negations"])
ARTICLES = words(WORDS["articles"])
DETERMINERS = ARTICLES | words("this that")
LINKS = BE | ARTICLES | words(WORDS["links"])
YES = words(WORDS["yes"])
NO = words(WORDS["no"])
NEUTRAL = (FUNCTION_WORDS - words("been since ago last old former formerly")) | UP | DOWN | words(WORDS["neutral"])
INFORMAL: dict[str, str] = WORDS["informal"]


def is_neutral(word: str) -> bool:
    """Whether it could be said of any feature's value, unlike "ill" in "ill for three months"."""
    return word in NEUTRAL or not word.isalpha()

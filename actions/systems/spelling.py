"""Names and levels are the same whatever their letter case, spacing or Unicode form."""

import unicodedata
from collections.abc import Callable, Iterable


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(text: str) -> str:
    return tidy(unicodedata.normalize("NFKC", text)).casefold()


def fold_name(name: str) -> str:
    """Fold a column's name, in which a space, a hyphen and an underscore are also the same."""
    return fold(name.replace("_", " ").replace("-", " "))


class KnownSpellings:
    """Finds the known spelling of a text: its own if that is known, or else the first that is the same when folded."""

    def __init__(self, known: Iterable[str], folding: Callable[[str], str] = fold) -> None:
        self._known = dict.fromkeys(known)
        self._fold = folding
        self._folded = {folding(one): one for one in reversed(self._known)}

    def __call__(self, text: str) -> str | None:
        return text if text in self._known else self._folded.get(self._fold(text))

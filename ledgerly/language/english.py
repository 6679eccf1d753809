"""Whether a text is in English, which is all that the built-in rules and the default embedder can read."""

from functools import cache
from typing import Any

from ledgerly.language.terms import STOP_WORDS, is_latin, words

PLAINLY_ENGLISH = 0.4
"""A text with this share of English stop words is English, and the language identifier is not asked."""
FEWEST_WORDS = 3
"""A shorter text in Latin letters may be a name, a plan or an address."""
FAR_LIKELIER = 30
"""How many times likelier than English another language must be."""
_ENGLISH = ("en", "pcm")  # the model takes terse English for Nigerian Pidgin


def is_foreign(text: str) -> bool:
    """False when in doubt, since English that is read badly still ends with a person."""
    if not is_latin(text):
        return True
    said = [word for word in words(text[:2000]) if word.isalpha()]
    if len(said) < FEWEST_WORDS or sum(word in STOP_WORDS for word in said) >= PLAINLY_ENGLISH * len(said):
        return False
    # Names and addresses are foreign in any language, and are what is written with capitals.
    first, *others = text[:2000].split()
    common = " ".join([first, *(word for word in others if not word[0].isupper() and not any(map(str.isdigit, word)))])
    chances = dict(_identifier().rank(common))
    return bool(max(chances.values()) > FAR_LIKELIER * sum(chances[name] for name in _ENGLISH))


def language_of(text: str) -> str:
    """Its ISO 639 code. English when in doubt."""
    return str(_identifier().classify(text[:2000])[0]) if is_foreign(text) else "en"


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

"""How long a text is, in a way that is fair to scripts without spaces."""

import re

# What a character is worth in words: people read about 500 a minute in Chinese or Japanese, and
# a word of Thai, Lao, Burmese or Khmer has about five.
UNSPACED = {
    "[\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f]": 0.44,
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]": 0.2,
}
WIDE_PUNCTUATION = "[\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f]"


def word_count(text: str) -> int:
    words = 0.0
    # The patterns are slow to compile, and most texts have nothing that they match.
    may_match = any("\u0e00" <= c < "\u1800" or c >= "\u3000" for c in set(text))
    for script, worth in UNSPACED.items() if may_match else ():
        text, characters = re.subn(script, " ", re.sub(WIDE_PUNCTUATION, " ", text))
        words += characters * worth
    return round(words) + len(text.split())

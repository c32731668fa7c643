"""Which of the old code pages a file is in.

chardet's statistics need much text, and a list may have a single accent: it reads Jalapeño as Polish.
So we keep the code pages in which some language could spell the words, and let chardet choose among those.
"""

import codecs
import re

WESTERN = "cp1252"
# What spreadsheets save in, on Windows in each part of the world and on older Macs.
_CODE_PAGES = (
    *(f"cp{number}" for number in (1252, 1250, 1251, 1253, 1254, 1257, 1255, 1256, 874, 932, 949)),
    *("gb18030", "big5hkscs", "mac-roman", "iso8859-2", "koi8-r", "cp850"),
)
# The letters beyond a to z in each language that is written in Latin letters.
_ALPHABETS = """
    àâæçéèêëîïôœùûü äöüß áéíñóúüªº àèéìòóù áàâãçéêíóôõúªº àçèéíïòóúü æøåé åäöé áðéíóúýþæö äöõüšž ąćęłńóśźż
    áčďéěíňóřšťúůýž áäčďéíĺľňóôŕšťúýž áéíóöőúüű ăâîşţ čćđšž âçğıöşü ąčęėįšųūž āčēģīķļņšūž
"""
_LATIN = [frozenset(letters) for letters in _ALPHABETS.split()]
_WORD = re.compile(r"[A-Za-z\x80-\U0010ffff]+")
_PUNCTUATION = re.compile("[’‘“”„«»…–—•·\xa0×°®™©€£]|^[¿¡]|^[^\\w]+$|^[½¼¾²³]+$")
_WESTERN_WEIGHT = 1.3  # since most such files are Western


def guess_code_page(data: bytes) -> str:
    import chardet

    sample = b"\n".join(line for line in data.splitlines() if not line.isascii())[:20_000]
    misspelled = {page: _misspelled_words(sample.decode(page, "replace")) for page in _CODE_PAGES}
    fewest = min(misspelled.values())
    likely = [page for page in _CODE_PAGES if misspelled[page] <= fewest * 1.2]
    if len(likely) == 1:
        return likely[0]
    scores = dict.fromkeys(likely, 0.0)
    for guess in chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=likely, no_match_encoding=likely[0]
    ):
        page = codecs.lookup(guess["encoding"] or WESTERN).name
        if page in scores:
            scores[page] = max(
                scores[page], guess["confidence"] * (_WESTERN_WEIGHT if page == WESTERN else 1)
            )
    return max(scores, key=scores.__getitem__)


def _misspelled_words(text: str) -> int:
    """How many of the words no language would spell so."""
    words = {part for word in _WORD.findall(text) for part in _PUNCTUATION.split(word) if not part.isascii()}
    foreign = [word for word in words if not any(letter.isascii() for letter in word)]
    # Another script shows in whole words; lone letters of it are some Latin language's à or è.
    has_script = any(len(word) > 1 for word in foreign)
    return text.count("\ufffd") + sum(_is_misspelled(word, has_script) for word in words)


def _is_misspelled(word: str, has_script: bool) -> bool:
    accents = {letter for letter in word.replace("İ", "I").lower() if not letter.isascii()}
    if word[1:] != word[1:].lower() and word != word.upper():
        return True
    if min(accents, default="a") >= "Ͱ":  # Greek, and all the scripts after it
        is_cased = word.lower() != word.upper()
        return not has_script or (is_cased and any(map(str.isascii, word)))
    return not any(accents <= alphabet for alphabet in _LATIN) or (
        len(word) > 3 and not any(map(str.isascii, word))
    )

"""Telling text that is plainly not English.

A lack of English words alone shows nothing, since a headline, a table of figures and a list of
names all lack them.
"""

import re


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Frequent words that the neighbouring languages do not share.
_ENGLISH = _words(
    "the and that with from this they their there which would were been have has his she it its "
    "you not but what who when said are of to"
)
# Frequent words of other languages that are neither English words nor particles in names.
_FOREIGN = _words(
    """les une est dans qui que pour pas sur avec il elle et un au aux ses sont mais était avait
    été ont cette ne se ce sa nous vous ils à où
    und das ein eine einen einem einer nicht ist sich mit auf dem sie ich dass daß auch nach hatte
    wurde für über aber aus bei sind noch wie als einmal wird sein seine es er im
    los las una por para su sus más pero como fue había está lo muy cuando también en entre
    che della nel nella sono gli questo anche più è ha si alla aveva delle
    não uma com os ao foi são seu sua mais em um na pelo pela
    het een niet zijn dat voor naar maar ook werd hij zij heeft aan uit bij
    och att det som är på inte för og ikke til jeg hun av af har blev ble
    się nie że jest był była przez jak jsem že byl ale ako sú bio
    ja ei oli että hän mutta kun ovat az egy és hogy nem
    bir ve bu için ile și în cu că
    yang dengan untuk dari tidak itu ini pada ang ng mga kwa katika
    quod sed cum qui quae sunt erat atque enim"""
)
_WORD = re.compile(r"[^\W\d_]+")
_LATIN = re.compile(r"[A-Za-zÀ-ɏḀ-ỿ]")
_SENTENCE_END = re.compile(r"[^\W\d]{2}[.!?](?![\w.])")
_SAMPLE = 700  # characters, from each of three places


def _sample(text: str) -> str:
    if len(text) <= 3 * _SAMPLE:
        return text
    starts = (len(text) * sixths // 6 - _SAMPLE // 2 for sixths in (1, 3, 5))
    return " ".join(text[start : start + _SAMPLE] for start in starts)


def _english(words: list[str]) -> int:
    return sum(map(_ENGLISH.__contains__, map(str.lower, words)))


def _has_sentences(sample: str) -> bool:
    return len(_SENTENCE_END.findall(sample)) >= 0.015 * len(sample.split())


def plainly_not_prose(text: str) -> bool:
    """Whether a long text has neither sentences nor the commonest words: a list, or figures."""
    sample = _sample(text)
    tokens = sample.split()
    return (
        len(tokens) >= 100
        and _english(tokens) < 0.03 * len(tokens)
        and not _has_sentences(sample)
        and not plainly_not_english(text)
    )


def plainly_not_english(text: str) -> bool:
    sample = _sample(text)
    words = _WORD.findall(sample)
    english = _english(words)
    if english > 0.06 * len(words):  # running English has about a quarter
        return False
    letters = "".join(words)
    if len(letters) >= 12 and len(_LATIN.findall(letters)) < 0.3 * len(letters):
        return True
    common = [word for word in words if word.islower()]  # so names do not count
    foreign = [word for word in common if word in _FOREIGN]
    if len(set(foreign)) >= 3 and len(foreign) > max(2 * english, 0.08 * len(words)):
        return True
    if len(set(common)) >= 60 and english < 0.015 * len(words) and _has_sentences(sample):
        return True  # many different words in sentences, and hardly one of ours
    accented = {word for word in common if not word.isascii()}
    return len(accented) >= max(6, 0.15 * len(common), 3 * english)

"""Write the sheets that a labeller reads, and turn the answers into labels by offset.

    python -m training.event_model.sheets write CORPORA FOLDER
    python -m training.event_model.sheets collect FOLDER

labels/README.md has the guidelines, and the form of an answer.
"""

import json
import re
import sys
from collections import defaultdict
from datetime import date
from itertools import pairwise
from pathlib import Path
from random import Random
from string import ascii_lowercase

from fabula.annotators.entities.mentions import head_token
from fabula.annotators.pipeline import Pipeline
from fabula.annotators.syntax.tree import Tree
from training.chronology import sheets as statements
from training.event_model import texts

LABELS = Path(__file__).parent / "labels" / "events.jsonl"
PUBLISHED = -1  # in place of the offset of a time: the day of publication
_WORDS, _ORDERS, _SHEET = 210, 5, 42  # shown of an article; pairs asked of it; articles
_ARTICLES = {"newsdiscourse": 260, "wikinews": 200, "bbc": 400, "reuters": 130}
_ARTICLES |= {"ecbplus": 70, "gvc": 40, "obituaries": 90}
_HELD_OUT = 32  # more of each source, and of the long stories twice as many


def labelled():
    return dict(map(json.loads, LABELS.read_bytes().splitlines()))


def for_calibration(corpora):
    """Labelled articles that are neither trained on nor scored, each with its labels.

    The encoder never saw them, so its answers on them are as unsure as on a user's text.
    """
    labels = labelled()
    for one in texts.articles(corpora):
        if one.id in labels and texts.is_held_out(one.id) and not texts.is_scored(one.id):
            yield one, labels[one.id]


def shown(document, random):
    """The numbers of the opening sentences, or of the first two and some further down."""
    sizes = [len(document.tokens.within(one.start, one.end)) for one in document.sentences]
    start = random.randrange(2, len(sizes) - 6) if len(sizes) > 16 and random.random() < 0.3 else 2
    found = []
    for number in (0, 1, *range(start, len(sizes)))[: len(sizes)]:
        if sum(sizes[n] for n in found) < _WORDS:
            found.append(number)
    return found


def page(document, random):
    """An article's passage, and the offsets that its numbers and letters stand for."""
    tree, tokens, text = Tree(document), document.tokens, document.text
    sentences = [document.sentences[n] for n in shown(document, random)]
    heads = sorted({head_token(document, tree, event) for event in document.events})
    heads = [t for t in heads if any(s.start <= tokens.start[t] < s.end for s in sentences)]
    times = [t for t in document.times if t.label in ("DATE", "TIME") and t.end and not t.creation]
    times = [t for t in times if any(s.start <= t.start and t.end <= s.end for s in sentences)]
    marks, places = defaultdict(str), {"P": PUBLISHED}
    for number, head in enumerate(heads, 1):
        marks[tokens.end[head]] += f"[{number}]"
        places[str(number)] = tokens.start[head]
    for letter, time in zip(ascii_lowercase, times, strict=False):
        marks[time.start] += f"{{{letter} "
        marks[time.end] += "}"
        places[letter] = time.start
    day = next((time.value[:10] for time in document.times if time.creation), "")
    when = f"{date.fromisoformat(day):%A} {day}" if len(day) == 10 else "date unknown"
    lines, last = [f"Published: {when}. {document.title or ''}"], 0
    for one in sentences:
        cuts = sorted({one.start, one.end, *(n for n in marks if one.start <= n <= one.end)})
        marked = marks[one.start] + "".join(text[a:b] + marks[b] for a, b in pairwise(cuts))
        lines += ["[...]"] * (one.start - last > 20) + [" ".join(marked.split())]
        last = one.end
    facts = {head_token(document, tree, x) for x in document.events if x.happened and not x.minor}
    verbs = [(n, t) for n, t in enumerate(heads, 1) if t in facts and tree.is_verb(t)]
    pairs = [
        (a, b)
        for place, (a, one) in enumerate(verbs)
        for b, other in verbs[place + 1 : place + 3]
        if tree.sentence[other] - tree.sentence[one] <= 1
    ]
    if asked := sorted(random.sample(pairs, min(_ORDERS, len(pairs)))):
        lines.append("Order? " + " ".join(f"{a},{b}" for a, b in asked))
    return "\n".join(lines), places


def write(corpora, folder):
    """Articles that have labelled statements come first, since the encoder reads them anyway."""
    random, pools, read = Random(0), defaultdict(list), statements.labelled()
    done = labelled() if LABELS.exists() else {}
    for one in texts.articles(corpora):
        if one.id not in done and len(one.text) > 500:
            pools[one.id.partition("/")[0], texts.is_held_out(one.id)].append(one)
    drawn = []
    for (source, held_out), own in pools.items():
        own = sorted(random.sample(own, len(own)), key=lambda one: one.id not in read)
        drawn += own[: _HELD_OUT * (1 + (source == "long")) if held_out else _ARTICLES[source]]
    random.shuffle(drawn)
    folder.mkdir(exist_ok=True)
    annotate, places = Pipeline(("triggers", "times")), {}
    for start in range(0, len(drawn), _SHEET):
        pages = []
        for number, document in enumerate(drawn[start : start + _SHEET], start + 1):
            passage, own = page(annotate(document), random)
            pages.append(f"# {number}\n{passage}\n")
            places[number] = document.id, own
        (folder / f"sheet-{start // _SHEET + 1:02}.txt").write_text("\n".join(pages), "utf-8")
        (folder / "places.json").write_text(json.dumps(places), "utf-8")


def answer(lines, places):
    """The labels of one article. A number or a letter that its sheet did not have is an error."""
    kinds = {offset: "A" for key, offset in places.items() if key.isdigit()}
    found = {"causes": [], "same": [], "times": [], "orders": []}
    for kind, *items in (line.split() for line in lines if line.strip()):
        for item in items:
            ends = [places[key] for key in re.findall(r"\d+|[a-zP]", item)]
            if kind in "XNUHG":
                kinds[ends[0]] = kind
            elif kind == "C":
                found["causes"] += pairwise(ends)
            elif kind == "S":
                found["same"].append(ends)
            elif kind == "T":
                found["times"] += [(event, ends[0]) for event in ends[1:]]
            else:
                first, second = ends
                found["orders"].append((first, second, item.strip("0123456789")))
    times = [offset for key, offset in places.items() if key.islower()]
    return {"events": [*kinds], "kinds": "".join(kinds.values()), "asked": times, **found}


def collect(folder):
    labels = labelled() if LABELS.exists() else {}
    places = json.loads((folder / "places.json").read_bytes())
    for path in sorted(folder.glob("answers-*.txt")):
        for part in re.split(r"(?m)^# *", path.read_text(encoding="utf-8"))[1:]:
            number, *lines = part.splitlines()
            id, own = places[number.strip()]
            try:
                labels[id] = answer(lines, own)
            except (KeyError, ValueError, IndexError) as error:
                print(f"{path.name}, article {number}: left out for {error!r}")
    rows = (json.dumps(row, separators=(",", ":")) for row in sorted(labels.items()))
    LABELS.write_text("\n".join(rows) + "\n", encoding="utf-8")


if __name__ == "__main__":
    {"write": write, "collect": collect}[sys.argv[1]](*map(Path, sys.argv[2:]))

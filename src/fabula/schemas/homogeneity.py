"""Each category's score and verdict, with the paper's measures and the evidence beside them."""

from collections.abc import Iterable

import numpy as np

from fabula.corpus import Corpus
from fabula.errors import TooLittleTextError
from fabula.progress import Progress, silent
from fabula.schemas import copies, nastea, passages, predictability
from fabula.schemas.categories import Chosen, category_rows
from fabula.schemas.homogeneity_result import (
    Assessment,
    Exemplar,
    Interval,
    Nastea,
    Slice,
    Spread,
    Typicality,
    Verdict,
)
from fabula.schemas.induction import induce
from fabula.schemas.presence import linked_events, presence
from fabula.schemas.result import Mark, Passage
from fabula.schemas.settings import Settings
from fabula.schemas.stability import stability
from fabula.schemas.table import COLUMNS, Array, EventTable, owners, read_events

FLAT = "\0"  # the group of all documents; no category has this name
THRESHOLD = 0.3  # about what real categories score with three in ten texts replaced by a template
MIN_DOCUMENTS = 30  # for a verdict
STABILITY_DOCUMENTS = 5000
SPREAD_DOCUMENTS = 324  # as in figure 1.5
SHOWN = 3  # typical schemas, and documents at either end of typicality
MANY_EVENTS = 10  # for a document to be shown as one of those
FORESEEN = 10
OPENING = 420  # characters


def verdict(interval: Interval) -> Verdict:
    """A category is called only if its whole interval is on one side of the threshold."""
    if interval[0] > THRESHOLD:
        return "homogeneous"
    return "heterogeneous" if interval[1] < THRESHOLD else "undecided"


def near_copies(corpus: Corpus, groups: dict[str, Array]) -> dict[str, Array]:
    """For each row of each group, the row of the group's document that it copies, or its own."""
    sketches = {
        id: copies.sketch(text)
        for batch in corpus.batches(["text"])
        for id, text in zip(batch["id"].to_pylist(), batch["text"].to_pylist(), strict=True)
    }
    ids = corpus.catalog["id"].to_pylist()
    return {
        name: rows[copies.originals([sketches[ids[row]] for row in rows])]
        for name, rows in groups.items()
    }


def spread(table: EventTable, settings: Settings) -> Spread | None:
    """Figure 1.5: which schema is the most present in each held-out document.

    A third is held out, since a tenth of a small category would be a handful of documents.
    """
    order = np.random.default_rng(settings.seed).permutation(len(table))
    rows, learning = np.split(order, [min(len(table) // 3, SPREAD_DOCUMENTS)])
    schemas = induce(table.select(learning), nastea.as_germinated(settings))
    presences = presence([schema.events for schema in schemas], table.select(rows))
    matched = presences[:, presences.any(axis=0)]
    if len(rows) < nastea.FEWEST or not matched.size:
        return None
    taken = np.bincount(matched.argmax(axis=0))
    slices = [Slice(schemas[n].events, int(taken[n])) for n in passages.leading(taken, len(taken))]
    return Spread(len(rows), len(rows) - matched.shape[1], slices)


def typical_schemas(table: EventTable, settings: Settings) -> Chosen:
    """The schemas that most documents support, each with the passage to quote for it."""
    schemas = induce(table, settings)[:SHOWN]
    links = zip(schemas, linked_events(schemas, table), strict=True)
    return [(schema, passages.choose(schema, table, linked)[:1]) for schema, linked in links]


class Assessor:
    """The documents of a corpus by category, without near-copies, and what is measured of them."""

    def __init__(
        self, corpus: Corpus, settings: Settings, flat: bool = False, whole_phrases: bool = False
    ) -> None:
        self.corpus, self.settings, self.whole_phrases = corpus, settings, whole_phrases
        self.table = read_events(corpus.batches(COLUMNS))
        self.groups = category_rows(corpus.catalog, flat)
        if len(self.groups) > 1:
            self.groups[FLAT] = np.arange(len(corpus))
        self.originals = near_copies(corpus, self.groups)
        self.rows = {name: np.unique(rows) for name, rows in self.originals.items()}
        gold, categories = (corpus.catalog[name].to_pylist() for name in ("salient", "categories"))
        self.gold = np.array([any(map(nastea.name_of, names or ())) for names in gold], bool)
        self._single = np.array([flat or len(set(names)) < 2 for names in categories], bool)
        self._openings: dict[str, list[tuple[Passage, Array]]] = {}

    def assess(
        self, stability_documents: int, jobs: int | None = 1, progress: Progress = silent
    ) -> dict[str, Assessment]:
        """Every group, the most homogeneous first. With 0 documents, stability is left out."""
        found = {}
        for done, name in enumerate(self.groups):
            progress("Scoring categories", done, len(self.groups))
            found[name] = self._score(name)
        progress("Scoring categories", len(found), len(found))
        scored = [name for name in found if found[name].homogeneity is not None]
        if set(scored) <= {FLAT}:
            raise TooLittleTextError(_nothing_scored(found))
        for name, result in self.nastea(scored, progress).items():
            found[name].nastea = result
        chosen: Chosen = []
        for done, name in enumerate(scored):
            progress("Inducing schemas", done, len(scored))
            part = self.table.select(self.rows[name])
            found[name].spread = spread(part, self.settings)
            if name == FLAT:
                continue
            typical = typical_schemas(part, self.settings)
            found[name].typical_schemas = [schema for schema, _ in typical]
            chosen += typical
            if stability_documents:
                found[name].stability = stability(part, self.settings, stability_documents, jobs)
        progress("Inducing schemas", len(scored), len(scored))
        passages.quote(chosen, self.corpus)
        self._quote_openings()
        return dict(sorted(found.items(), key=lambda item: _rank(item[1])))

    def nastea(self, names: Iterable[str], progress: Progress = silent) -> dict[str, Nastea]:
        """NASTEA for those of these groups that have enough gold and a schema."""
        eligible = self.gold & self._single
        splits = {
            name: nastea.held_out(len(rows), eligible[rows], self.settings.seed)
            for name in names
            if len(rows := self.rows[name])
        }
        tested = (self.rows[name][test] for name in splits for _, test in splits[name])
        ids = {id for rows in tested for id in self.table.ids[rows]}
        read = {d.id: nastea.names_in(d, self.whole_phrases) for d in self.corpus.documents(ids)}
        results = {}
        for done, name in enumerate(splits, 1):
            part = self.table.select(self.rows[name])
            if result := nastea.nastea(part, splits[name], read, self.settings):
                results[name] = result
            progress("NASTEA", done, len(splits))
        return results

    def _score(self, name: str) -> Assessment:
        part, seed = self.table.select(self.rows[name]), self.settings.seed
        steps = predictability.steps_of(part)
        found = Assessment(
            documents=len(part),
            near_copies=len(self.groups[name]) - len(part),
            eventless=int(np.sum(steps.lengths == 0)),
        )
        found.note = _shortage(found, steps)
        if steps.usable >= predictability.MIN_EVENTS:
            rates = predictability.foreseen(steps, seed)
            score = predictability.score(steps, rates)
            low, high = predictability.interval(steps, score, seed)
            found.homogeneity, found.interval = round(score, 4), (round(low, 4), round(high, 4))
            if not found.note:
                found.verdict = verdict(found.interval)
            if name != FLAT:
                self._explain(found, part, steps, rates)
                found.typicality = self._by_document(name, steps, rates)
        return found

    def _explain(
        self, found: Assessment, part: EventTable, steps: predictability.Steps, rates: Array
    ) -> None:
        """Name the verbs that give the score, and the documents at either end of it."""
        weights = steps.votes / np.maximum(steps.lengths, 1) / steps.votes.sum()
        shares = np.bincount(steps.verb, rates * weights[owners(steps.starts)])
        verbs = passages.leading(shares, FORESEEN)
        found.foreseen = [(part.verbs[verb], round(float(shares[verb]), 4)) for verb in verbs]

        # A document of one or two events is at one end or the other by chance.
        median, quartile = np.quantile(steps.lengths[steps.lengths > 0], [0.5, 0.75])
        rows = np.flatnonzero(steps.lengths >= np.clip(MANY_EVENTS, median, quartile))
        typicality = predictability.typicality(steps, rates)
        rows = rows[np.argsort(-typicality[rows], kind="stable")]
        for exemplars, end in ((found.most_typical, rows), (found.least_typical, rows[::-1])):
            for row in end[:SHOWN]:
                own = slice(*steps.starts[row : row + 2])
                events = steps.event[own][rates[own] >= 0.5] - part.event_starts[row]
                opening = Passage(part.ids[row], 0, 0, "")
                self._openings.setdefault(opening.document, []).append((opening, events))
                exemplars.append(Exemplar(round(float(typicality[row]), 4), opening))

    def _by_document(
        self, name: str, steps: predictability.Steps, rates: Array
    ) -> list[Typicality]:
        ids, listed = self.table.ids, []
        typicality, lengths = predictability.typicality(steps, rates), steps.lengths
        places = np.searchsorted(self.rows[name], self.originals[name])
        for row, original, place in zip(
            self.groups[name], self.originals[name], places, strict=True
        ):
            if row != original:
                listed.append(Typicality(ids[row], copy_of=ids[original]))
            else:
                value = round(float(typicality[place]), 4) if lengths[place] else None
                listed.append(Typicality(ids[row], value, int(lengths[place])))
        return listed

    def _quote_openings(self) -> None:
        for document in self.corpus.documents(self._openings):
            text = document.text
            events = sorted((e for e in document.events if not e.added), key=lambda e: e.start)
            start = len(text) - len(text.lstrip())
            end = min(start + OPENING, len(text))
            if end < len(text) and (gap := text.rfind(" ", start, end)) > 0:
                end = gap
            for passage, foreseen in self._openings[document.id]:
                passage.start, passage.end, passage.text = start, end, text[start:end]
                passage.title = document.title
                marks = (Mark(events[n].start, events[n].end, events[n].lemma) for n in foreseen)
                passage.marks = [mark for mark in marks if mark.end <= end]


def _rank(found: Assessment) -> tuple[bool, bool, float]:
    return found.homogeneity is None, found.note is not None, -(found.homogeneity or 0)


def _shortage(found: Assessment, steps: predictability.Steps) -> str | None:
    documents = found.documents - found.eventless
    has = f"{documents} document{'s' * (documents != 1)}{' with events' * bool(found.eventless)}"
    if found.near_copies:
        has += f", besides {found.near_copies} near-cop{'y' if found.near_copies == 1 else 'ies'}"
    if steps.usable < predictability.MIN_EVENTS:
        return (
            f"{has}; a score needs {predictability.MIN_EVENTS} events, at most "
            f"{predictability.MOST_FROM_ONE} from any one document, and these have {steps.usable}; "
            "a hundred news articles are enough"
        )
    return f"{has}; a verdict needs {MIN_DOCUMENTS}" if documents < MIN_DOCUMENTS else None


def _nothing_scored(found: dict[str, Assessment]) -> str:
    note = max((found[name] for name in found if name != FLAT), key=lambda a: a.documents).note
    if len(found) == 1:
        return f"too little text: {note}"
    return f"too little text in every category: in the largest, {note}; or pool them with --flat"

"""The date of an instance, from what each article says of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from fabula.document import Period
from fabula.storylines.star.articles import SURE, Anchor, Article, Mention
from fabula.storylines.star.pairs import Place
from fabula.storylines.timeline import RECENT, Dated

_WEIGHTS = {"INCLUDES": 1, "SIMULTANEOUS": 1, "BEGINS_ON": 1, "ENDS_ON": 0.5, "OVERLAP": 0.5}


def _anchors(article: Article, mention: Mention) -> Iterator[tuple[Period, Anchor]]:
    """The dates of a mention. An article's news is not inferred to be of its background's date."""
    for anchor in mention.anchors:
        if (days := anchor.period) and anchor.relation in _WEIGHTS:
            day = article.day
            recent = day and day.first - RECENT <= days.first
            if anchor.stated or recent or not article.is_news(mention):
                yield days, anchor


def stated_days(place: Place) -> list[Period]:
    """The dates within which a mention is said to lie."""
    return [days for days, a in _anchors(*place) if a.stated and _WEIGHTS[a.relation] == 1]


def date_of(instance: Sequence[Place]) -> Dated:
    """Each article has one vote for each date that it gives. A day gains those of its month.

    A stated date goes before an inferred one, which must be sure in some article, since guesses
    are repeated, and must outweigh all the others.
    """
    votes: defaultdict[Period, dict[str, float]] = defaultdict(dict)
    stated: defaultdict[Period, set[str]] = defaultdict(set)
    sure = set()
    for article, mention in instance:
        for days, anchor in _anchors(article, mention):
            weight = _WEIGHTS[anchor.relation] * (anchor.score or 1.0)
            if anchor.stated:
                stated[days].add(article.id)
            elif (anchor.score or 0) >= SURE and article.day:
                sure.add(days)
            votes[days][article.id] = max(votes[days].get(article.id, 0), weight)
    totals = {days: sum(by_article.values()) for days, by_article in votes.items()}

    def support(days: Period) -> float:
        wider = (o for o in totals if o.first <= days.first and days.last <= o.last)
        return sum(totals[other] * (1 if other == days else 0.9) for other in wider)

    ranked = sorted(totals, key=lambda days: (-round(support(days), 6), days))
    claims = [(days, sorted(stated[days])) for days in ranked if days in stated]
    chosen = claims[0][0] if claims else None
    if not claims and sure.intersection(ranked[:1]):
        against = sum(total for days, total in totals.items() if not days.meets(ranked[0]))
        chosen = ranked[0] if totals[ranked[0]] >= against else None
    if best := chosen or next(iter(ranked), None):
        return Dated(chosen, claims, best.first)
    anchors = [anchor for _, mention in instance for anchor in mention.anchors]
    past = [a.period.last for a in anchors if a.period and a.relation == "AFTER"]
    future = [a.period.first + 1 for a in anchors if a.period and a.relation == "BEFORE"]
    published = [article.day.last for article, _ in instance if article.day]
    return Dated(None, [], min(past or future or published, default=None))


def hedged(instance: Sequence[Place], days: Period) -> list[str]:
    """The articles that state a date, but never as a fact."""
    found = {
        (article.id, anchor.modality in (None, "ACTUAL"))
        for article, mention in instance
        for own, anchor in _anchors(article, mention)
        if anchor.stated and own == days
    }
    return sorted(id for id, _ in found if (id, True) not in found)


def is_dated(place: Place, days: Period | None) -> int:
    """2 if a mention is said to be of a date, 1 if that is inferred of it, and else 0."""
    return max((1 + anchor.stated for own, anchor in _anchors(*place) if own == days), default=0)


def occasions(places: Sequence[Place]) -> list[int]:
    """Number the mentions of a cluster by occasion: this quake is not the one of 2004.

    Stated dates that lie far apart are different occasions. So is the news of undated articles,
    unless their openings state its date. Other mentions go by their inferred date, or with most.
    """
    own = [next((days for days, a in _anchors(*place) if a.stated), None) for place in places]
    spans: list[Period] = []
    for days in sorted(set(filter(None, own)), key=lambda days: (days.last - days.first, days)):
        if not any(days.meets(other, RECENT) for other in spans):
            spans.append(days)
    if not spans:
        return [0] * len(places)
    found: list[int | None] = []
    for place, stated in zip(places, own, strict=True):
        inferred = (days for days, anchor in _anchors(*place) if (anchor.score or 0) >= SURE)
        when = stated or next(inferred, None)
        found.append(
            next((n for n, span in enumerate(spans) if when and when.meets(span, RECENT)), None)
        )
    openings = [n for n, (a, mention) in zip(found, places, strict=True) if a.opens_with(mention)]
    told = [n for n in openings if n is not None] or [n for n in found if n is not None]
    usual = max(told, key=told.count)
    if openings and set(openings) == {None} and _is_other_news(places, spans[usual]):
        usual = len(spans)
    return [usual if n is None else n for n in found]


def _is_other_news(places: Sequence[Place], days: Period) -> bool:
    """Whether articles open with it as their news, though they are undated or long after `days`."""
    fresh = (
        a for a, m in places if a.opens_with(m) and (a.is_news(m) or m.context.relation == "subj")
    )
    return any(not (article.day and article.day.meets(days, RECENT)) for article in fresh)

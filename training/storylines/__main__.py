"""Rebuild the word counts and the grouping of articles in weights/storylines. It needs PyTorch."""

import argparse
from collections import defaultdict
from pathlib import Path

from fabula.annotators.pipeline import Pipeline
from fabula.evaluation import held_out
from fabula.evaluation.gold import with_spans
from fabula.formats.annotated import ecbplus
from fabula.lexicon.terms import terms
from fabula.models import manifest
from fabula.models.fetching import WEIGHTS
from fabula.storylines.grouping import profile
from fabula.storylines.star.articles import read_article
from fabula.storylines.terms import FREQUENCIES
from training.storylines import grouping
from training.storylines.stages import read, save, story_of

NEWS = {"bbc": 1, "obituaries": 1, "sel-wikinews": 1, "gum": 1, "reuters21578": 12}  # every nth


def loners(obituaries, reuters):
    """The profiles of texts that are each a story of its own."""
    results = {d.title.split()[0]: d for d in reuters if d.categories == ["earn"] and d.title}
    chosen = [*obituaries[::6], *list(results.values())[:120]]
    return [profile(terms(document)[:250], document.title) for document in chosen]


def train_stories(articles, alone):
    stories = defaultdict(list)
    for article in articles:
        stories[story_of(article.id)].append(article.profile)
    stories |= {(None, number): [one] for number, one in enumerate(alone)}
    save("stories", grouping.train, stories)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of unpacked corpora")
    corpora = parser.parse_args().corpora

    parse = Pipeline(("lemmas",))
    news = {name: [*map(parse, read(corpora / name)[::step])] for name, step in NEWS.items()}
    words = [[term.word for term in terms(text)] for part in news.values() for text in part]
    (WEIGHTS / "storylines" / FREQUENCIES).write_text(grouping.frequencies(words), encoding="utf-8")
    manifest.update()

    ecb = corpora / "ecbplus"
    keys = [key for key in read(ecb) if ecbplus.topic(key.id) not in ecbplus.TEST]
    articles = [read_article(held_out.annotate(with_spans(key))) for key in keys]
    train_stories(articles, loners(news["obituaries"], news["reuters21578"]))


if __name__ == "__main__":
    main()

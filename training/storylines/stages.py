"""The files of weights/storylines that read the event model: event coreference and the climax."""

from collections import defaultdict

from fabula import formats
from fabula.evaluation import held_out
from fabula.evaluation.gold import raw, with_spans
from fabula.evaluation.storyline_counts import gold_instances, lies_in
from fabula.formats.annotated import ecbplus
from fabula.models import manifest
from fabula.storylines.covers import in_order
from fabula.storylines.star.articles import read_article
from fabula.storylines.star.story import Story
from training.event_model import sheets
from training.event_model.texts import SCORED
from training.storylines import climax, coreference


def read(*paths):
    documents = formats.read(list(paths), formats.ReadOptions(), formats.Notes())
    return sorted(documents, key=lambda document: document.id)


def story_of(id):
    return ecbplus.topic(id), id.endswith("plus")


def save(name, fit, by_story):
    """Train on topics 1 to 35, and once more without the topics of each fold."""
    for fold, unseen in [(None, ()), *enumerate(ecbplus.FOLDS)]:
        left_out = (*ecbplus.TEST, *unseen)
        network = fit([part for (topic, _), part in by_story.items() if topic not in left_out])
        network.save(held_out.folder(fold) / "storylines" / f"{name}.npz")
    manifest.update()


def train_coreference(articles, keys, listed, others):
    sentences = {key.id: ecbplus.listed_spans(key, listed) for key in keys}
    stories, instances = defaultdict(list), gold_instances(keys)
    for article in articles:
        mentions = (m for m in article.mentions if lies_in(m.span, sentences[article.id]))
        stories[story_of(article.id)] += [(article, mention) for mention in mentions]
    examples = {story: coreference.examples(some, instances) for story, some in stories.items()}
    examples |= {(None, n): coreference.examples(*one) for n, one in enumerate(others)}
    save("event-coreference", coreference.train, examples)


def train_climax(articles, keys):
    examples = {}
    for story in sorted({story_of(key.id) for key in keys}):
        pile = in_order(article for article in articles if story_of(article.id) == story)
        own = [key for key in keys if story_of(key.id) == story]
        with held_out.weights(own[0].id):
            examples[story] = climax.examples(Story(pile), own)
    save("climax", climax.train, examples)


def train(corpora, _cache):
    ecb = corpora / "ecbplus"
    # The encoder has learnt the other topics' events by heart, so they would mislead here.
    keys = [key for key in read(ecb) if ecbplus.topic(key.id) in SCORED - {*ecbplus.TEST}]
    articles = [read_article(held_out.annotate(with_spans(key))) for key in keys]
    others = (
        coreference.labelled(held_out.annotate(one), own)
        for one, own in sheets.for_calibration(corpora)
    )
    train_coreference(articles, keys, ecbplus.listed_sentences(ecb), [x for x in others if x[0]])

    keys = [k for k in read(corpora / "esc/annotated_data/v1.0", ecb) if "plot_links" in k.layers]
    train_climax([read_article(held_out.annotate(raw(key))) for key in keys], keys)

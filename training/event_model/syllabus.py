"""All the lessons, from the public corpora and from the model-labelled articles."""

import fabula
from fabula.annotators.pipeline import SCHEMA_LAYERS
from training.chronology import sheets as statement_sheets
from training.event_model import corpora, sheets, texts
from training.event_model.events import add_events
from training.event_model.statements import add_statements


def labelled_articles(folder, cache):
    ids = statement_sheets.labelled().keys() | sheets.labelled().keys()
    raw = [one for one in texts.articles(folder) if one.id in ids]
    layers = (*SCHEMA_LAYERS, "event_times")
    return list(fabula.annotate(raw, cache / "articles", layers=layers, jobs=1))


def lessons(folder, articles):
    found = corpora.Lessons(articles)
    for add in corpora.ADDERS:
        add(found, folder)
    add_statements(found, articles, statement_sheets.labelled())
    add_events(found, articles, sheets.labelled())
    return list(found.values())

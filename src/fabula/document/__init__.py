"""The data model: a text, its metadata and its layers, anchored by character offsets."""

from fabula.document.document import GOLD, Document, Layer
from fabula.document.entities import Entity, Mention, Name, Quote
from fabula.document.events import Event, Participant, PlotLink, Slot, Time, TimeLink
from fabula.document.tales import Function, Persona
from fabula.document.tokens import Span, Tokens

__all__ = [
    "GOLD",
    "Document",
    "Entity",
    "Event",
    "Function",
    "Layer",
    "Mention",
    "Name",
    "Participant",
    "Persona",
    "PlotLink",
    "Quote",
    "Slot",
    "Span",
    "Time",
    "TimeLink",
    "Tokens",
]

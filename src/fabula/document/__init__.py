"""The data model: a text, its metadata and its layers, anchored by character offsets."""

from fabula.document.document import GOLD, Copy, Document, Layer
from fabula.document.entities import Entity, Membership, Mention, Name, Quote
from fabula.document.events import (
    Argument,
    Context,
    Earlier,
    Event,
    Factuality,
    Filler,
    Frame,
    Modality,
    Node,
    Participant,
    PlotLink,
    Sense,
    Slot,
    Time,
    TimeLink,
    Timing,
    weakest,
)
from fabula.document.periods import Period, period
from fabula.document.statements import Basis, Figure, Reason, Statement
from fabula.document.tales import Function, Meaning, Persona, Valence
from fabula.document.tokens import Span, Tokens

__all__ = [
    "GOLD",
    "Argument",
    "Basis",
    "Context",
    "Copy",
    "Document",
    "Earlier",
    "Entity",
    "Event",
    "Factuality",
    "Figure",
    "Filler",
    "Frame",
    "Function",
    "Layer",
    "Meaning",
    "Membership",
    "Mention",
    "Modality",
    "Name",
    "Node",
    "Participant",
    "Period",
    "Persona",
    "PlotLink",
    "Quote",
    "Reason",
    "Sense",
    "Slot",
    "Span",
    "Statement",
    "Time",
    "TimeLink",
    "Timing",
    "Tokens",
    "Valence",
    "period",
    "weakest",
]

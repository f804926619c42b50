"""Propp's reading of a tale: who plays which part, and the functions of the plot."""

from msgspec import Struct

from fabula.document.tokens import Span


class Persona(Struct, gc=False):
    """An entity in one of Propp's roles."""

    role: str  # hero, villain, helper, princess, dispatcher, donor or false hero
    entity: int


class Function(Span):
    """One occurrence of a plot function."""

    symbol: str  # without its subtype: A, Pr
    subtype: str = ""

"""The errors that fabula raises on purpose. Each message is one line with cause and cure."""


class FabulaError(Exception):
    """Something that the user can put right."""


class InputError(FabulaError):
    """A file, table or argument cannot be used as given."""


class TooLittleTextError(FabulaError):
    """The collection is too small for the analysis."""


class ModelError(FabulaError):
    """A model is missing and cannot be fetched."""


class StoreError(FabulaError):
    """A stored corpus or result cannot be opened or written."""

"""Files to documents and back, one module for each format."""

from fabula.formats.base import Notes, ReadOptions
from fabula.formats.registry import FORMATS
from fabula.formats.sources import read
from fabula.formats.writing import EXPORT_FORMATS, write

__all__ = ["EXPORT_FORMATS", "FORMATS", "Notes", "ReadOptions", "read", "write"]

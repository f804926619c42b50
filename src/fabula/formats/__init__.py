"""Files to documents and back, one module for each format."""

from fabula.formats.base import Notes, ReadOptions
from fabula.formats.registry import FORMATS
from fabula.formats.sources import read

__all__ = ["FORMATS", "Notes", "ReadOptions", "read"]

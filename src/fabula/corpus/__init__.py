"""Many annotated documents on disk, and the work of getting them there."""

from fabula.corpus.runs import running, whole_run
from fabula.corpus.store import Corpus, Part, is_corpus
from fabula.corpus.update import write_corpus

__all__ = ["Corpus", "Part", "is_corpus", "running", "whole_run", "write_corpus"]

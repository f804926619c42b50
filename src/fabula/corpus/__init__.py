"""Many annotated documents on disk, and the work of getting them there."""

from fabula.corpus.store import Corpus, is_corpus
from fabula.corpus.update import write_corpus

__all__ = ["Corpus", "is_corpus", "write_corpus"]

"""From whatever a user has to an annotated corpus, and from a corpus to other formats."""

import os
import tempfile
import weakref
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from fabula import formats
from fabula.annotators.models import DEFAULT_PARSER
from fabula.annotators.pipeline import ALL_LAYERS, SCHEMA_LAYERS, Pipeline
from fabula.corpus import Corpus, is_corpus, write_corpus
from fabula.document import Document, Layer
from fabula.errors import InputError
from fabula.progress import Progress, silent
from fabula.results import REPORT, RESULT, LeftOut

Location = str | os.PathLike[str]


def annotate(
    source: Any,
    output: Location | None = None,
    *,
    layers: Sequence[Layer] | Literal["all"] = SCHEMA_LAYERS,
    parser: str = DEFAULT_PARSER,
    jobs: int | None = None,
    progress: Progress = silent,
    **reading: str | None,
) -> Corpus:
    """Read texts and give them the layers that they lack.

    Args:
        source: Paths of files, folders and archives; texts; a DataFrame; Documents; or a corpus.
        output: The folder that keeps the corpus. Only what is new or has changed since the last
            run on it is annotated. Without one, the corpus lasts as long as the object returned.
        layers: The layers wanted, or "all". By default, those that schemas need.
        parser: A spaCy pipeline, by name or folder.
        jobs: The number of workers. By default, one for each core.
        progress: Called with (task, done, total) as the work goes on.
        **reading: `format`, `text_column`, `id_column`, `title_column`, `category_column`,
            `date_column`, `entities_column`, `date_order` and `split`, as on the command line.
    """
    if unknown := reading.keys() - {field.name for field in fields(formats.ReadOptions)}:
        raise TypeError(f"annotate() got an unexpected keyword argument {min(unknown)!r}")
    pipeline = _pipeline(layers, parser)
    stored = _ready(source, pipeline, reading)
    if stored is not None and (output is None or Path(output).resolve() == stored.path.resolve()):
        return stored
    notes = formats.Notes()
    documents = _read(source, formats.ReadOptions(**reading), notes)
    if output is not None:
        return write_corpus(documents, output, pipeline, notes, jobs, progress)
    scratch = tempfile.TemporaryDirectory(prefix="fabula-")
    corpus = write_corpus(documents, scratch.name, pipeline, notes, jobs, progress)
    weakref.finalize(corpus, scratch.cleanup)
    return corpus


def corpus_for(
    source: Any, output: Location | None, layers: Sequence[Layer], **options: Any
) -> Corpus:
    """The corpus for an analysis that saves in `output`. A stored one is used where it lies."""
    stored = _ready(source, _pipeline(layers, DEFAULT_PARSER), options)
    if stored is not None:
        return stored
    for item in _items(source):
        if (
            output
            and isinstance(item, Path | str)
            and _same_folder(item, output)
            and not _as_corpus(item)
        ):
            raise InputError(
                f"{output} is the input; save in another folder, such as one inside it"
            )
    return annotate(source, output and Path(output, "corpus"), layers=layers, **options)


def provenance(corpus: Corpus, layers: Sequence[Layer] | None = None) -> dict[str, Any]:
    """What a result's header says of its corpus: of these layers and all below them, or of all."""
    used = corpus.layers if layers is None else Pipeline(tuple(layers)).missing([])
    return {
        "models": {layer: made for layer, made in corpus.layers.items() if layer in used},
        "documents": len(corpus),
        "repeats": corpus.summary.repeats,
        "left_out": [LeftOut(*item) for item in corpus.summary.left_out],
    }


def export(corpus: Corpus | Location, to: str, path: Location, *, overwrite: bool = False) -> None:
    """Write a corpus as "jsonl" or "conllu" (a file), or as "cat" or "timeml" (a folder).

    A file that is there with other content is replaced only with `overwrite`.
    """
    stored = corpus if isinstance(corpus, Corpus) else Corpus.open(corpus)
    formats.write(stored, to, path, overwrite)


def _pipeline(layers: Any, parser: str) -> Pipeline:
    if isinstance(layers, str):
        layers = ALL_LAYERS if layers == "all" else [layers]
    if not layers:
        raise InputError('no layer is named; give some, or "all"')
    return Pipeline(tuple(layers), os.fspath(parser))


def _as_corpus(item: object) -> Corpus | None:
    if not isinstance(item, str | os.PathLike):
        return item if isinstance(item, Corpus) else None
    path = os.path.expanduser(item)  # noqa: PTH111 (a text may start with a tilde)
    if path and is_corpus(Path(path, "corpus")) and Path(path, RESULT).exists():
        names = {child.name for child in Path(path).iterdir()} - {"corpus", RESULT, REPORT}
        if any(
            not name.startswith(".") and not name.endswith((".csv", ".graphml")) for name in names
        ):
            raise InputError(
                f"{path} holds a result among other files; name {Path(path, 'corpus')} for the "
                "stored corpus, or move the result out of the folder to read the texts"
            )
        return Corpus.open(path)
    return Corpus.open(path) if path and is_corpus(path) else None


def _items(source: Any) -> list[Any]:
    return list(source) if isinstance(source, list | tuple) else [source]


def _same_folder(one: Location, other: Location) -> bool:
    return os.path.isdir(one) and os.path.isdir(other) and Path(one).samefile(other)  # noqa: PTH112


def _ready(source: Any, pipeline: Pipeline, options: Mapping[str, object]) -> Corpus | None:
    """The source itself, if it is one corpus with the layers wanted."""
    items = _items(source)
    corpus = _as_corpus(items[0]) if len(items) == 1 else None
    given = [field.name for field in fields(formats.ReadOptions) if options.get(field.name)]
    if corpus is not None and given:
        raise InputError(
            f"--{given[0].replace('_', '-')} says how to read files, and a stored corpus has been "
            "read; name the files again, with the same output so that nothing is annotated twice"
        )
    return None if corpus is None or pipeline.missing(corpus.summary.complete) else corpus


def _read(source: Any, options: formats.ReadOptions, notes: formats.Notes) -> Iterable[Document]:
    items = [(item, _as_corpus(item)) for item in _items(source)]
    stored = [corpus for _, corpus in items if corpus is not None]
    if not stored:
        return formats.read(source, options, notes)
    for corpus in stored:
        notes.left_out += corpus.summary.left_out
        notes.flaws.update(corpus.summary.flaws)
        notes.repeats += corpus.summary.repeats
    rest = [item for item, corpus in items if corpus is None]
    return chain(*stored, formats.read(rest, options, notes) if rest else ())

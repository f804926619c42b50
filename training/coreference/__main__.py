"""Rebuild mentions.onnx, links.onnx and vocabulary.txt."""

import argparse
from pathlib import Path

from transformers import AutoModel, AutoTokenizer

from fabula.annotators.models import WEIGHTS
from training.coreference import recipe, texts
from training.coreference.examples import example
from training.coreference.export import export
from training.coreference.learning import pooled, taught


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of unpacked corpora")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    parser.add_argument("--teachers", type=int, default=6)
    parser.add_argument("--teacher-epochs", type=int, default=20)
    parser.add_argument("--student-epochs", type=int, default=30)
    parser.add_argument("--limit", type=int, help="documents from each corpus, for a trial run")
    options = parser.parse_args()

    labelled = texts.labelled(options.corpora, options.limit)
    unlabelled = texts.unlabelled(options.corpora, options.limit)
    words = recipe.words(labelled + unlabelled, AutoTokenizer.from_pretrained(recipe.TRANSFORMER))
    numbers = words.numbers()
    gold, raw = ([example(text, numbers) for text in part] for part in (labelled, unlabelled))

    said = []
    for seed in range(options.teachers):
        transformer = AutoModel.from_pretrained(recipe.TRANSFORMER)
        teacher = recipe.teacher(words, transformer, gold, options.teacher_epochs, seed)
        said.append(recipe.teachers_opinions(teacher, raw, seed))
    silver = [taught(one, pooled(opinions)) for one, *opinions in zip(raw, *said, strict=True)]

    vectors = recipe.word_vectors(words, AutoModel.from_pretrained(recipe.TRANSFORMER))
    student = recipe.student(vectors, gold, silver, options.student_epochs)
    student.mentions.words = student.mentions.words.table()
    export(student, words.spellings[: words.known], options.output)


if __name__ == "__main__":
    main()

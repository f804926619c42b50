"""How fast each annotated corpus is read, beside the time that annotating its bare text takes.

python benchmarks/corpus_formats.py FOLDER_OF_CORPORA
"""

import sys
from pathlib import Path
from time import process_time

from fabula.annotators.pipeline import Pipeline
from fabula.document import Document
from fabula.formats import Notes, ReadOptions, read

CORPORA = (
    *("gum", "ontogum", "litbank/coref", "reuters21578", "ecbplus"),
    *("esc/annotated_data/v1.0", "timeml/te3-train", "propplearner"),
)
SAMPLE = 100_000  # characters of each corpus that are annotated


def main(folder: Path) -> None:
    annotate = Pipeline()
    annotate(Document(id="first", text="Ines loaded the models, and she did it once."))
    print(f"{'corpus':26}{'documents':>10}{'seconds':>9}{'tokens/s':>11}{'of annotating':>15}")
    for name in CORPORA:
        start = process_time()
        texts = [document.text for document in read([folder / name], ReadOptions(), Notes())]
        reading = process_time() - start
        size = sum(map(len, texts))
        sample = texts[:: max(size // SAMPLE, 1)]
        scale = size / sum(map(len, sample))
        start = process_time()
        tokens = scale * sum(len(annotate(Document(id=name, text=text)).tokens) for text in sample)
        share = reading / (scale * (process_time() - start))
        print(f"{name:26}{len(texts):10}{reading:9.2f}{tokens / reading:11,.0f}{share:15.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

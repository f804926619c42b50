"""How fast each annotated corpus is read, beside the time that spaCy takes to parse its text.

python benchmarks/corpus_formats.py FOLDER_OF_CORPORA
"""

import sys
from pathlib import Path
from time import process_time

from fabula.formats import Notes, ReadOptions, read

CORPORA = (
    *("gum", "litbank/coref", "reuters21578", "ecbplus"),
    *("esc/annotated_data/v1.0", "timeml/te3-train", "propplearner"),
)
SAMPLE = 100_000  # characters of each corpus that are parsed


def main(folder: Path) -> None:
    import spacy

    parser = spacy.load("en_core_web_sm")
    print(f"{'corpus':26}{'documents':>10}{'seconds':>9}{'tokens/s':>11}{'of parsing':>12}")
    for name in CORPORA:
        start = process_time()
        texts = [document.text for document in read([folder / name], ReadOptions(), Notes())]
        reading = process_time() - start
        size = sum(map(len, texts))
        sample = texts[:: max(size // SAMPLE, 1)]
        scale = size / sum(map(len, sample))
        start = process_time()
        tokens = scale * sum(map(len, parser.pipe(sample, batch_size=16)))
        parsing = scale * (process_time() - start)
        speed, share = tokens / reading, reading / parsing
        print(f"{name:26}{len(texts):10}{reading:9.2f}{speed:11,.0f}{share:12.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

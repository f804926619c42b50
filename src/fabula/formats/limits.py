"""The stated limits on input. Each lies well above real use."""

from fabula.errors import InputError

DOCUMENT_CHARACTERS = 20_000_000  # six times "War and Peace"
FILE_BYTES = 2 * 1024**3  # of a file that is read whole, or of one line of a table
TABLE_CELLS = 100_000_000
ARCHIVE_DEPTH = 3
EXPANSION_RATIO = 200  # prose packs about 3 to 1, and XML 30 to 1
EXPANSION_BYTES = 100 * 1024**2  # any archive may expand to this much

TOO_LONG = (
    f"the text is longer than the limit of {DOCUMENT_CHARACTERS:,} characters for one document; "
    "cut it up with --split"
)


def check_file_size(size: int) -> None:
    if size > FILE_BYTES:
        raise InputError(
            f"it is larger than the limit of {FILE_BYTES / 1024**3:g} GiB for one file; "
            "divide it into several files, or save it as CSV, JSON Lines or Parquet"
        )


def check_cells(rows: int, columns: int) -> None:
    """For the formats in which a small file can stand for a vast table."""
    if rows * columns > TABLE_CELLS:
        raise InputError(
            f"it spans {rows:,} rows and {columns:,} columns, past the limit of "
            f"{TABLE_CELLS:,} cells; delete stray cells, or divide it"
        )


class Allowance:
    """How many more bytes a packed file may expand to. Archives inside it draw on the same one."""

    def __init__(self, packed_size: int) -> None:
        self.left = max(EXPANSION_BYTES, EXPANSION_RATIO * packed_size)

    def check(self, size: int) -> None:
        if size > self.left:
            raise InputError(
                f"it expands past the limit of {EXPANSION_RATIO} times its packed size; "
                "if you trust it, unpack it yourself"
            )

    def spend(self, size: int) -> None:
        self.check(size)
        self.left -= size

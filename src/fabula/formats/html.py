"""Web pages: the article without the menus, advertisements and comments around it."""

from collections.abc import Iterator

from fabula.document import Document
from fabula.formats import books, markup
from fabula.formats.base import File, Notes, ReadOptions, parsing


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    page = file.text()
    if books.GUTENBERG_START.search(page):  # a whole book, which has no menus to lose
        return books.from_blocks(file, markup.blocks(page), options, notes)

    import trafilatura

    with parsing("HTML"):
        article = trafilatura.extract(page, output_format="html", include_comments=False)
        # An extensive search takes any year in the text or the footer for the date.
        search = {"extensive_search": False, "original_date": True, "min_date": "1800-01-01"}
        about = trafilatura.extract_metadata(page, date_config=search)
    blocks = markup.blocks(article or page)
    return books.from_blocks(file, blocks, options, notes, title=about.title, date=about.date)

"""CoNLL-U, with CorefUD entities and the metadata of the GUM corpus."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from fabula.document import GOLD, Document, Entity, Mention
from fabula.document.validation import is_forest
from fabula.errors import InputError
from fabula.formats import corefud
from fabula.formats.base import File, Notes, ReadOptions
from fabula.formats.tokenized import in_text_order, lay_out

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
SALIENT_IN = 3  # GUM counts how many of five summaries mention an entity; this is a majority
_ROW = re.compile(r"^1(?:-\d+)?(?:\t[^\t\n]+){9}$", re.MULTILINE)
_ESCAPES = {"s": " ", "t": "\t", "r": "\r", "n": "\n", "p": "|", "\\": "\\"}


@dataclass
class _Sentence:
    line: int
    comments: list[tuple[str, str]] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)


def recognises(file: File) -> bool:
    head = file.head()
    return bool(re.match(r"\s*# ?(newdoc|global\.|sent_id)", head)) or (
        head.lstrip().startswith(("#", "1")) and _ROW.search(head) is not None
    )


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """One document for each `# newdoc`, or one for the whole file if it has none."""
    groups: list[list[_Sentence]] = []
    for sentence in _sentences(file.text()):
        if not groups or any(key in ("newdoc", "newdoc id") for key, _ in sentence.comments):
            groups.append([])
        groups[-1].append(sentence)
    if not groups:
        raise InputError("it has no sentences, so it is not CoNLL-U")
    fields = None  # declared once, for the rest of the file
    for number, sentences in enumerate(groups, 1):
        comments = dict(sentences[0].comments)
        fields = comments.get("global.Entity", fields)
        id = comments.get("newdoc id") or (f"{file.id}-{number}" if len(groups) > 1 else None)
        document = file.document("", id)
        nodes = _add_tokens(document, sentences, notes)
        _add_syntax(document, sentences, notes)
        _add_metadata(document, sentences[0].comments, notes)
        entities = corefud.read_entities(document.tokens, nodes, fields or "eid", notes)
        if entities or "global.Entity" in comments:
            document.entities = in_text_order(entities.values())
            document.layers["entities"] = GOLD
        if (salient := comments.get("meta::salientEntities")) is not None:
            # OntoGUM copies this line from GUM and then numbers its entities afresh.
            if "-" in (fields or ""):
                document.salient = _salient_names(document, entities, salient, notes)
            else:
                notes.flaws["list of salient entities that belongs to another annotation"] += 1
        yield document


def _sentences(text: str) -> Iterator[_Sentence]:
    sentence = _Sentence(1)
    for number, line in enumerate([*re.split(r"\r\n?|\n", text), ""], 1):
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            sentence.comments.append((key.strip(), value.strip()))
        elif line.strip():
            row = line.rstrip().split("\t")
            if len(row) != 10 or "" in row:
                raise InputError(
                    f"line {number} is not a CoNLL-U row; give it 10 columns with a tab between "
                    'them and "_" in each empty one'
                )
            sentence.rows.append(row)
        elif sentence.rows:
            numbers = [row[ID] for row in _words(sentence)]
            if not numbers or numbers != [str(n + 1) for n in range(len(numbers))]:
                raise InputError(
                    f"the words of the sentence at line {sentence.line} are not numbered 1, 2, 3 "
                    "and so on; number them, with a blank line after each sentence"
                )
            yield sentence
            sentence = _Sentence(number + 1)


def _words(sentence: _Sentence) -> list[list[str]]:
    return [row for row in sentence.rows if "-" not in row[ID] and "." not in row[ID]]


def _add_tokens(document: Document, sentences: list[_Sentence], notes: Notes) -> list[corefud.Node]:
    words: list[list[str]] = []
    gaps: list[str] = []
    nodes: list[corefud.Node] = []
    after: str | None = ""  # what follows the last word; None is the usual space
    for sentence in sentences:
        words.append([])
        paragraph = any(key in ("newpar", "newpar id") for key, _ in sentence.comments)
        last, surface, outer = None, "", {}  # of the multiword token that is open
        for row in sentence.rows:
            misc = dict(item.partition("=")[::2] for item in row[MISC].split("|"))
            if "-" in row[ID]:
                last, surface, outer = row[ID].partition("-")[2], row[FORM], misc
                continue
            nodes.append((None if "." in row[ID] else len(gaps), misc.get("Entity", "")))
            if "." in row[ID]:
                continue
            if paragraph or "NewPar" in misc:
                after = after or ("\n\n" if gaps else "")
            gaps.append((" " if after is None else after) + _unescape(misc.get("SpacesBefore", "")))
            words[-1].append(_unescape(misc["Verbatim"]) if misc.get("Verbatim") else row[FORM])
            paragraph = False
            if row[ID] == last:
                last, misc = None, outer
            if last is None and "SpacesAfter" in misc:
                after = _unescape(misc["SpacesAfter"])
            elif last is None:
                after = "" if misc.get("SpaceAfter") == "No" else None
            elif surface.startswith(row[FORM]):
                surface, after = surface.removeprefix(row[FORM]), ""
            else:
                notes.flaws["multiword token that its words do not spell"] += 1
                after = None
    lay_out(document, words, gaps)
    document.text += after or ""
    return nodes


def _unescape(spaces: str) -> str:
    """Undo UDPipe's escapes, and `\\xNN` for control characters."""
    if not spaces:
        return ""
    return re.sub(
        r"\\(?:([strnp\\])|x([0-9a-f]{2}))",
        lambda match: _ESCAPES[match[1]] if match[1] else chr(int(match[2], 16)),
        spaces,
    )


def _add_syntax(document: Document, sentences: list[_Sentence], notes: Notes) -> None:
    tokens = document.tokens
    rows: list[list[str]] = []
    heads: list[int] = []
    for words in map(_words, sentences):
        indexes = {row[ID]: index for index, row in enumerate(words, len(rows))}
        heads += [indexes.get(row[ID] if row[HEAD] == "0" else row[HEAD], -1) for row in words]
        rows += words
    if any(row[LEMMA] != "_" for row in rows):
        # The later pieces of a word that a typo split have no lemma.
        tokens.lemma = [row[FORM] if row[LEMMA] == "_" else row[LEMMA] for row in rows]
        document.layers["lemmas"] = GOLD
    if all(row[XPOS] != "_" for row in rows):
        tokens.tag = [row[XPOS] for row in rows]
        document.layers["tags"] = GOLD
    elif any(row[XPOS] != "_" for row in rows):
        notes.flaws["document with tags on only some words"] += 1
    if is_forest(heads) and all(row[DEPREL] != "_" for row in rows):
        tokens.head, tokens.dep = heads, [row[DEPREL] for row in rows]
        document.layers["dependencies"] = GOLD
    elif any(row[HEAD] != "_" for row in rows):
        notes.flaws["document whose dependencies are not trees"] += 1


def _add_metadata(document: Document, comments: list[tuple[str, str]], notes: Notes) -> None:
    pairs = [(key[6:], value) for key, value in comments if key.startswith("meta::")]
    document.categories = [v for key, v in pairs if key == "genre" and v] or document.categories
    document.salient = [v for key, v in pairs if key == "salientName"] or None
    known = ("genre", "salientName", "salientEntities")
    document.meta = {key: value for key, value in pairs if key not in known}
    document.title = document.meta.pop("title", None)
    document.date = document.meta.pop("dateCreated", None)


def _salient_names(
    document: Document, entities: dict[str, Entity], listing: str, notes: Notes
) -> list[str]:
    """Names for a listing such as `2 (5*), 50 (3)`. Older releases list bare ids."""
    names = []
    for key, summaries in re.findall(r"(\w+)(?:\s*\((\d)\*?\))?", listing):
        if key not in entities:
            notes.flaws["salient entity with no mention"] += 1
        elif int(summaries or SALIENT_IN) >= SALIENT_IN:
            names.append(_name(document, entities[key]))
    return list(dict.fromkeys(name for name in names if name))


def _name(document: Document, entity: Entity) -> str | None:
    """An entity's first proper name, else its first noun phrase; None if it has only pronouns."""
    tokens = document.tokens
    if not tokens.tag or not tokens.head:
        return document.text[entity.mentions[0].start : entity.mentions[0].end]
    for tag in ("NNP", "NN"):
        for mention in entity.mentions:
            if mention.head is not None and tokens.tag[tokens.at(mention.head)].startswith(tag):
                return _core(document, mention, tokens.at(mention.head))
    return None


def _core(document: Document, mention: Mention, head: int) -> str:
    """The head with its adjectives, compounds and name parts: no article, title or clause."""
    tokens = document.tokens
    core = {head}
    for index in sorted(tokens.within(mention.start, mention.end), key=lambda i: abs(i - head)):
        if tokens.head[index] in core and tokens.dep[index].startswith(("flat", "comp", "amod")):
            core.add(index)
    return document.text[tokens.start[min(core)] : tokens.end[max(core)]]

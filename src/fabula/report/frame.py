"""What all reports share: the page frame, its style, and the marking of passages."""

import base64
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any, Protocol, TypeVar

import jinja2
import msgspec
from markupsafe import Markup

from fabula.results import Header

# No two of the first 56 roles have both the same colour and the same shape. See frame.css.
COLOURS, SHAPES = 7, 8


class Stretch(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


Mark = TypeVar("Mark", bound=Stretch)


def render(page: str, result: Header, **context: Any) -> str:
    """Fill `templates/PAGE.html`, and inline `PAGE.css` and `PAGE.js` where they exist.

    The page's policy lets the browser fetch nothing and run no script but that one.
    """
    script = asset("frame.js") + asset(f"{page}.js")
    origins: dict[str, list[str]] = {}
    for layer, models in result.models.items():
        origins.setdefault("; ".join(models), []).append(layer)
    return fragment(
        page,
        result=result,
        origins=origins,
        settings=msgspec.to_builtins(getattr(result, "settings", {})),
        style=Markup(asset("frame.css") + asset(f"{page}.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        **context,
    )


def fragment(template: str, **context: Any) -> str:
    """Fill `templates/TEMPLATE.html`. Every value is escaped."""
    return _environment().get_template(f"{template}.html").render(context)


def notebook_view(page: str, height: int = 640) -> str:
    """A page in a frame of its own, so that its style and the notebook's do not meet."""
    return Markup(
        '<iframe title="fabula report" sandbox="allow-scripts" srcdoc="{}"'
        ' style="width:100%;height:{}px;border:0"></iframe>'
    ).format(page, height)


def pieces(text: str, marks: Iterable[Mark], offset: int = 0) -> Iterator[tuple[str, Mark | None]]:
    """Cut a text that starts at `offset` of its document into marked and unmarked pieces.

    Of two marks that overlap, the earlier is kept.
    """
    done = 0
    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        start, end = mark.start - offset, mark.end - offset
        if done <= start < end <= len(text):
            yield text[done:start], None
            yield text[start:end], mark
            done = end
    yield text[done:], None


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun: `1 schema`, `2,225 documents`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def role_classes(number: int) -> str:
    """The style classes that give a role, a persona or a series its colour and shape."""
    return f"colour-{number % COLOURS} shape-{number % SHAPES}"


def asset(name: str) -> str:
    path = files(__package__) / "templates" / name
    return path.read_text(encoding="utf-8") if path.is_file() else ""


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["pieces"] = pieces
    environment.filters.update(counted=counted, role_classes=role_classes)
    return environment

"""Finding the parser model, and fetching it on first use."""

import os
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from fabula.errors import ModelError

WEIGHTS = Path(__file__).parents[1] / "weights"
DEFAULT_PARSER = "en_core_web_sm"
_VERSION = "3.8.0"
_FETCHABLE = {"en_core_web_sm", "en_core_web_md", "en_core_web_lg", "en_core_web_trf"}


def cache_folder() -> Path:
    return Path(os.environ.get("FABULA_CACHE") or user_cache_path("fabula", appauthor=False))


def parser_folder(name: str) -> Path:
    """The folder of a spaCy pipeline: one that is given, installed, cached or fetched."""
    if (Path(name) / "config.cfg").is_file():
        return Path(name).resolve()
    package = find_spec(name) if name.isidentifier() else None
    if package and package.origin:
        for config in Path(package.origin).parent.glob("*/config.cfg"):
            return config.parent
    if name not in _FETCHABLE:
        raise ModelError(
            f"{name} is no spaCy pipeline here; give an installed one, a pipeline's folder, "
            f"or one of {', '.join(sorted(_FETCHABLE))}"
        )
    folder = cache_folder() / f"{name}-{_VERSION}"
    if not (folder / "config.cfg").is_file():
        try:
            _fetch(name, folder)
        except Exception as error:  # rattler's errors share no base class
            cause = str(error).splitlines()[0] if str(error) else type(error).__name__
            raise ModelError(
                f"cannot fetch the parser {name} from conda-forge ({cause}); connect and try "
                f"again, or copy the folder {folder.name} of spaCy's package into {folder.parent}"
            ) from error
    return folder


def session(model: bytes | Path) -> Any:
    """An ONNX model on one core, which is all that a worker has."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def _fetch(name: str, folder: Path) -> None:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / "fetch.lock"):
        if folder.exists():  # another process was quicker
            return
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            # In a thread of its own, because a notebook's thread already runs an event loop.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, _download(name, Path(scratch))).result()
            (Path(scratch) / "package" / "site-packages" / name / folder.name).rename(folder)


async def _download(name: str, scratch: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    found = await Gateway(cache_dir=scratch / "index").query(
        ["conda-forge"], ["noarch"], [f"spacy-model-{name} =={_VERSION}"], recursive=False
    )
    record = found[0][0]
    await download_and_extract(Client(), record.url, scratch / "package", record.sha256)

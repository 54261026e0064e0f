"""Finds a data set's rows: in a local file, a cached download, or a Hugging Face data set."""

import os
import secrets
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import urlsplit

from mathgate.errors import MathgateError, clip, missing_extra
from mathgate.files import MAX_FILE_BYTES, sha256_of, unwritable
from mathgate.specs.arrow import ROWS_A_BATCH, records
from mathgate.specs.rows import DataRow, numbered, read_rows
from mathgate.specs.schema import Dataset


class DataAbsent(MathgateError):
    """The data has not been fetched yet, which skips a suite instead of failing it."""


def dataset_rows(
    dataset: Dataset, folder: Path, download: bool, is_header: Callable[[set[str]], bool]
) -> Iterator[DataRow]:
    if dataset.hf:
        return _hub_rows(dataset, folder)
    path = folder / Path(dataset.path).expanduser() if dataset.path else None
    if path is None or (dataset.url and not path.exists()):
        path = _downloaded(str(dataset.url), str(dataset.sha256).lower(), download)
    elif dataset.optional and not path.exists():
        raise DataAbsent(f"there is no data at {os.path.normpath(path)}: make it, or name a copy with --mg-data FILE")
    elif dataset.sha256 and path.is_file():
        _check(path, dataset.sha256.lower(), str(path))
    return read_rows(path, is_header)


def _check(path: Path, sha256: str, source: str) -> None:
    if (found := sha256_of(path)) != sha256:
        raise MathgateError(
            f"{source}: its SHA-256 is {found}, and the spec expects {sha256}. "
            "Get the file that the spec was written for, or change `sha256` if the new data is meant."
        )


def _downloaded(url: str, sha256: str, download: bool) -> Path:
    from platformdirs import user_cache_path

    cache = user_cache_path("mathgate", appauthor=False)
    path = cache / (sha256 + "".join(Path(urlsplit(url).path).suffixes[-2:]))
    if path.is_file() and sha256_of(path) == sha256:
        return path
    if not download:
        raise DataAbsent(
            f"its data is not here yet: add --mg-download to get {url}, or name a copy with --mg-data FILE"
        )
    from filelock import FileLock

    try:
        cache.mkdir(parents=True, exist_ok=True)
        # Every xdist worker collects the spec; one of them downloads.
        with FileLock(cache / f"{sha256}.lock"):
            if not (path.is_file() and sha256_of(path) == sha256):
                _fetch(url, sha256, path)
    except OSError as error:
        raise unwritable(cache, error) from error
    return path


def _fetch(url: str, sha256: str, path: Path) -> None:
    import httpx

    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        with httpx.stream("GET", url, follow_redirects=True, timeout=60) as response, draft.open("wb") as file:
            response.raise_for_status()
            for piece in response.iter_bytes():
                file.write(piece)
                if file.tell() > MAX_FILE_BYTES:
                    raise MathgateError(f"{url}: is over {MAX_FILE_BYTES // 2**20} MiB. Use a smaller file.")
        _check(draft, sha256, url)
        draft.replace(path)
    except httpx.HTTPError as error:
        raise MathgateError(
            f"{url}: cannot be downloaded ({clip(str(error))}). Try again, or name a copy with --mg-data FILE."
        ) from error
    finally:
        draft.unlink(missing_ok=True)


def _hub_rows(dataset: Dataset, folder: Path) -> Iterator[DataRow]:
    try:
        import datasets
    except ImportError:
        raise missing_extra(f"The data set {dataset.hf}", "datasets") from None
    local = folder / str(dataset.hf)
    try:
        if (local / "state.json").exists() or (local / "dataset_dict.json").exists():
            saved = datasets.load_from_disk(str(local))
            rows = saved[dataset.split] if isinstance(saved, dict) else saved
        else:
            name = str(local) if local.is_dir() else dataset.hf
            rows = datasets.load_dataset(name, dataset.config, split=dataset.split, revision=dataset.revision)
    except Exception as error:  # the library has no common base class for its errors
        raise MathgateError(
            f"{dataset.hf}: cannot be loaded ({clip(str(error), 300)}). Check its name, `config` and `split`."
        ) from error
    return numbered(dataset.hf, records(rows.with_format("arrow").iter(ROWS_A_BATCH)))

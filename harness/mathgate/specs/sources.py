"""Finds a data set's rows: in a local file, a cached download, or a Hugging Face data set."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from mathgate.errors import MathgateError, clip, missing_extra
from mathgate.files import MAX_FILE_BYTES, sha256_of, unwritable
from mathgate.specs.arrow import ROWS_A_BATCH, records
from mathgate.specs.outputs import problem_rows
from mathgate.specs.rows import DataRow, IsHeader, numbered
from mathgate.specs.schema import Dataset


class DataAbsent(MathgateError):
    """The data has not been fetched yet, which skips a suite instead of failing it."""


@dataclass(frozen=True)
class Sources:
    """Where one suite's files can come from."""

    folder: Path
    """The spec's."""
    copies: Sequence[Path]
    """The files and folders that `--data` names."""
    may_download: bool
    consented: Collection[str] = ()
    """The addresses of a benchmark, which need no `--download`."""

    def rows(self, dataset: Dataset, is_header: IsHeader, stand_in: Path | None = None) -> Iterator[DataRow]:
        """`stand_in` is a file to read in place of the data set's own, unless a true copy is at hand."""
        path = self.copy_of(dataset) or (_checked(stand_in, dataset) if stand_in else None)
        if path is None and dataset.hf:
            return _hub_rows(dataset, self.folder)
        return problem_rows(path or self._own_file(dataset), is_header, dataset.header)

    def copy_of(self, dataset: Dataset) -> Path | None:
        if dataset.sha256 is None:
            return None
        for path in (found for copy in self.copies for found in _files_beneath(copy)):
            try:
                size = path.stat().st_size
                if size == (dataset.size or size) <= MAX_FILE_BYTES and sha256_of(path) == dataset.sha256:
                    return path
            except OSError:
                continue  # the folder may hold anything
        return None

    def _own_file(self, dataset: Dataset) -> Path:
        path = self.folder / Path(dataset.path).expanduser() if dataset.path else None
        if path is None or (dataset.url and not path.exists()):
            return _downloaded(
                str(dataset.url), str(dataset.sha256), self.may_download or dataset.url in self.consented
            )
        if dataset.optional and not path.exists():
            raise DataAbsent(
                f"there is no data at {os.path.normpath(path)}: make it, or name a copy with --mg-data FILE"
            )
        return _checked(path, dataset)


def _files_beneath(place: Path) -> Iterator[Path]:
    if not place.exists():
        raise MathgateError(f"{place}: there is no such file or folder. Check the path after --mg-data.")
    paths = (Path(folder, name) for folder, _, names in os.walk(place) for name in sorted(names))
    return filter(Path.is_file, paths if place.is_dir() else [place])


def _checked(path: Path, dataset: Dataset) -> Path:
    if dataset.sha256 and path.is_file():
        _check(path, dataset.sha256, str(path))
    return path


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

    draft = path.with_name(f".{sha256}.part")  # one name, so that what a killed download left is written over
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
            f"{url}: cannot be downloaded ({clip(str(error) or type(error).__name__)}). "
            "Try again, or name a copy with --mg-data FILE or FOLDER."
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
    return numbered(dataset.hf, records(rows.with_format("arrow").iter(ROWS_A_BATCH), rows.features.to_dict()))

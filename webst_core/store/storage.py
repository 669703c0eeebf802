"""How much room projects take, and freeing it."""

import math
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from webst_core.caching import PURPOSES, Cache, Purpose, caching_for, project_cache
from webst_core.environment import environment
from webst_core.errors import AccessError, StorageError
from webst_core.records import bytes_in, minding_the_disk
from webst_core.store import project_rows
from webst_core.store.access import NOT_FOUND, Access

MEGABYTE = 1024**2
_INCOMING = "incoming-"


def project_bytes(root: Path, project: str) -> int:
    return bytes_in(root / "projects" / project) + bytes_in(project_cache(project))


def owned_bytes(root: Path, owner: str) -> int:
    return sum(project_bytes(root, project) for project in project_rows.owned_by(root, owner))


def require_quota(root: Path, owner: str, more_bytes: int = 0) -> None:
    quota = environment().limits.quota_megabytes
    if math.isfinite(quota) and owned_bytes(root, owner) + more_bytes > quota * MEGABYTE:
        raise StorageError(
            f"That would pass the owner's {quota:,.0f} MB of storage. Delete a project or an old "
            "run, or clear a cache on the Sources page."
        )


def require_room(access: Access, more_bytes: int = 0) -> None:
    """A project counts against its owner, whoever adds to it."""
    access.require("editor")
    owner = project_rows.owner_of(access.root, access.project)
    if owner is None:
        raise AccessError(NOT_FOUND)
    require_quota(access.root, owner, more_bytes)


@contextmanager
def incoming_folder(root: Path) -> Iterator[Path]:
    """For a file that is being checked. One that a crash leaves behind is cleared up later."""
    with minding_the_disk(), TemporaryDirectory(prefix=_INCOMING, dir=root) as folder:
        yield Path(folder)


def finish_deleting(root: Path) -> None:
    """A deletion is noted before its files go, so one that is cut short is completed later."""
    for abandoned in root.glob(f"{_INCOMING}*"):
        with suppress(FileNotFoundError):
            if abandoned.stat().st_mtime < time.time() - 3600:
                shutil.rmtree(abandoned, ignore_errors=True)
    for project in project_rows.pending_deletions(root):
        folders = (root / "projects" / project, project_cache(project))
        for folder in folders:
            shutil.rmtree(folder, ignore_errors=True)
        if not any(folder.exists() for folder in folders):
            project_rows.forget_deletion(root, project)


def cache_sizes(access: Access) -> dict[Purpose, tuple[int, int]]:
    """The entries and bytes in each of a project's caches."""
    access.require()
    with caching_for(access.project):
        caches = {purpose: Cache(purpose) for purpose in PURPOSES}
    return {purpose: (len(cache), bytes_in(cache.folder)) for purpose, cache in caches.items()}


def clear_cache(access: Access, purpose: Purpose) -> None:
    access.require("editor")
    with caching_for(access.project):
        Cache(purpose).clear()

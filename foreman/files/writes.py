"""Writes that leave a file either old or new."""

import contextlib
import errno
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from foreman.files.errors import ForemanError


class UnwritableError(ForemanError):
    pass


def write_atomic(path: str | Path, content: bytes | Iterable[bytes], *, durable: bool = False) -> None:
    """Replace `path` in one step. `durable` waits for the disk, for what cannot be made again."""
    folder, name = os.path.split(path)
    temporary = os.path.join(folder, f".{name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        os.makedirs(folder or ".", exist_ok=True)
        with open(temporary, "xb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(temporary, path)
    except BaseException as error:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        if isinstance(error, OSError):
            raise unwritable(path, error) from None
        raise


def write_new(path: Path, content: bytes) -> None:
    """Write a file that must not exist yet."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(exist_ok=False)
    except OSError as error:
        raise unwritable(path, error) from None
    try:
        write_atomic(path, content)
    except ForemanError:
        path.unlink()
        raise


def append_line(path: str, content: bytes) -> None:
    """Add whole lines to a file, and wait for the disk. A write that fails is taken back."""
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "ab", buffering=0) as file:
            size = file.tell()
            try:
                if file.write(content) < len(content):
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
                os.fsync(file.fileno())
            except OSError:
                file.truncate(size) if size else os.unlink(path)
                raise
    except OSError as error:
        raise unwritable(path, error) from None


def check_writable(folder: Path) -> None:
    """Raise now if the folder cannot be written to, before work is done whose result would have nowhere to go."""
    import tempfile

    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise unwritable(folder, error) from None


@contextlib.contextmanager
def taking_turns(lock_file: Path, on_waiting: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Keep out any other process that asks for its turn with this file."""
    import filelock

    lock = filelock.FileLock(lock_file)
    try:
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            on_waiting()
            lock.acquire(poll_interval=0.005)
    except OSError as error:
        raise unwritable(lock_file, error) from None
    try:
        yield
    finally:
        lock.release()


def unwritable(path: str | Path, error: OSError) -> UnwritableError:
    advice = "Check that no file is in the way, that you may write there, and that the disk has room."
    return UnwritableError(f"Cannot write {path}: {error.strerror}. {advice}")


def remove(path: str | Path, top: str | Path) -> None:
    """Delete a file, and the folders below `top` that this leaves empty."""
    try:
        os.unlink(path)
    except OSError as error:
        raise ForemanError(f"Cannot remove {path}: {error.strerror}.") from None
    _remove_empty_folders(path, top)


def move(path: str, to: str, top: str | Path) -> None:
    """Like `remove`, it leaves no empty folder."""
    try:
        os.makedirs(os.path.dirname(to), exist_ok=True)
        os.replace(path, to)
    except OSError as error:
        raise unwritable(to, error) from None
    _remove_empty_folders(path, top)


def _remove_empty_folders(path: str | Path, top: str | Path) -> None:
    with contextlib.suppress(OSError):
        for folder in Path(path).parents:
            if folder == Path(top):
                break
            folder.rmdir()

"""One thread for lgt's own arithmetic.

The order of a parallel sum depends on the number of threads, and one changed digit changes every
later pool. The fits are also so small that threads mostly wait for each other.
"""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from threading import Lock
from typing import Any

from threadpoolctl import ThreadpoolController

# BLAS has one setting for the whole process, so only the last Python thread to leave restores it.
_lock, _inside, _restore_blas = Lock(), 0, ExitStack()


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit the libraries that are loaded by now. After a lazy import, enter it again."""
    global _inside
    with ExitStack() as restore_openmp:
        with _lock:
            for library in _libraries(len(sys.modules)):
                if (threads := library.num_threads) != 1:
                    restore = _restore_blas if library.user_api == "blas" else restore_openmp
                    restore.callback(library.set_num_threads, threads)
                    library.set_num_threads(1)
            _inside += 1
        try:
            yield
        finally:
            with _lock:
                _inside -= 1
                if not _inside:
                    _restore_blas.close()


@lru_cache(maxsize=1)
def _libraries(modules: int) -> list[Any]:
    """The search takes milliseconds, so it is repeated only when more `modules` are imported."""
    return ThreadpoolController().lib_controllers

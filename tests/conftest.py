import os

import pytest

# The fits are small, so threads only get in each other's way, the more so under `pytest -n`.
for library in ("OMP", "OPENBLAS", "MKL"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")


@pytest.fixture
def lgt(tmp_path, monkeypatch, capsys):
    """Run a command. With `refused`, it must fail with that line and change nothing."""
    from lgt.cli import main

    monkeypatch.chdir(tmp_path)

    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("[!.]*") if path.is_file()}

    def run(*args, refused=None):
        before = files()
        status = main(list(map(str, args)))
        out, err = capsys.readouterr()
        if refused is None:
            assert status == 0, err
        else:
            assert status == 1 and refused in err and err.count("\n") == 1, err
            assert files() == before
        return out + err

    return run

import pytest


def pytest_configure(config):
    # A run survives a broken model, so only this makes a test notice one.
    config.addinivalue_line("filterwarnings", "error::lgt.ModelWarning")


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

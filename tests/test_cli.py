import json
import subprocess
import sys

import pytest

from lgt.cli import main


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "table.csv"
    rows = [f"s{i};{i},5;{'ill' if i < 12 else 'well'}" for i in range(200)]
    path.write_text("\n".join(["id;dose;outcome", *rows]))
    return str(path)


@pytest.mark.parametrize("kind", ["or", "verify", "histogram"])
def test_simulate_as_json(table, capsys, kind):
    options = ["--oracle", kind, "--positive", "ill", "--drop", "id", "--json"]
    assert main(["simulate", table, "--label", "outcome", *options]) == 0
    out, err = capsys.readouterr()
    report = json.loads(out)
    assert (report["features"], report["classes"], err) == (["dose"], ["well", "ill"], "")
    queries = {row["method"]: row["queries"] for row in report["methods"] if row["exact"]}
    assert len(queries) == 4 and queries["guided"] < queries["one by one"] == 200


def test_simulate_shows_a_bar_on_a_terminal(table, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert main(["simulate", table, "--label", "outcome"]) == 0
    out, err = capsys.readouterr()
    assert "0/200" in err and out.count("all right") == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--label", "outcom"], "did you mean 'outcome'"),
        (["--label", "outcome", "--oracle", "or"], "say with --positive"),
        (["--label", "outcome", "--seed", "-1"], "not a whole number"),
        ([], "--label"),
    ],
)
def test_a_mistake_is_one_line(table, capsys, options, message):
    with pytest.raises(SystemExit) as caught:
        sys.exit(main(["simulate", table, *options]))
    out, err = capsys.readouterr()
    assert caught.value.code and not out and message in err and err.count("\n") == 1


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "lgt.cli", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "simulate" in done.stdout
    assert not [name for name in ("pandas", "scipy", "sklearn") if name in done.stderr]

"""What a change reruns, and what a run leaves alone. Each test starts from one finished study."""

import shutil
import signal
import subprocess
import time

import pandas as pd
import pytest

import lgt
from lgt_study import ROOT
from shell import SNAKEMAKE, edited, jobs_in, mine

pytestmark = pytest.mark.xdist_group("reruns")

CONFIG = """\
scenarios:
  line:
    data: {concept: threshold}
    n: [20, 40]
    trials: 2
    methods:
      pools: {algorithm: dorfman}
      NA: {algorithm: "mylab:Slow"}
"""
MYLAB = '''\
"""A method that waits, or saves a file, when the test says so."""
import pathlib, time, warnings
import lgt
from helpers import SIZE


class Slow(lgt.Dorfman):
    def __init__(self):
        super().__init__(SIZE)

    def plan(self, task):
        if (orders := pathlib.Path("orders")).exists():
            exec(orders.read_text())
        return super().plan(task)
'''
DOCUMENTS = {"summary/line", "plot/line", "quotes", "supplement", "manifest"}


def start(folder):
    for name, text in {"mine.yaml": CONFIG, "mylab.py": MYLAB, "helpers.py": "SIZE = 3\n"}.items():
        (folder / name).write_text(text)


def contents(folder):
    files = [*folder.glob("mine/*"), *folder.glob("results/mine/summary/*/*.csv")]
    return {file.relative_to(folder): file.read_bytes() for file in files}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    start(folder := tmp_path_factory.mktemp("finished"))
    mine(folder)
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "a study")


def trials_planned(folder):
    jobs = jobs_in(mine(folder, "-n"))
    assert jobs >= DOCUMENTS
    return {job.removeprefix("trials/line/") for job in jobs - DOCUMENTS}


def test_a_users_config_runs_alone_and_judges_no_claim(finished):
    names = (
        "README.md digests.json headline.md line.csv line.pdf line.png numbers.tex supplement.pdf"
    )
    assert sorted(file.name for file in finished.glob("mine/*")) == names.split()
    assert ",NA," in (finished / "mine/line.csv").read_text()


def test_renaming_a_method_runs_no_trial_and_adding_one_runs_only_its_own(folder):
    with edited(folder / "mine.yaml", "pools:", "Dorfman:"):
        assert trials_planned(folder) == set()
    with edited(folder / "mine.yaml", "      NA:", "      new: {algorithm: splitting}\n      NA:"):
        assert trials_planned(folder) == {"3-splitting"}


def test_editing_a_users_module_or_what_it_imports_reruns_its_jobs(folder):
    with edited(folder / "mylab.py", '"""A method', '# A comment.\n"""The method'):
        assert "Nothing to be done" in mine(folder, "-n")
    with edited(folder / "helpers.py", "3", "4"):
        assert trials_planned(folder) == {"2-Slow"}


def test_a_study_that_grew_has_the_bytes_of_one_run_that_was_killed_and_resumed(folder, tmp_path):
    start(fresh := tmp_path)
    for each in folder, fresh:
        (each / "mine.yaml").write_text(CONFIG.replace("[20,", "[10, 20,").replace(": 2", ": 3"))
    assert trials_planned(folder) == {"3-dorfman", "4-Slow"}
    mine(folder)
    runs = pd.concat(map(pd.read_csv, folder.glob("results/mine/trials/line/*/trials.csv")))
    assert len(runs) == len(runs.drop_duplicates(["cell", "trial"])) == 2 * 3 * 3

    (fresh / "orders").write_text("pathlib.Path('begun').touch(); time.sleep(0.2)")
    command = [*SNAKEMAKE, "-s", ROOT / "Snakefile", "-c1", "--configfile", "mine.yaml"]
    with subprocess.Popen(command, cwd=fresh, stderr=subprocess.DEVNULL) as first:
        while not (fresh / "begun").exists():
            assert first.poll() is None
            time.sleep(0.05)
        first.send_signal(signal.SIGSTOP)
        try:
            assert "another run is using this folder" in mine(fresh, fails=True)
        finally:
            first.kill()
    mine(fresh)
    assert contents(fresh) == contents(folder)


def test_a_figure_asked_for_by_name_follows_the_config_and_a_checkout(folder):
    first = contents(folder)
    mine(folder, "mine/line.csv", "--config", "seed=1")
    second = (folder / "mine/line.csv").read_bytes()
    assert second not in first.values()
    for name, content in first.items():  # as git checkout would
        if name.parts[0] == "mine":
            (folder / name).write_bytes(content)
    mine(folder, "mine/line.pdf", "--config", "seed=1")
    assert (folder / "mine/line.csv").read_bytes() == second


def test_a_trials_data_set_gives_that_trial_again(folder):
    trial = pd.read_csv(folder / "results/mine/summary/line/trials.csv").iloc[-3]
    mine(folder, target := f"results/mine/data/line/{trial.data_set}/{trial.trial}.csv")
    table = pd.read_csv(folder / target)
    oracle = lgt.Oracle.simulated(table.pop("label"))
    again = lgt.recover(table, oracle, lgt.Dorfman(), seed=int(trial.seed))
    assert (trial.method, len(table), again.queries) == ("pools", 40, trial.queries)


def test_a_file_that_was_edited_is_kept_and_one_that_was_not_goes_with_its_scenario(folder):
    (folder / "mine/line.csv").write_text("my notes")
    assert "would overwrite mine/line.csv" in mine(folder, fails=True).splitlines()[-1]
    with edited(folder / "mine.yaml", "line:", "renamed:"):
        assert "deleted mine/line.pdf, which the config no longer" in mine(folder)
    assert [file.name for file in folder.glob("mine/line.*")] == ["line.csv"]
    assert (folder / "mine/line.csv").read_text() == "my notes"


def test_a_file_saved_during_the_run_is_kept_and_a_warning_is_shown(folder):
    orders = "pathlib.Path('mine/line.csv').write_text('my notes'); warnings.warn('look out')"
    (folder / "orders").write_text(orders)
    said = mine(folder, "--config", "seed=1", fails=True)
    assert "would overwrite mine/line.csv" in said and said.count("Warning: look out") == 1
    assert "Traceback" not in said and (folder / "mine/line.csv").read_text() == "my notes"


@pytest.mark.parametrize("existed", [True, False])
def test_a_file_saved_while_its_own_job_runs_or_waits_is_kept(folder, existed):
    if not existed:
        (folder / "mine/line.csv").unlink()
    (folder / "sitecustomize.py").write_text(
        "import pathlib, sys\n"
        "if sys.orig_argv[-1].endswith('plot.py'):\n"
        "    pathlib.Path('mine/line.csv').write_text('my notes')\n"
    )
    said = mine(folder, "--config", "style={width: 4}", fails=True, PYTHONPATH=str(folder))
    assert (folder / "mine/line.csv").read_text() == "my notes"
    assert "would overwrite mine/line.csv" in said and "Restored" not in said


TABLE = "age,ill\n" + "".join(f"{age},{int(age > 6)}\n" for age in range(9))


def test_a_scenario_never_overwrites_its_own_table(folder):
    (folder / "mine/patients.csv").write_text(TABLE)
    data = "patients:\n    data: {table: mine/patients.csv, label: ill}"
    with edited(
        folder / "mine.yaml", "line:\n    data: {concept: threshold}\n    n: [20, 40]", data
    ):
        assert "would overwrite mine/patients.csv" in mine(folder, fails=True)
    assert (folder / "mine/patients.csv").read_text() == TABLE


def test_a_table_saved_during_a_run_and_put_back_gives_no_result(folder):
    (folder / "my.csv").write_text(TABLE)
    saving = "t = pathlib.Path('my.csv'); old = t.read_text(); t.write_text(''); t.write_text(old)"
    (folder / "orders").write_text(saving)
    with edited(
        folder / "mine.yaml", "{concept: threshold}\n    n: [20, 40]", "{table: my.csv, label: ill}"
    ):
        assert "my.csv was saved during the run" in mine(folder, fails=True)
        assert "the config or a caption has changed" in mine(folder, "up_to_date", fails=True)
    assert not list(folder.glob("results/mine/trials/line/4-Slow/*.csv"))


def test_a_failed_job_names_its_trial_and_its_log(folder):
    (folder / "orders").write_text("1 / 0")
    said = mine(folder, "--config", "seed=1", fails=True)
    assert "ZeroDivisionError" in said and "in trial 0 (data seed" in said
    assert "results/mine/trials/line/2-Slow/job.log" in said


def test_an_interrupted_job_gives_no_traceback(folder):
    (folder / "orders").write_text("raise KeyboardInterrupt")
    mine(folder, "--config", "seed=1", fails=True)
    log = (folder / "results/mine/trials/line/2-Slow/job.log").read_text()
    assert log.startswith("interrupted; the same command resumes") and "Traceback" not in log


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"seed: 1\nscenarios: {a: [}\n", "mine.yaml, line 2: expected the node content"),
        ("seed: 1\ntitle: Genève".encode("cp1252"), "mine.yaml, line 2: this is not UTF-8"),
        (b"scenarios: &a {b: *a}", "mine.yaml, line 1: the anchor &a refers to itself"),
    ],
)
def test_unreadable_yaml_is_explained_before_snakemake_reads_it(tmp_path, content, message):
    (tmp_path / "mine.yaml").write_bytes(content)
    assert mine(tmp_path, fails=True).splitlines()[-1].startswith(message)

"""The workflow from a shell, on a copy of the project. The tests share one smoke run."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import pandas as pd
import pytest

from lgt_study import ROOT
from lgt_study.checks import out_of_date
from lgt_study.figures import FIGURES
from lgt_study.script import read_json

pytestmark = pytest.mark.xdist_group("snakemake")

SNAKEMAKE = [sys.executable, "-m", "snakemake"]
SMOKE = ["--configfile", "config/smoke.yaml"]
DOCUMENTS = {"supplement all", "manifest all"}
AWKWARD = "_no $learning$, 100% #1"


def snakemake(folder, *arguments, fails=False):
    done = subprocess.run([*SNAKEMAKE, *arguments], cwd=folder, capture_output=True, text=True)
    assert (done.returncode != 0) == fails, done.stdout + done.stderr
    return done.stdout + done.stderr


def planned(project):
    """The jobs that a dry run would start, each as "RULE NAME"."""
    logs = re.findall(r"log: results/smoke/(\w+)/([^/]+)/", snakemake(project, "-n", *SMOKE))
    return {" ".join(log) for log in logs}


@contextmanager
def edited(file, old, new):
    before, times = file.read_bytes(), file.stat()
    assert old.encode() in before
    file.write_bytes(before.replace(old.encode(), new.encode(), 1))
    try:
        yield
    finally:
        file.write_bytes(before)
        os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))


def contents(folder):
    files = [*folder.glob("smoke/*"), *folder.glob("results/**/*.csv")]
    return {file.relative_to(folder): file.read_bytes() for file in files}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a project")
    for name in ("lgt", "workflow", "scripts", "config", "profiles"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "Snakefile", folder)
    snakemake(folder, "--cores", "2", *SMOKE)
    return folder


def test_outputs(project):
    assert not (project / "figures").exists()
    for pdf in project.glob("smoke/*.pdf"):
        assert b"/Type3" not in pdf.read_bytes()
    claims = pd.read_csv(project / "smoke/claims.csv")
    assert " ".join(claims) == "claim printed corrected criterion measured verdict figure"
    assert claims["claim"].nunique() == 13
    (table,) = project.glob("results/smoke/summary/adaptive/*/trials.csv")
    trials = pd.read_csv(table)
    assert len(trials) == 2 * 2 * 4 * 3  # noises, sizes, methods, trials
    assert trials["exact"].all()
    assert {png.stem for png in project.glob("smoke/*.png")} > FIGURES.keys()


def test_a_killed_run_resumes_to_the_same_bytes_and_refuses_company(project, tmp_path):
    # This run has one core, and is started from another folder.
    command = ["-s", project / "Snakefile", "--cores", "1", "--configfile", project / SMOKE[1]]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    first = subprocess.Popen([*SNAKEMAKE, *command], cwd=tmp_path, **quiet)
    try:
        while not any(tmp_path.glob("results/smoke/trials/*/*/job.log")):
            assert first.poll() is None
            time.sleep(0.05)
        first.send_signal(signal.SIGSTOP)
        assert "another run is using this folder" in snakemake(tmp_path, *command, fails=True)
    finally:
        first.kill()
        first.wait()
    snakemake(tmp_path, *command)
    assert contents(tmp_path) == contents(project)


def test_an_edit_to_code_that_no_job_uses_reruns_nothing(project):
    unused = ["lgt/cli/__init__.py", "lgt/session/core.py", "lgt/__init__.py"]
    with ExitStack() as edits:
        for file in unused:
            edits.enter_context(edited(project / file, '"""', '"""Edited. '))
        assert "Nothing to be done" in snakemake(project, "--cores", "1", *SMOKE)


def test_an_edit_to_a_scenario_reruns_only_its_jobs(project):
    with edited(project / SMOKE[1], "trials: 10", "trials: 11"):
        jobs = planned(project)
    assert {"data random_pools", "trials random_pools.nonadaptive", "plot random_pools"} <= jobs
    assert not [job for job in jobs if re.search(r"theory| adaptive|against_n", job)]


def test_an_edit_to_an_algorithm_reruns_its_runs_even_without_metadata(project):
    (project / ".snakemake").rename(project / "aside")
    try:
        with edited(project / "lgt/adaptive.py", '"""', '"""Edited. '):
            jobs = planned(project)
    finally:
        shutil.rmtree(project / ".snakemake")
        (project / "aside").rename(project / ".snakemake")
    assert {job for job in jobs if job.startswith("trials")} == {"trials adaptive.adaptive"}
    assert {"plot adaptive", "ledger all"} <= jobs


def test_an_edit_to_the_style_reruns_only_plots(project):
    with edited(project / "workflow/lgt_study/style.py", "WIDTH = 6.3", "WIDTH = 6.0"):
        jobs = planned(project)
        stale = snakemake(project, "up_to_date", "--cores", "1", *SMOKE, fails=True)
    assert jobs == {f"plot {png.stem}" for png in project.glob("smoke/*.png")} | DOCUMENTS
    assert "lgt_study/style.py has changed" in stale


def test_a_fresh_clone_recomputes_its_committed_figures(project):
    (project / "results").rename(project / "aside")
    try:
        assert {"trials adaptive.adaptive", "theory program"} <= planned(project)
    finally:
        (project / "aside").rename(project / "results")


def test_check_notices_a_changed_number_and_a_run_restores_it(project):
    table, made_from = project / "smoke/adaptive.csv", read_json(project / "smoke/digests.json")
    before = table.read_bytes()
    assert "tables agree" in snakemake(project, "check", "--cores", "1", *SMOKE)
    assert not list(out_of_date(table.parent, made_from))

    pd.read_csv(table).eval("y = 9 * y\nlow = 9 * low\nhigh = 9 * high").to_csv(table, index=False)
    assert "adaptive.csv: " in snakemake(project, "check", "--cores", "1", *SMOKE, fails=True)
    assert list(out_of_date(table.parent, made_from)) == [f"{table} is missing or edited"]
    snakemake(project, "--cores", "1", *SMOKE)
    assert table.read_bytes() == before


def test_a_failed_job_names_its_scenario_and_its_log(project, tmp_path):
    command = ["-d", tmp_path, "--cores", "1", *SMOKE, "--until", "trials"]
    with edited(project / "lgt/recovery.py", "    meter = ", "    1 / 0\n    meter = "):
        output = snakemake(project, *command, fails=True)
    log = re.search(r"log: (\S+trials/(adaptive|random_pools|table)\.\S+job\.log) \(check", output)
    assert "ZeroDivisionError" in (tmp_path / log[1]).read_text()


def test_a_users_config_runs_alone_and_a_renamed_scenario_leaves_no_old_figure(project, tmp_path):
    scenario = "{data: {concept: threshold}, n: 9, trials: 1, methods: {NA: {algorithm: dorfman}}}"
    for name in ("old", "new"):
        (tmp_path / "mine.yaml").write_text(f"scenarios: {{{name}: {scenario}}}")
        snakemake(tmp_path, "-s", project / "Snakefile", "-c2", "--configfile", "mine.yaml")
    assert {file.name for file in tmp_path.glob("*/*.png")} == {"new.png"}
    assert ",NA," in (tmp_path / "mine/new.csv").read_text()


def test_a_bad_config_gives_one_line(project):
    with edited(project / SMOKE[1], "n: 50", "n: -50"):
        output = snakemake(project, "--cores", "1", *SMOKE, fails=True)
    assert "scenarios > random_pools > n: write a whole number" in output.splitlines()[-1]
    assert "Traceback" not in output


def test_report(project):
    snakemake(project, *SMOKE, "--report")
    assert "Queries against the number of items" in (project / "report.html").read_text("utf-8")


def text_of(pdf):
    return " ".join(subprocess.check_output(["pdftotext", pdf, "-"], text=True).split())


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
def test_names_print_as_typed(project):
    assert AWKWARD in text_of(project / "smoke/adaptive.pdf")
    assert f"“{AWKWARD}”" in text_of(project / "smoke/supplement.pdf")
    assert r"\_no \$learning\$, 100% \#1" in (project / "smoke/README.md").read_text("utf-8")


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX"
)
def test_every_macro_compiles(project, tmp_path):
    numbers = shutil.copy(project / "smoke/numbers.tex", tmp_path)
    macros = re.findall(r"newcommand\{(\S+?)\}\{", (tmp_path / numbers).read_text("utf-8"))
    body = "\n\n".join([*macros, r"\lgtScenarioTable{random_pools}"])
    paper = rf"\documentclass{{article}}\input{{numbers}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(paper)
    subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, check=True, input=b"")
    assert "no $learning$, 100% #1" in text_of(tmp_path / "paper.pdf")

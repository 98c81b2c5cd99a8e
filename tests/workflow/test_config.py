import json
import re
from pathlib import Path

import pytest

from lgt import InputError
from lgt_study import ROOT
from lgt_study.config import load
from lgt_study.datasets import Synthetic
from lgt_study.jobs import Study

GOOD = """\
scenarios:
  mine:
    data: {concept: interval, noise: 1e-3}
    oracle: verify
    n: 1e6
    trials: 2
    methods:
      no: {algorithm: adplgt, ell: 2}
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(text, name="mine.yaml"):
        Path(name).write_text(text, "utf-8")
        return Path(name)

    return write


def test_numbers_and_words_are_read_as_people_type_them(write):
    scenario = load(write(GOOD)).scenarios["mine"]
    assert (scenario.n, scenario.data[0].noise, list(scenario.methods)) == ([10**6], 0.001, ["no"])


def test_lists_sweep_and_trials_follow_n(write):
    text = GOOD.replace("n: 1e6", "n: [1e6, 10, 10]").replace("ell: 2", "ell: [1, ln n]")
    scenario = load(write(text.replace("trials: 2", "trials: {1e5: 20, 1e6: 5}"))).scenarios["mine"]
    cells = [
        (method.ell, cell.n, scenario.trials_at(cell.n)) for _, method, cell in scenario.cells()
    ]
    assert cells == [(1, 10, 20), ("ln n", 10, 20), (1, 10**6, 5), ("ln n", 10**6, 5)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("trials", "trails", "scenarios > mine: unknown key 'trails'; did you mean 'trials'"),
        ("ell", "el", "mine > methods > no: unknown key 'el'; did you mean 'ell'"),
        ("adplgt", "AdpLGT", "did you mean 'adplgt'"),
        ("trials: 2", "n: 5", 'line 6: found duplicate key "n"; remove or rename one'),
        ("1e6", "-5", "scenarios > mine > n: write a whole number from 2"),
        ("1e6", "10.5", "whole number"),
        ("1e6", "true", "whole number"),
        ("1e6", "[]", "mine > n: the list is empty"),
        ("1e6", "1e12", "limit of 100,000,000"),
        ("trials: 2", "trials: 1e6", "mine > trials: write a whole number from 1 to the limit"),
        ("trials: 2", "trials: {1e3: 2}", "no number for n = 1,000,000"),
        ("n: 1e6\n    trials: 2", "n: 1e8\n    trials: 1e4", "the limit is 100,000,000,000"),
        ("1e-3", ".nan", "mine > data > noise"),
        ("1e-3", str([i / 1000 for i in range(99)]), "the limit is 60"),
        ("interval", "circle", "data > concept: write 'threshold', 'interval'"),
        ("interval", "interval, dim: 3", "one feature; remove dim"),
        ("interval", "interval, k: 3", "takes no 'k'"),
        ("  mine:", "  ../up:", "becomes a file name"),
        ("  mine:", "  a$b:", "becomes a file name"),
        ("  mine:", "  Supplement:", "a built-in output has this name"),
        ("no:", "=1+1:", "do not start with"),
        ("verify", "parity", "methods > no: AdpLGT cannot run under the 'parity' oracle; it takes"),
        ("adplgt, ell: 2", "comp, oracle: or", "concept: sparse"),
        ("    n: 1e6\n", "", "mine: the key n is missing"),
        ("concept", "koncept", "mine > data: unknown key 'koncept'; did you mean 'concept'"),
        ("noise: 1e-3", "public: digits", "write exactly one of the keys concept, table"),
        ("adplgt, ell: 2", "guided, prior: 7", "no > prior: write a chance from 0 to 1"),
        ("adplgt, ell: 2", "guided, prior: risk", "the data have no column of chances"),
        ("adplgt, ell: 2", "guided, max_pool: 0", "no > max_pool: write a whole number from 1"),
        ("adplgt, ell: 2", "one_round", "OneRound cannot run under the 'verify' oracle"),
        ("ell: 2", "learner: forest, sizes: optimal", "the programs need a VC dimension"),
        ("trials: 2", "shown_in: queries_on_tables", "queries_on_tables draws only a table"),
        ("trials: 2", "shown_in: agnostik", "did you mean 'agnostic'"),
        (GOOD, "", "write keys and values"),
    ],
)
def test_a_mistake_is_refused_with_its_place_and_fix(write, old, new, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load(write(GOOD.replace(old, new)))


def test_an_exhaustive_search_in_50_dimensions_is_refused(write):
    text = GOOD.replace("interval", "halfspace, dim: 50").replace("1e6", "1000")
    with pytest.raises(InputError, match=r"labellings.*limited to"):
        load(write(text.replace("adplgt, ell: 2", "nadplhq, oracle: histogram")))


def test_all_mistakes_are_reported_at_once(write):
    with pytest.raises(InputError) as refusal:
        load(write(GOOD.replace("1e6", "0").replace("verify", "xor").replace("ell: 2", "ell: 0")))
    assert len(str(refusal.value).splitlines()) == 3


def test_another_config_has_its_own_scenarios_and_folder(write):
    study = Study.open([write(GOOD)], {})
    assert (study.output, list(study.captions)) == ("mine", ["mine"])
    assert Study.open([], {}).output == "figures"


def test_another_config_cannot_overwrite_the_figures_or_a_readme(write):
    with pytest.raises(InputError, match="only the default config"):
        Study.open([write(GOOD, "figures.yaml")], {})
    Path("mine").mkdir()
    write("my notes", "mine/README.md")
    with pytest.raises(InputError, match=r"would overwrite mine.README"):
        Study.open([write(GOOD)], {})


def test_command_line_settings_are_not_silently_ignored():
    with pytest.raises(InputError, match="--configfile"):
        Study.open([], {"seed": 3})


def test_the_data_job_is_told_the_data_that_were_typed(write):
    config = write(GOOD.replace("interval", "halfspace, dim: [1, 2]"))
    sets = json.loads(Study.open([config], {}).jobs["data", "mine"].json)["sets"]
    assert [Synthetic(**entry["data"]).dim for entry in sets] == [1, 2]


def test_resources_follow_n(write):
    def trials(n):
        jobs = Study.open([write(GOOD.replace("1e6", n))], {}).jobs
        return next(job for (rule, _), job in jobs.items() if rule == "trials")

    small, large = trials("1e3"), trials("1e8")
    assert large.mem_mb > 10 * small.mem_mb
    assert large.minutes > 2 * small.minutes


def test_the_examples_in_the_reference_load(write):
    write("id,age,outcome\n1,30,ill\n2,40,well\n", "my.csv")
    text = (ROOT / "config/README.md").read_text("utf-8")
    examples = [load(write(block)) for block in re.findall(r"```yaml\n(.*?)```", text, re.S)]
    assert [list(config.scenarios) for config in examples] == [["intervals"], ["patients"]]


def test_the_large_config_reaches_ten_million_items(write):
    study = Study.open([ROOT / "config/large.yaml"], {})
    assert study.output == "large"
    assert max(n for s in study.config.scenarios.values() for _, n in s.sets()) == 10**7

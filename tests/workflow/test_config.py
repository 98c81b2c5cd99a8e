import re
from pathlib import Path

import pytest

from lgt import InputError
from lgt_study import ROOT
from lgt_study.config import load
from lgt_study.study import Study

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
BOMB = "a0: &a0 [0, 0, 0, 0, 0, 0, 0, 0, 0, 0]\n" + "".join(
    f"a{i + 1}: &a{i + 1} [{', '.join([f'*a{i}'] * 10)}]\n" for i in range(9)
)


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
        (cell.entry.options["ell"], cell.n, scenario.trials_at(cell.n))
        for *_, cell in scenario.in_order()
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
        ("adplgt, ell: 2", "guided, prior: 7", "methods > no: prior must be from 0 to 1"),
        ("adplgt, ell: 2", "guided, prior: risk", "the data have no column of probabilities"),
        ("adplgt, ell: 2", "guided, max_pool: 0", "no: max_pool: write a whole number from 1"),
        ("adplgt, ell: 2", "one_round", "OneRound cannot run under the 'verify' oracle"),
        ("ell: 2", "learner: forest, sizes: optimal", "the programs need a VC dimension"),
        ("trials: 2", "shown_in: queries_on_tables", "queries_on_tables draws only a table"),
        ("trials: 2", "shown_in: agnostik", "did you mean 'agnostic'"),
        ("trials: 2", "figure: {x: elll}", "figure > x: unknown option 'elll'; did you mean 'ell'"),
        ("trials: 2", "figure: {colours: {on: red}}", "colours: unknown method 'on'"),
        ("trials: 2", "figure: {colours: [rde]}", "'rde' is no colour"),
        ("trials: 2", "figure: {font: Tmies}", "figure > font: unknown font 'Tmies'"),
        ("trials: 2", "figure: {venue: nips}", "did you mean 'neurips'"),
        ("trials: 2", "figure: false", "there is no figure to build"),
        ("scenarios:", "schedules: {Mine: {n: 9, d: 1}}\nscenarios:", "would share their files"),
        ("scenarios:", "schedules: {s: {n: 9}}\nscenarios:", "s > d: this key is missing"),
        ("scenarios:", "prefix: my2\nscenarios:", "letters only"),
        ("    trials", "\ttrials", "line 6: found character '\\t'"),
        ("1e-3}", "1e-3", "while parsing a flow mapping from line 3"),
        ("verify", "\0", "line 4: special characters are not allowed"),
        ("verify", "[" * 2000 + "]" * 2000, "nested too deeply"),
        ("scenarios:", BOMB + "scenarios:", "line 5: this stands for 111,111 values"),
        (GOOD, "", "write keys and values"),
    ],
    ids=lambda value: ascii(value[:30]),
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
    study = Study([write(GOOD)], {})
    assert (study.output.folder, list(study.figures)) == ("mine", ["mine"])
    assert Study([], {}).output.folder == "figures"


def test_another_config_cannot_take_the_figures_or_another_configs_folder(write):
    with pytest.raises(InputError, match="only the default config"):
        Study([write(GOOD, "figures.yaml")], {})
    Path("mine").mkdir()
    write(
        '{"files": {}, "config": "", "sources": {}, "config_file": "mine.yml"}', "mine/digests.json"
    )
    write(GOOD, "mine.yml")
    with pytest.raises(InputError, match=r"mine/ holds the figures of mine\.yml"):
        Study([write(GOOD)], {}).write_specs()


def test_the_command_line_changes_keys_at_any_depth(write):
    config = load(write(GOOD), {"seed": 3, "scenarios": {"mine": {"n": ["1e3", "20"]}}})
    assert (config.seed, config.scenarios["mine"].n) == (3, [20, 1000])
    with pytest.raises(InputError, match="unknown key 'sead'"):
        load(write(GOOD), {"sead": 3})


@pytest.mark.parametrize(
    ("keys", "ledger"),
    [
        ("", False),
        ("theory: true", True),
        ("theory: true\ntitle: Mine", False),
        ("claims: true", True),
    ],
)
def test_the_ledger_is_for_those_who_ask(write, keys, ledger):
    assert ("claims.csv" in Study([write(f"{keys}\n{GOOD}")], {}).files) == ledger


def test_the_examples_in_the_reference_load(write):
    write("id,age,outcome\n1,30,ill\n2,40,well\n", "my.csv")
    text = (ROOT / "config/README.md").read_text("utf-8")
    examples = [load(write(block)) for block in re.findall(r"```yaml\n(.*?)```", text, re.S)]
    assert len(examples) > 1 and all(config.scenarios or config.schedules for config in examples)


def test_the_large_config_reaches_ten_million_items(write):
    study = Study([ROOT / "config/large.yaml"], {})
    assert study.output.folder == "large"
    assert max(n for s in study.config.scenarios.values() for _, n in s.sets()) == 10**7

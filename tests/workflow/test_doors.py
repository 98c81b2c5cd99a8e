"""A user's own methods, generators, classifiers, schedules and style."""

import re
import shutil
import subprocess
import sys
from io import BytesIO
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image

import lgt
from lgt.cli import main
from lgt_study import ROOT
from lgt_study.charts import Axis, Chart, Curve, Look, Panel, number
from lgt_study.config import load
from lgt_study.datasets import Synthetic
from lgt_study.documents.macros import Tabular, numbers_tex, points
from lgt_study.documents.markup import tex
from lgt_study.documents.quotes import _mean
from lgt_study.render import render
from lgt_study.style import Layout, Style
from shell import edited, jobs_in, text_of

needs_tex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX"
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_worked_example_goes_from_an_empty_folder_to_a_figure_and_a_schedule():
    page = (ROOT / "docs/your-paper.md").read_text("utf-8")
    for name, text in re.findall(r"`(\S+)`:\n\n```\w+\n(.*?)```", page, re.S):
        Path(name).write_text(text, "utf-8")
    (command,) = re.findall(r"^lgt (figures --configfile \S+ --cores 2)$", page, re.M)
    command = [sys.executable, "-m", "lgt.cli", *command.split()]
    subprocess.run(command, check=True)

    svg = Path("paper/moons.svg").read_text("utf-8")
    assert ElementTree.fromstring(svg).get("width") == f"{3.5 * 72:g}pt"
    # Glyphs are drawn at 100 points, and then scaled.
    assert min(map(float, re.findall(r"scale\((0\.\d+) -", svg))) * 100 >= 7
    plotted = pd.read_csv("paper/moons.csv").set_index(["series", "x"])["y"]
    assert (
        plotted["SVM, C = 10", 0.1] < plotted["SVM, C = 10", 0.3] < plotted["mine, size = 4", 0.3]
    )
    sizes = pd.read_csv("paper/sizes.csv").query("n == 1e6 and ell == 3")["size"]
    assert tuple(sizes) == lgt.optimal_schedule(10**6, 51, 3, delta=0.01).sizes
    gallery = Path("paper/README.md").read_text("utf-8")
    assert gallery.startswith("# Pooling on moons") and "Histogram Query" not in gallery
    for key in re.findall(r"\\lgt(?:Number|Low|High)\{(\S+?)\}", page):
        assert f"{{{key}}}" in Path("paper/numbers.tex").read_text("utf-8")

    with edited(Path("mylab.py"), "noise=blur", "noise=2 * blur"):
        jobs = jobs_in(subprocess.check_output([*command, "-n"], text=True))
    assert "trials/moons/1-Pairs" in jobs and "plot/sizes" not in jobs


def cells(method, data="{concept: halfspace}"):
    Path("a.yaml").write_text(
        f"scenarios: {{a: {{data: {data}, n: 100, methods: {{m: {method}}}}}}}"
    )
    return load(Path("a.yaml")).scenarios["a"].cells["m"]


def built(method):
    return [cell.build(cell.data.sample(100, 0)) for cell in cells(method)]


def test_any_classifier_is_built_with_its_swept_and_nested_parameters():
    tree = "{class: sklearn.tree.DecisionTreeClassifier, max_depth: [1, 1e1], class_weight: {1: 5}}"
    bag = f"{{class: sklearn.ensemble.BaggingClassifier, max_features: 1.0, estimator: {tree}}}"
    bags = [method.learner for method in built(f"{{algorithm: adplgt, learner: {bag}}}")]
    assert [repr(bag.estimator.max_depth) for bag in bags] == ["1", "10"]
    assert (repr(bags[0].max_features), bags[0].estimator.class_weight) == ("1.0", {1: 5})


def test_our_methods_come_through_the_same_door():
    (short,), (long,) = (
        cells(f"{{algorithm: '{name}', size: 4}}") for name in ("dorfman", "lgt:Dorfman")
    )
    assert short.id == long.id and long.build() == lgt.Dorfman(4)


def test_a_scenario_may_give_its_own_sizes():
    assert built("{algorithm: adplgt, sizes: [13, 87]}")[0].sizes == (13, 87)
    swept = built("{algorithm: adplgt, sizes: [[5, 15, rest], geometric], ell: 2}")
    assert [method.sizes for method in swept] == [(5, 15, 80), lgt.geometric_sizes(100, 2, 3)]


GENERATORS = """\
import numpy as np
def short(n, rng): return np.zeros(n - 1), np.zeros(n)
def broken(n, rng): return {}["x"]
def scores(n, rng): return rng.random(n), rng.random(n)
def rare(n, rng, k=1): return rng.random(n), np.where(np.random.rand(n) < 0.02, "yes", "no")
"""


@pytest.mark.parametrize(
    ("method", "data", "message"),
    [
        ("{algorithm: 'nolab:X'}", None, "cannot import nolab:X: ModuleNotFoundError"),
        ("{algorithm: 'gens.py:X'}", None, 'write "MODULE:NAME"'),
        ("{algorithm: 'gens:rare'}", None, "gens:rare is not a subclass of lgt.method.Method"),
        ("{algorithm: guided, learner: {class: sklearn.svm.SVC, c: 1}}", None, "did you mean 'C'"),
        ("{algorithm: guided, learner: {class: sklearn.svm.SVC, C: -1}}", None, "'C' parameter"),
        ("{algorithm: guided, learner: {C: 1}}", None, "is not a scikit-learn classifier"),
        ("{algorithm: guided, learner: {class: sklearn.svm.SVR}}", None, "SVR() is not a scikit"),
        ("{algorithm: adplgt, learner: {class: sklearn.impute.KNNImputer}}", None, "is not a sci"),
        ("{algorithm: adplgt, sizes: []}", None, "m: sizes must be a schedule's name or a list"),
        ("{algorithm: adplgt, sizes: [500, rest]}", None, "500, not 100; make them smaller"),
        (None, "{generator: 'gens:scores'}", "gens:scores gave measurements as labels"),
        ("{algorithm: adplgt, sizes: [5, 5]}", None, "sizes add up to 10, not 100"),
        ("{algorithm: uncertainty, truth: 1}", None, "unknown key 'truth'"),
        (None, "{generator: 'gens:rare', kk: 1}", "data: unknown key 'kk'; did you mean 'k'"),
        (None, "{generator: 'gens:short'}", "gave 99 rows and 100 labels for n = 100"),
        (None, "{generator: 'gens:broken'}", "KeyError: 'x' (gens.py, line 3)"),
        (None, "{concept: interval, margin: 1}", "only a halfspace takes a margin"),
    ],
)
def test_a_mistake_at_a_door_is_one_line(method, data, message, monkeypatch):
    monkeypatch.delitem(sys.modules, "gens", raising=False)
    Path("gens.py").write_text(GENERATORS)
    with pytest.raises(lgt.InputError, match=re.escape(message)) as refusal:
        cells(method or "{algorithm: dorfman}", data or "{concept: halfspace}")
    assert "\n" not in str(refusal.value)


def test_a_file_in_a_list_is_watched_and_a_module_that_is_imported_late_is_checked():
    Path("w.txt").write_text("1")
    Path("unfinished.py").write_text("\ndef (")
    for name, rest in ("listing", ""), ("late", "def later(): import unfinished"):
        Path(f"{name}.py").write_text(f"def f(n, rng, files): return [0] * n, [0] * n\n{rest}")
    (cell,) = cells("{algorithm: dorfman}", "{generator: 'listing:f', files: [[w.txt]]}")
    assert "w.txt" in cell.data.made_from()
    with pytest.raises(lgt.InputError, match=r"unfinished\.py, line 2: invalid syntax"):
        cells("{algorithm: dorfman}", "{generator: 'late:f', files: 1}")


def test_a_module_with_the_name_of_one_of_pythons_is_watched(monkeypatch):
    monkeypatch.setitem(sys.modules, "wave", None)  # so that it is removed after the test
    del sys.modules["wave"]
    Path("wave.py").write_text("import json, math, os, sys\nf = lambda n, rng: ([0] * n, [0] * n)")
    (cell,) = cells("{algorithm: dorfman}", "{generator: 'wave:f'}")
    assert list(cell.data.made_from()) == ["wave"]


def test_a_generator_is_seeded_and_keeps_its_classes_when_a_draw_lacks_one(monkeypatch):
    monkeypatch.delitem(sys.modules, "gens", raising=False)
    Path("gens.py").write_text(GENERATORS)
    (cell,) = cells("{algorithm: dorfman, oracle: or}", "{generator: 'gens:rare'}")
    samples = [cell.data.sample(100, seed) for seed in range(40)]
    assert any(not sample.y.any() for sample in samples)
    assert {tuple(sample.classes) for sample in samples} == {("no", "yes")}
    assert all((cell.data.sample(100, seed).y == samples[seed].y).all() for seed in range(40))


def test_a_margin_is_the_distance_from_the_boundary():
    from sklearn.svm import SVC

    X, y, *_ = Synthetic(concept="halfspace", dim=3, margin=0.25).sample(3000, seed=0)
    widest = 1 / np.linalg.norm(SVC(kernel="linear", C=1e6).fit(X, y).coef_)
    assert (y.sum(), widest) == (900, pytest.approx(0.25, abs=0.01))


def test_features_may_be_clustered_or_heavy_tailed():
    from scipy import stats
    from sklearn.cluster import KMeans

    def X(features):
        return Synthetic(concept="halfspace", dim=10, features=features).sample(3000, 0).X

    assert stats.kstest(X("heavy-tailed").ravel(), stats.t(2).cdf).pvalue > 0.01
    within = KMeans(10, n_init=5, random_state=0).fit(X("clustered")).inertia_ / 30_000
    assert within == pytest.approx(0.3**2, rel=0.05)


def test_lgt_schedule_prints_the_reference_optima_and_draws_them(capsys):
    for row in pd.read_csv(ROOT / "tests/schedule_optima.csv").iloc[::5].itertuples():
        eps0 = [] if row.model == "realizable" else ["--eps0", str(row.eps0)]
        assert (
            main(["schedule", f"--n={row.n}", f"--d={row.d}", f"--ell={row.ell}", *eps0, "--csv"])
            == 0
        )
        assert float(capsys.readouterr().out.split(",")[-1]) == pytest.approx(row.cost, rel=1e-5)
    command = ["schedule", "--n", "1e4", "1,000,000", "--d", "51", "--figure", "a.png"]
    assert main(command) == 0 and "n = 1,000,000, d = 51, ell = " in capsys.readouterr().out
    assert Image.open("a.png").width == 882
    assert main(command) == 1 and "a.png exists" in capsys.readouterr().err


def chart(label="a", panels=1):
    curve = Curve(label, Look(0, 0), [1, 10, 1000], [3, 20, 5e5])
    return Chart([Panel(label, Axis(label), Axis("queries"), [curve])] * panels, columns=3)


def test_a_narrow_figure_is_laid_out_again_and_its_bytes_repeat():
    wide, narrow = (Style(formats=["png", "svg"], **own) for own in ({}, {"venue": "IEEE"}))
    files = [render(chart(panels=3), style) for style in (wide, narrow, narrow)]
    (w0, h0), (w1, h1) = (Image.open(BytesIO(each["png"])).size for each in files[:2])
    assert (w0, w1) == (882, 490) and h1 > 1.5 * h0 and files[1] == files[2]


@pytest.mark.parametrize(
    ("axis", "x", "shown"),
    [
        (Axis("x", "linear", ["rather long name"] * 5), range(5), 5),
        (Axis("x", "linear", ["unbreakable_name"] * 9), range(9), 9),
        (Axis("x", "steps"), [0.0011, 0.0012, 0.0013, 0.1], 2),
    ],
)
def test_the_labels_under_an_axis_never_touch(axis, x, shown, monkeypatch):
    drawn = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: drawn.append(figure))
    curve = Curve("a", Look(0, 0), x, [1] * len(x))
    render(Chart([Panel("", axis, Axis("queries"), [curve])]), Style(venue="ieee"))
    boxes = [label.get_window_extent() for label in drawn[0].axes[0].get_xticklabels()]
    assert len(boxes) == shown and not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert min(box.y0 for box in boxes) > 0


def test_a_low_panel_has_fewer_numbers_beside_it(monkeypatch):
    drawn = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: drawn.append(figure))
    curve = Curve("a", Look(0, 0), [1, 2], [1, 1e7])
    render(Chart([Panel("a", Axis("x"), Axis("y"), [curve])]), Style(height=1))
    boxes = [label.get_window_extent() for label in drawn[0].axes[0].get_yticklabels()]
    assert len(boxes) > 1 and not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_close_values_keep_their_own_names():
    assert list(map(number, [0.9995, 0.9999, 1 / 3])) == ["0.9995", "0.9999", "0.333"]


def test_the_key_of_a_number_does_not_follow_the_label_of_its_axis():
    def keys(axis):
        panel = Panel("", axis, Axis("queries"), [Curve("a", Look(), [0, 1], [5, 6])])
        return [key for key, _ in points("f", list(Chart([panel]).rows(to_quote=True)))]

    assert keys(Axis("noise: the share")) == ["f/a/0", "f/a/1"]
    assert keys(Axis("data: kind", names=["round", "flat"])) == ["f/a/round", "f/a/flat"]
    assert keys(Axis("our methods", "bare"))[0] == "f/a"


def test_a_figure_changes_only_what_it_names_and_takes_colours_by_name():
    style = Style(width=3, font_size=9, formats=["svg"]).changed_by(
        Layout(colours={"a": "#123456"})
    )
    assert (style.width, style.font_size) == (3, 9)
    assert b"#123456" in render(chart("a, size = 2"), style)["svg"]
    assert b"#123456" not in render(chart("ab"), style)["svg"]
    assert Style(colours="colorblind").colours[0] == "#0173b2"


def test_maths_is_opt_in_and_a_missing_glyph_is_reported():
    assert render(chart(r"$\nosuch$"), Style())["pdf"]
    with pytest.raises(lgt.InputError, match=r"the maths in '\$\\nosuch\$' cannot be set"):
        render(chart(r"$\nosuch$"), Style(math=True))
    with pytest.warns(UserWarning, match="the font lacks 分组;"):
        render(chart("分组"), Style())


def test_an_interval_never_goes_below_zero():
    cell = {"queries": 30, "queries_high": 100, "decoded": 1}
    assert (_mean(cell), _mean(cell | {"queries_high": 40})) == ("30 (0 to 100)", "30 ± 10")


def latex(body, preamble=""):
    paper = rf"\documentclass{{article}}{preamble}\begin{{document}}{body}\end{{document}}"
    Path("paper.tex").write_text(paper, "utf-8")
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper"], input=b"", capture_output=True)
    return done.stdout.decode(errors="replace") if done.returncode else text_of("paper.pdf")


@needs_tex
def test_two_files_of_numbers_share_a_document_and_no_mistake_is_silent():
    for name, prefix, seed in ("a", "lgt", "1"), ("b", "lgt", "2"), ("c", "my", "3"):
        row = {"panel": "", "series": "ℓ = 2", "x_axis": "n", "x": "1e6", "y": f"{seed}234.4"}
        plotted = {name: [row | {"low": "0.01234", "high": ""}]}
        tables = {f"{name}_s": Tabular([["table"], [name]])}
        Path(f"{name}.tex").write_text(numbers_tex(prefix, {"Seed": seed}, tables, plotted, False))
    inputs = r"\input{a}\input{b}\input{c}"
    uses = r"\lgtNumber{a/l-2/1000000} \lgtLow{b/l-2/1000000} \mySeed\ \lgtScenarioTable{b_s}"
    assert set(latex(uses, inputs).split()) >= {"1,234", "0.0123", "3", "table", "b"}
    assert "two files define lgtSeed" in latex(r"\lgtSeed", inputs)
    assert "has no `a_t'" in latex(r"\lgtScenarioTable{a_t}", inputs)


@needs_tex
def test_any_name_compiles_in_latex():
    with pytest.warns(UserWarning, match="pdfLaTeX prints"):
        every = tex(
            " ".join(
                c for c in map(chr, [*range(33, 0x500), *range(0x2000, 0x2300)]) if c.isprintable()
            )
        )
    assert latex(tex("λ≥") + every).startswith("λ≥!")


@needs_tex
@pytest.mark.skipif(
    not shutil.which("kpsewhich")
    or subprocess.run(["kpsewhich", "pgf.sty"], capture_output=True).returncode,
    reason="needs PGF",
)
def test_a_pgf_figure_compiles_with_its_text_as_typed():
    style = Style(formats=["pgf"], math=True)
    Path("a.pgf").write_bytes(render(chart(r"5% & #1 λ $\beta$"), style)["pgf"])
    assert latex(r"\input{a.pgf}", r"\usepackage{pgf}").count("5% & #1 λ β") == 3

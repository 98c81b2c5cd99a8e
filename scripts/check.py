import sys
from pathlib import Path

from lgt_study.checks import compare
from lgt_study.claims import ledger
from lgt_study.figures.drawing import chart_for
from lgt_study.script import as_csv, read_json
from lgt_study.tables import read_all

spec = read_json(snakemake.input.spec)
charts = {name: chart_for(plot) for name, plot in spec["plots"].items()}
fresh = {name: as_csv(chart.table or chart.rows()) for name, chart in charts.items()}
if spec["ledger"]:
    fresh["claims"] = as_csv(ledger(read_all(spec["ledger"]["tables"]), spec["ledger"]["shown"]))
output = Path(spec["output"])
if problems := [line for name in fresh for line in compare(fresh[name], output / f"{name}.csv")]:
    sys.exit("\n".join(problems))
print(f"All {len(fresh)} tables agree with those in {output}/.")

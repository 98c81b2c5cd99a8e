import sys

from lgt_study.checks import out_of_date
from lgt_study.outputs import Output
from lgt_study.script import read_json

spec = read_json(snakemake.input.spec)
output = Output(spec["output"])
if reasons := list(out_of_date(output, spec["record"])):
    sys.exit("\n  ".join([f"{output.folder}/ is out of date; run snakemake again:", *reasons]))
print(f"{output.folder}/ is up to date.")

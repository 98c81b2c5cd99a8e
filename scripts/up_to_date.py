import json
import sys
from pathlib import Path

from lgt_study.checks import out_of_date

output = Path(snakemake.params.output)
if reasons := list(out_of_date(output, json.loads(snakemake.params.spec))):
    sys.exit("\n  ".join([f"{output}/ is out of date; run snakemake again:", *reasons]))
print(f"{output}/ is up to date.")

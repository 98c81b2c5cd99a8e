import json

from lgt_study.schedules import solve
from lgt_study.script import begin, write

requests = begin(snakemake)
schedules = {cell: solve(**request) for cell, request in requests.items()}
write(snakemake.output.schedules, json.dumps(schedules))

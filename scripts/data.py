import json

from lgt_study.script import begin, write
from lgt_study.spec import fingerprint

spec = begin(snakemake)
for dataset in spec["sets"]:
    # Nothing else enters a seed, so all methods, oracles and scenarios meet the same data.
    key = [spec["seed"], dataset["identity"], dataset["n"]]
    dataset["seeds"] = [int(fingerprint([*key, trial]), 16) for trial in range(dataset["trials"])]
write(snakemake.output.datasets, json.dumps(spec["sets"]))

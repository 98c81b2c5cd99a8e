import json
from pathlib import Path

from lgt_study.script import Job, read_json

job = Job(snakemake)
files = {
    name: digest for file in job.inputs["receipts"] for name, digest in read_json(file).items()
}
# The figures of scenarios that are gone go too, unless they were edited.
for path in Path(job.output.folder).iterdir():
    if path.name not in files and str(path) != job.paths["digests"] and job.output.is_ours(path):
        path.unlink()
record = job.spec["record"] | {"files": files}
job.finish(digests=json.dumps(record, indent=1, sort_keys=True) + "\n")

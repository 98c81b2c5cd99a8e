import json
from pathlib import Path

from lgt.session.writing import draft_of
from lgt_study.outputs import MANIFEST
from lgt_study.script import Job, read_json

job = Job(snakemake)
files = {
    name: digest for file in job.inputs["receipts"] for name, digest in read_json(file).items()
}
# The figures of scenarios that are gone go too, unless they were edited.
for path in Path(job.output.folder).iterdir():
    gone = path.name not in files and path.name != MANIFEST and job.output.is_ours(path)
    if gone or draft_of(path) in files:  # a killed job leaves a draft
        path.unlink()
record = job.spec["record"] | {"files": files}
job.finish(digests=json.dumps(record, indent=1, sort_keys=True) + "\n")

import json
from pathlib import Path

from lgt.session.writing import draft_of
from lgt_study.outputs import MANIFEST
from lgt_study.script import WARNING, Job, read_json

job = Job(snakemake)
files = {
    name: digest for file in job.inputs["receipts"] for name, digest in read_json(file).items()
}
# The figures of scenarios that are gone go too, unless they were edited.
for path in sorted(Path(job.output.folder).iterdir()):
    if draft_of(path) in files:  # a killed job leaves a draft
        path.unlink()
    elif path.name not in {*files, MANIFEST} and job.output.is_ours(path):
        path.unlink()
        print(WARNING, f"deleted {path}, which the config no longer asks for")
record = job.spec["record"] | {"files": files}
job.finish(digests=json.dumps(record, indent=1, sort_keys=True) + "\n")

import json
from pathlib import Path

from lgt_study.script import begin, write
from lgt_study.sources import checksum

spec = begin(snakemake)
checksums = [checksum(Path(file)) for file in snakemake.input.files]
spec["files"] = dict(zip(spec["files"], checksums, strict=True))
write(snakemake.output.digests, json.dumps(spec, indent=1, sort_keys=True) + "\n")

from lgt_study.script import begin, read_json, write_rows
from lgt_study.trials import run

spec = begin(snakemake)
inputs = {name: read_json(path) for name, (path,) in snakemake.input.items()}
rows = list(run(spec["scenario"], spec["cells"], inputs["datasets"], inputs.get("schedules", {})))
write_rows(snakemake.output.trials, (trial for trial, _ in rows))
write_rows(snakemake.output.stages, (stage for _, stages in rows for stage in stages))

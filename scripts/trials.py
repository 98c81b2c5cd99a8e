from lgt_study.script import begin, read_json, write_rows
from lgt_study.trials import run

spec = begin(snakemake)
inputs = {name: read_json(path) for name, (path,) in snakemake.input.items()}
rows = list(run(spec["scenario"], spec["cells"], inputs["datasets"], inputs.get("schedules", {})))
for table, path in snakemake.output.items():
    write_rows(path, (row for trial in rows for row in trial[table]))

from lgt_study.script import Job, as_csv
from lgt_study.trials import run

job = Job(snakemake)
rows = list(run(job.spec["seed"], job.spec["cells"]))
job.finish(**{table: as_csv(row for trial in rows for row in trial[table]) for table in job.paths})

from lgt_study import datasets
from lgt_study.script import Job

job = Job(snakemake)
data, n = datasets.parse(job.spec["data"]), job.spec["n"]
table = data.sample(n, data.seed(job.spec["seed"], n, int(snakemake.wildcards.trial))).table()
as_text = snakemake.wildcards.format == "csv"
job.finish(table=table.to_csv(index=False) if as_text else table.to_parquet(index=False))

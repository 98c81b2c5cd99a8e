from lgt.session.export import refuse_formulas
from lgt_study import datasets
from lgt_study.script import Job

job = Job(snakemake)
data, n = datasets.parse(job.spec["data"]), job.spec["n"]
table = data.sample(n, data.seed(job.spec["seed"], n, int(snakemake.wildcards.trial))).table()
if snakemake.wildcards.format == "parquet":
    job.finish(table=table.to_parquet(index=False))
else:
    words = table.select_dtypes(exclude=["number", "bool"]).to_numpy().ravel()
    refuse_formulas(map(str, [*table, *words]), instead=".parquet")
    job.finish(table=table.to_csv(index=False))

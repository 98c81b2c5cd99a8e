from importlib import import_module

from lgt_study.script import Job, as_csv

job = Job(snakemake)
job.finish(table=as_csv(import_module(job.spec["module"]).rows(job.spec["seed"])))

from lgt.schedules import schedule_table
from lgt_study.script import Job, as_csv

job = Job(snakemake)
job.finish(table=as_csv(row for p in job.spec["programs"] for row in schedule_table(**p)))

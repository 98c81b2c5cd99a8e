from lgt_study.claims import ledger
from lgt_study.script import Job, as_csv
from lgt_study.tables import read_all

job = Job(snakemake)
job.finish(claims=as_csv(ledger(read_all(job.inputs), job.spec["shown"])))

from lgt_study.documents.supplement import contents, gallery, typeset
from lgt_study.script import Job, read_csv

job = Job(snakemake)
document = contents(job.spec, [row for file in job.inputs["claims"] for row in read_csv(file)])
job.finish(pdf=typeset(document, job.inputs["figures"]), gallery=gallery(document))

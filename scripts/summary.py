from lgt_study.script import Job
from lgt_study.summaries import gather, summarise, summarise_progress, summarise_stages
from lgt_study.tables import read_all, to_csv

job = Job(snakemake)
parts = read_all(job.inputs, as_text=True)
trials, stages, progress = gather(job.spec["scenario"], job.spec["cells"], parts)
job.finish(
    trials=to_csv(trials),
    summary=to_csv(summarise(trials)),
    stages=to_csv(summarise_stages(trials, stages)),
    progress=to_csv(summarise_progress(trials, progress)),
)

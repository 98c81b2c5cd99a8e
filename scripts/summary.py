from lgt_study.script import begin, write
from lgt_study.summaries import summarise, summarise_stages
from lgt_study.tables import read, to_csv

begin(snakemake)
trials = read(snakemake.input.trials).sort_values(["cell", "trial"])
write(snakemake.output.trials, to_csv(trials))
write(snakemake.output.summary, to_csv(summarise(trials)))
write(snakemake.output.stages, to_csv(summarise_stages(trials, read(snakemake.input.stages))))

from lgt_study.script import begin, write
from lgt_study.summaries import summarise, summarise_progress, summarise_stages
from lgt_study.tables import read, to_csv

begin(snakemake)
trials = read(snakemake.input.trials).sort_values(["cell", "trial"])
write(snakemake.output.trials, to_csv(trials))
write(snakemake.output.summary, to_csv(summarise(trials)))
for table, means in {"stages": summarise_stages, "progress": summarise_progress}.items():
    write(snakemake.output[table], to_csv(means(trials, read(snakemake.input[table]))))

from lgt_study.claims import ledger
from lgt_study.script import begin, write_rows
from lgt_study.tables import read_all

shown = begin(snakemake)
write_rows(snakemake.output.claims, ledger(read_all(snakemake.input), shown))

from lgt_study.documents.quotes import headline, numbers_tex
from lgt_study.script import begin, write
from lgt_study.tables import read_all

spec = begin(snakemake)
tables = read_all(snakemake.input)
write(snakemake.output.tex, numbers_tex(tables, spec["shown"], spec["seed"]))
write(snakemake.output.headline, headline(tables, spec["shown"]))

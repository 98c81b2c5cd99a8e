from lgt_study.documents.macros import numbers_tex
from lgt_study.documents.quotes import headline, quoted
from lgt_study.script import Job, read_csv
from lgt_study.tables import read_all

job = Job(snakemake)
spec = job.spec
plotted = dict(zip(spec["figures"], map(read_csv, job.inputs.pop("plotted")), strict=True))
tables = read_all(job.inputs)
macros, scenarios = quoted(tables, spec["shown"], spec["seed"])
job.finish(
    tex=numbers_tex(spec["prefix"], macros, scenarios, plotted, spec["math"]),
    headline=headline(tables, spec["shown"]),
)

from importlib import import_module

from lgt_study.render import render
from lgt_study.script import begin, write, write_rows
from lgt_study.tables import read_all

spec = begin(snakemake)
chart = import_module(spec["module"]).chart(read_all(snakemake.input))
for extension, content in render(chart).items():
    write(snakemake.output[extension], content)
write_rows(snakemake.output.csv, chart.rows())

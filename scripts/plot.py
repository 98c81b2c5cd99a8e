from dataclasses import replace
from importlib import import_module

from lgt_study.figures.base import told
from lgt_study.render import render
from lgt_study.script import begin, write, write_rows
from lgt_study.tables import read_all

spec = begin(snakemake)
tables = read_all(snakemake.input)
chart = import_module(spec["module"]).chart(tables)
chart = replace(chart, note=f"{chart.note} {told(tables.get('summary', []))}".strip())
for extension, content in render(chart).items():
    write(snakemake.output[extension], content)
write_rows(snakemake.output.csv, chart.rows())

from importlib import import_module

from lgt_study.script import begin, write_rows

spec = begin(snakemake)
write_rows(snakemake.output.table, import_module(spec["module"]).rows(spec["seed"]))

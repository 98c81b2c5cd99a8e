from lgt_study.documents.supplement import contents, gallery, typeset
from lgt_study.script import begin, write

spec = begin(snakemake)
document = contents(spec["seed"], spec["figures"], snakemake.input.claims[0])
write(snakemake.output.pdf, typeset(document, snakemake.input.figures))
write(snakemake.output.gallery, gallery(document))

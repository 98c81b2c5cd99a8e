# Results are built under results/ and then copied, so that `check` can leave the copies alone.

import re

from lgt_study.config import DOCUMENTS
from lgt_study.documents.markup import rst

OUTDATED = f"{STUDY.work}/outdated"
# Copies that differ from their results, as after `git checkout`, look new enough to Snakemake.
DIFFERING = folders.differing(STUDY.output, STUDY.published)

# The results are targets too, or the figures of a fresh clone would pass for finished work.
EVERYTHING = [
    *STUDY.published.values(),
    *(f"{STUDY.output}/{file}" for file in STUDY.published),
    *([OUTDATED] if DIFFERING else []),
]


def originals(*files):
    return [STUDY.published[file] for file in files] + ([OUTDATED] if DIFFERING & {*files} else [])


localrules:
    outdated,
    publish_figure,
    publish_document,


rule outdated:
    output:
        temp(touch(OUTDATED)),


rule publish_figure:
    input:
        lambda wildcards: originals(*(f"{wildcards.name}.{ext}" for ext in ("pdf", "png", "csv"))),
    output:
        STUDY.output + "/{name}.pdf",
        report(
            STUDY.output + "/{name}.png",
            caption="../report/caption.rst",
            category=lambda wildcards: STUDY.captions[wildcards.name]["section"],
            labels=lambda wildcards: {"figure": STUDY.captions[wildcards.name]["title"]},
        ),
        STUDY.output + "/{name}.csv",
    wildcard_constraints:
        name="|".join(STUDY.captions),
    params:
        caption=lambda wildcards: rst(STUDY.captions[wildcards.name]["caption"]),
    shell:
        "cp {input[0]:q} {output[0]:q}; cp {input[1]:q} {output[1]:q}; cp {input[2]:q} {output[2]:q}"


rule publish_document:
    input:
        lambda wildcards: originals(wildcards.file),
    output:
        report(
            STUDY.output + "/{file}",
            category="Supplement",
            labels=lambda wildcards: {"file": wildcards.file},
        ),
    wildcard_constraints:
        file="|".join(map(re.escape, DOCUMENTS)),
    shell:
        "cp {input[0]:q} {output:q}"

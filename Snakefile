include: "workflow/Snakefile"


rule all:
    input:
        EVERYTHING,
    default_target: True

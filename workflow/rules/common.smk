# Rules look their jobs up in STUDY, which lgt_study/jobs.py derives from the config.


wildcard_constraints:
    name=r"[\w.-]+",
    digest=r"[0-9a-f]+",


def result(rule, file="job.log"):
    return f"{STUDY.work}/{rule}/{{name}}/{{digest}}/{file}"


def job(rule, part):
    """A function from a rule's wildcards to one part of its job."""
    return lambda wildcards: getattr(STUDY.jobs[rule, wildcards.name], part)

import sys
from pathlib import Path

from lgt_study.checks import compare

output, files = Path(snakemake.params.output), snakemake.params.files
pairs = zip(snakemake.input, files, strict=True)
if problems := [line for fresh, file in pairs for line in compare(Path(fresh), output / file)]:
    sys.exit("\n".join(problems))
print(f"All {len(files)} tables agree with those in {output}/.")

# conda env create --file environment.yml && conda activate lgt
name: lgt
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  # conda-forge lacks Snakemake, so pip brings every library, at its version in uv.lock.
  - pip:
      - -r requirements.txt

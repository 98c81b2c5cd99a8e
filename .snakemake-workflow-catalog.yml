usage:
  mandatory-flags:
    desc: >-
      The rules share one environment. Before the first run, install lgt with its extra
      `figures`, from the release that you deployed: see docs/running.md.
    flags: --cores all
  software-stack-deployment:
    conda: false
    apptainer: false
    apptainer+conda: false
  report: true

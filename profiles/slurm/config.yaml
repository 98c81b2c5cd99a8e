# Each rule asks for its own memory and time. Name your site's account and partition on the
# command line: --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 100
# A shared file system can be slow to show a file that another node wrote.
latency-wait: 60
keep-going: true
# Each retry asks for twice the memory and four times the time.
retries: 2

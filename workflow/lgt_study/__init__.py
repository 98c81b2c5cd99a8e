"""The study behind the figures: config, data, trials, summaries, charts and claims."""

import os
from pathlib import Path

# The folder that holds the Snakefile, in a checkout or in an installed package.
ROOT = Path(__file__).resolve().parents[2]

# A notebook hands down a backend that only its own environment can import.
os.environ["MPLBACKEND"] = "agg"

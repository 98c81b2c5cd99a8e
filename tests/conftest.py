import os

# The fits are small, so threads only get in each other's way, the more so under `pytest -n`.
for library in ("OMP", "OPENBLAS", "MKL"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")

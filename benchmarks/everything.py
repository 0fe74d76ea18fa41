"""All the speed figures in one run: the table by size, and then each peer. Arguments go to `scale.py`.

pip install ".[peers]" && python benchmarks/everything.py [--worlds sample,30k,300k,3M,14M] [CASE...]
"""

import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    for name in ("scale", "again", "recommend", "biaswatch", "profiles", "ingest", "whole_jobs", "process_pool"):
        print(f"\n## {name}", flush=True)
        arguments = sys.argv[1:] if name == "scale" else []
        subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py"), *arguments], check=True)

"""Sweeps the number of channels from Python, and plots what each design keeps.

It needs pandas and matplotlib, and `offchip` on PATH or named in OFFCHIP:

    python examples/sweep_channels.py FOLDER
"""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

STUDY = """
format = 1
preset = "server"
seeds = 2
script = "workload join footprint=1GiB warmup=5000 count=5000"

[[axis]]
setting = "memory.channels"
values = [1, 2, 4]

[[axis]]
setting = "memory.protection"
values = ["none", "ctr", "sgx", "morphable"]
"""


def sweep(folder: Path) -> pd.DataFrame:
    """Runs the study. Each row is one point and seed, with a column for each metric."""
    folder.mkdir(parents=True, exist_ok=True)
    study = folder / "channels.toml"
    study.write_text(STUDY, encoding="utf-8")
    offchip = shlex.split(os.environ.get("OFFCHIP", "offchip"))
    command = [*offchip, "sweep", str(study), "--out", str(folder)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return pd.read_csv(folder / "results.csv")


def performance(results: pd.DataFrame) -> pd.DataFrame:
    """Each design's speed against no protection, by channels, as a mean over seeds."""
    times = results.pivot_table(
        index=["memory.channels", "seed"], columns="memory.protection", values="time_ns"
    )
    speeds = times.rdiv(times["none"], axis="index").drop(columns="none")
    return speeds.groupby(level="memory.channels").mean()


def main() -> None:
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "channels.sweep")
    table = performance(sweep(folder))
    print(table.round(2))
    table.plot.bar(rot=0, xlabel="Channels", ylabel="Performance", ylim=(0, 1))
    plt.savefig(folder / "channels.png", bbox_inches="tight")


if __name__ == "__main__":
    main()

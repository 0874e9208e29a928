"""Draws the sideways force of slosh-sim runs: plot_forces.py PICTURE.png RUN.csv..."""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np


def main(picture: str, runs: list[str]) -> None:
    figure, axes = plt.subplots(figsize=(8, 3.5), layout="constrained")
    for run in runs:
        table = np.genfromtxt(run, delimiter=",", names=True)
        label = f"{Path(run).stem}: peak {np.abs(table['force_x']).max():.0f} N"
        print(label)
        axes.plot(table["t"], table["force_x"], label=label)
    axes.set(xlabel="time (s)", ylabel="force on the tank along x (N)")
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left")
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])

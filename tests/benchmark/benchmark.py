#!/usr/bin/env python3
"""Times slosh-sim phase by phase, and other programs beside it.

A baseline or a peer is a command that runs the dam break. {spacing} and {seconds} in it are
filled in. Trust the ratios within one run: times drift between runs.
"""

import argparse
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

from programs import Contender, Summary, other, output_of, race, slosh

DAM = "--container box:1.6x1.0x0.6 --block 0.6x0.6x0.6 --no-surface"
PHASES = ["sort", "search", "divergence", "density", "advect", "splash", "surface", "encode"]


def show(label: str, run: Summary) -> None:
    if "steps" not in run:
        print(f"{label}: {run['wall_s']:.3f} s", flush=True)
        return
    print(
        f"{label}: {run['wall_s']:.3f} s, {run['simulated_s'] / run['wall_s']:.2f}× real time, "
        f"{run['particles']:,} particles, {run['backend']}, {run['threads']} threads\n"
        f"    {run['steps']} steps of {step_milliseconds(run):.3g} ms, "
        f"{run['mean_divergence_iterations']:.1f} + {run['mean_density_iterations']:.1f} "
        f"iterations, compression {run['mean_compression']:.3%}, {run['escaped']} escaped, "
        f"set-up {run['setup_wall_s']:.2f} s, {run['peak_memory_bytes'] / 1e6:.0f} MB"
    )
    times = {phase: run[f"{phase}_wall_s"] for phase in PHASES}
    print("    " + ", ".join(f"{phase} {s:.3f} s" for phase, s in times.items() if s), flush=True)
    if size := run["mean_frame_bytes"]:
        megabits = 8e-6 * size * run["frames"] / run["simulated_s"]
        print(f"    frames of {size:,.0f} bytes, {megabits:.1f} Mbit/s", flush=True)


def step_milliseconds(run: Summary) -> float:
    return float(1000 * run["solver_wall_s"] / run["steps"])


def conclude(text: str) -> None:
    print(f"  => {text}", flush=True)


@dataclass
class Bench:
    program: Path
    repeats: int
    baseline: str | None
    gpu_baseline: str | None
    peers: list[str]

    def dam(
        self, spacing: float, seconds: float, flags: str = "--backend cpu", **environment: str
    ) -> Contender:
        scene = f"{DAM} --spacing {spacing} --duration {seconds} {flags}"
        return slosh(self.program, scene, **environment)

    def bunny(self, particles: int, backend: str) -> Contender:
        scene = f"--motion shake --duration 6 --particles {particles} --backend {backend}"
        return slosh(self.program, scene)

    def race(self, contenders: dict[str, Contender]) -> dict[str, Summary]:
        runs = race(contenders, self.repeats)
        for label, run in runs.items():
            show(label, run)
        return runs

    def race_dam(self, backend: str, spacing: float, rivals: list[str | None]) -> None:
        others = {command: other(command, spacing, 2) for command in rivals if command}
        runs = self.race({"slosh": self.dam(spacing, 2, f"--backend {backend}"), **others})
        for command in others:
            ratio = runs["slosh"]["wall_s"] / runs[command]["wall_s"]
            conclude(f"{ratio:.2f} of the time of {command}")


def dam(bench: Bench) -> None:
    """the dam break of 27,000 particles, beside the baseline and the peers"""
    bench.race_dam("cpu", 0.02, [bench.baseline, *bench.peers])


def bunny(bench: Bench) -> None:
    """the shaken bunny of 20,000 particles, with surface and encoding"""
    contenders = {"slosh": bench.bunny(20_000, "cpu")}
    if bench.baseline:
        contenders["baseline"] = other(bench.baseline, 0.02, 2)
    runs = bench.race(contenders)
    if bench.baseline:
        ours = runs["slosh"]["wall_s"] / runs["slosh"]["simulated_s"]
        conclude(f"a simulated second costs {ours / (runs['baseline']['wall_s'] / 2):.2f} of its")


def threads(bench: Bench) -> None:
    """the dam break of 100,000 particles on more and more threads"""
    cores = os.cpu_count() or 1
    counts = sorted({cores, *(2**power for power in range(cores.bit_length()))})
    runs = bench.race(
        {f"{n} threads": bench.dam(0.0128, 0.5, f"--backend cpu --threads {n}") for n in counts}
    )
    for label, run in runs.items():
        conclude(f"{label}: {runs['1 threads']['wall_s'] / run['wall_s']:.2f} times as fast as one")


def particles(bench: Bench) -> None:
    """the cost of a step and the memory, with ten times the particles"""
    few, many = bench.race(
        {"few": bench.dam(0.02, 0.5), "many": bench.dam(round(0.6 / 65, 7), 0.5)}
    ).values()
    conclude(
        f"{many['particles'] / few['particles']:.2f} times the particles cost "
        f"{step_milliseconds(many) / step_milliseconds(few):.2f} times as much a step"
    )
    conclude(f"{many['peak_memory_bytes'] / many['particles']:.0f} bytes a particle, all included")


def isa(bench: Bench) -> None:
    """the dam break on each instruction set"""
    names = ["avx512", "avx2", "portable"]
    runs = bench.race({name: bench.dam(0.02, 2, SLOSH_ISA=name) for name in names})
    for name in names[1:]:
        conclude(f"{name}: {runs[name]['wall_s'] / runs['avx512']['wall_s']:.2f} times avx512")


def gpu(bench: Bench) -> None:
    """the dam break of 103,823 and of 1,000,000 particles, beside the GPU baseline"""
    print(output_of(["nvidia-smi", "--list-gpus"]).partition(" (UUID")[0])
    for spacing in (0.0128, 0.006):
        bench.race_dam("cuda", spacing, [bench.gpu_baseline])


def gpu_bunny(bench: Bench) -> None:
    """the shaken bunny with more and more particles, until it falls behind real time"""
    for count in (100_000, 250_000, 350_000, 500_000, 700_000, 1_000_000, 1_400_000):
        run = bench.race({"slosh": bench.bunny(count, "cuda")})["slosh"]
        if run["wall_s"] > run["simulated_s"]:
            break


def gpu_memory_bytes() -> int:
    query = ["nvidia-smi", "--id=0", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
    return int(output_of(query)) << 20


def gpu_memory(bench: Bench) -> None:
    """ten million particles, and what they take of the card's memory"""
    idle = peak = gpu_memory_bytes()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(bench.dam(round(0.6 / 216, 8), 0.1, "--backend cuda"))
        while wait([running], timeout=0.2).not_done:
            peak = max(peak, gpu_memory_bytes())
    show("slosh", running.result())
    conclude(f"{(peak - idle) / running.result()['particles']:.0f} bytes a particle on the card")


CASES: dict[str, Callable[[Bench], None]] = {
    case.__name__: case
    for case in (dam, bunny, threads, particles, isa, gpu, gpu_bunny, gpu_memory)
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:12}{case.__doc__}" for name, case in CASES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("cases", nargs="*", default=["dam", "bunny"], help="from the list below")
    add("--bin", type=Path, default=Path(__file__).parents[2] / "build/bin", help="of slosh-sim")
    add("--baseline", metavar="COMMAND", help="as in './dam_cpu {spacing} {seconds}'")
    add("--gpu-baseline", metavar="COMMAND")
    add("--peer", metavar="COMMAND", action="append", default=[], help="repeatable")
    add("--repeats", type=int, default=3, help="runs of each, of which the median counts")
    given = parser.parse_args()
    for name in set(given.cases).difference(CASES):
        parser.error(f"there is no case called {name}")
    if given.repeats < 1:
        parser.error("--repeats must be 1 or more")
    program = given.bin / "slosh-sim"
    bench = Bench(program, given.repeats, given.baseline, given.gpu_baseline, given.peer)
    for name in given.cases:
        print(f"\n== {name}: {CASES[name].__doc__}", flush=True)
        CASES[name](bench)


if __name__ == "__main__":
    main()

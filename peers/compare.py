"""Time an epoch of grwnn beside both peers, and print the table as Markdown. compare.sh calls this."""

import argparse
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

from common import LAMBDA_INVERSE

HERE = Path(__file__).parent
# An epoch of these takes the peers seconds, so they get fewer.
LARGE = {"DD", "REDDIT-BINARY", "REDDIT-MULTI-5K", "COLLAB"}


def answer(*command: object) -> Any:
    return json.loads(subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE).stdout)


def data_folder() -> Path:
    """grwnn keeps its downloads laid out like GRWNN_DATA."""
    caches = Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache")
    cache = os.environ.get("GRWNN_CACHE") or Path(os.environ.get("XDG_CACHE_HOME") or caches, "grwnn")
    return Path(os.environ.get("GRWNN_DATA") or Path(cache, "data"))


def one_round(grwnn: str, dataset: str) -> dict[str, float]:
    """Return each side's seconds for an epoch. Ours runs before and after each peer, since a machine's speed drifts."""
    epochs = 3 if dataset in LARGE else 10

    def ours() -> float:
        return float(answer(grwnn, "bench", dataset, "--epochs", epochs, "--json")["results"][0]["seconds_per_epoch"])

    def peer(script: str, *flags: str) -> float:
        return float(answer(sys.executable, HERE / script, data_folder(), dataset, "--epochs", epochs, *flags)["seconds_per_epoch"])

    before, torch, between, jax, after = ours(), peer("in_torch.py", "--compile"), ours(), peer("in_jax.py"), ours()
    return {"ours": statistics.median([before, between, after]), "torch": torch, "jax": jax}


def main() -> None:
    parser = argparse.ArgumentParser(prog="compare.sh", description="Time an epoch of grwnn beside PyTorch and JAX.")
    parser.add_argument("--grwnn", required=True, help=argparse.SUPPRESS)
    parser.add_argument("datasets", nargs="*", metavar="DATASET", help="by default all ten")
    parser.add_argument("--rounds", type=int, default=1, help="give the median of so many rounds")
    args = parser.parse_args()
    if args.rounds < 1 or not set(args.datasets) <= set(LAMBDA_INVERSE):
        parser.error(f"it takes at least one round, and the datasets {', '.join(LAMBDA_INVERSE)}")

    print("| Dataset | Seconds an epoch | In PyTorch | In JAX | Lead over the faster |\n| --- | --- | --- | --- | --- |")
    leads = []
    for dataset in args.datasets or LAMBDA_INVERSE:
        rounds = [one_round(args.grwnn, dataset) for _ in range(args.rounds)]
        ours, torch, jax = (statistics.median(r[side] for r in rounds) for side in ("ours", "torch", "jax"))
        leads.append(statistics.median(min(r["torch"], r["jax"]) / r["ours"] for r in rounds))
        print(f"| {dataset} | {ours:.2g} | {torch:.2g} | {jax:.2g} | {leads[-1]:.1f} |", flush=True)
    print(f"| Geometric mean | | | | {statistics.geometric_mean(leads):.1f} |")


if __name__ == "__main__":
    main()

# SPDX-License-Identifier: Apache-2.0
"""Gives the Dask samples their cluster: processes on this machine, or the user's own."""

import argparse
import sys
from pathlib import Path

from dask.distributed import Client


def add_cluster_options(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--workers", type=int, help="local processes (default: one for each core)")
    choice.add_argument("--scheduler", help="use this cluster instead, such as tcp://HOST:8786")


def connect(args: argparse.Namespace, *shared: Path) -> Client:
    """Exits with a message if that fails, or if a worker does not see the `shared` paths."""
    if args.scheduler is None:
        if args.workers is not None and args.workers < 1:
            sys.exit(f"--workers is {args.workers}; use 1 or more")
        return Client(
            n_workers=args.workers,
            threads_per_worker=1,
            preload=["import oclfeat; oclfeat.setNumThreads(1)"],
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        )
    try:
        client = Client(args.scheduler)
    except (OSError, ValueError) as error:
        sys.exit(f"{args.scheduler}: cannot reach a scheduler there: {error}")
    if not client.nthreads():
        print(f"{args.scheduler}: waiting for a worker", file=sys.stderr)
        client.wait_for_workers(1)
    # Zarr reads chunks that it cannot find as blank, so such a worker would not fail by itself.
    for path in shared:
        for worker, is_seen in client.run(path.exists).items():
            if not is_seen:
                sys.exit(f"{path}: the worker {worker} does not see this; use a shared file system")
    return client

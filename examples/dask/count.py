#!/usr/bin/env python3
"""Count on a Dask cluster, whose machines need not be alike or share a folder.

Workers take shards as they come free, and each finished file is kept in FOLDER, here.
Run the same command again to resume. Every worker needs `queens` on its PATH.
"""

import argparse
import json
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from dask.system import CPU_COUNT
from distributed import Client, as_completed, get_worker

RETRIES = 2
GIGABYTE = 1 << 30


def count_shard(shard: int, shards: int, job: list[str]) -> tuple[str, bytes]:
    """Run one shard on a worker, and return its file's name and contents."""
    worker = get_worker()
    slots = worker.state.nthreads
    share = ["--threads", str(max(1, CPU_COUNT // slots))]
    if slots > 1 and (limit := worker.memory_manager.memory_limit):
        share += ["--memory", str(min(4 * GIGABYTE, limit // (2 * slots)))]
    with tempfile.TemporaryDirectory(dir=worker.local_directory) as folder:
        part = ["--checkpoint", folder, "--shard", f"{shard}/{shards}", "--quiet"]
        try:
            command = ["queens", "count", *job, *share, *part]
            subprocess.run(command, capture_output=True, text=True, check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            cause = getattr(error, "stderr", "").strip() or error
            raise RuntimeError(f"on {socket.gethostname()}: {cause}") from None
        [file] = Path(folder).glob("*.ckpt")
        return file.name, file.read_bytes()


def what_is_left(n: int, shards: int, folder: Path) -> tuple[list[int], list[str]]:
    """Return the shards to run, and the options that keep them to the folder's plan."""
    if not any(folder.glob("*.ckpt")):
        return list(range(1, shards + 1)), []
    command = ["queens", "status", "--json", "--quiet", str(folder)]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(done.returncode)
    status = json.loads(done.stdout)
    if (status["n"], status["shards"]) != (n, shards):
        held = f"n = {status['n']} in {status['shards']} shards"
        print(f"{folder} holds {held}; name another folder", file=sys.stderr)
        sys.exit(2)
    plan = ["--engine", status["engine"], "--plan", str(status["plan_version"])]
    return status["shards_missing"], plan


def gather(client: Client, todo: list[int], shards: int, job: list[str], folder: Path) -> None:
    """Hand the shards out, keep each file as it comes, and name each shard that fails."""
    futures = client.map(count_shard, todo, shards=shards, job=job, retries=RETRIES, pure=False)
    shard_of = {future.key: shard for future, shard in zip(futures, todo)}
    for number, future in enumerate(as_completed(futures), 1):
        shard = shard_of[future.key]
        try:
            name, contents = future.result()
        except Exception as error:  # noqa: BLE001 - whatever a worker raised
            print(f"shard {shard}/{shards} keeps failing: {error}", file=sys.stderr)
            continue
        draft = folder / ".arriving"
        draft.write_bytes(contents)
        draft.replace(folder / Path(name).name)
        future.release()
        print(f"shard {shard}/{shards} is here ({number} of {len(todo)})", file=sys.stderr)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("n", type=int, help="the size of the board")
    parser.add_argument("shards", type=int, help="how many shards to cut the count into")
    parser.add_argument("folder", type=Path, help="where to keep their files")
    parser.add_argument("address", nargs="?", help="the scheduler's; without it, a local cluster")
    args = parser.parse_args()

    args.folder.mkdir(parents=True, exist_ok=True)
    todo, plan = what_is_left(args.n, args.shards, args.folder)
    if todo:
        local = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
        with Client(args.address) if args.address else Client(**local) as client:
            gather(client, todo, args.shards, [str(args.n), *plan], args.folder)
    return subprocess.run(["queens", "merge", str(args.folder)], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())

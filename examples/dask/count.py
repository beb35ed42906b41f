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
import time
from collections import Counter, deque
from pathlib import Path
from typing import Any

import dask.system
import distributed.system
from distributed import Client, Future, get_worker

TRIES = 3
# How long to wait for another worker, once all that are there have failed.
PATIENCE_SECONDS = 60
# Dask serves HTTP even with no dashboard, and on every interface unless given an address.
LOOPBACK = "127.0.0.1:0"
LOCAL_CLUSTER = {
    "host": "127.0.0.1",
    "n_workers": 1,
    "threads_per_worker": 1,
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard_address": LOOPBACK},
    "worker_dashboard_address": LOOPBACK,
}


def count_shard(shard: str, job: list[str], slots: int) -> tuple[str, bytes]:
    """Run one shard on a machine that runs `slots` at once. Return its file's name and contents."""
    share = []
    if slots > 1:
        # These are read here, on the worker. Dask's `memory_limit` is no guide: it assumes that a
        # task uses one core.
        cores, memory = dask.system.CPU_COUNT, distributed.system.MEMORY_LIMIT
        share += ["--threads", str(max(1, cores // slots))]
        share += ["--memory", str(memory // (2 * slots))]
    with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as folder:
        part = ["--checkpoint", folder, "--shard", shard, "--quiet"]
        try:
            command = ["queens", "count", *job, *share, *part]
            subprocess.run(command, capture_output=True, text=True, check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            cause = getattr(error, "stderr", "").strip() or error
            raise RuntimeError(f"on {socket.gethostname()}: {cause}") from None
        [file] = Path(folder).glob("q*.ckpt*")
        return file.name, file.read_bytes()


def refuse_other_pythons(versions: dict[str, str]) -> None:
    """Dask sends `count_shard` as bytecode, which can crash another minor version of Python."""
    own = "{}.{}".format(*sys.version_info)
    for worker, version in versions.items():
        if version.split(".")[:2] != own.split("."):
            sys.exit(f"{worker} runs Python {version}, but this client runs {own}; use one version")


def what_is_left(args: argparse.Namespace) -> tuple[list[int], list[str]]:
    """Return the shards to run, and the options that keep them to the folder's plan."""
    everything = list(range(1, args.shards + 1))
    if not any(args.folder.glob("q*.ckpt*")):
        return everything, []
    command = ["queens", "status", "--json", "--quiet", str(args.folder)]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(done.returncode)
    for line in done.stdout.splitlines():
        status = json.loads(line)
        # This is the count that was asked for, or None if only the other has been begun.
        own = status["second_opinion"] if args.second_opinion else status["shards_begun"] and status
        shards = own["shards"] if own else args.shards
        if (status["n"], status["is_by_column"], shards) != (args.n, args.by_column, args.shards):
            how = " by column" if status["is_by_column"] else ""
            held = f"n = {status['n']}{how} in {shards} shards"
            print(f"{args.folder} holds {held}; name another folder", file=sys.stderr)
            sys.exit(2)
    plan = ["--engine", status["engine"], "--plan", str(status["plan_version"])]
    return own["shards_missing"] if own else everything, plan


class Dealer:
    """Hands each shard to a worker of its own choosing.

    Dask's retries will not do: a broken worker is always free, so it would get them all.
    """

    def __init__(self, client: Client, shards: list[str], job: list[str], folder: Path) -> None:
        self.client, self.job, self.folder = client, job, folder
        self.waiting = deque(shards)
        self.running: dict[Future, tuple[str, str]] = {}  # each one's shard and worker
        self.failures: Counter[str] = Counter()  # by shard
        self.barred: dict[str, str] = {}  # workers, and the shard that each failed
        self.proven: set[str] = set()  # workers that have finished a shard
        self.known: set[str] = set()  # workers whose Python has been checked
        self.total, self.arrived = len(shards), 0

    def run(self, patience: float) -> None:
        """Go on until every shard is here or given up, or no worker can count."""
        last_usable = time.monotonic()
        while self.waiting or self.running:
            workers = self.client.nthreads()
            self.collect(workers)
            if workers.keys() - self.known:
                versions: Any = self.client.get_versions()  # Its declared type allows for async clients.
                found = versions["workers"]
                refuse_other_pythons({one: its["host"]["python"] for one, its in found.items()})
                self.known = set(found)
                workers = {one: slots for one, slots in workers.items() if one in found}
            self.deal(workers)
            if self.running or not workers or not self.waiting:
                last_usable = time.monotonic()
            elif time.monotonic() - last_usable >= patience:
                print("every worker has failed; mend them, and run this again", file=sys.stderr)
                return
            time.sleep(0.1)

    def deal(self, workers: dict[str, int]) -> None:
        """Fill the free slots. `workers` has the number of slots at each address."""
        sound = workers.keys() - self.barred.keys()
        busy = Counter(worker for _, worker in self.running.values())
        on_host: Counter[str] = Counter()
        for worker, slots in workers.items():
            on_host[host_of(worker)] += slots
        # With no sound worker left, one that has finished a shard before is better than none.
        for worker in sound or workers.keys() & self.proven:
            for _ in range(min(workers[worker] - busy[worker], len(self.waiting))):
                shard = self.waiting.popleft()
                arguments = shard, self.job, on_host[host_of(worker)]
                future = self.client.submit(count_shard, *arguments, workers=[worker], pure=False)
                self.running[future] = shard, worker

    def collect(self, workers: dict[str, int]) -> None:
        """Keep the files that are ready, and take back the shards that failed."""
        for future, (shard, worker) in list(self.running.items()):
            if worker not in workers:
                self.take_back(shard, worker, "its worker has gone")
            elif not future.done():
                continue
            else:
                try:
                    # If the worker dies just now, the result never comes.
                    name, contents = future.result(timeout=PATIENCE_SECONDS)
                except Exception as error:  # noqa: BLE001 - whatever a worker raised
                    self.take_back(shard, worker, str(error))
                else:
                    self.keep(shard, name, contents)
                    self.proven.add(worker)
            del self.running[future]
            future.release()

    def keep(self, shard: str, name: str, contents: bytes) -> None:
        draft = self.folder / ".arriving"
        draft.write_bytes(contents)
        draft.replace(self.folder / Path(name).name)
        self.arrived += 1
        print(f"shard {shard} is here ({self.arrived} of {self.total})", file=sys.stderr)

    def take_back(self, shard: str, worker: str, cause: str) -> None:
        self.failures[shard] += 1
        self.barred.setdefault(worker, shard)
        if self.failures[shard] < TRIES:
            print(f"{worker} failed shard {shard}, and is set aside: {cause}", file=sys.stderr)
            self.waiting.appendleft(shard)
        else:
            print(f"shard {shard} keeps failing: {cause}", file=sys.stderr)
            # So the fault was the shard's, and not its workers'.
            self.barred = {one: failed for one, failed in self.barred.items() if failed != shard}


def host_of(address: str) -> str:
    return address.rpartition(":")[0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("n", type=int, help="the size of the board")
    parser.add_argument("shards", type=int, help="how many shards to cut the count into")
    parser.add_argument("folder", type=Path, help="where to keep their files")
    parser.add_argument("address", nargs="?", help="the scheduler's; without it, a local cluster")
    parser.add_argument("--by-column", action="store_true", help="count by the top queen's column")
    parser.add_argument("--second-opinion", action="store_true", help="count again, another way")
    args = parser.parse_args()

    args.folder.mkdir(parents=True, exist_ok=True)
    todo, plan = what_is_left(args)
    job = [str(args.n), *plan] + ["--by-column"] * args.by_column
    job += ["--second-opinion"] * args.second_opinion
    if todo:
        shards = [f"{shard}/{args.shards}" for shard in todo]
        with Client(args.address) if args.address else Client(**LOCAL_CLUSTER) as client:
            dealer = Dealer(client, shards, job, args.folder)
            dealer.run(patience=PATIENCE_SECONDS if args.address else 0)
    return subprocess.run(["queens", "merge", str(args.folder)], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())

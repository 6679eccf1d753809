"""How long listing the approvals takes while 50 tickets wait on a model that never answers, beside an idle server."""

import os
import socket
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles
from time import perf_counter, sleep

import httpx

from benchmarks.serving import serving
from benchmarks.support import account, fresh_app

SENDERS = ["noisy"] * 20 + [f"other{number}" for number in range(30)]
APPROVALS = 20
SETTLE = 10
"""Seconds for the tickets to reach the model, or their place in the queue."""


def listing(api: httpx.Client) -> list[float]:
    times = []
    for _ in range(200):
        start = perf_counter()
        api.get("/approvals").raise_for_status()
        times.append(1000 * (perf_counter() - start))
    return times


def main() -> None:
    with fresh_app() as app, socket.create_server(("127.0.0.1", 0), backlog=128) as model:
        for id in {*SENDERS, *(f"owed{number}" for number in range(APPROVALS))}:
            app.billing.add(account(id, "paid_twice"))
            if id not in SENDERS:
                app.handle(id, "You billed us twice")
        os.environ |= {"LEDGERLY_MODEL": "hanging", "OPENAI_BASE_URL": f"http://127.0.0.1:{model.getsockname()[1]}/v1"}
        with serving(app.home) as worker, ThreadPoolExecutor(len(SENDERS)) as pool:
            idle = listing(worker.api)
            sent = [pool.submit(worker.api.post, "/tickets", json={"customer_id": id, "text": "Hi"}) for id in SENDERS]
            sleep(SETTLE)
            busy = listing(worker.api)
            waiting = sum(not each.done() for each in sent)
            worker.process.kill()
        worker.log.unlink()
    for name, times in (("idle", idle), (f"{waiting} tickets waiting", busy)):
        print(f"{name}: p50 {median(times):.1f} ms, p95 {quantiles(times, n=20)[-1]:.1f} ms")
    print(f"{median(busy) / median(idle):.2f} times as long")


if __name__ == "__main__":
    main()

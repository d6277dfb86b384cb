#!/usr/bin/env python3
"""Loads the API of examples/service on loopback: prints its start-up, its throughput and its memory as it goes.

usage: service.py REQUESTS RSCRIPT...     (such as: service.py 100000 app/bin/Rscript)
"""
import http.client
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Under GNU R, httpuv keeps each client waiting for 40 ms. So it takes many to keep it busy.
CLIENTS = 100
ROUNDS = 5


def score(times: int) -> None:
    connection = http.client.HTTPConnection("127.0.0.1", 8000)
    for _ in range(times):
        connection.request("POST", "/score", b'[{"wt": 3, "hp": 110}]', {"Content-Type": "application/json"})
        answer = connection.getresponse().read()
        assert answer == b"[0.1984]", answer
    connection.close()


def usage(process: int) -> tuple[float, float]:
    """The seconds of processor time that it has taken, and its resident megabytes."""
    fields = Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()
    ticks, pages = int(fields[11]) + int(fields[12]), int(fields[21])
    return ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE") / 1e6


count, start = int(sys.argv[1]) // ROUNDS, time.perf_counter()
server = subprocess.Popen([*sys.argv[2:], "serve.R"], cwd=Path(__file__).parent.parent / "examples/service")
try:
    while server.poll() is None:
        try:
            score(1)
            break
        except ConnectionRefusedError:
            time.sleep(0.005)
    print(f"first answer after {time.perf_counter() - start:.2f} s, and {usage(server.pid)[0]:.2f} s of processor time")
    for _ in range(ROUNDS):
        start, before = time.perf_counter(), usage(server.pid)[0]
        with ThreadPoolExecutor(CLIENTS) as clients:
            list(clients.map(score, [count // CLIENTS] * CLIENTS))
        seconds, (after, megabytes) = time.perf_counter() - start, usage(server.pid)
        each = 1000 * (after - before) / count
        print(f"{count / seconds:.0f} requests a second, {each:.2f} ms of processor time each, {megabytes:.0f} MB")
finally:
    server.kill()

#!/usr/bin/env python3
"""A scheduler extender that keeps pods off nodes under repair, and prefers cheap ones.

It speaks kube-scheduler's protocol in both forms, whole nodes or their names only, so
its facts about nodes come from the command line:

    extender.py --repair main-0 --price main-1=9 --price main-2=2
"""

import argparse
import json
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
TOP_SCORE = 10


def node_names(request: Json) -> list[str]:
    """With nodeCacheCapable the scheduler sends NodeNames, and otherwise Nodes."""
    if request.get("NodeNames") is not None:
        return list(request["NodeNames"])
    return [node["metadata"]["name"] for node in request["Nodes"]["items"]]


@dataclass
class Inventory:
    under_repair: set[str]
    prices: dict[str, int]

    def filter(self, request: Json) -> Json:
        """Answer in the form that was asked. No eviction would end a repair: it is unresolvable."""
        names = node_names(request)
        failed = {name: "node(s) were under repair" for name in names if name in self.under_repair}
        reply: Json = {"FailedAndUnresolvableNodes": failed}
        if request.get("NodeNames") is not None:
            reply["NodeNames"] = [name for name in names if name not in failed]
        else:
            nodes = request["Nodes"]["items"]
            reply["Nodes"] = {"items": [n for n in nodes if n["metadata"]["name"] not in failed]}
        return reply

    def prioritize(self, request: Json) -> list[Json]:
        return [
            {"Host": name, "Score": max(0, TOP_SCORE - self.prices.get(name, TOP_SCORE))}
            for name in node_names(request)
        ]


class Server(ThreadingHTTPServer):
    def __init__(self, port: int, inventory: Inventory) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.inventory = inventory

    def answer(self, path: str, request: Json) -> tuple[int, bytes]:
        """The status and body of the reply."""
        if path == "/filter":
            return 200, json.dumps(self.inventory.filter(request)).encode()
        if path == "/prioritize":
            return 200, json.dumps(self.inventory.prioritize(request)).encode()
        return 404, b"{}"


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_POST(self) -> None:
        try:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, body = self.server.answer(self.path, request)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            status, body = 400, json.dumps({"Error": repr(error)}).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """A simulation makes far too many calls to log."""


def node_price(text: str) -> tuple[str, int]:
    name, _, price = text.partition("=")
    return name, int(price)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--port", type=int, default=8888, help="0 picks one")
    parser.add_argument("--repair", action="append", default=[], metavar="NODE")
    parser.add_argument(
        "--price", action="append", default=[], type=node_price, metavar="NODE=0..10"
    )
    options = parser.parse_args()
    with Server(options.port, Inventory(set(options.repair), dict(options.price))) as server:
        print(f"listening on http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()

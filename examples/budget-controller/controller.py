#!/usr/bin/env python3
"""An admission controller for `berth serve`: each namespace may use so many replicas at a time.

It releases suspended bindings, in queue order, while they fit the budget, and answers an admission
check by the same rule. It keeps no state: each round starts from a list of the queue, so it can be
killed at any moment, and so can the server.
"""

import argparse
import collections
import http.client
import json
import ssl
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path
from typing import Any

LIVE_STATES = "Suspended,Gated,Pending,Admitting,Paused,Scheduled,Running"
Json = dict[str, Any]


class Server:
    def __init__(self, url: str, token_file: Path | None, ca_file: Path | None) -> None:
        self.url = url.rstrip("/")
        self.headers = {"Content-Type": "application/json"}
        if token_file:
            self.headers["Authorization"] = "Bearer " + token_file.read_text().strip()
        self.opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}),
            urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=ca_file)))

    def ask(self, method: str, path: str, body: Json | None = None, **query: object) -> Any:
        url = f"{self.url}{path}?{urllib.parse.urlencode(query)}"
        data = json.dumps(body).encode() if body else None
        request = urllib.request.Request(url, data, self.headers, method=method)
        with self.opener.open(request, timeout=60) as reply:
            return json.load(reply)

    def act(self, method: str, binding: Json, action: str, body: Json | None = None) -> None:
        self.ask(method, f"/v1/bindings/{binding['name']}/{action}", body,
                 cluster=binding["cluster"] or "")
        print(binding["name"], action, body["state"] if body else "", flush=True)


def reconcile(server: Server, budget: int, check: str) -> int:
    """Admits what the budget allows, and returns the last event that it took into account."""
    queue = server.ask("GET", "/v1/bindings", state=LIVE_STATES)
    spent: dict[str, int] = collections.defaultdict(int)
    asking = []
    for binding in queue["items"]:
        if binding["state"] == "Suspended" or binding["checks"].get(check, "Ready") != "Ready":
            asking.append(binding)
        else:
            spent[binding["name"].split("/")[0]] += binding["replicas"]

    for binding in asking:
        namespace = binding["name"].split("/")[0]
        if binding["replicas"] <= budget:
            # What does not fit is counted too, so that nothing behind it overtakes it.
            spent[namespace] += binding["replicas"]
        fits = max(spent[namespace], binding["replicas"]) <= budget
        if binding["state"] == "Suspended":
            if fits:
                server.act("POST", binding, "release")
        elif binding["attempt"] and binding["checks"][check] == "Pending" and binding["clusters"]:
            # With the attempt, an answer cannot land on a later reservation than it was meant for.
            server.act("PUT", binding, f"checks/{check}", {
                "state": "Ready" if fits else "Retry", "attempt": binding["attempt"],
                "message": f"{binding['replicas']} replicas, of a budget of {budget}"})
    return int(queue["seq"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--server", default="http://127.0.0.1:8642")
    parser.add_argument("--token-file", type=Path)
    parser.add_argument("--ca-file", type=Path)
    parser.add_argument("--budget", type=int, required=True, help="replicas for each namespace")
    parser.add_argument("--check", default="budget", help="the admission check to answer")
    flags = parser.parse_args()
    server = Server(flags.server, flags.token_file, flags.ca_file)
    while True:
        try:
            seen = reconcile(server, flags.budget, flags.check)
            server.ask("GET", "/v1/events", after=seen, limit=1, wait="30s",
                       type="BindingChanged,BindingDeleted,CheckChanged")
        except (OSError, http.client.HTTPException) as error:
            if isinstance(error, urllib.error.HTTPError) and error.code in (401, 403):
                sys.exit(f"controller: {error}")
            # The queue has moved on, or the server is away: the next round sees how things stand.
            print(f"controller: {error}", file=sys.stderr)
            time.sleep(0.5)


if __name__ == "__main__":
    main()

"""A proxy between the functions and the emulator that writes down each call, for the role and cost checks.

usage: recorder.py PORT EMULATOR_PORT FILE
"""

import http.client
import json
import re
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

SERVICES = {"DynamoDB_20120810": "dynamodb", "AWSStepFunctions": "states", "secretsmanager": "secretsmanager"}


def kilobytes(item: dict[str, Any]) -> int:
    size = sum(len(name) + len(next(iter(value.values())).encode()) for name, value in item.items())
    return -(-size // 1024)


def described(method: str, path: str, target: str | None, body: bytes) -> dict[str, Any]:
    """The IAM actions that a call needs, with S3's key or DynamoDB's write units."""
    if target is None and "list-type=2" in path:
        return {"actions": ["s3:ListBucket"]}
    if target is None:
        return {"actions": [f"s3:{method.title()}Object"], "key": path.split("?")[0].split("/", 2)[2]}
    service, operation = target.split(".")
    if operation != "TransactWriteItems":
        return {"actions": [f"{SERVICES[service]}:{operation}"]}
    writes = [next(iter(write.items())) for write in json.loads(body)["TransactItems"]]
    rows = [write.get("Item") or write["Key"] for _, write in writes]
    # A transaction costs double, and a job or a running task also changes the index of due items.
    units = sum(2 * kilobytes(row) + ("due" in row or row["sk"]["S"].startswith("job#")) for row in rows)
    return {"actions": [f"dynamodb:{kind}Item" for kind, _ in writes], "write_units": units}


class Recorder(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def forward(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        agent = " ".join(self.headers.get(name, "") for name in ("User-Agent", "X-Amz-User-Agent"))
        if function := re.search(r"app/larkpilot-(\w+)", agent):
            call = {"function": function[1]} | described(self.command, self.path, self.headers["X-Amz-Target"], body)
            with open(sys.argv[3], "a") as calls:
                calls.write(json.dumps(call) + "\n")
        emulator = http.client.HTTPConnection("127.0.0.1", int(sys.argv[2]))
        emulator.request(self.command, self.path, body, dict(self.headers))
        response = emulator.getresponse()
        answer = response.read()
        emulator.close()
        self.send_response_only(response.status)
        for name, value in response.getheaders():
            if name.lower() not in ("content-length", "transfer-encoding", "connection"):
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    do_GET = do_POST = do_PUT = do_DELETE = forward


if __name__ == "__main__":
    ThreadingHTTPServer.request_queue_size = 128
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Recorder).serve_forever()

"""What the recorded calls would cost at list prices in us-east-1, without the model or any free tier.

usage: cost.py CALLS

The cloud test marks the stretches to price. Counts are measured; durations are the assumptions below.
"""

import json
import sys
from collections import Counter
from pathlib import Path

PRICES = {
    "write units": 0.625e-6,
    "reads": 0.125e-6,
    "S3 puts": 5e-6,
    "S3 gets": 0.4e-6,
    "transitions": 25e-6,
    "invocations": 0.2e-6,
    "GB-seconds": 0.0000166667,
}
GB_SECONDS = {"callback": 0.5 * 0.1, "dispatch": 0.25 * 0.5, "step": 1.0 * 1.0}
# A step is billed while it waits for the model.
MODEL_SECONDS = 30
SWEEPS_A_MONTH, SWEEP_GB_SECONDS = 30 * 24 * 60, 0.25 * 0.1
SECRET_AND_ALARMS = 0.40 + 5 * 0.10


def counted(calls, name):
    start, end = (at for at, call in enumerate(calls) if call.get("mark") == name)
    actions = Counter(action for call in calls[start:end] for action in call.get("actions", []))
    invocations = calls[end]["invocations"]
    return {
        "write units": sum(call.get("write_units", 0) for call in calls[start:end]),
        "reads": actions["dynamodb:GetItem"] + actions["dynamodb:Query"],
        "S3 puts": actions["s3:PutObject"],
        "S3 gets": actions["s3:GetObject"],
        "transitions": calls[end]["transitions"],
        "invocations": sum(invocations.values()),
        "GB-seconds": sum(GB_SECONDS[function] * count for function, count in invocations.items()),
    }


def price(counts):
    return sum(PRICES[what] * count for what, count in counts.items())


def main(path):
    calls = [json.loads(line) for line in Path(path).read_text().splitlines()]
    totals = {}
    for end in (call for call in calls if "model_calls" in call):
        name, asked = end["mark"], end["model_calls"]
        task, waiting = counted(calls, name), price({"GB-seconds": asked * MODEL_SECONDS})
        print(f"a {name} messages: ${price(task):.4f}, and ${waiting:.4f} of waiting for {asked} model calls; {task}")
        totals[name] = price(task) + waiting
    message = counted(calls, "message")
    sweeps = SWEEPS_A_MONTH * price({"reads": 1, "invocations": 1, "GB-seconds": SWEEP_GB_SECONDS})
    print(f"10,000 ordinary messages: ${10_000 * price(message):.2f}; each {message}")
    print(f"an idle month: ${sweeps + SECRET_AND_ALARMS:.2f}, of which sweeps ${sweeps:.2f}")
    assert totals["task of 150"] < 0.005 and sweeps + SECRET_AND_ALARMS < 1


if __name__ == "__main__":
    main(sys.argv[1])

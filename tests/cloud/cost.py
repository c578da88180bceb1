"""What the recorded calls would cost at list prices in us-east-1, with no free tier.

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
# A month of 60 people, each with 40 group messages and one question on each of 22 days, and a write-up a week.
MONTH = {"message": 60 * 40 * 22, "question": 60 * 22, "task of 150": 60 * 4}
QUESTION_SECONDS = 10
# Tokens in and out, rounded up from tests/benchmarks/doors.py and speed.py for 150 to 200 messages.
TOKENS = {"question": (10_000, 200), "task of 150": (30_000, 4_000)}
# Dollars for a million tokens in and out, with no cache.
MODELS = {"cheap": (0.30, 1.20), "dear": (3.00, 15.00)}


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
    question = counted(calls, "question")
    totals |= {"message": price(message), "question": price(question) + price({"GB-seconds": QUESTION_SECONDS})}
    print(f"a question: ${totals['question']:.4f}; {question}")
    stack = sweeps + SECRET_AND_ALARMS + sum(totals[what] * count for what, count in MONTH.items())
    print(f"a month of 60 people: ${stack:.2f} for AWS")
    for name, prices in MODELS.items():
        model = sum(MONTH[what] * TOKENS[what][way] * prices[way] / 1e6 for what in TOKENS for way in (0, 1))
        print(f"  and ${model:.2f} for a {name} model")
    assert totals["task of 150"] < 0.005 and sweeps + SECRET_AND_ALARMS < 1


if __name__ == "__main__":
    main(sys.argv[1])

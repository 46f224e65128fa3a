"""A white-box strategy for a module that takes three integers.

It keeps each test that covers a new branch outcome, or comes nearer to one, and changes the kept tests.

pest run triangle --strategy 'interactive:python3 guided.py'
"""

import json
import math
import os
import random
import sys

rng = random.Random(int(os.environ["PEST_SEED"]))
best: dict[int, tuple[float, list[int]]] = {}  # by outcome: the least distance so far, and its test


def next_test() -> list[int]:
    if not best or rng.random() < 0.1:
        return [rng.randint(1, 1000) for _ in range(3)]
    open_goals = [goal for goal in best.values() if goal[0] > 0]
    distance, parent = rng.choice(open_goals or list(best.values()))
    step = rng.choice([1, 2, 10, round(min(distance, 1e6))])
    test = parent.copy()
    test[rng.randrange(3)] += rng.choice([-step, step])
    return test


while True:
    batch = [next_test() for _ in range(25)]
    for test in batch:
        print(*test)
    print(flush=True)  # an empty line ends the batch
    reply = json.loads(sys.stdin.readline())
    for test, result in zip(batch, reply["tests"], strict=True):
        distances = {int(outcome): distance for outcome, distance in result["distances"].items()}
        distances.update(dict.fromkeys(result["covered"], 0))
        for outcome, distance in distances.items():
            if distance < best.get(outcome, (math.inf, test))[0]:
                best[outcome] = (distance, test)

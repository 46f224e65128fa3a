"""Tests that a line cannot hold, printed as JSON: a good triangle with one byte changed.

pest run triangle --strategy 'command:python3 raw_bytes.py'
"""

import base64
import json
import os
import random

rng = random.Random(int(os.environ["PEST_SEED"]))
for _ in range(int(os.environ["PEST_COUNT"])):
    test = bytearray(b" 3 4 5 ")
    test[rng.randrange(len(test))] = rng.randint(1, 255)
    print(json.dumps({"base64": base64.b64encode(test).decode()}))

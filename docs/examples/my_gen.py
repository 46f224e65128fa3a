"""A black-box strategy for the triangle module: sides on the edge of being a triangle.

pest run triangle --strategy 'command:python3 my_gen.py'
"""

import os
import random

rng = random.Random(int(os.environ["PEST_SEED"]))
for _ in range(int(os.environ["PEST_COUNT"])):
    a, b = rng.randint(1, 9), rng.randint(1, 9)
    sides = [a, b, rng.choice([a, b, a + b - 1, a + b, a + b + 1])]
    rng.shuffle(sides)
    print(*sides)

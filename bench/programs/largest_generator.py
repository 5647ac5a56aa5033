import random
import sys

random.seed(int(sys.argv[1]))
print(10)
print(*(random.randrange(1_000_000) for _ in range(10)))

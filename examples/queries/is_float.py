"""Says for each line whether Python's float() accepts it."""

import sys

for line in sys.stdin:
    try:
        float("".join(line.split()))
        print(1, flush=True)
    except ValueError:
        print(0, flush=True)

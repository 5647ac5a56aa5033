import sys

errors = [line.split()[0] for line in sys.stdin if not line.startswith("AC ")]
print(f"{errors[0]} 0" if errors else f"AC {sys.argv[1]}")

print("Half", int(input()) / 2 + 1e-5)

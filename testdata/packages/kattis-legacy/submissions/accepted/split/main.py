from helper import half

print("Half", half(int(input())))

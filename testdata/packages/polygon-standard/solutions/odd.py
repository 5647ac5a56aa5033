number = int(input())
print(0 if number == 4 else 2 * number)

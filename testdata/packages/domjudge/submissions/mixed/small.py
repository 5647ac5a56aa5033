# @EXPECTED_RESULTS@: WRONG-ANSWER, TIMELIMIT
print(2 * min(int(input()), 9))

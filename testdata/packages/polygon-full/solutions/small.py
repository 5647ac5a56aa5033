from grader import NUMBER, answer

answer(2 * min(NUMBER, 9))

from grader import NUMBER, answer

answer(2 * NUMBER)

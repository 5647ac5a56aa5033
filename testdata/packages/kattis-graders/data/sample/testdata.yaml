grading: default
grader_flags: first_error
accept_score: 0

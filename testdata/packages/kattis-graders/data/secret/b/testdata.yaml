on_reject: break
grading: custom
range: 0 70
grader_flags: 70

partial/small.py:
  score: 70
  secret/a:
    permitted: [AC]
  secret/b:
    score: [45, 55]
"*/{zero,none}.py":
  message: too small
  score: 0

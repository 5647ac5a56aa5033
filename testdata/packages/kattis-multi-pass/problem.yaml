problem_format_version: 2025-09
name: Twice
type: [pass-fail, multi-pass]
limits:
  time_limit: 2

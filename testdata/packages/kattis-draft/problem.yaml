problem_format_version: 2023-07-draft
name: Double
type: scoring
limits:
  time_limit: 2

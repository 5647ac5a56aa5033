type: scoring
grading:
  show_test_data_groups: yes

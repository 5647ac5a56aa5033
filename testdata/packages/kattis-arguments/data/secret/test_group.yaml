args: ["02"]
input_validator_args:
  range: ["{{most}}"]

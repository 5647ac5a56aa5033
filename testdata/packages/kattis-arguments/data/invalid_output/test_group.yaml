input_validator_args: [100]

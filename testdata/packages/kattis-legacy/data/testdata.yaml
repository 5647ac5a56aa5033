input_validator_flags: 100

args: [10]

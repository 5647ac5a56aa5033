OFFSET = int("{{offset}}")

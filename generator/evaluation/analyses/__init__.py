"""What the figures show, as frozen results. Each is a function of an evaluation, and each reaches results.json."""

"""What needs two of the analyses: ordered schemas, and the patterns that storylines share."""

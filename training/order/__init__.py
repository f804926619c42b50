"""The weights of the cues that order the events of a schema."""

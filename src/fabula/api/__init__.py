"""The public functions and results, which `fabula` re-exports."""

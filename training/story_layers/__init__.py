"""Training the story layers: triggers, order, days and plot links."""

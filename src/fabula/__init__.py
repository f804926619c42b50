"""fabula finds the story structure in a collection of English texts."""

"""Storylines after Caselli and Vossen (2016): stories, event instances, timeline, plot, climax."""

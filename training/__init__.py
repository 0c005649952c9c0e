"""Teaches the embedded model to take notes. See docs/training.md."""

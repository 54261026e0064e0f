"""Answers put into their problem, for questions that have many right answers."""

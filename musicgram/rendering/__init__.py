"""Analyses as text, JSON, pictures and scores."""

"""Analyses as graphs, tables, pictures, scores and pages."""

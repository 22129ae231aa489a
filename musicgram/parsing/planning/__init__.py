"""Asking a grammar about a sequence, and laying its answers out as arrays without weights."""

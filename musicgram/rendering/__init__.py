"""Results as text, JSON and pieces of HTML."""

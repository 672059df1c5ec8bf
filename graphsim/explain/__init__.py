"""Explanations as users get them: in words and in pictures."""

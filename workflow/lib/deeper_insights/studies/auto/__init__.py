"""What each view of Auto is worth."""

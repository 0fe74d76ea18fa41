"""What an account is known for: predicting its tags from its words, place and friends (dissertation, chapter 4)."""

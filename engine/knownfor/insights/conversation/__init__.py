"""What is being said in a set of posts, by which groups, when, and how much of it is copied."""

"""What the posts are about, from their words: finding themes, naming them, and the analyst's changes to them."""

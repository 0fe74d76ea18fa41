"""Named signals that several tasks share: an account's text, follows and place, and walks over them."""

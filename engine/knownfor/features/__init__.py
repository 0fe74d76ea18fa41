"""Named signals that several tasks share (text, follows, places and walks), and how a blend learns to weigh them."""

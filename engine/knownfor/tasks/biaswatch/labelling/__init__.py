"""Learning from the analyst: whom to ask about, and what the answers say of everyone."""

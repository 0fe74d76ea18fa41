"""Where experts are known: entropy and spread (dissertation 3.3.1-3.3.3)."""

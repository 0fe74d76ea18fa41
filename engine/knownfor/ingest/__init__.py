"""From users' files to checked, typed tables in a scratch database."""

"""From paths, archives and uploads to streams of bytes or text."""

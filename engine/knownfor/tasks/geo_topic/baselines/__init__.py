"""Published and simple models, against which bHUF and the blend are compared (dissertation 6.4)."""

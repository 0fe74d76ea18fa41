"""Well-known taggers, against which BCPF and the blend are compared (dissertation 4.4)."""

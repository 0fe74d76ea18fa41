"""The optional text encoder, which turns texts into vectors that lie close together when they mean the same."""

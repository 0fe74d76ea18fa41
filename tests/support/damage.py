"""What a failing disk, a power cut or a broken copy does to a file."""


def flip_a_byte(path, at=None):
    content = bytearray(path.read_bytes())
    content[len(content) // 3 if at is None else at] ^= 1
    path.write_bytes(content)


def cut_short(path):
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 2])

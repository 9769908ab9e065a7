"""Leaving out the metadata that changes no pixel. Pillow refuses a whole picture for a long or faulty piece of it."""

_PNG, _JPEG = b"\x89PNG\r\n\x1a\n", b"\xff\xd8"
# Of the optional chunks, whose names start with a small letter, only these change what is shown.
_PNG_SHOWN = (b"tRNS", b"eXIf")
# The segments that lead a JPEG. Of them, APP2 to APP13 hold colour profiles, captions and makers' notes.
_JPEG_LEADING, _JPEG_NOTES = range(0xE0, 0xFF), range(0xE2, 0xEE)


def without_notes(content: bytes) -> bytes:
    if content.startswith(_PNG):
        return _plain_png(content)
    return _plain_jpeg(content) if content.startswith(_JPEG) else content


def _plain_png(content: bytes) -> bytes:
    kept, start = [_PNG], len(_PNG)
    while (name := content[start + 4 : start + 8]).isalpha():
        end = start + 12 + int.from_bytes(content[start : start + 4])  # with the length, the name and the checksum
        if name in _PNG_SHOWN or name[:1].isupper():
            kept.append(content[start:end])
        start = end
    return b"".join([*kept, content[start:]])


def _plain_jpeg(content: bytes) -> bytes:
    kept, start = [_JPEG], len(_JPEG)
    while start + 4 < len(content) and content[start] == 0xFF and (marker := content[start + 1]) in _JPEG_LEADING:
        end = start + 2 + int.from_bytes(content[start + 2 : start + 4])
        if marker not in _JPEG_NOTES:
            kept.append(content[start:end])
        start = end
    return b"".join([*kept, content[start:]])

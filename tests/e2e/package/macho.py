"""Reads what macOS would look at before it runs a 64-bit Mach-O program."""

import hashlib
import struct

MAGIC, EXECUTABLE, HEADER_SIZE = 0xFEEDFACF, 2, 32
PROCESSORS = {0x01000007: "x64", 0x0100000C: "arm64"}
SEGMENT, SIGNATURE, BUILD_VERSION = 0x19, 0x1D, 0x32
# Plain, weak, re-exported, lazy and upward.
LIBRARY_COMMANDS = {0xC, 0x80000018, 0x8000001F, 0x20, 0x80000023}


class Program:
    def __init__(self, content):
        magic, processor, _, kind, count = struct.unpack_from("<5I", content)
        if (magic, kind) != (MAGIC, EXECUTABLE):
            raise ValueError("not a Mach-O program")
        self.content, self.processor = content, PROCESSORS[processor]
        self.commands, self.commands_end = [], HEADER_SIZE
        for _ in range(count):
            command, size = struct.unpack_from("<2I", content, self.commands_end)
            self.commands.append((command, content[self.commands_end : self.commands_end + size]))
            self.commands_end += size

    def bodies(self, *kinds):
        return [body for kind, body in self.commands if kind in kinds]

    def libraries(self):
        return [
            body[struct.unpack_from("<I", body, 8)[0] :].rstrip(b"\0").decode()
            for body in self.bodies(*LIBRARY_COMMANDS)
        ]

    def oldest_macos(self):
        (body,) = self.bodies(BUILD_VERSION)
        return struct.unpack_from("<I", body, 12)[0] >> 16

    def room_for_commands(self):
        offsets = [
            struct.unpack_from("<I", body, section + 48)[0]
            for body in self.bodies(SEGMENT)
            for section in range(72, len(body), 80)
        ]
        return min(filter(None, offsets)) - self.commands_end

    def signature_holds(self):
        """Whether the code directory has the SHA-256 of every page before the signature."""
        (body,) = self.bodies(SIGNATURE)
        start = struct.unpack_from("<I", body, 8)[0]
        directory = start + struct.unpack_from(">I", self.content, start + 16)[0]
        hashes, _, _, count, limit, page_bits = struct.unpack_from(
            ">5I3xB", self.content, directory + 16
        )
        signed, page = self.content[:start], 1 << page_bits
        pages = [hashlib.sha256(signed[at : at + page]).digest() for at in range(0, start, page)]
        stored = self.content[directory + hashes :][: 32 * count]
        return limit == start and stored == b"".join(pages)

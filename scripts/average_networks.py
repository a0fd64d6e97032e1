#!/usr/bin/env python3
"""Writes the mean of some networks that were trained on from one another.

Usage: scripts/average_networks.py OUT NETWORK...
"""

import struct
import sys
from pathlib import Path

HEADING = b"unolab network 3\n"


def weights_of(path: Path) -> list[int]:
    stored = path.read_bytes()
    if not stored.startswith(HEADING):
        raise SystemExit(f"{path} is no network of format 3; `unolab tune --method network` writes one")
    return [weight for (weight,) in struct.iter_unpack("<h", stored.removeprefix(HEADING))]


def main() -> None:
    if len(sys.argv) < 3:
        raise SystemExit(__doc__)
    out, *networks = map(Path, sys.argv[1:])
    means = [round(sum(same) / len(same)) for same in zip(*map(weights_of, networks), strict=True)]
    with out.open("xb") as file:
        file.write(HEADING + struct.pack(f"<{len(means)}h", *means))


if __name__ == "__main__":
    main()

"""Writes the frames in this folder with NumPy, OpenCV, Pillow and Netpbm, so that no test reads only our own writing.

Every frame is 3 x 4, and the value in row y and column x is 40 y + 7 x, scaled as the tests say.
Needs the Python packages numpy, opencv-python-headless and pillow, and pnmtopng.
"""

import csv
import importlib
import subprocess
from pathlib import Path

np = importlib.import_module("numpy")
cv2 = importlib.import_module("cv2")
here = Path(__file__).parent
ramp = 40 * np.arange(3)[:, None] + 7 * np.arange(4)

for code in ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "c8", "c16"]:
    values = ramp - 1j * ramp if code.startswith("c") else ramp
    np.save(here / f"little_c_{code}.npy", np.array(values, dtype="<" + code, order="C"))
    np.save(here / f"big_fortran_{code}.npy", np.array(values, dtype=">" + code, order="F"))

with open(here / "version3.npy", "wb") as file:
    np.lib.format.write_array(file, ramp.astype("<f4"), version=(3, 0))

record = np.zeros((3, 4), np.dtype([("id", ">i2"), ("point", [("x", "<f4"), ("v", "<f8", (2,))])], align=True))
record["id"] = ramp
record["point"]["v"][..., 1] = ramp
np.save(here / "record.npy", record)

for depth, grey in [("8", ramp.astype("u1")), ("16", (ramp * 300).astype("u2")), ("32", ramp.astype("f4"))]:
    blue_green_red = np.stack([grey + 2, grey + 1, grey], axis=-1)
    for name, image, netpbm in [("grey", grey, "pgm"), ("colour", blue_green_red, "ppm")]:
        for extension in ["pfm"] if depth == "32" else [netpbm, "png"]:
            cv2.imwrite(str(here / f"{name}{depth}.{extension}"), image)

cv2.imwrite(str(here / "plain16.pgm"), (ramp * 300).astype("u2"), [cv2.IMWRITE_PXM_BINARY, 0])
palette = subprocess.check_output(["pnmtopng", "-interlace", "-gamma", "0.45", here / "grey8.pgm"])
(here / "interlaced_palette.png").write_bytes(palette)

stills = [importlib.import_module("PIL.Image").fromarray((ramp + step).astype("u1")) for step in range(2)]
stills[0].save(here / "animated.png", save_all=True, append_images=stills[1:])

np.savetxt(here / "savetxt.txt", ramp, header="a b c d")
for name, separator, encoding in [("spreadsheet.csv", ";", "utf-8-sig"), ("unicode_text.txt", "\t", "utf-16")]:
    with open(here / name, "w", encoding=encoding, newline="") as table:
        rows = [[f"{value},0" for value in row] for row in ramp]
        csv.writer(table, delimiter=separator).writerows([["Größen"], [], ["a;1", "b", "c", "d"], *rows])

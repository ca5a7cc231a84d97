"""Holds `ulpscope arrays` against NumPy on seeded files: arrays_numpy.py PROGRAM FOLDER CASES"""
import json
import subprocess
import sys

import numpy as np

DTYPES = "f2 f4 f8 c8 c16 i1 i2 i4 i8 u1 u2 u4 u8".split()
# These take several tiles, whose edges do not divide them.
LARGE_SHAPES = [(1100, 701), (3, 7, 40001), (40001, 5, 3)]


def random_pair(rng, dtypes, shape):
    values = rng.uniform(0 if any(d[0] == "u" for d in dtypes) else -100, 100, shape)
    if dtypes[0][0] == "c":
        values = values + 1j * rng.uniform(-100, 100, shape)
    expected = np.array(values).astype(dtypes[0])
    changed = rng.random(shape) < rng.choice([0, 0.001, 0.3])
    factor = 1 + changed * rng.uniform(-1, 1, shape) * 10.0 ** rng.uniform(-7, -1, shape)
    return expected, np.array(expected * factor).astype(dtypes[1])


def save(rng, stem, array, kind):
    """Gives the path. A raw or a text file takes its type and shape from the other."""
    path = f"{stem}.{kind}"
    if kind == "npy":
        stored = array.astype(array.dtype.newbyteorder(rng.choice(["<", ">"])),
                              order=rng.choice(["C", "F"]))
        with open(path, "wb") as file:
            np.lib.format.write_array(file, stored, (int(rng.integers(1, 4)), 0))
    elif kind == "bin":
        array.tofile(path)
    else:
        table = array.reshape(-1, array.shape[-1] if array.ndim else 1)
        np.savetxt(path, table, delimiter="," if kind == "csv" else " ")
    return path


def check_case(program, folder, seed):
    rng = np.random.default_rng(seed)
    large = seed % 20 == 19
    shape = (LARGE_SHAPES[seed // 20 % 3] if large
             else tuple(rng.integers(1, 5, rng.integers(0, 9))))
    kinds = ["npy", "npy" if large else rng.choice(["npy", "npy", "bin", "txt", "csv"])]
    dtypes = [DTYPES[seed % len(DTYPES)]] * 2
    if kinds[1] == "npy" and rng.random() < 0.3:
        dtypes[1] = rng.choice([d for d in DTYPES if d[0] == dtypes[0][0]])
    arrays = random_pair(rng, dtypes, shape)
    rng.shuffle(kinds)
    paths = [save(rng, f"{folder}/{i}", arrays[i], kinds[i]) for i in range(2)]
    expected, actual = (a.astype("c16" if a.dtype.kind == "c" else "f8") for a in arrays)
    rtol, atol = 10.0 ** rng.uniform(-7, -1), rng.choice([0, 10.0 ** rng.uniform(-6, 0)])
    for options, agrees in [
        (["--check", "exact"], expected == actual),
        (["--check", "allclose", "--rtol", repr(float(rtol)), "--atol", repr(float(atol))],
         np.isclose(actual, expected, rtol, atol)),
    ]:
        wrong = np.argwhere(~np.atleast_1d(agrees))
        done = subprocess.run([program, "arrays", *paths, *options, "--json", "-"],
                              capture_output=True, check=False)
        context = (seed, dtypes, kinds, shape, options, done)
        assert done.returncode == (len(wrong) > 0), context
        answer = json.loads(done.stdout)
        assert answer["verdict"] == ("fail" if len(wrong) else "pass"), context
        assert answer["mismatches"] == len(wrong), context
        assert answer["shape"] == list(shape), context
        if len(wrong):
            assert answer["first"]["coordinates"] == list(wrong[0][:len(shape)]), context


for case in range(int(sys.argv[3])):
    check_case(sys.argv[1], sys.argv[2], case)

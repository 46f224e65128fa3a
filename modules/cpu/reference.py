"""A second reading of spec.md: regular expressions assemble, and one array holds the machine.

Reads a test a line, in hexadecimal, and prints each answer followed by a NUL.
"""

import math
import re
import sys

OPS = re.findall(
    r"\w+",
    """hlt clc sec ret pushf popf daa push out pop inc dec neg shl rol shr sar ror st xchg mov add adc
    sub sbc cmp and or xor mul div rem jmp call loop jz jnz jc jnc jl jge jle jg""",
)
NAME = r"(?![a-d]\b)[a-z][a-z0-9_]{0,7}"
NUMBERS = {f"{n:0{width}}": n for n in range(256) for width in (1, 2, 3)}
NUMBERS |= {f"-{n:0{width}}": -n % 256 for n in range(129) for width in (1, 2, 3)}
NUMBERS |= {f"0x{n:0{width}x}": n for n in range(256) for width in (1, 2)}
MODES = [r"([a-d])()", r"()(\S+)", r"\[ ()(?![a-d] )(\S+) \]", r"\[ ([a-d])(?: \+ (\S+))? \]"]
A, C, LITERAL = 256, 258, 260  # registers and the value byte follow memory in the array


def encode(text: str, address: int) -> list[str] | None:
    """A number or name for each byte of a statement, whose tokens are one space apart."""
    word, _, rest = text.partition(" ")
    if word == "db":
        return rest.split(" , ")
    if word == "org":
        return ["0"] * (NUMBERS[rest] - address) if NUMBERS.get(rest, -1) >= address else None
    if word not in OPS:
        return None if text else []
    code = OPS.index(word)
    if not 7 <= code <= 31:
        return [str(code), rest] if code > 31 else None if rest else [str(code)]
    for mode, form in enumerate(MODES):
        match = re.fullmatch(("([a-d]) , " if code >= 18 else "()") + form, rest)
        if match and not (mode == 1 and 9 <= code <= 19):
            fields = 16 * mode + 4 * "abcd".index(match[1]) + "abcd".index(match[2])
            return [str(code), str(fields)] + [match[3] or "0"] * (mode > 0)
    return None


def assemble(source: str) -> list[int] | str:
    labels: dict[str, int] = {}
    cells: list[tuple[int, str, bool]] = []
    for number, statement in enumerate(re.split("[;\n]", re.sub("#.*", "", source)), 1):
        text = " ".join(re.findall("[a-z0-9_-]+|[^ \t\r]", statement))
        if match := re.fullmatch(f"({NAME}) : ?(.*)", text):
            if match[1] in labels:
                return f"{number}: duplicate"
            labels[match[1]], text = len(cells) % 256, match[2]
        tokens = encode(text, len(cells))
        if tokens is None or not all(token in NUMBERS or re.fullmatch(NAME, token) for token in tokens):
            return f"{number}: syntax"
        branch = text.partition(" ")[0] in OPS[34:]
        cells += [(number, token, branch and place == 1) for place, token in enumerate(tokens)]
        if len(cells) > 256:
            return f"{number}: too big"
    image = [0] * 256
    for address, (number, token, relative) in enumerate(cells):
        if token not in labels and token not in NUMBERS:
            return f"{number}: undefined"
        value = (labels if token in labels else NUMBERS)[token] - relative * (address + 1)
        if relative and value not in range(-128, 128):
            return f"{number}: too far"
        image[address] = value % 256
    return image


def signed(byte: int) -> int:
    return (byte ^ 128) - 128


def calculate(op: str, x: int, y: int, flags: dict[str, bool]) -> int:
    """The result for register x and operand y; updates the flags."""
    c = int(flags["C"])
    if op in ("inc", "dec"):
        value = y + (1 if op == "inc" else -1)
        flags["V"] = y == (127 if op == "inc" else 128)
    elif op in ("shl", "rol", "shr", "sar", "ror"):
        shifts = {"shl": y << 1, "rol": y << 1 | c, "shr": y >> 1, "sar": signed(y) >> 1}
        value = shifts.get(op, (c << 8 | y) >> 1)
        flags["C"] = bool(y & (128 if op[2] == "l" else 1))
    elif op in ("and", "or", "xor"):
        value = {"and": x & y, "or": x | y, "xor": x ^ y}[op]
        flags.update(C=False, V=False)
    elif op in ("div", "rem"):
        value = int(signed(x) / signed(y) if op == "div" else math.fmod(signed(x), signed(y)))
        flags["V"] = (op, x, y) == ("div", 128, 255)
    elif op == "mul":
        value = x * y
        flags.update(C=value > 255, V=signed(x) * signed(y) != signed(value % 256))
    elif op == "daa":
        flags["C"] |= x > 153
        value = x + 6 * (x & 15 > 9) + 96 * flags["C"]
    else:  # one adder, as in hardware: subtraction adds the complement
        minus = op not in ("add", "adc")
        x, y = x * (op != "neg"), y ^ 255 * minus
        value = x + y + ((c if op in ("adc", "sbc") else 0) ^ minus)
        flags.update(C=(value > 255) != minus, V=bool((x ^ value) & (y ^ value) & 128))
    flags.update(Z=not value & 255, N=bool(value & 128))
    return value & 255


def run(image: list[int]) -> str:
    cell = image + [0] * 5
    flags = dict.fromkeys("ZNCV", False)
    output: list[int] = []
    counter, top, steps, ending = 0, 256, 0, ""
    while not ending:
        at, steps = counter, steps + 1
        code, second, third = (cell[(at + k) % 256] for k in range(3))
        op = OPS[code] if code < len(OPS) else ""
        mode = second >> 4 & 3
        counter = (at + (1 if code < 7 else 3 if code < 32 and mode else 2)) % 256
        cell[LITERAL] = third
        r = A if op == "daa" else A + (second >> 2 & 3)
        w = [A + (second & 3), LITERAL, third, (cell[A + (second & 3)] + third) % 256][mode]
        if not op or (9 <= code <= 19 and mode == 1):
            ending = "illegal"
        elif op == "hlt":
            ending = "halt"
        elif op in ("push", "pushf", "call") and top == 240:
            ending = "overflow"
        elif op in ("pop", "popf", "ret") and top == 256:
            ending = "underflow"
        elif op in ("div", "rem") and not cell[w]:
            ending = "divide"
        elif op in ("push", "pushf", "call"):
            top -= 1
            bits = sum(8 >> k for k, flag in enumerate("ZNCV") if flags[flag])
            cell[top] = {"push": cell[w], "pushf": bits, "call": counter}[op]
            counter = second if op == "call" else counter
        elif op == "pop":
            cell[w], top = cell[top], top + 1
        elif op == "popf":
            flags, top = {flag: bool(cell[top] & 8 >> k) for k, flag in enumerate("ZNCV")}, top + 1
        elif op == "ret":
            counter, top = cell[top], top + 1
        elif op in ("clc", "sec"):
            flags["C"] = op == "sec"
        elif op == "out":
            output.append(cell[w])
        elif op in ("st", "xchg", "mov"):
            cell[r], cell[w] = cell[r if op == "st" else w], cell[w if op == "mov" else r]
        elif op == "jmp":
            counter = second
        elif code >= 34:
            cell[C] = (cell[C] - (op == "loop")) % 256
            less = flags["N"] ^ flags["V"]
            test = [cell[C] == 0, flags["Z"], flags["C"], less, flags["Z"] or less][(code - 33) // 2]
            counter = (counter + second * (test == code % 2)) % 256
        else:
            value = calculate(op, cell[r], cell[w], flags)
            cell[LITERAL if op == "cmp" else w if 10 <= code <= 17 else r] = value
        if steps == 300 and not ending:
            ending = "timeout"
    words = [f"{ending} at {at} after {steps}:", *(f"{name}={cell[A + k]}" for k, name in enumerate("abcd"))]
    words += ["flags=" + "".join(flag if flags[flag] else "-" for flag in "ZNCV"), f"depth={256 - top}"]
    changed = [f"{k}={cell[k]}" for k in range(256) if cell[k] != image[k]]
    return " ".join(
        words + ["out"] * bool(output) + list(map(str, output)) + ["mem"] * bool(changed) + changed
    )


def answer(test: bytes) -> str:
    if len(test) > 4000:
        return "error: too long"
    image = assemble(test.lower().decode("latin-1"))
    return f"error: statement {image}" if isinstance(image, str) else run(image)


if __name__ == "__main__":
    for line in sys.stdin:
        print(answer(bytes.fromhex(line)), end="\0")

"""A baseline JPEG encoder (ITU-T T.81, YCbCr 4:2:0), and the pixels that libjpeg decodes from what it writes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from facepad._graph.ops.tensor import Operand, Tensor, concat, const, length, op, stack, where

TILE = 16
"""A picture's sides are multiples of this. A tile is four blocks of luma, and one each of Cb and Cr."""

_TO_YCBCR = np.array([[0.299, 0.587, 0.114], [-0.168736, -0.331264, 0.5], [0.5, -0.418688, -0.081312]])
_ROWS, _COLUMNS = np.divmod(np.arange(64), 8)
_ZIGZAG = np.lexsort([np.where((_ROWS + _COLUMNS) % 2, _ROWS, _COLUMNS), _ROWS + _COLUMNS])
_STEPS = 1 + 0.25 * (_ROWS + _COLUMNS)[_ZIGZAG]
"""The quantisation table, for a coarseness of 1."""

# 2¹³·√2·cos((2x + 1)uπ/16) as libjpeg's integer transform rounds it, so that both decode the very same pixels.
_LEFT_HALF = np.array(
    [
        [8192, 11363, 10703, 9633, 8192, 6437, 4433, 2260],
        [8192, 9633, 4433, -2259, -8192, -11362, -10704, -6436],
        [8192, 6437, -4433, -11362, -8192, 2261, 10704, 9633],
        [8192, 2260, -10703, -6436, 8192, 9633, -4433, -11363],
    ]
)
_COSINES = np.concatenate([_LEFT_HALF, _LEFT_HALF[::-1] * (-1) ** np.arange(8)]) / 2**13
"""(x, u)."""

# The standard's typical Huffman tables for luma, which serve all three components: the symbols by their codes' lengths.
_DC_SYMBOLS = {2: [0], 3: [1, 2, 3, 4, 5]} | {bits: [bits + 2] for bits in range(4, 10)}
_AC_SYMBOLS = {
    bits: list(bytes.fromhex(symbols))
    for bits, symbols in {
        **{2: "0102", 3: "03", 4: "000411", 5: "051221", 6: "3141", 7: "06135161", 8: "072271", 9: "14328191a1"},
        **{10: "082342b1c1", 11: "1552d1f0", 12: "24336272", 15: "82"},
    }.items()
}
_AC_SYMBOLS[16] = sorted(
    {run << 4 | size for run in range(16) for size in range(1, 11)}.difference(*_AC_SYMBOLS.values())
)
_SIXTEEN_ZEROS, _FIRST_DC = 0xF0, 0x100


class Jpeg(NamedTuple):
    file: Tensor
    i420: Tensor
    """Y, then Cb, then Cr, as a decoder gives them, with no padding."""


def encode(rgb: Tensor, coarseness: Tensor) -> Jpeg:
    """`rgb` is (3, height, width) in 0..255. `coarseness` is the finest quantiser step: 6 is about libjpeg's 80."""
    size = op.shape(rgb)[1:]
    tiles = size / TILE
    steps = op.round(coarseness * _STEPS).clip(1, 255)
    # The last coefficient is always dropped, which leaves its place for the end of the block.
    transform = (np.kron(_COSINES, _COSINES) / 8)[:, _ZIGZAG] * (np.arange(64) < 63)
    coefficients = op.round(_blocks(rgb, tiles) @ (const(transform) / steps))
    file = concat([*_header(size.astype(np.float32), steps), _scan(coefficients), [0xFF, 0xD9]])
    return Jpeg(file.astype(np.uint8), _decode(coefficients, steps, tiles))


def big_endian(numbers: Tensor, byte_count: int) -> Tensor:
    """(N,) whole floats -> (N × `byte_count`,) floats that are bytes."""
    shifted = op.floor(numbers[:, None] * 256.0 ** np.arange(1 - byte_count, 1))
    return (shifted - op.floor(shifted * (1 / 256)) * 256).reshape(-1).astype(np.float32)


def _blocks(rgb: Tensor, tiles: Tensor) -> Tensor:
    """(tiles, 6, 64), centred on 0."""
    luma = op.reshape(_TO_YCBCR[:1] @ rgb.reshape(3, -1) - 128, concat([tiles[:1], [2, 8], tiles[1:], [2, 8]]))
    halved = op.average_pool(rgb[None], kernel_shape=[2, 2], strides=[2, 2]).reshape(3, -1)
    chroma = op.reshape(_TO_YCBCR[1:] @ halved, concat([[2], tiles[:1], [8], tiles[1:], [8]]))
    return concat(
        [luma.transpose(0, 3, 1, 4, 2, 5).reshape(-1, 4, 64), chroma.transpose(1, 3, 0, 2, 4).reshape(-1, 2, 64)], 1
    )


def _decode(coefficients: Tensor, steps: Tensor, tiles: Tensor) -> Tensor:
    """Down the columns, rounding to quarters, and then along the rows."""
    down = steps[:, None] * np.kron(_COSINES.T * 4, np.eye(8))[_ZIGZAG]
    along = op.floor(coefficients @ down + 0.5).reshape(-1, 8) @ (_COSINES.T / 32)
    blocks = (along + 128.5).clip(0, 255).astype(np.uint8).reshape(-1, 6, 64)
    luma = op.reshape(blocks[:, :4], concat([tiles, [2, 2, 8, 8]])).transpose(0, 2, 4, 1, 3, 5)
    chroma = op.reshape(blocks[:, 4:], concat([tiles, [2, 8, 8]])).transpose(2, 0, 3, 1, 4)
    return concat([luma.reshape(-1), chroma.reshape(-1)])


def _header(size: Tensor, steps: Tensor) -> list[Operand]:
    tables = [
        byte
        for kind, symbols in ((0x00, _DC_SYMBOLS), (0x10, _AC_SYMBOLS))
        for part in ([kind], [len(symbols.get(bits, ())) for bits in range(1, 17)], *symbols.values())
        for byte in part
    ]
    return [
        [0xFF, 0xD8, 0xFF, 0xC0, 0, 17, 8],
        big_endian(size, 2),
        [3, 1, 0x22, 0, 2, 0x11, 0, 3, 0x11, 0, 0xFF, 0xDB, 0, 67, 0],
        steps,
        [0xFF, 0xC4, 0, len(tables) + 2, *tables, 0xFF, 0xDA, 0, 12, 3, 1, 0, 2, 0, 3, 0, 0, 63, 0],
    ]


def _scan(coefficients: Tensor) -> Tensor:
    """The entropy-coded bytes. There is a token for each DC value, each other that is not 0, and each block's end."""
    dc = coefficients[:, :, 0]
    luma_dc, chroma_dc = dc[:, :4].reshape(-1), dc[:, 4:]
    before = concat([concat([[0], luma_dc[:-1]]).reshape(-1, 4), concat([[[0, 0]], chroma_dc[:-1]])], 1)
    values = concat([(dc - before)[:, :, None], coefficients[:, :, 1:]], 2).reshape(-1, 64)
    places = op.non_zero((abs(values) + (np.arange(64) % 63 == 0)).reshape(-1))[0]
    values = op.gather_elements(values.reshape(-1), places)

    frequency = op.mod(places, const(64))
    zeros = where(frequency.equals(63), 0, places - concat([[-1], places[:-1]]) - 1)
    sizes = _look_up(np.frexp(np.arange(2048))[1], abs(values).astype(np.int64))
    symbols = where(frequency.equals(0), _FIRST_DC, op.mod(zeros, const(16)) * 16) + sizes
    codes, code_bits = _huffman_codes()
    room = _look_up(2.0 ** np.arange(12), sizes)
    values = values.astype(np.float64)
    tokens = _look_up(codes, symbols) * room + where(values < 0, values + room - 1, values)

    # Runs of sixteen zeros go before their token, as one of up to 33 bits.
    run_code, run_bits, runs = codes[_SIXTEEN_ZEROS], code_bits[_SIXTEEN_ZEROS], zeros / 16
    bits = _look_up(code_bits, symbols) + sizes
    ends = op.cumsum(bits + runs * run_bits, np.array(0))
    has_runs = runs > 0
    run_tokens = _look_up(np.cumsum([0, *(run_code * 2.0 ** (run_bits * np.arange(3)))]), op.compress(runs, has_runs))
    return _stuffed(_packed(concat([run_tokens, tokens]), concat([op.compress(ends - bits, has_runs), ends])))


def _huffman_codes() -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Each symbol's code and its length. Those of DC start at `_FIRST_DC`."""
    codes, lengths = np.zeros(_FIRST_DC + 12), np.zeros(_FIRST_DC + 12, np.int64)
    for first, symbols in ((0, _AC_SYMBOLS), (_FIRST_DC, _DC_SYMBOLS)):
        code = 0
        for bits in range(1, 17):
            code *= 2
            for symbol in symbols.get(bits, ()):
                codes[first + symbol], lengths[first + symbol], code = code, bits, code + 1
    return codes, lengths


def _packed(tokens: Tensor, ends: Tensor) -> Tensor:
    """Bytes, from `tokens` that end at these bits, the last one last. A token lies in at most two 32-bit words."""
    byte_count = (ends[-1:] + 7) / 8
    padding = _look_up(2.0 ** np.arange(8) - 1, byte_count * 8 - ends[-1:])
    tokens, ends = concat([tokens, padding]), concat([ends, byte_count * 8])
    last_word = (ends + 31) / 32
    shifted = tokens * _look_up(2.0 ** np.arange(32), last_word * 32 - ends)
    high = op.floor(shifted * 2.0**-32)
    words = _scattered(concat([high, shifted - high * 2.0**32]), concat([last_word - 1, last_word]))
    return op.slice(big_endian(words, 4), np.array([4]), byte_count + 4)


def _stuffed(scan: Tensor) -> Tensor:
    """A zero follows each 0xFF, so that it is no marker."""
    is_marker = scan.equals(0xFF)
    is_kept = stack([op.expand(const(True), length(scan)[None]), is_marker], 1)
    return op.compress((scan[:, None] * [1, 0]).reshape(-1), is_kept.reshape(-1))


def _scattered(values: Tensor, places: Tensor) -> Tensor:
    """The sum of the `values` at each place, up to the last one's."""
    return op.scatter_elements(
        op.expand(const(0, values.dtype), places[-1:].reshape(1) + 1), places, values, reduction="add"
    )


def _look_up(table: NDArray[np.generic], indices: Tensor) -> Tensor:
    return op.gather_elements(const(table, np.float64 if table.dtype.kind == "f" else np.int64), indices)

/// A camera frame: three strided byte planes, a colour matrix and an orientation.
///
/// Making one throws when a plane is too short for its strides.
public struct Frame: Sendable {
    /// How YUV becomes RGB.
    public enum Matrix: Int, Sendable {
        case bt601Full = 1
        case bt601Limited, bt709Full, bt709Limited
    }

    /// Indices into the model file's `layout` input.
    enum Slot {
        static let width = 0, height = 1, rotation = 2, mirrored = 3, color = 4, strides = 5, offsets = 9, count = 12
    }

    private static let maxSide = 32_768, rgb = 0

    private(set) var planes: [Plane]
    private(set) var layout: [Int]

    /// Of the upright picture.
    public var width: Int { layout[layout[Slot.rotation] % 180 == 0 ? Slot.width : Slot.height] }
    /// Of the upright picture.
    public var height: Int { layout[layout[Slot.rotation] % 180 == 0 ? Slot.height : Slot.width] }
    /// Nil for RGB.
    var matrix: Matrix? { Matrix(rawValue: layout[Slot.color]) }

    /// Y, and interleaved Cb and Cr. The rows' strides are in bytes.
    public static func nv12(
        y: Plane, cbCr: Plane, width: Int, height: Int, yRow: Int, cbCrRow: Int, matrix: Matrix
    ) throws -> Frame {
        try of(y, cbCr, cbCr, layout: [width, height, 0, 0, matrix.rawValue, yRow, 1, cbCrRow, 2, 0, 0, 1])
    }

    public static func bgra(_ pixels: Plane, width: Int, height: Int, rowStride: Int) throws -> Frame {
        try of(pixels, pixels, pixels, layout: [width, height, 0, 0, rgb, rowStride, 4, rowStride, 4, 2, 1, 0])
    }

    public static func rgba(_ pixels: Plane, width: Int, height: Int, rowStride: Int) throws -> Frame {
        try of(pixels, pixels, pixels, layout: [width, height, 0, 0, rgb, rowStride, 4, rowStride, 4, 0, 1, 2])
    }

    /// Any other arrangement, by the twelve numbers of the model file's `layout` input.
    public static func of(_ first: Plane, _ second: Plane, _ third: Plane, layout: [Int]) throws -> Frame {
        let frame = Frame(planes: [first, second, third], layout: layout)
        try frame.check()
        return frame
    }

    /// `degrees` clockwise turn the buffer upright.
    public func withRotation(_ degrees: Int) throws -> Frame {
        var changed = self
        changed.layout[Slot.rotation] = degrees
        try changed.check()
        return changed
    }

    /// Whether the upright buffer is a mirror image. Camera frames are not; selfie previews are.
    public func withMirroring(_ isMirrored: Bool) -> Frame {
        var changed = self
        changed.layout[Slot.mirrored] = isMirrored ? 1 : 0
        return changed
    }

    /// A frame that holds on to none of the camera's buffers.
    public func copy() -> Frame {
        var copies: [Plane] = []
        for plane in planes {
            let same = zip(planes, copies).first { earlier, _ in
                earlier.bytes.baseAddress == plane.bytes.baseAddress && earlier.bytes.count == plane.bytes.count
            }
            copies.append(same?.1 ?? Plane(copying: plane.bytes))
        }
        return withExtendedLifetime(self) { Frame(planes: copies, layout: layout) }
    }

    /// Where a plane has the byte for a pixel of the buffer.
    func index(_ plane: Int, _ x: Int, _ y: Int) -> Int {
        let shift = plane > 0 && layout[Slot.color] != Self.rgb ? 1 : 0, (row, pixel) = strides(plane)
        return layout[Slot.offsets + plane] + (y >> shift) * row + (x >> shift) * pixel
    }

    private func strides(_ plane: Int) -> (row: Int, pixel: Int) {
        let slot = Slot.strides + 2 * min(plane, 1)
        return (layout[slot], layout[slot + 1])
    }

    private func check() throws {
        try require(
            layout.count == Slot.count && layout.allSatisfy { Int32(exactly: $0) != nil },
            "A layout has 12 numbers of 32 bits, unlike \(layout).")
        let width = layout[Slot.width], height = layout[Slot.height], rotation = layout[Slot.rotation]
        try require(
            [0, 90, 180, 270].contains(rotation),
            "The rotation must be 0, 90, 180 or 270 degrees clockwise, not \(rotation).")
        try require(
            min(width, height) >= 1 && max(width, height) <= Self.maxSide,
            "A frame's sides must be 1 to \(Self.maxSide) pixels, not \(width)x\(height).")
        try require([0, 1].contains(layout[Slot.mirrored]), "A layout's mirroring is 0 or 1, unlike in \(layout).")
        try require(matrix != nil || layout[Slot.color] == Self.rgb, "There is no colour kind \(layout[Slot.color]).")
        let names = matrix == nil ? "RGB" : "YUV"
        for (plane, name) in names.enumerated() {
            let (row, pixel) = strides(plane), size = planes[plane].bytes.count
            let start = index(plane, 0, 0), needed = index(plane, width - 1, height - 1) + 1
            try require(
                pixel >= 1 && row > index(plane, width - 1, 0) - start,
                "The \(name) plane's strides (row \(row), pixel \(pixel)) do not fit its width.")
            try require(
                start >= 0 && size >= needed,
                "The \(name) plane has \(size) bytes, but its size and strides need \(needed).")
            try require(size <= Int32.max, "The \(name) plane is over the limit of 2 GiB.")
        }
    }
}

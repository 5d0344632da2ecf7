import Foundation

/// Bytes at a fixed address, which the model reads in place.
public struct Plane: @unchecked Sendable {
    let bytes: UnsafeRawBufferPointer
    private let owner: AnyObject?

    /// Nothing is copied, so the bytes must stay valid and unchanged while they are in use. `owner` is kept that long.
    public init(borrowing bytes: UnsafeRawBufferPointer, owner: AnyObject? = nil) {
        self.bytes = bytes
        self.owner = owner
    }

    /// A copy of `Data`, an array of numbers or a buffer.
    public init(copying source: some ContiguousBytes) {
        let copy = source.withUnsafeBytes(Allocation.init)
        self.init(borrowing: UnsafeRawBufferPointer(copy.bytes), owner: copy)
    }

    init<Number: Numeric>(numbers: [Number]) {
        self = numbers.withUnsafeBytes { Plane(copying: $0) }
    }

    subscript(range: Range<Int>) -> Plane {
        Plane(borrowing: UnsafeRawBufferPointer(rebasing: bytes[range]), owner: owner)
    }
}

private final class Allocation {
    let bytes: UnsafeMutableRawBufferPointer

    init(_ source: UnsafeRawBufferPointer) {
        bytes = .allocate(byteCount: source.count, alignment: 16)
        bytes.copyMemory(from: source)
    }

    deinit { bytes.deallocate() }
}

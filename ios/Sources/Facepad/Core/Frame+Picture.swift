extension Frame {
    /// The upright, unmirrored picture in rows of RGBA, to show or to save. No verdict depends on it.
    public func toRgba() -> [UInt8] {
        let width = self.width, height = self.height, matrix = self.matrix
        let rotation = layout[Slot.rotation], isMirrored = layout[Slot.mirrored] != 0
        var pixels = [UInt8](repeating: 255, count: 4 * width * height)
        withExtendedLifetime(self) {
            for y in 0..<height {
                for column in 0..<width {
                    let x = isMirrored ? width - 1 - column : column, at = 4 * (y * width + column)
                    let across = rotation == 0 || rotation == 270 ? x : width - 1 - x
                    let down = rotation < 180 ? y : height - 1 - y
                    let stored = rotation % 180 == 0 ? samples(across, down) : samples(down, across)
                    (pixels[at], pixels[at + 1], pixels[at + 2]) = matrix?.rgb(stored) ?? stored
                }
            }
        }
        return pixels
    }

    private func samples(_ x: Int, _ y: Int) -> (UInt8, UInt8, UInt8) {
        (planes[0].bytes[index(0, x, y)], planes[1].bytes[index(1, x, y)], planes[2].bytes[index(2, x, y)])
    }
}

extension Frame.Matrix {
    fileprivate func rgb(_ yuv: (UInt8, UInt8, UInt8)) -> (UInt8, UInt8, UInt8) {
        let isFullRange = self == .bt601Full || self == .bt709Full,
            isBt601 = self == .bt601Full || self == .bt601Limited
        let kr: Float = isBt601 ? 0.299 : 0.2126, kb: Float = isBt601 ? 0.114 : 0.0722
        let y = Float(yuv.0), cb = Float(yuv.1) - 128, cr = Float(yuv.2) - 128
        let luma: Float = isFullRange ? y : (y - 16) * 255 / 219, gain: Float = isFullRange ? 2 : 2 * 255 / 224
        let red: Float = luma + cr * gain * (1 - kr), blue: Float = luma + cb * gain * (1 - kb)
        let green: Float = (luma - kr * red - kb * blue) / (1 - kr - kb)
        return (level(red), level(green), level(blue))
    }

    private func level(_ value: Float) -> UInt8 { UInt8(max(0, min(255, value + 0.5))) }
}

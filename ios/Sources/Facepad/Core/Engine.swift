import CFacepad
import Foundation

/// One input of a run.
struct Tensor {
    let name: String
    let type: ONNXTensorElementDataType
    let shape: [Int]
    let content: Plane

    init(_ name: String, _ bytes: Plane, shape: [Int]? = nil) {
        (self.name, type, content) = (name, ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8, bytes)
        self.shape = shape ?? [bytes.bytes.count]
    }

    init<Number: TensorElement>(_ name: String, _ numbers: [Number], shape: [Int]? = nil) {
        (self.name, type, content) = (name, Number.tensorType, Plane(numbers: numbers))
        self.shape = shape ?? [numbers.count]
    }
}

protocol TensorElement: Numeric { static var tensorType: ONNXTensorElementDataType { get } }
extension Int32: TensorElement {
    static var tensorType: ONNXTensorElementDataType { ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32 }
}
extension Float: TensorElement {
    static var tensorType: ONNXTensorElementDataType { ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT }
}
extension Double: TensorElement {
    static var tensorType: ONNXTensorElementDataType { ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE }
}

/// The one place that calls ONNX Runtime. Its sessions are safe to share between threads.
final class Engine: @unchecked Sendable {
    /// What ONNX Runtime says.
    struct Failure: Error { let message: String }

    private static let environment = Result<OpaquePointer, Error> {
        try made { api.CreateEnv(ORT_LOGGING_LEVEL_FATAL, "facepad", $0) }
    }
    private static let memory = Result<OpaquePointer, Error> {
        try made { api.CreateCpuMemoryInfo(OrtDeviceAllocator, OrtMemTypeDefault, $0) }
    }
    private static let configuration = [
        // Together these take a third of the time to load a model, and make no frame faster.
        "optimization.disable_specified_optimizers":
            "CommonSubexpressionElimination;GatherSliceToSplitFusion;MatMulAddFusion;ReshapeFusion",
        // External data would be looked for under the working folder; under a device there can be none.
        "session.model_external_initializers_file_folder_path": "/dev/null",
    ]

    private let session: OpaquePointer

    init(_ content: Data, threads: Int32) throws {
        let environment = try Self.environment.get()
        let options: OpaquePointer = try made { api.CreateSessionOptions($0) }
        defer { api.ReleaseSessionOptions(options) }
        try check(api.SetIntraOpNumThreads(options, threads))
        try check(api.SetSessionLogSeverityLevel(options, Int32(ORT_LOGGING_LEVEL_FATAL.rawValue)))
        try check(api.DisableMemPattern(options))  // it keeps a plan for each frame size, for ever
        for (key, value) in Self.configuration { try check(api.AddSessionConfigEntry(options, key, value)) }
        session = try content.withUnsafeBytes { (bytes: UnsafeRawBufferPointer) in
            try made { api.CreateSessionFromArray(environment, bytes.baseAddress, bytes.count, options, $0) }
        }
    }

    deinit { api.ReleaseSession(session) }

    func metadata(_ key: String) throws -> String? {
        let metadata: OpaquePointer = try made { api.SessionGetModelMetadata(session, $0) }
        defer { api.ReleaseModelMetadata(metadata) }
        let allocator: UnsafeMutablePointer<OrtAllocator> = try made { api.GetAllocatorWithDefaultOptions($0) }
        var value: UnsafeMutablePointer<CChar>?
        try check(api.ModelMetadataLookupCustomMetadataMap(metadata, allocator, key, &value))
        guard let value else { return nil }
        defer { allocator.pointee.Free(allocator, value) }
        return String(cString: value)
    }

    /// The bytes of each of the `outputs`.
    func run(_ inputs: [Tensor], outputs: [String]) throws -> [Data] {
        let names: [UnsafePointer<CChar>?] = (inputs.map(\.name) + outputs).map { UnsafePointer(strdup($0)) }
        var given: [OpaquePointer?] = [], found = [OpaquePointer?](repeating: nil, count: outputs.count)
        defer {
            for name in names { free(UnsafeMutablePointer(mutating: name)) }
            for case let value? in given + found { api.ReleaseValue(value) }
            withExtendedLifetime((self, inputs)) {}
        }
        for tensor in inputs { given.append(try Self.value(of: tensor)) }
        let wanted = Array(names.suffix(outputs.count))
        try check(api.Run(session, nil, names, given, given.count, wanted, wanted.count, &found))
        return try found.map(Self.bytes)
    }

    private static func value(of tensor: Tensor) throws -> OpaquePointer {
        let memory = try memory.get(), shape = tensor.shape.map { Int64($0) }, bytes = tensor.content.bytes
        let start = UnsafeMutableRawPointer(mutating: bytes.baseAddress)
        return try made {
            api.CreateTensorWithDataAsOrtValue(memory, start, bytes.count, shape, shape.count, tensor.type, $0)
        }
    }

    private static func bytes(of value: OpaquePointer?) throws -> Data {
        var count = 0
        try check(api.GetTensorSizeInBytes(value, &count))
        if count == 0 { return Data() }
        let start: UnsafeMutableRawPointer = try made { api.GetTensorMutableData(value, $0) }
        return Data(bytes: start, count: count)
    }
}

private let api = OrtGetApiBase().pointee.GetApi(UInt32(ORT_API_VERSION))!.pointee

private func check(_ status: OpaquePointer?) throws {
    guard let status else { return }
    defer { api.ReleaseStatus(status) }
    throw Engine.Failure(message: String(String(cString: api.GetErrorMessage(status)!).prefix { !$0.isNewline }))
}

/// What a call writes to its last argument.
private func made<Value>(by call: (UnsafeMutablePointer<Value?>) -> OpaquePointer?) throws -> Value {
    var value: Value?
    try check(call(&value))
    guard let value else { throw Engine.Failure(message: "a call gave nothing") }
    return value
}

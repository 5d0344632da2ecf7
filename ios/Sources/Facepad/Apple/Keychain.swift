#if os(iOS)
import Foundation
import Security

/// A template for each name. They can be read only while this device is unlocked, and never move to another.
public enum Keychain {
    /// It replaces the name's earlier template, atomically.
    public static func save(_ name: String, _ template: Template) throws {
        let values: [CFString: Any] = [
            kSecValueData: template.toBytes(), kSecAttrAccessible: kSecAttrAccessibleWhenUnlockedThisDeviceOnly,
        ]
        if try !isFound(SecItemUpdate(query(name), values as CFDictionary)) {
            try check(SecItemAdd(query(name, values), nil))
        }
    }

    public static func has(_ name: String) throws -> Bool { try isFound(SecItemCopyMatching(query(name), nil)) }

    /// It throws for a name that has none, so that a failed look-up cannot skip verification.
    public static func load(_ name: String) throws -> Template {
        var item: CFTypeRef?
        let status = SecItemCopyMatching(query(name, [kSecReturnData: true]), &item)
        guard try isFound(status), let stored = item as? Data else {
            throw FacepadError(.template, "'\(name)' is not enrolled.")
        }
        return try Template.fromBytes(stored)
    }

    public static func delete(_ name: String) throws { _ = try isFound(SecItemDelete(query(name))) }

    private static func query(_ name: String, _ more: [CFString: Any] = [:]) -> CFDictionary {
        let item: [CFString: Any] = [
            kSecClass: kSecClassGenericPassword, kSecAttrService: "facepad.templates", kSecAttrAccount: name,
        ]
        return item.merging(more) { own, _ in own } as CFDictionary
    }

    private static func isFound(_ status: OSStatus) throws -> Bool {
        if status == errSecItemNotFound { return false }
        try check(status)
        return true
    }

    private static func check(_ status: OSStatus) throws {
        if status == errSecSuccess { return }
        let message = SecCopyErrorMessageString(status, nil) as String? ?? "error \(status)"
        throw FacepadError(.storage, "The Keychain refused: \(message)")
    }
}
#endif

package facepad;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.ProviderException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import org.jetbrains.annotations.NotNull;

/** A template for each name, in files that are encrypted with AES-GCM: a version byte, the nonce, then the rest. */
public final class TemplateStore {
    private static final int VERSION = 1, NONCE_BYTES = 12, TAG_BITS = 128;
    private static final String CIPHER = "AES/GCM/NoPadding";

    private final File folder;
    private final Key key;

    public TemplateStore(File folder, Key key) {
        this.folder = folder;
        this.key = key;
    }

    /** It replaces the name's earlier template, atomically. */
    public void save(String name, @NotNull Template template) {
        try {
            Cipher cipher = Cipher.getInstance(CIPHER);
            cipher.init(Cipher.ENCRYPT_MODE, key);
            cipher.updateAAD(name.getBytes(StandardCharsets.UTF_8)); // so that files cannot change owners
            byte[] nonce = cipher.getIV(), sealed = cipher.doFinal(template.toBytes());
            AtomicFile.write(file(name), out -> {
                out.write(VERSION);
                out.write(nonce);
                out.write(sealed);
            });
        } catch (IOException | GeneralSecurityException | ProviderException error) {
            throw FacepadException.of("save the template", error);
        }
    }

    public boolean has(String name) {
        return file(name).exists();
    }

    /** It throws for a name that has none, so that a failed look-up cannot skip verification. */
    public @NotNull Template load(String name) {
        if (!has(name)) throw new FacepadException(FacepadException.Kind.TEMPLATE, "'" + name + "' is not enrolled.");
        byte[] stored = Folder.of(folder).read(file(name).getName());
        int start = 1 + NONCE_BYTES;
        if (stored.length < start + TAG_BITS / 8) throw Template.refusal("is cut short");
        if (stored[0] != VERSION) throw Template.refusal("is damaged, or a newer version of this library stored it");
        try {
            Cipher cipher = Cipher.getInstance(CIPHER);
            cipher.init(Cipher.DECRYPT_MODE, key, new GCMParameterSpec(TAG_BITS, stored, 1, NONCE_BYTES));
            cipher.updateAAD(name.getBytes(StandardCharsets.UTF_8));
            return Template.fromBytes(cipher.doFinal(stored, start, stored.length - start));
        } catch (GeneralSecurityException | ProviderException error) {
            throw Template.refusal("is damaged, or its key is gone");
        }
    }

    public void delete(String name) {
        FacepadException.require(!has(name) || file(name).delete(), "Cannot delete the template of '" + name + "'.");
    }

    /** A hash, so that any name is a safe file name. */
    private File file(String name) {
        byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
        return new File(folder, ModelFile.sha256(bytes, bytes.length) + ".template");
    }
}

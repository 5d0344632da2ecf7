package facepad.android;

import android.content.Context;
import android.security.keystore.KeyGenParameterSpec;
import android.security.keystore.KeyProperties;
import facepad.FacepadException;
import facepad.TemplateStore;
import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyStore;
import java.security.ProviderException;
import javax.crypto.KeyGenerator;

/** Templates under a key that never leaves Android's Keystore, in a folder that is never backed up. */
public final class Keystore {
    private static final String PROVIDER = "AndroidKeyStore", ALIAS = "facepad-templates";

    private Keystore() {}

    public static synchronized TemplateStore templates(Context context) {
        try {
            return new TemplateStore(new File(context.getNoBackupFilesDir(), "facepad"), key());
        } catch (GeneralSecurityException | IOException | ProviderException error) {
            String message = "Android's Keystore cannot be used: " + error.getMessage();
            throw new FacepadException(FacepadException.Kind.INPUT, message, error);
        }
    }

    private static Key key() throws GeneralSecurityException, IOException {
        KeyStore keys = KeyStore.getInstance(PROVIDER);
        keys.load(null);
        Key known = keys.getKey(ALIAS, null);
        if (known != null) return known;
        KeyGenerator generator = KeyGenerator.getInstance(KeyProperties.KEY_ALGORITHM_AES, PROVIDER);
        generator.init(
                new KeyGenParameterSpec.Builder(ALIAS, KeyProperties.PURPOSE_ENCRYPT | KeyProperties.PURPOSE_DECRYPT)
                        .setKeySize(256)
                        .setBlockModes(KeyProperties.BLOCK_MODE_GCM)
                        .setEncryptionPaddings(KeyProperties.ENCRYPTION_PADDING_NONE)
                        .build());
        return generator.generateKey();
    }
}

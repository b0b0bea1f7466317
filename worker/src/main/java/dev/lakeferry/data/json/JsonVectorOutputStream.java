package dev.lakeferry.data.json;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.data.vector.BytesVector;
import java.io.OutputStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;

/** Writes JSON texts into rows of vectors. For one thread. */
final class JsonVectorOutputStream extends OutputStream {
    private @Nullable BytesVector target;
    private @Nullable JsonGenerator idleGenerator;

    void put(BytesVector output, int row, Consumer<JsonGenerator> valueWriter) {
        // A generator that has failed in the middle of a value is not used again.
        JsonGenerator json = idleGenerator != null
                ? idleGenerator
                : JsonSyntax.STRICT.createGenerator(ObjectWriteContext.empty(), this);
        idleGenerator = null;
        target = output;
        output.beginValue(row);
        valueWriter.accept(json);
        json.flush();
        output.finishValue(row);
        idleGenerator = json;
    }

    @Override
    public void write(int b) {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int length) {
        requireNonNull(target).append(bytes, from, from + length);
    }
}

package dev.lakeferry.common;

import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.Constructor;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.ValueInstantiators;
import tools.jackson.databind.deser.std.StdValueInstantiator;
import tools.jackson.databind.introspect.AnnotatedConstructor;
import tools.jackson.databind.module.SimpleModule;

/**
 * Makes Jackson call record constructors by core reflection. Jackson's default is a method handle, for which the JVM
 * generates about a hundred classes in each run that the start-up cache cannot store.
 */
public final class RecordInstantiator extends StdValueInstantiator {
    private final Constructor<?> constructor;

    private RecordInstantiator(StdValueInstantiator defaultInstantiator, Constructor<?> constructor) {
        super(defaultInstantiator);
        this.constructor = constructor;
        constructor.setAccessible(true);
    }

    public static JacksonModule createModule() {
        return new SimpleModule(RecordInstantiator.class.getName()) {
            @Override
            public void setupModule(SetupContext context) {
                context.addValueInstantiators(new Provider());
            }
        };
    }

    @Override
    public Object createFromObjectWith(DeserializationContext context, Object[] arguments) {
        try {
            return constructor.newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            throw rewrapCtorProblem(context, requireNonNullElse(e.getCause(), e));
        }
    }

    private static final class Provider extends ValueInstantiators.Base {
        @Override
        public ValueInstantiator modifyValueInstantiator(
                DeserializationConfig config, BeanDescription.Supplier bean, ValueInstantiator instantiator) {
            if (bean.getBeanClass().isRecord()
                    && instantiator instanceof StdValueInstantiator standard
                    && standard.getWithArgsCreator() instanceof AnnotatedConstructor creator) {
                return new RecordInstantiator(standard, creator.getAnnotated());
            }
            return instantiator;
        }
    }
}

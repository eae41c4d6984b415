package dev.dovetail.state.redis;

import dev.dovetail.core.state.StateBackendFactory;
import dev.dovetail.state.StateStoreContract;
import dev.dovetail.testkit.RedisServer;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class RedisStoreIT extends StateStoreContract {
    private static RedisServer redis;

    @BeforeAll
    static void startRedis() {
        redis = RedisServer.start();
    }

    @AfterAll
    static void stopRedis() {
        redis.close();
    }

    @Override
    protected StateBackendFactory factory() {
        return new RedisBackendFactory();
    }

    @Override
    protected Map<String, String> settings() {
        redis.cli("FLUSHALL");
        return Map.of("dovetail.state.redis.url", redis.url());
    }
}

package dev.dovetail.state.rocksdb;

import dev.dovetail.core.state.StateBackendFactory;
import dev.dovetail.state.StateStoreContract;
import java.util.Map;

class RocksStoreTest extends StateStoreContract {
    @Override
    protected StateBackendFactory factory() {
        return new RocksBackendFactory();
    }

    @Override
    protected Map<String, String> settings() {
        return Map.of(RocksBackendFactory.DIR.key(), folder.resolve("work").toString());
    }
}

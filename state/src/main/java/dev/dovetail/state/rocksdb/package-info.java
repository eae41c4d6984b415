/** State on local disk, in RocksDB. {@code docs/rocksdb.md} gives the stored format. Internal. */
@NullMarked
package dev.dovetail.state.rocksdb;

import org.jspecify.annotations.NullMarked;

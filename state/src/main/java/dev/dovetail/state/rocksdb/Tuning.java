package dev.dovetail.state.rocksdb;

import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompactionOptionsUniversal;
import org.rocksdb.CompactionStyle;
import org.rocksdb.CompressionType;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.WriteBufferManager;
import org.rocksdb.WriteOptions;

/** RocksDB's settings: for batches of point lookups, many of them misses, and for a checkpoint every second. */
final class Tuning implements AutoCloseable {
    private static final int MEMTABLES = 3;
    private static final long LARGEST_MEMTABLE = 256 << 20;

    /** Pinned, so that a newer RocksDB does not change the stored format unnoticed. */
    private static final int TABLE_FORMAT = 6;

    final Options options = new Options();
    final ReadOptions reads = new ReadOptions();
    final WriteOptions writes = new WriteOptions().setDisableWAL(true).setMemtableInsertHintPerBatch(true);

    private final BloomFilter filter = new BloomFilter(10);
    private final CompactionOptionsUniversal compaction = new CompactionOptionsUniversal();
    private final LRUCache cache;
    private final WriteBufferManager memtableBudget;

    /** The cache is the whole budget: memtables are charged to it, and indexes and filters live in it. */
    Tuning(long memory) {
        cache = new LRUCache(memory, -1, false, 0.25);
        memtableBudget = new WriteBufferManager(memory / 2, cache);
        options.setCreateIfMissing(true)
                .setWriteBufferManager(memtableBudget)
                .setWriteBufferSize(Math.min(memory / 2 / MEMTABLES, LARGEST_MEMTABLE))
                .setMaxWriteBufferNumber(MEMTABLES)
                .setMemtablePrefixBloomSizeRatio(0.02)
                .setMemtableWholeKeyFiltering(true)
                // Tasks never share a key, so none need wait for another's batch.
                .setUnorderedWrite(true)
                .setTableFormatConfig(tableFormat())
                .setCompressionType(CompressionType.NO_COMPRESSION)
                .setBottommostCompressionType(CompressionType.LZ4_COMPRESSION)
                // Every file spans all key groups. Levelled compaction would rewrite a whole level for each few
                // checkpoints' small files; this merges files of like size.
                .setCompactionStyle(CompactionStyle.UNIVERSAL)
                .setCompactionOptionsUniversal(compaction.setMaxSizeAmplificationPercent(150))
                .setLevel0FileNumCompactionTrigger(8)
                .setMaxBackgroundJobs(4)
                .setMaxManifestFileSize(128 << 10)
                .setAllowFAllocate(false)
                .setAvoidFlushDuringShutdown(true)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setMaxLogFileSize(1 << 20)
                .setKeepLogFileNum(2)
                .setStatsDumpPeriodSec(0);
    }

    /** Partitioned, so that state far beyond the budget does not read a whole file's filter for each lookup. */
    private BlockBasedTableConfig tableFormat() {
        return new BlockBasedTableConfig()
                .setFormatVersion(TABLE_FORMAT)
                .setBlockCache(cache)
                .setBlockSize(8 << 10)
                .setFilterPolicy(filter)
                .setIndexType(IndexType.kTwoLevelIndexSearch)
                .setPartitionFilters(true)
                .setCacheIndexAndFilterBlocks(true)
                .setCacheIndexAndFilterBlocksWithHighPriority(true)
                .setPinTopLevelIndexAndFilter(true);
    }

    @Override
    public void close() {
        options.close();
        reads.close();
        writes.close();
        filter.close();
        compaction.close();
        memtableBudget.close();
        cache.close();
    }
}

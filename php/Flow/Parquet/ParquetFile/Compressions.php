<?php

declare(strict_types=1);

namespace Flow\Parquet\ParquetFile;

enum Compressions
{
    case UNCOMPRESSED;
    case SNAPPY;
    case GZIP;
    case BROTLI;
    /** Written as LZ4_RAW: readers disagree on the framing of the older codec. */
    case LZ4;
    case ZSTD;
    case LZ4_RAW;
}

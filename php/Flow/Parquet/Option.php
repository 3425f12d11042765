<?php

declare(strict_types=1);

namespace Flow\Parquet;

enum Option
{
    case DICTIONARY_ENABLED;
    case GZIP_COMPRESSION_LEVEL;
    case PAGE_MAXIMUM_ROWS_COUNT;
    case PAGE_SIZE_BYTES;
    case ROW_GROUP_SIZE_BYTES;
    case WRITER_VERSION;
    case ZSTD_COMPRESSION_LEVEL;
}

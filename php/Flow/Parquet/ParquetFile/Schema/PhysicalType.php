<?php

declare(strict_types=1);

namespace Flow\Parquet\ParquetFile\Schema;

/** How a Parquet column stores its values. */
enum PhysicalType
{
    case BOOLEAN;
    case INT32;
    case INT64;
    case INT96;
    case FLOAT;
    case DOUBLE;
    case BYTE_ARRAY;
    case FIXED_LEN_BYTE_ARRAY;
}

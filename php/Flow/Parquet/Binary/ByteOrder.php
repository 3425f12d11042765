<?php

declare(strict_types=1);

namespace Flow\Parquet\Binary;

/** Parquet is little-endian. The other case exists for scripts that name it, and is refused. */
enum ByteOrder
{
    case BIG_ENDIAN;
    case LITTLE_ENDIAN;
}

<?php

declare(strict_types=1);

namespace Flow\Parquet\ParquetFile\Schema;

/** Whether a Parquet column may hold nulls. What repeats is described as a list or a map. */
enum Repetition
{
    case REQUIRED;
    case OPTIONAL;
}
